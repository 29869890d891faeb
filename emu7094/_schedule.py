"""What the channels and devices have asked to be woken for."""

from collections.abc import Callable

from ._cpu.state import NEVER, Cpu

#: The mean time of an instruction on a real 7094, and so the length of one step of the clock.
INSTRUCTION_US = 3.5
TICKS_PER_SECOND = 60


class Schedule:
    """Each action is due at one time at most, by the processor's clock."""

    def __init__(self, cpu: Cpu) -> None:
        self._cpu = cpu
        self._due: dict[Callable[[], None], int] = {}
        self.next_due = NEVER
        #: How long an instruction is to tapes, cards and the printer. With 0 they take no time at all.
        self.instruction_us = 0.0

    @property
    def now_us(self) -> float:
        return self._cpu.clock * self.instruction_us

    def after(self, delay: int, action: Callable[[], None]) -> None:
        self._due[action] = self._cpu.clock + delay
        self.next_due = min(self._due.values())

    def cancel(self, action: Callable[[], None]) -> None:
        if self._due.pop(action, None) is not None:
            self.next_due = min(self._due.values(), default=NEVER)

    def run_out(self, longest: int) -> None:
        """Let the devices finish while the processor stands still."""
        end = self._cpu.clock + longest
        while self.next_due <= end:
            self._cpu.clock = max(self._cpu.clock, self.next_due)
            self.fire_due()

    def fire_due(self) -> None:
        while self.next_due <= self._cpu.clock:
            action = min(self._due, key=self._due.__getitem__)
            self.cancel(action)
            action()
