"""Bare programs, on our processor and the peers'."""

import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import emu7094

_MIX = Path(__file__).parents[3] / "shared" / "inputs" / "bench-mix.txt"


@dataclass(frozen=True)
class Work:
    name: str
    words: dict[int, int]
    start: int
    check: int  # the address of the result


def programs() -> Iterator[Work]:
    if _MIX.exists():
        rows = (line.partition("#")[0].split() for line in _MIX.read_text().splitlines())
        yield Work(_MIX.name, {int(row[0], 8): int(row[1], 8) for row in rows if row}, 0o100, 0o262)
    for path in sorted(Path(__file__).parent.glob("*.fap")):
        program = emu7094.assemble(path.read_text())
        yield Work(path.name, dict(program.words), program.start, program.symbols["CHECK"])


def ours(work: Work) -> tuple[float, int, int]:
    """Processor seconds, the result, and the instructions."""
    machine = emu7094.Machine()
    machine.run(0)
    for address, word in work.words.items():
        machine.core[address] = word
    machine.start(work.start)
    before = time.process_time()
    assert machine.run(2_000_000_000) is emu7094.Stop.HALT
    return time.process_time() - before, machine.core[work.check], machine.instructions


def _timed(command: list[str], typing: str, folder: str) -> tuple[float, str]:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    result = subprocess.run(command, input=typing, capture_output=True, text=True, timeout=300, cwd=folder)
    return used() - before, result.stdout


def _net(run: Callable[[Work, str], tuple[float, str]], work: Work) -> tuple[float, int]:
    """Less the time that the peer takes to load the program and halt at once."""
    with tempfile.TemporaryDirectory() as folder:
        overhead, _ = run(replace(work, words=work.words | {work.start: 0}), folder)
        seconds, printed = run(work, folder)
    return seconds - overhead, int(re.findall(r"[0-7]{12}", printed)[-1], 8)


def simh(binary: str, work: Work) -> tuple[float, int]:
    def run(work: Work, folder: str) -> tuple[float, str]:
        deposits = [f"d {address:o} {word:o}" for address, word in work.words.items()]
        Path(folder, "run").write_text(
            "\n".join([*deposits, f"go {work.start:o}", f"e {work.check:o}", "q\n"])
        )
        return _timed([binary, "run"], "", folder)

    return _net(run, work)


def s709(binary: str, work: Work) -> tuple[float, int]:
    def run(work: Work, folder: str) -> tuple[float, str]:
        deposits = [f"es {address:o} {word:o}" for address, word in work.words.items()]
        typing = "\n".join([*deposits, f"ep {work.start:o}", "st", f"ds {work.check:o}", "q\n"])
        return _timed([binary, "-m7094"], typing, folder)

    return _net(run, work)
