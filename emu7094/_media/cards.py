"""Punched cards. A card is 80 columns of 12 bits, row 12 highest, then 11, 0, 1 ... 9.

The reader, the punch and the printer all work by rows: 24 words, from row 9 up to row 12, each row
as columns 1-36 and then 37-72.
"""

from collections.abc import Sequence

from .. import _bcd
from .._errors import MediaError

Card = tuple[int, ...]
COLUMNS = 80
_READ_COLUMNS = 72
_ZONES = (0, 0o4000, 0o2000, 0o1000)  # none, 12, 11, 0


def _punches(code: int) -> int:
    if code in (0, _bcd.BLANK):
        return 0 if code else _ZONES[3]
    digit = code & 0o17
    rows = [digit] if digit < 10 else [8, digit - 8]
    return _ZONES[code >> 4] | sum(1 << 9 - row for row in rows if row)


_CHARACTER = {_punches(code): character for character, code in _bcd.CODES.items()}


def punch(text: str) -> Card:
    """A card with this text on it."""
    if len(text) > COLUMNS:
        raise MediaError(f"A card has {COLUMNS} columns, and this line has {len(text)}. Shorten it: {text}")
    return tuple(_punches(code) for code in _bcd.encode(text.ljust(COLUMNS)))


def interpret(card: Card) -> str:
    return "".join(_CHARACTER.get(column, _bcd.UNASSIGNED) for column in card)


def to_rows(card: Card) -> list[int]:
    words = [0] * 24
    for place, column in enumerate(card[:_READ_COLUMNS]):
        for row in range(12):
            words[2 * row + place // 36] |= (column >> row & 1) << 35 - place % 36
    return words


def from_rows(words: Sequence[int]) -> Card:
    columns = [0] * COLUMNS
    for n, word in enumerate(words[:24]):
        while word:
            bit = word.bit_length() - 1
            columns[n % 2 * 36 + 35 - bit] |= 1 << n // 2
            word ^= 1 << bit
    return tuple(columns)
