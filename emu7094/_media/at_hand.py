"""The tracks that compiled code may reach without asking Python. _cpu/ibm7631.py reads the table."""

from array import array
from collections.abc import Container
from itertools import compress

from .._cpu.ibm7631 import BLOCK, ENTRIES, ENTRY_LENGTH, IS_WRITABLE, WAS_WRITTEN

_NO_BLOCK = -1


class TracksAtHand:
    def __init__(self) -> None:
        self._table = array("q")  # most forks never use their disks
        self._held: dict[int, tuple[memoryview, ...]] = {}  # a view keeps its array where it is
        self._written: set[int] = set()  # of those that have left the table

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A copy has nothing at hand."""
        return TracksAtHand, ()

    def put(self, block: int, is_writable: bool, words: "array[int]", record_ends: "array[int]") -> int:
        """`record_ends` ends with a zero. Gives the table's address, which never changes."""
        self._table = self._table or array("q", [_NO_BLOCK] + [0] * (ENTRY_LENGTH - 1)) * ENTRIES
        self.forget(block)
        start = block % ENTRIES * ENTRY_LENGTH
        entry = block, is_writable, 0, words.buffer_info()[0], record_ends.buffer_info()[0]
        self._table[start : start + ENTRY_LENGTH] = array("q", entry)
        self._held[start] = memoryview(words), memoryview(record_ends)
        return self._table.buffer_info()[0]

    def forget(self, block: int) -> None:
        if (start := block % ENTRIES * ENTRY_LENGTH) in self._held:
            if self._table[start + WAS_WRITTEN]:
                self._written.add(self._table[start + BLOCK])
            self._table[start + BLOCK], self._table[start + WAS_WRITTEN] = _NO_BLOCK, 0
            del self._held[start]

    def forget_all(self) -> None:
        for start in [*self._held]:
            self.forget(self._table[start + BLOCK])

    def protect(self, but_for: Container[int] = ()) -> None:
        """Have Python hear of the next change to each track."""
        for start in self._held:
            if self._table[start + BLOCK] not in but_for:
                self._table[start + IS_WRITABLE] = 0

    def take_written(self) -> set[int]:
        """The tracks that compiled code has written on since the last call."""
        written, self._written, table = self._written, set(), self._table
        if table:
            written.update(compress(table[BLOCK::ENTRY_LENGTH], table[WAS_WRITTEN::ENTRY_LENGTH]))
            table[WAS_WRITTEN::ENTRY_LENGTH] = array("q", [0]) * ENTRIES
        return written
