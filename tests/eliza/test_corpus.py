"""The manual's example of a corpus spread over processes, run as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ctss

ROOT = Path(__file__).parents[2]
EXAMPLE, WITH_DASK = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "research.md").read_text().partition("## A corpus")[2], re.DOTALL
)


@pytest.mark.parametrize("where", ["system", "stand-alone"])
@pytest.mark.parametrize("dask", [False, True])
def test_the_example(request, tmp_path, where, dask):
    if where == "system":
        request.getfixturevalue("home")
    functions = EXAMPLE.partition("if __name__")[0]
    (tmp_path / "corpus.py").write_text(functions + WITH_DASK if dask else EXAMPLE)
    result = subprocess.run(
        [sys.executable, "corpus.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    assert result.returncode == 0, result.stderr
    with ctss.System() as system, system.eliza() as doctor:
        doctor.say("Hello.")
        lines = re.findall(r'"([^"]+)"', re.search(r"LINES = (.*)", EXAMPLE)[1])
        assert result.stdout.splitlines() == [f"{line} -> {doctor.fork().say(line)}" for line in lines]
