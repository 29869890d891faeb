"""Makes ctss/_browser/core.wasm, the processor that a published site runs, from emu7094/_cpu.

Run it after any change to an instruction or to the processor's state. It needs LLVM's linker, lld.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from emu7094._cpu.compiler import core
from emu7094._cpu.running import CHANNEL_ENTRY, ENTRY

CORE = Path(__file__).parents[1] / "ctss" / "_browser" / "core.wasm"


def linker() -> str | None:
    return next(
        filter(None, map(shutil.which, ["wasm-ld", *(f"wasm-ld-{n}" for n in range(30, 13, -1))])), None
    )


def main(path: Path) -> None:
    program = linker() or sys.exit("There is no wasm-ld on the PATH. Install lld.")
    options = [
        "--shared",
        "--experimental-pic",
        "--strip-all",
        f"--export={ENTRY}",
        f"--export={CHANNEL_ENTRY}",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        (code := Path(scratch, "core.o")).write_bytes(core.link_for_browsers(core.compile_functions()))
        subprocess.run([program, *options, "-o", path, code], check=True)
    path.chmod(0o644)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CORE)
