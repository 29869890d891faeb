"""A reel of seven-track tape, and Paul Pierce's P7B image of one.

P7B has a byte for each frame: six bits of data, parity in 100, and 200 on a record's first frame.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .. import _bcd
from .._errors import MediaError

_MARK = b"\x8f"
_RECORD = re.compile(rb"[\x80-\xff][\x00-\x7f]*")
_DATA = bytes(frame & 0o77 for frame in range(256))


@dataclass(frozen=True)
class Record:
    """Six-bit characters as they stand in core. A binary record has odd parity, and a BCD record even."""

    characters: bytes
    binary: bool

    @classmethod
    def from_words(cls, words: Iterable[int], binary: bool = True) -> Self:
        return cls(_bcd.unpack(words), binary)

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls.from_words(_bcd.text_to_words(text), binary=False)

    @property
    def words(self) -> list[int]:
        return _bcd.pack(self.characters).tolist()

    @property
    def text(self) -> str:
        return _bcd.decode(self.characters)


class Tape:
    """A list of records, in which None is a tape mark."""

    def __init__(self, records: Iterable[Record | None] = ()) -> None:
        self.records = list(records)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        try:
            image = Path(path).read_bytes()
        except OSError as error:
            raise MediaError(f"Cannot read the tape {path}: {error.strerror}. Check its name.") from None
        if image and image[0] < 0o200:
            raise MediaError(f"{path} is not a P7B tape: it does not begin with a record. Get it again.")
        return cls(
            None
            if frames == _MARK
            else Record(frames.translate(_DATA), (frames[0] & 0o177).bit_count() % 2 == 1)
            for frames in _RECORD.findall(image)
        )
