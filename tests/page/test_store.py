"""The page's JavaScript that needs no browser."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

STATIC = Path(__file__).parents[2] / "ctss" / "_page" / "static"


@pytest.mark.skipif(not shutil.which("node"), reason="the page's store: there is no node on PATH")
def test_the_store_under_node():
    tests = Path(__file__).with_name("store.test.js")
    run = subprocess.run(["node", "--test", tests], capture_output=True, encoding="utf-8", timeout=60)
    assert run.returncode == 0, run.stdout + run.stderr


def test_no_module_has_a_variable_of_its_own_or_is_imported_for_its_effects():
    for path in STATIC.glob("*.js"):
        assert not re.search(r'^((export )?(let|var) |import ")', path.read_text("utf-8"), re.MULTILINE), path
