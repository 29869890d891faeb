"""The work of the off-line machines: cards to tape before a job, and tape to printer after it."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import _bcd
from . import cards
from .files import read_image
from .tape import Record, Tape

#: A form feed, or ~ and any remark. On tape the cards ~eof and ~78 are tape marks too.
_END_OF_FILE = re.compile(r"\f|~(?!raw|eor\s*$|eoi\s*$)", re.IGNORECASE)
_FILLER = b"\32"  # IBSYS packs several lines into a record with this and the record mark
_TAPE_COLUMNS = 84
_SEVEN_AND_EIGHT = 0o006  # in column 1, the holes of an end-of-file card
_TEN = b"\12"  # on real tape this is zero, and IBSYS names drive 10 with it
_CARRIAGE = {"1": "\f", "0": "\n", "-": "\n\n"}  # by a line's first character


def cards_to_tape(path: str | Path) -> list[Record | None]:
    """A record for each line, and a tape mark after the last and for a line `~`."""
    lines = cards.text_lines(read_image(path, "job", cards.MOST_MB), path)
    deck = cards.from_lines(("~" if _END_OF_FILE.match(line) else line for line in lines), path)
    return [*map(_record, deck), None]


def _record(card: cards.Card) -> Record | None:
    """14 words of BCD or, for a card that is not text, 28 of column binary."""
    if card == cards.END_OF_FILE or card[0] == _SEVEN_AND_EIGHT:
        return None
    if codes := cards.to_codes(card):
        return Record(codes.ljust(_TAPE_COLUMNS, bytes([_bcd.BLANK])), binary=False)
    return Record(cards.to_column_binary(card).ljust(2 * _TAPE_COLUMNS, b"\0"), binary=True)


def listing(tape: Tape) -> Iterator[str]:
    """The lines in a tape's BCD records. A new page begins with a form feed."""
    for record in tape.records:
        if record and not record.binary:
            for codes in filter(None, record.characters.replace(_FILLER, b"").split(cards.RECORD_MARK)):
                text = _bcd.decode(codes.replace(_TEN, b"\0"))
                yield from (_CARRIAGE.get(text[0], "") + text[1:].rstrip()).split("\n")
