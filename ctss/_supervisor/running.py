"""A running CTSS as a value: the machine, the kernel and the lines, with no thread, socket or wall clock."""

from collections import deque
from collections.abc import Callable
from copy import deepcopy
from datetime import datetime, timedelta
from typing import Self

from emu7094 import TICKS_PER_SECOND, Disks, Pacer, Stop

from .._disk.filesystem import FileSystem
from .._errors import DiskError
from .._slices import run
from .boot import Operator
from .lines import Lines
from .tapes import TapeOperator

#: Why the machine returns when it can simply be run again.
UNDISTURBED = (Stop.IDLE, Stop.LIMIT)
_TICK = 20_000_000  # instructions; so at full speed the clock traps are too rare to cost anything
_SLICE = 400_000  # instructions between looks at the lines
_TO_SETTLE = 2000  # instructions between looks at a supervisor that is in the middle of something
_MOST_UNSETTLED = 50_000  # such looks in a row
_PRINTER_LINES = 200
_EPOCH = datetime(1970, 1, 1)


class RunningCtss:
    """Drive it with `run`. Or, to keep it in step with a wall clock, step a `pacer` and call `attend`."""

    def __init__(self, disks: Disks, now: datetime) -> None:
        """Ready the machine, with its calendar clock set to `now`. `boot` starts it."""
        self._operator = Operator(disks, now.replace(microsecond=0))
        self.machine, self.files = self._operator.machine, FileSystem(disks)
        self.machine.set_timer(_TICK)
        self.tapes = TapeOperator(self.machine)
        #: The last lines on the operator's printer.
        self.printed: deque[str] = deque(maxlen=_PRINTER_LINES)
        self._year = now.year
        self._attended_at = self._attend_at = 0  # in instructions
        self._wait_until: int | None = None  # by the machine's clock
        self._unsettled = 0

    def boot(self, authentic: bool = False) -> Self:
        """At full speed, a few of the kernel's settings are changed to suit. See `Kernel`."""
        self.kernel = self._operator.boot()
        self.lines = Lines(self._operator.typewriters, self.kernel)
        self.files.unwritten = self.kernel.unwritten
        if authentic:
            self.set_authentic_timing()
        else:
            self.kernel.suit_full_speed()
        self._attended_at = self._attend_at = self.machine.instructions
        return self

    def set_authentic_timing(self) -> None:
        """From now on, everything takes as long on the machine's clock as it did in 1965."""
        self.machine.set_authentic_timing()
        self.kernel.restore_quantum()
        self._wait_until = None

    def pacer(self, now: Callable[[], datetime]) -> Pacer:
        """`now` is local time, so that CTSS follows the changes to and from summer time."""
        return Pacer(self.machine, lambda: (now() - _EPOCH).total_seconds())

    def fork(self) -> Self:
        """An independent CTSS in the same state. It never writes to the stored disks."""
        return deepcopy(self)

    def shut_down(self) -> None:
        """Users who are still on are logged out, and their programs saved."""
        self.lines.hang_up_all()
        if self.tapes.is_at_keys:
            self._operator.clear_keys()
        self._operator.shut_down()
        self.files.unwritten = dict

    @property
    def now(self) -> datetime:
        """The time by CTSS's clock."""
        return self._operator.now + timedelta(seconds=self.machine.ticks / TICKS_PER_SECOND)

    def run(self, limit: int) -> Stop:
        """Run for at most `limit` instructions. IDLE means that every caller is wanted to type.

        The lines are attended to when the machine is idle, and at instruction counts that are part of the
        state. So neither the limits nor any breakpoints change what happens.
        """
        machine, last = self.machine, self.machine.instructions + limit
        while machine.instructions < last:
            stop = run(machine, min(last, self._attend_at) - machine.instructions, self._wait_until)
            if stop not in UNDISTURBED:
                self._check_not_halted(stop)
                return stop
            if self._wait_until is not None and machine.clock >= self._wait_until:
                self._wait_until = None
            is_due = machine.instructions >= self._attend_at
            if not (is_due or stop is Stop.IDLE):
                continue
            is_settled = self._is_settled()
            self._attend_at = machine.instructions + (_SLICE if is_settled else _TO_SETTLE)
            if is_settled and not self.attend() and not is_due:
                if not self.lines.are_busy:
                    return Stop.IDLE
                self._wait_until = (machine.next_timer_trap or 0) + 1
        return Stop.LIMIT

    def settle(self, stop: Stop, advance: Callable[[], Stop] | None = None) -> Stop:
        """After the machine has been run from outside: `advance` until the kernel's tables can be trusted."""
        while stop in UNDISTURBED and not self._is_settled():
            stop = advance() if advance else self.machine.run(_TO_SETTLE)
        self._check_not_halted(stop)
        return stop

    def _is_settled(self) -> bool:
        if self.kernel.settled:
            self._unsettled = 0
            return True
        self._unsettled += 1
        if self._unsettled > _MOST_UNSETTLED:
            raise DiskError(f"CTSS is stuck at {self.machine.ic:05o}.")
        self.kernel.end_midnight_loop()
        return False

    def _check_not_halted(self, stop: Stop) -> None:
        if stop is Stop.HALT:
            last = "\n".join([*self.printed, *self.machine.printer.lines][-5:])
            raise DiskError(f"CTSS halted at {self.machine.halted_at:05o}. Its printer said:\n{last}\n")

    def attend(self) -> bool:
        """With the kernel settled, see to the tapes, printer, calendar and lines. True if CTSS has work."""
        machine, kernel = self.machine, self.kernel
        for programmer, notice in self.tapes.attend(machine.printer.lines):
            self.lines.tell(programmer, notice)
        if machine.printer.lines:
            self.printed.extend(machine.printer.lines)
            machine.printer.lines.clear()
        if (now := self.now).year != self._year and kernel.has_passed_midnight:
            kernel.start_year(now)
            self._year = now.year
        done, self._attended_at = machine.instructions - self._attended_at, machine.instructions
        if machine.has_authentic_timing:
            return self.lines.serve(done, machine.ticks)
        kernel.age_directory_cache()
        return self.lines.serve(done, machine.ticks) | kernel.wake()
