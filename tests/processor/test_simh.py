"""A short differential run, so that the tool and its list of known differences stay true."""

import re
import shutil

import pytest
from click.testing import CliRunner

from tools.differential_simh import main


@pytest.mark.skipif(not shutil.which("i7094"), reason="SIMH's i7094 is not installed")
def test_no_difference_from_simh_is_unexplained():
    result = CliRunner().invoke(main, ["--count", "3000", "--seed", "7094"])
    assert result.exit_code == 0, result.output
    assert int(re.search(r"(\d+) the same", result.output)[1]) > 2950
