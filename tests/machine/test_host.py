"""What the machine asks of its host."""

import errno
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from emu7094 import Disks, Module, Record, Tape
from emu7094._cli import main

#: prctl's PR_SET_MDWE is what systemd's MemoryDenyWriteExecute uses, from Linux 6.3.
DENIED = f"""
import ctypes, sys
if ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0))):
    import llvmlite.binding
    def refuse():
        raise OSError({errno.EACCES}, "cannot allocate executable memory")
    llvmlite.binding.check_jit_execution = refuse
from emu7094._cli import main
main(["run", sys.argv[1]])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="denying executable memory: that needs Linux")
def test_where_memory_may_not_be_executed_the_cause_is_named(tmp_path):
    (tmp_path / "halt.oct").write_text("00100 000000000100\n")
    result = subprocess.run(
        [sys.executable, "-c", DENIED, tmp_path / "halt.oct"], capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "MemoryDenyWriteExecute" in result.stderr and "Traceback" not in result.stderr


def test_paths_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    Tape([Record.from_text("A"), None]).write("~/a réel.tap")
    assert len(Tape.read("~/a réel.tap").records) == 2
    disks = Disks({0: Module.ibm_7320()}, "~/drum.sqlite", create=True)
    disks.copy_to("~/copy.sqlite")
    disks.close()
    (tmp_path / "halt.oct").write_text("00100 000000000100\n")
    assert CliRunner().invoke(main, ["run", "~/halt.oct"]).exit_code == 0
    assert CliRunner().invoke(main, ["conformance", "--export", "~/cases/"]).exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} >= {"a réel.tap", "drum.sqlite", "copy.sqlite", "cases"}


@pytest.mark.parametrize("command", [["emu7094", "run"], ["ctss", "script", "check"]], ids=" ".join)
def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path, command):
    result = subprocess.run(
        [sys.executable, "-m", *command, "Łódź"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "CTSS_HOME": str(tmp_path)},
        capture_output=True,
        timeout=60,
    )
    assert "Łódź" in result.stderr.decode()
