"""The core in WebAssembly is current, and does just what the native one does."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cachetools
import pytest

from tests.supervisor.test_transcripts import evened, masked
from tools import make_wasm_core

from . import both_cores

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(
    sys.version_info[:2] != make_wasm_core.PYTHON,
    reason="that core.wasm is current: it was made under Python {}.{}".format(*make_wasm_core.PYTHON),
)
def test_it_is_current():
    command = [sys.executable, "-m", "tools.make_wasm_core", "--check"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=170)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.fixture
def under_pyodide(pyodide, tmp_path):
    node = shutil.which("node") or pytest.skip("the core in WebAssembly: there is no node on PATH")
    folders = {"/checkout": ROOT, "/libraries": Path(cachetools.__file__).parents[1], "/scratch": tmp_path}

    def call(name, *given):
        request = {"pyodide": pyodide, "folders": folders, "name": name, "given": given}
        result = subprocess.run(
            [node, Path(__file__).with_name("under_pyodide.js")],
            input=json.dumps(request, default=str),
            capture_output=True,
            text=True,
            timeout=170,
        )
        assert result.returncode == 0, result.stderr[-3000:]
        return json.loads(result.stdout)

    return call


def test_the_conformance_cases_pass_with_the_native_counts(under_pyodide):
    results = under_pyodide("conformance")
    assert len(results) > 400
    assert {name: differences for name, (differences, _) in results.items() if differences} == {}
    assert results == both_cores.conformance()


def test_a_turn_is_taken_again_from_a_checkpoint(under_pyodide):
    first, again = under_pyodide("taking_back")
    assert first == again == both_cores.taking_back()[0]


def test_the_transcripts_are_printed_with_the_native_counts(under_pyodide, ctss_folder, shared, tmp_path):
    [packed] = ctss_folder.glob("*/disks.bin")
    (tmp_path / "disks").write_bytes(gzip.decompress(packed.read_bytes()))
    page = (ctss_folder / "index.html").read_text("utf-8")
    catalog = json.loads(re.search("data-settings>(.*)<", page)[1])["catalog"]
    recorded = {path.stem: json.loads(path.read_text()) for path in (shared / "transcripts").glob("*.json")}
    for each in recorded.values():
        if isinstance(each.get("script"), str):
            each["text"] = (shared / "scripts" / each["script"]).read_text()
    results = under_pyodide("transcripts", "/scratch/disks", catalog, recorded)
    assert results == both_cores.transcripts(tmp_path / "disks", catalog, recorded)
    for name, each in recorded.items():
        printed = [text for text, *_ in results[name]]
        if "steps" in each:
            # Whether LISTF gives a date on every row depends on the day on which the files were made.
            pairs = zip(printed, each["steps"], strict=True)
            assert [s for text, s in pairs if masked(text) != s["prints"] and "listf" not in s["type"]] == []
        else:
            tidy = evened if "text" in each else str
            expected = [each["greeting"], *(turn["reply"] for turn in each["turns"])]
            assert [*map(tidy, printed)] == [*map(tidy, expected)], name
