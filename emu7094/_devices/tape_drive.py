"""The 729 magnetic tape unit. Density and the length of the reel are not modelled."""

from array import array

from .. import _bcd
from .._cpu.state import Request
from .._media.tape import Record, Tape
from .unit import Unit


class TapeDrive(Unit):
    def __init__(self) -> None:
        self.tape: Tape | None = None
        self.position = 0  # in records

    def mount(self, tape: Tape | None) -> None:
        self.tape, self.position = tape, 0

    @property
    def ready(self) -> bool:
        return self.tape is not None

    @property
    def _records(self) -> list[Record | None]:
        assert self.tape
        return self.tape.records

    def read(self) -> "array[int] | None":
        if self.position == len(self._records):
            return None  # CTSS's utilities read past their last mark as they finish
        record = self._records[self.position]
        self.position += 1
        return _bcd.pack(record.characters) if record else None

    def parity_agrees(self, binary: bool) -> bool:
        record = self._records[self.position - 1]
        return record is None or record.binary == binary

    def write(self, words: "array[int]", binary: bool) -> None:
        if words:
            self._record(Record.from_words(words, binary))

    def _record(self, record: Record | None) -> None:
        self._records[self.position :] = [record]
        self.position += 1

    def move(self, request: Request) -> bool:
        if request == Request.WEF:
            self._record(None)
        elif request in (Request.REW, Request.RUN):
            self.mount(self.tape if request == Request.REW else None)
        elif request in (Request.BSR, Request.BSF):
            while self.position:
                self.position -= 1
                if request == Request.BSR or self._records[self.position] is None:
                    return True
            return False
        return True
