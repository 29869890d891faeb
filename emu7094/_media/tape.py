"""A reel of seven-track tape."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from .. import _bcd
from .._errors import MediaError
from . import frames, tape_images
from .files import read_image, write_image
from .tape_images import BadImageError, Block

_MOST_MB = 40  # a full reel held 23
_WRITERS = {"p7b": tape_images.to_p7b, "simh": tape_images.to_simh}


@dataclass(frozen=True)
class Record:
    """Six-bit characters as they stand in core. A binary record has odd parity, and a BCD record even."""

    characters: bytes
    binary: bool
    flawed: bool = False  #: reading it gives a tape check in either mode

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

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self.records)  # a record never changes

    @classmethod
    def read(cls, path: str | Path, *, translate: bool = False) -> Self:
        """From a file in P7B or SIMH format.

        With `translate`, BCD records hold the codes of real tape, as SIMH's do. Without it they hold the
        codes of core, as s709's and CTSS's do.
        """
        try:
            blocks = tape_images.parse(read_image(path, "tape", _MOST_MB))
        except BadImageError as error:
            raise MediaError(f"{path} {error}.") from None
        return cls(_to_record(block, translate) if block else None for block in blocks)

    def write(
        self, path: str | Path, *, format: Literal["p7b", "simh"] = "p7b", translate: bool = False
    ) -> None:
        """To a file that `read` takes back, given the same `translate`."""
        if format not in _WRITERS:
            raise MediaError(f"There is no tape format {format!r}. Choose {' or '.join(_WRITERS)}.")
        records = [record for record in self.records if record is None or record.characters]
        blocks = (_to_block(record, translate) if record else None for record in records)
        write_image(path, "tape", _WRITERS[format](blocks))


def _to_record(block: Block, translate: bool) -> Record:
    codes = frames.bcd_to_core(block.codes) if translate and not block.odd else block.codes
    return Record(codes, block.odd, block.flawed)


def _to_block(record: Record, translate: bool) -> Block:
    codes = frames.bcd_to_tape(record.characters) if translate and not record.binary else record.characters
    return Block(codes, record.binary, record.flawed)
