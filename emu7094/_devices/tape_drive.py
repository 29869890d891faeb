"""The 729 Model II magnetic tape unit: 75 inches a second, at 556 or 200 characters to the inch.

9T01A needs the delays before the first word to be over 3 ms for reading and 6 for writing, and over 20
and 40 at the load point. A tape reads at any density, whichever it was written at.
"""

import copy
from array import array
from math import inf
from typing import Annotated

from .. import _bcd
from .._cpu.state import Request
from .._errors import Error
from .._fields import CHARACTERS, FLAG, REAL, Count, Field, Flag, Real, many, optional, row
from .._media import frames
from .._media.tape import Record, Tape
from .unit import Unit

BINARY = 0o20  # in a tape's address; for SDN it means high density

_INCH_US = 1e6 / 75
_REWIND_INCH_US = 1e6 / 500
_GAP, _FILE_GAP, _TRAILER = 0.75, 3.75, 14 * 12  # inches; the trailer is what follows the end marker
_START_US = {False: 4_000, True: 7_500}  # by whether writing
_LOAD_POINT_US = {False: 24_000, True: 48_000}
_LONGEST_RECORD = 2400 * 12 * 556 // 6  # words: a full reel
_MARK = b"\17"

_PARTS = row(CHARACTERS, FLAG, FLAG)
_RECORD = Field(
    lambda record: _PARTS.dump((record.characters, record.binary, record.flawed)),
    lambda data: Record(*_PARTS.load(data)),
)
_RECORDS = many(optional(_RECORD), Tape)
_TAPE = Field(
    lambda tape: _RECORDS.dump(tape.records),
    _RECORDS.load,
    copy.deepcopy,
    lambda one, other: one.records == other.records,
)


class TapeDrive(Unit, kind="729"):
    cuts_records = True

    tape: Annotated[Tape | None, optional(_TAPE)] = None
    position: Count = 0  # in records
    high_density: Flag = True
    _inches: Real = 0.0
    _marker: Annotated[float, optional(REAL, absent=inf)] = 0.0
    _binary: Flag = False
    _writing: Flag = False
    _misread: Flag = False

    def mount(self, tape: Tape | None, *, feet: float | None = None) -> None:
        """Load a reel, or with None unload it. It has no end unless `feet` places the end-of-tape marker."""
        if feet is not None and feet <= 0:
            raise Error(f"A reel cannot be {feet} feet long. A full one has 2400.")
        self.tape, self.position, self._inches = tape, 0, 0.0
        self._marker = 12 * feet if feet else inf
        self._signal()

    def _describe(self) -> str:
        records = len(self._records)
        return f"a tape, past {self.position} of its {records} records and marks" if self.tape else ""

    @property
    def ready(self) -> bool:
        return self.tape is not None and self._inches < self._marker + _TRAILER

    @property
    def past_end(self) -> bool:
        return self._inches > self._marker

    @property
    def misread(self) -> bool:
        return self._misread

    @property
    def _density(self) -> int:
        return 556 if self.high_density else 200

    @property
    def _records(self) -> list[Record | None]:
        return self.tape.records if self.tape else []

    def connect(self, address: int, writing: bool) -> bool:
        self._binary, self._writing = bool(address & BINARY), writing
        return True

    def begin(self) -> int | None:
        self._record, self._misread = array("q"), False
        if self._writing:
            return _LONGEST_RECORD
        if self.position >= len(self._records):
            return None  # a real drive would run on, but CTSS's utilities read past their last mark
        record = self._records[self.position]
        self._pass(record, +1)
        if record is None:
            return None
        self._record = _bcd.pack(self._as_read(record))
        return len(self._record)

    def _as_read(self, record: Record) -> bytes:
        self._misread = record.flawed or record.binary != self._binary
        if record.binary != self._binary:
            return (frames.bcd_to_tape if self._binary else frames.bcd_to_core)(record.characters)
        if not record.binary and record.characters.startswith(_MARK):
            self._misread = True  # 9T01A: taken at first for a tape mark and its check character
            return bytes(2) + record.characters[2:]
        return record.characters

    def end(self) -> None:
        if self._writing and self._record:
            self._append(Record.from_words(self._record, self._binary))
        elif self._writing:
            del self._records[self.position :]  # blank tape was written

    def _append(self, record: Record | None) -> None:
        self._records[self.position :] = [record]
        self._pass(record, +1)

    def _pass(self, record: Record | None, direction: int) -> None:
        inches = _GAP + len(record.characters) / self._density if record else _FILE_GAP
        self.position += direction
        self._inches = max(0.0, self._inches + direction * inches)

    def move(self, request: Request, address: int) -> bool:
        start, inch_us, moved = self._inches, _INCH_US, True
        if request == Request.WEF:
            self._append(None)
        elif request == Request.SDN:
            self.high_density = bool(address & BINARY)
        elif request in (Request.REW, Request.RUN):
            self.position, self._inches, inch_us = 0, 0.0, _REWIND_INCH_US
            self.tape = self.tape if request == Request.REW else None
        else:
            moved = self._backspace(to_mark=request == Request.BSF)
        self.free_us += abs(self._inches - start) * inch_us
        return moved

    def cancel_backspace(self) -> None:
        if self.position < len(self._records):
            self._pass(self._records[self.position], +1)

    def _backspace(self, to_mark: bool) -> bool:
        self.position = min(self.position, len(self._records))
        while self.position:
            record = self._records[self.position - 1]
            self._pass(record, -1)
            if record is None or not to_mark:
                return True
        return False

    def first_word_us(self, now_us: float) -> float:
        return max(now_us, self.free_us) + (_START_US if self.position else _LOAD_POINT_US)[self._writing]

    def word_us(self, position: int) -> float:
        return 6 * position / self._density * _INCH_US

    def rest_us(self, length: int) -> float:
        return self.record_us(length) + _GAP * _INCH_US - _START_US[self._writing]
