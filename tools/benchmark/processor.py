"""Programs that only compute, on our processor and the peers'."""

import multiprocessing
import os
import re
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import emu7094
from ctss._disk.names import FileName
from ctss._disk.text import to_cards
from ctss._supervisor import private
from emu7094._cpu import native

from .._installed import clean_disks

MAD_PROGRAM = Path(__file__).with_name("compute.mad")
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


class Timing(NamedTuple):
    seconds: float  # of the processor, with the background translator's
    result: int
    instructions: int

    @property
    def mips(self) -> float:
        return self.instructions / self.seconds / 1e6


def _seconds() -> float:
    return sum(
        sum(resource.getrusage(whose)[:2]) for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )


def _time(machine: emu7094.Machine, run: Callable[[], int]) -> Timing:
    seconds, instructions = _seconds(), machine.instructions
    result = run()
    native._load().background.wait()
    return Timing(_seconds() - seconds, result, machine.instructions - instructions)


def bare(work: Work) -> Timing:
    machine = emu7094.Machine()
    machine.run(0)
    for address, word in work.words.items():
        machine.core[address] = word
    machine.start(work.start)

    def run() -> int:
        assert machine.run(2_000_000_000) is emu7094.Stop.HALT
        return machine.core[work.check]

    return _time(machine, run)


def mad() -> Timing:
    """The MAD program under CTSS. Loading it is timed too, and compiling it is not."""
    cards = to_cards(MAD_PROGRAM.read_text().splitlines())
    guest = private.log_in(clean_disks(), datetime.now(), files={FileName("WORK", "MAD"): cards})
    guest.command("mad work")
    return _time(guest.machine, lambda: int(re.findall(r"CHECK = +(\d+)", guest.command("loadgo work"))[0]))


def ours(measure: Callable[[], Timing]) -> dict[str, Timing]:
    """Each in a new process. The warm cache is the one that the run before has left."""
    timings = {}
    with tempfile.TemporaryDirectory() as cache:
        native.copy_core(Path(cache))
        for manner, setting in (("interpreted", "never"), ("empty cache", "auto"), ("warm cache", "auto")):
            environment = {"EMU7094_CACHE": cache, "EMU7094_TRANSLATE": setting}
            with ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _set, (environment,)
            ) as process:
                timings[manner] = process.submit(measure).result()
    return timings


def _set(environment: dict[str, str]) -> None:
    os.environ.update(environment)


def _timed(command: list[str], typing: str, folder: str) -> tuple[float, str]:
    before = _seconds()
    result = subprocess.run(command, input=typing, capture_output=True, text=True, timeout=300, cwd=folder)
    return _seconds() - before, result.stdout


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
