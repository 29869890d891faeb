"""The work of the off-line machines: cards to tape before a job, and tape to printer after it."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import _bcd
from . import cards
from .files import read_image
from .tape import Record, Tape

_END_OF_FILE = re.compile(rb"^[~\f].*\n?", re.MULTILINE)
_RECORD_MARK, _FILLER = b"\72", b"\32"  # IBSYS packs several lines into a record with these
_TEN = b"\12"  # on real tape this is zero, and IBSYS names drive 10 with it
_CARRIAGE = {"1": "\f", "0": "\n", "-": "\n\n"}  # by a line's first character


def cards_to_tape(path: str | Path) -> list[Record | None]:
    """A BCD record of 14 words for each line, and a tape mark after the last and for a line `~`."""
    records: list[Record | None] = []
    image = read_image(path, "job")
    marks = {image.count(b"\n", 0, mark.start()) for mark in _END_OF_FILE.finditer(image)}
    for number, card in enumerate(cards.from_text(_END_OF_FILE.sub(b"\n", image), path)):
        records.append(None if number in marks else Record.from_text(cards.interpret(card)))
    return [*records, None]


def listing(tape: Tape) -> Iterator[str]:
    """The lines in a tape's BCD records. A new page begins with a form feed."""
    for record in tape.records:
        if record and not record.binary:
            for codes in filter(None, record.characters.replace(_FILLER, b"").split(_RECORD_MARK)):
                text = _bcd.decode(codes.replace(_TEN, b"\0"))
                yield from (_CARRIAGE.get(text[0], "") + text[1:].rstrip()).split("\n")
