"""Makes ctss/_browser/core.wasm, the processor that a published site runs, from emu7094/_cpu.

Run it after any change to an instruction or to the processor's state. It needs LLVM's linker, lld. The module
ends with a digest of what was linked, so `--check` can tell that it is current without a linker.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from emu7094._cpu.compiler import core
from emu7094._cpu.running import C_TYPES

CORE = Path(__file__).parents[1] / "ctss" / "_browser" / "core.wasm"
#: numba reads Python's bytecode, so each version of Python gives slightly different code.
PYTHON = (3, 11)


def _stamp(code: bytes) -> bytes:
    """A custom section: its number, its length, and then its name with the length of that."""
    section = b"\4made" + hashlib.sha256(code).digest()
    return bytes([0, len(section)]) + section


def _link(code: bytes) -> bytes:
    names = [*(f"wasm-ld-{version}" for version in range(30, 18, -1)), "wasm-ld"]
    linker = next(filter(None, map(shutil.which, names)), None) or sys.exit(
        "There is no wasm-ld. Install lld."
    )
    options = ["--shared", "--experimental-pic", "--strip-all", *(f"--export={name}" for name in C_TYPES)]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "core.o").write_bytes(code)
        subprocess.run([linker, *options, "-o", "core.wasm", "core.o"], cwd=scratch, check=True)
        return Path(scratch, "core.wasm").read_bytes()


def main() -> None:
    if sys.version_info[:2] != PYTHON:
        sys.exit("Run it as: uv run --python {}.{} python -m tools.make_wasm_core".format(*PYTHON))
    code = core.link_for_browsers(core.compile_functions())
    if sys.argv[1:] != ["--check"]:
        CORE.write_bytes(_link(code) + _stamp(code))
    elif not CORE.read_bytes().endswith(_stamp(code)):
        sys.exit(f"{CORE.name} is out of date. Run `python -m tools.make_wasm_core`.")


if __name__ == "__main__":
    main()
