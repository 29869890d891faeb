"""Compile the core and a translation for each other platform, and have LLVM link them as it would there.

Nothing is run, so this needs no emulator. LLVM ends the process when it cannot link, so each has its own.
"""

import mmap
import multiprocessing
import sys

from llvmlite import binding as llvm

from emu7094 import assemble
from emu7094._cpu import host
from emu7094._cpu.compiler import core
from emu7094._cpu.running import ENTRY
from emu7094._cpu.sampling import ADDRESS_SHIFT, TOP_SHIFT
from emu7094._cpu.translation.frame import Steps
from emu7094._cpu.translation.machine_code import translate
from emu7094._cpu.translation.regions import plan

from .targets import APPLE, ARM64, WINDOWS

_LOOP = "GO CLA X\n FAD X\n MPY X\n DVP X\n STO X\n TRA GO\nX DEC 1"


def _link(target: host.Target, bitcode: core.Bitcode, steps: Steps) -> None:
    words = [*assemble(_LOOP).words.items()][:-1]
    [region] = plan([[word | at << ADDRESS_SHIFT | 127 << TOP_SHIFT for at, word in words] * 300], steps)
    translation = translate(region, steps, target)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host.target_machine(target))
    gaps = []
    for code, name in (
        (core.link_interpreter(bitcode, target=target), ENTRY),
        (translation.code, translation.name),
    ):
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        assert engine.get_function_address(name), name
        gaps += [mmap.mmap(-1, 1 << 16) for _ in range(8192)]  # further than a branch on arm64 can reach


def main() -> None:
    bitcode, failed = core.compile_functions(), False
    steps = core.link_steps(bitcode)
    for target in (WINDOWS, ARM64, APPLE):
        child = multiprocessing.get_context("fork").Process(target=_link, args=(target, bitcode, steps))
        child.start()
        child.join()
        print(f"{target.triple:28} {'FAILED to link' if child.exitcode else 'linked'}", flush=True)
        failed |= bool(child.exitcode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
