"""A host may hand the machine its compiled core, as a browser does."""

import marshal
import os
import shutil
import subprocess
import sys

import pytest

from emu7094._cpu import native
from emu7094._cpu.code_cache import CORE, CodeCache

#: With -S there are no packages but emu7094. The hook hears of processes, locks, sockets and written files.
HOST = """
import _thread, ctypes, os, sys
library = ctypes.CDLL(sys.argv[1])

def hear(event, arguments):
    assert not event.startswith(("subprocess", "os.fork", "os.posix_spawn", "fcntl", "socket", "mmap")), event
    assert event != "open" or not arguments[2] & (os.O_WRONLY | os.O_RDWR), arguments
sys.addaudithook(hear)
_thread.start_new_thread = _thread.start_joinable_thread = None

import emu7094
channel_runs = []
library.run_7909.errcheck = lambda outcome, *call: channel_runs.append(1) or outcome
emu7094.use_core(library)
machine = emu7094.Machine()
machine.add_typewriters("E")
machine.set_authentic_timing()  # so that Python starts the channel
for address, word in emu7094.assemble(sys.argv[2]).words.items():
    machine.core[address] = word
machine.start(64)
machine.run(1000)
twin = machine.fork()
stop, key_frame = twin.run(30_000_000), emu7094.KeyFrame(machine)
twin.core[9] = 7
twin = key_frame.restored(key_frame.difference(twin))
print(stop.name, twin.ac, twin.core[9], bool(channel_runs))
"""
PROGRAM = " ORG 64\n RSCE WAIT\nGO ACL ONE\n TRA GO\nONE DEC 1\nWAIT WTR WAIT"


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="there is no C compiler to link with"
)
def test_it_needs_no_library_thread_process_or_lock(tmp_path):
    native.copy_core(tmp_path)
    objects = []
    for n, code in enumerate(marshal.loads(CodeCache().read(CORE))[0]):
        objects.append(tmp_path / f"{n}.o")
        objects[-1].write_bytes(code)
    subprocess.run(
        ["cc", "-shared", "-Wl,-z,notext,-Bsymbolic", "-o", tmp_path / "core.so", *objects], check=True
    )
    result = subprocess.run(
        [sys.executable, "-SB", "-c", HOST, tmp_path / "core.so", PROGRAM],
        env=os.environ | {"PYTHONPATH": native.__file__.removesuffix("emu7094/_cpu/native.py")},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.stderr, result.stdout) == ("", "LIMIT 15000500 7 True\n")
