"""Runs a job as an operator would from a run sheet: answer the expected halts, and stop at anything else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ._channels.ibm7607 import READER, DataChannel
from ._cpu.state import NEVER
from ._cpu.table import CHANNELS
from ._machine import Machine, Stop
from ._media.tape import Tape

#: A turn of `TIX *` on the 709. IBM's decks count these to tell the time.
INSTRUCTION_709_US = 24.0
REEL_FEET = 2400

_SLICE = 5_000_000  # instructions between looks at the printer
_PATIENCE_US = 30 * 60e6  # for a channel that keeps the processor waiting


@dataclass(frozen=True)
class Answer:
    """What to do at one halt, before pressing Start. A halt is known by its instruction's address."""

    halt: int
    keys: int | None = None
    go_to: int | None = None
    press: Callable[[Machine], None] | None = None


@dataclass
class Operator:
    """Presses Start at the halts that `answers` names, each once, and at `starts` others."""

    machine: Machine
    starts: int = 0
    answers: Sequence[Answer] = ()
    start_at: int | None = None  # where to go from the first halt that is left over
    stop_at: int | None = None
    limit: int | None = None

    halts: list[int] = field(default_factory=list, init=False)  # those answered
    stop: Literal["address", "halt", "limit"] = field(default="limit", init=False)
    stuck: str | None = field(default=None, init=False)  # why a wait could not end

    def run(self) -> Iterator[str]:
        """Run to the end, giving each printed line as soon as it is complete."""
        lines, given = self.machine.printer.lines, 0
        if self.stop_at is not None:
            cpu = self.machine._cpu
            cpu.breakpoints[self.stop_at >> 5] |= 1 << (self.stop_at & 31)
            cpu.debugging = 1
        while self._run_slice():
            complete = lines[given:-1]  # the last line may yet be given a right half
            given += len(complete)
            yield from complete
        yield from lines[given:]

    def _run_slice(self) -> bool:
        machine, before = self.machine, self.machine.instructions
        cpu, schedule = machine._cpu, machine._schedule
        length = _SLICE if self.limit is None else min(_SLICE, self.limit - before)
        patience = round(_PATIENCE_US / schedule.instruction_us) if schedule.instruction_us else _SLICE
        stop = machine.run(length, until=machine.clock + patience)
        if stop is Stop.BREAKPOINT:
            self.stop = "address"
            schedule.run_out(patience)  # a last line may still be on its way to the printer
            return False
        if stop is Stop.HALT:
            if not self._answer():
                self.stop = "halt"
            return self.stop != "halt"
        if self.limit is not None and machine.instructions >= self.limit:
            return False
        if cpu.waiting and schedule.next_due == NEVER:
            self.stuck = _unready_unit(machine) or "nothing can end its wait"
        elif machine.instructions == before:
            self.stuck = "a channel's commands go on for ever"
        return not self.stuck

    def _answer(self) -> bool:
        machine = self.machine
        halt = machine.halted_at or 0
        answer = next((answer for answer in self.answers if answer.halt == halt), None)
        if answer:
            self.answers = [other for other in self.answers if other is not answer]
        elif self.starts:
            self.starts -= 1
            answer = Answer(halt)
        elif self.start_at is not None:
            answer, self.start_at = Answer(halt, go_to=self.start_at), None
        else:
            return False
        self.halts.append(halt)
        if answer.keys is not None:
            machine.keys = answer.keys
        if answer.press:
            answer.press(machine)
        machine.start(answer.go_to)
        return True


def mount_scratch_tapes(machine: Machine, channels: str = "AB") -> None:
    """Put a blank reel on every empty drive."""
    for channel in channels:
        for number in range(1, 11):
            drive = machine.tape(f"{channel}{number}")
            if drive.tape is None:
                drive.mount(Tape(), feet=REEL_FEET)


def _unready_unit(machine: Machine) -> str | None:
    for channel in machine._channels:
        if isinstance(channel, DataChannel) and (unit := channel.unready_unit):
            if unit == READER:
                return "the card reader is empty"
            return f"tape {CHANNELS[channel.number]}{unit & 0o17} is not ready"
    return None
