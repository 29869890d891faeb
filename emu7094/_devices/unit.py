"""What a 7607 asks of a unit: `connect`, then for each record `begin`, some reads or writes, and `end`.

Times are in microseconds. A channel that is set to be instant never asks for them.
"""

from .._cpu.state import Request
from .._fields import Real, WordArray
from .device import Device, Words


class Unit(Device):
    #: Whether a record is as long as the channel makes it, and not as long as `begin` says.
    cuts_records = False

    free_us: Real = 0.0  # when it has finished what it was last given
    _record: WordArray

    @property
    def ready(self) -> bool:
        return True

    def connect(self, address: int, writing: bool) -> bool:
        """RDS or WRS. False if the unit cannot do that."""
        return not writing

    def begin(self) -> int | None:
        """Start a record, and give its length in words. None at the end of a file."""
        return None

    @property
    def misread(self) -> bool:
        """Whether the record begun has the wrong parity."""
        return False

    def echoes(self, position: int) -> bool:
        """Whether this word comes from core, although the unit was selected for reading."""
        return False

    def read(self, position: int, count: int) -> Words:
        """At least one word, and at most `count`."""
        return self._record[position : position + count]

    def write(self, words: Words) -> None:
        self._record.frombytes(memoryview(words).cast("B"))

    def end(self) -> None:
        """The record is over."""

    @property
    def past_end(self) -> bool:
        """Whether writing has passed the end-of-tape marker."""
        return False

    def move(self, request: Request, address: int) -> bool:
        """Backspace, rewind and the like. False if the beginning of the tape was in the way."""
        return True

    def sense(self, hub: int) -> bool:
        """Pulse an exit hub of the control panel; hub 0 tests the entry hub."""
        return False

    def cancel_backspace(self) -> None:
        """The channel was reset before the last backspace had begun."""

    def first_word_us(self, now_us: float) -> float:
        """When a record that is asked for now will start."""
        return now_us

    def word_us(self, position: int) -> float:
        """How long after the first word this one passes."""
        return 0.0

    def record_us(self, length: int) -> float:
        """How long after the first word the record ends."""
        return self.word_us(length)

    def rest_us(self, length: int) -> float:
        """How long after the first word of a record the unit can be started again."""
        return self.record_us(length)
