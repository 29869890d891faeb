"""The 7631 file control, for 1302 disks and the 7320 drum. Seeks and rotation take no time.

An order is ten characters: operation (2), access, module, and an address (6) that starts with the track.
Eight-bit mode and the checking of written data are not modelled.
"""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from .. import _bcd
from .._media.disks import Disks
from .adapter import ATTENTION_1, UNUSUAL_END, Adapter, Words

# Orders, in decimal as IBM gives them
_SEEK, _RECORD, _FORMAT, _TRACK, _CYLINDER, _WRITE_CHECK, _INOPERATIVE, _WITH_ADDRESSES, _HOME = (
    80,
    *range(82, 90),
)
# The first word of sense data
_INVALID_CODE = 0o040400_000000
_NO_RECORD = 0o040100_000000
_INVALID_ADDRESS = 0o040020_000000
_SIX_BIT_MODE = 0o400

_DIGIT = [code % 16 % 10 for code in range(64)]  # zero is sent as 12
_EMPTY = memoryview(b"").cast("q")


@lru_cache(maxsize=4096)
def _decode(first: int, second: int) -> tuple[int, int, int, int, int]:
    """Operation, module, access, track, and the six characters of the address."""
    tens, units, access, module, *track = (_DIGIT[code] for code in _bcd.unpack((first, second))[:8])
    address = (first & 0o7777) << 24 | second >> 12
    return 10 * tens + units, module, access, int("".join(map(str, track))), address


@lru_cache(maxsize=64)
def _layout(lengths: tuple[int, ...]) -> tuple[int, tuple[slice, ...]]:
    """The words on a track of this format, and the place of each record's data after its address."""
    ends = list(accumulate((1 + length for length in lengths), initial=1))
    return ends[-1], tuple(slice(start + 1, end) for start, end in pairwise(ends))


def _same_address(one: int, other: int) -> bool:
    """Zero may be written as 00 or as 12."""
    return one == other or _bcd.unpack([one]).replace(b"\n", b"\0") == _bcd.unpack([other]).replace(
        b"\n", b"\0"
    )


class FileControl(Adapter):
    def __init__(self, disks: Disks) -> None:
        self.disks = disks
        self._arms: dict[tuple[int, int], int] = {}  # the track that each access is on
        self._operation = self._module = self._access = self._address = self._error = 0
        self._writing = False
        self._fields: Iterator[memoryview] = iter(())
        self._field = _EMPTY  # what is left of the one now passing the head
        self._passed: int | None = None  # words so far, while a transfer is under way
        self._format_stream = array("q")

    def order(self, first: int, second: int) -> None:
        operation, module, access, track, address = _decode(first, second)
        self._error = 0
        if operation in (0, 4, 8, 9, _INOPERATIVE):  # no operation, release, and the two modes
            return
        kind = self.disks.modules.get(module)
        if not _SEEK <= operation <= _HOME:
            self._fail(_INVALID_CODE)
        elif kind is None or access >= kind.accesses or (operation != _RECORD and track >= kind.tracks):
            self._fail(_INVALID_ADDRESS)
        elif operation == _SEEK:
            self._arms[module, access] = track
            self.signal(ATTENTION_1)
        else:
            if operation != _RECORD:  # these name a track, where a record's address may be anything
                self._arms[module, access] = track
            self._operation, self._module, self._access, self._address = operation, module, access, address

    def _fail(self, error: int) -> None:
        self._error, self._operation = error, 0
        self.signal(UNUSUAL_END)

    @property
    def _place(self) -> tuple[int, int, int]:
        return self._module, self._access, self._arms.get((self._module, self._access), 0)

    def begin(self, writing: bool) -> None:
        self._writing, self._field, self._fields, self._passed = writing, _EMPTY, iter(()), 0
        if self._operation == _RECORD:
            self._find_record()
        elif self._operation in (_TRACK, _CYLINDER, _WITH_ADDRESSES, _HOME):
            self._fields = self._track_fields()

    def resume(self) -> None:
        """Find the place again in a transfer that a snapshot caught halfway."""
        if (words := self._passed) is not None:
            self.begin(self._writing)
            while words and (passed := self._pass(words)):
                words -= len(passed)

    def _track(self, module: int, access: int, track: int) -> tuple[memoryview, tuple[slice, ...]]:
        """A track's words, made as long as its format says, and where each record's data lies."""
        length, records = _layout(self.disks._format(module, access, track))
        words = self.disks.track(module, access, track, changing=self._writing)
        if len(words) < length:
            words.frombytes(bytes(8 * (length - len(words))))
        return memoryview(words)[:length], records

    def _find_record(self) -> None:
        words, records = self._track(*self._place)
        for is_same in (int.__eq__, _same_address):  # the quick way nearly always finds it
            for record in records:
                if is_same(words[record.start - 1], self._address):
                    self._field = words[record]
                    return
        self._fail(_NO_RECORD)

    def _track_fields(self) -> Iterator[memoryview]:
        module, access, first = self._place
        per_cylinder = self.disks.modules[module].tracks_per_cylinder
        end = (first // per_cylinder + 1) * per_cylinder if self._operation == _CYLINDER else first + 1
        for track in range(first, end):
            words, records = self._track(module, access, track)
            if self._operation in (_HOME, _WITH_ADDRESSES):
                yield words[0 if self._operation == _HOME else 1 :]
                return
            yield from (words[record] for record in records)

    def _pass(self, count: int) -> memoryview:
        """Up to `count` words of the field under the head; none when the operation has no more."""
        if not self._field:
            self._field = next(self._fields, _EMPTY)
        passed, self._field = self._field[:count], self._field[count:]
        self._passed = (self._passed or 0) + len(passed)
        return passed

    def read(self, count: int) -> Words:
        field = self._field
        if count <= len(field):
            self._field, self._passed = field[count:], (self._passed or 0) + count
            return field[:count]
        words = array("q")
        while len(words) < count and (passed := self._pass(count - len(words))):
            words.frombytes(passed.cast("B"))
        return words

    def write(self, words: memoryview) -> None:
        if self._operation == _FORMAT:
            self._format_stream.frombytes(words.cast("B"))
        while words and (passed := self._pass(len(words))):
            passed[:], words = words[: len(passed)], words[len(passed) :]

    def end(self) -> None:
        if self._writing and self._field:
            self._field.cast("B")[:] = bytes(self._field.nbytes)
        if self._format_stream:
            self._write_format()
        self._field, self._fields, self._passed = _EMPTY, iter(()), None

    def _write_format(self) -> None:
        """The runs of ones are HA2, and then an address, a gap and the data for each record."""
        runs = [len(run) for run in re.findall(rb"\x01+", _bcd.unpack(self._format_stream))]
        gap = self.disks.modules[self._module].format_gap
        self.disks._set_format(*self._place, tuple((run - gap + 5) // 6 for run in runs[3::3]))
        self._format_stream = array("q")

    def sense(self) -> list[int]:
        return [self._error | _SIX_BIT_MODE, 0]
