"""What a 7909 asks of the control unit on it."""

from array import array
from collections.abc import Callable
from typing import TypeAlias

Words: TypeAlias = "array[int] | memoryview"  # of 64-bit integers

# The 7909's conditions
IO_CHECK, SEQUENCE_CHECK, UNUSUAL_END, ATTENTION_1, ATTENTION_2, ADAPTER_CHECK = 0o40, 0o20, 0o10, 4, 2, 1


class Adapter:
    #: Held up for as long as the unit wants attention.
    calling = False
    #: Set by the channel. Raises conditions in it, and with none only makes it look at `calling`.
    signal: Callable[[int], None]

    def order(self, first: int, second: int) -> None:
        """Take the two words that CTL points at."""

    def begin(self, writing: bool) -> None:
        """A transfer starts."""

    def read(self, count: int) -> Words:
        """Up to `count` words."""
        raise NotImplementedError

    def write(self, words: memoryview) -> None:
        raise NotImplementedError

    def end(self) -> None:
        """The transfer is over."""

    def sense(self) -> list[int]:
        return [0, 0]
