"""Runs in the other Python: so many instructions of a FAP program, then the share translated and a digest."""

import hashlib
import mmap
import sys
from pathlib import Path

from emu7094 import Machine, assemble
from emu7094._cpu import native

program, machine = assemble(Path(sys.argv[1]).read_text()), Machine()
for address, word in program.words.items():
    machine.core[address] = word
machine.start(program.start)
machine.run(0)
gap = [mmap.mmap(-1, 1 << 16) for _ in range(8192)]  # so that translations are loaded far from the core
machine.run(int(sys.argv[2]))
native._load().background.wait()
state = machine.ic, machine.ac, machine.mq, machine.xr, machine.cycles, machine.core.tobytes()
print(machine._cpu.translated / machine.instructions, hashlib.sha256(repr(state).encode()).hexdigest())
