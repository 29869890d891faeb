"""Punched cards. A card is 80 columns of 12 bits, row 12 highest, then 11, 0, 1 ... 9.

The reader, the punch and the printer all work by rows: 24 words, from row 9 up to row 12, each row
as columns 1-36 and then 37-72.

A deck is kept as text, a line to a card, or as column binary: two frames to a column, with odd parity.
Text may have s709's | for the record mark, and SIMH's lines that start with ~.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import _bcd
from .._errors import Error, MediaError
from .._text import decode_text
from . import frames
from .files import read_image, write_image

Card = tuple[int, ...]
COLUMNS = 80
MOST_MB, _MOST_CARDS = 20, 100_000  # in a file; that is fifty boxes
_LONGEST_LINE = 1000  # far more than any card, but little to expand the tabs of
_READ_COLUMNS = 72
_ZONES = (0, 0o4000, 0o2000, 0o1000)  # none, 12, 11, 0
_COMMERCIAL = str.maketrans("&#@%", "+='(")  # other names for the same holes
RECORD_MARK = b"\72"
#: A line of ~ alone is no card, but a pause between decks: the reader gives an end of file.
END_OF_FILE: Card = ()
#: The holes in column 1 of SIMH's named cards.
_NAMED = {"~EOR": 0o007, "~EOF": 0o015, "~EOI": 0o017, "~78": 0o006}


def _punches(code: int) -> int:
    if code in (0, _bcd.BLANK):
        return 0 if code else _ZONES[3]
    digit = code & 0o17
    if code in (0o32, 0o52):  # plus zero and minus zero
        return _ZONES[code >> 4] | _ZONES[3]
    rows = [digit] if digit < 10 else [8, digit - 8]
    return _ZONES[code >> 4] | sum(1 << 9 - row for row in rows if row)


_PUNCHES = [*map(_punches, range(0o100))]
_CHARACTER = {_punches(code): character for character, code in _bcd.CODES.items()}
_CODE = {_punches(code): code for code in (*_bcd.CODES.values(), *RECORD_MARK)}


def _check_length(line: str, longest: int) -> None:
    if len(line) > longest:
        raise MediaError(
            f"A card has {COLUMNS} columns, and this line has {len(line)}. Shorten it: {line[:132]}"
        )


def punch(text: str) -> Card:
    """A card with this text on it."""
    _check_length(text, COLUMNS)
    codes = RECORD_MARK.join(map(_bcd.encode, text.ljust(COLUMNS).split("|")))
    return tuple(map(_PUNCHES.__getitem__, codes))


def to_codes(card: Card) -> bytes | None:
    """The BCD in each column, or None if some holes are no character."""
    return bytes(_CODE[column] for column in card) if _CODE.keys() >= set(card) else None


def to_column_binary(card: Card) -> bytes:
    """Two codes for each column: its upper six rows, and its lower."""
    return bytes(half for column in card for half in divmod(column, 0o100))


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


def read_deck(path: str | Path) -> list[Card]:
    """The cards in a file of text or column binary. Small letters are punched as capitals."""
    image = read_image(path, "deck", MOST_MB)
    # A byte-order mark has the top bit in both its first bytes, and a card in only one.
    if frames.begins_record(image) and not frames.begins_record(image[1:2]):
        return _from_binary(image, path)
    return from_lines(text_lines(image, path), path)


def write_deck(path: str | Path, deck: Iterable[Card], *, binary: bool = True) -> None:
    write_image(path, "deck", b"".join(map(_to_binary if binary else _to_text, deck)))


def _foreign(path: str | Path) -> MediaError:
    return MediaError(f"{path} is not a card deck. Name a file of text or of column binary.")


def _check_count(cards: int, path: str | Path) -> None:
    if cards > _MOST_CARDS:
        raise MediaError(
            f"{path} is not a card deck, or has over {_MOST_CARDS:,} cards, the limit. Check its name."
        )


def _from_binary(image: bytes, path: str | Path) -> list[Card]:
    _check_count(frames.count_records(image), path)
    records = frames.split_records(image)
    for number, record in enumerate(records, 1):
        sound = frames.count_odd(record) == len(record)
        if sound and len(record) == 2 * COLUMNS:
            continue
        if sound and number == len(records) and len(record) < 2 * COLUMNS:
            raise MediaError(f"{path} is truncated: card {number} is cut short. Get it again.")
        if number == 1 and len(record) != 2 * COLUMNS:
            raise _foreign(path)
        raise MediaError(f"{path} is damaged: card {number} has the wrong length or parity. Get it again.")
    columns = [[upper << 6 | lower for lower in range(0o100)] for upper in range(0o100)]  # which cards share
    return [
        tuple([columns[upper][lower] for upper, lower in zip(codes[::2], codes[1::2], strict=True)])
        for codes in map(frames.data, records)
    ]


def text_lines(image: bytes, path: str | Path) -> list[str]:
    if re.search(r"[\0-\x08]", text := decode_text(image)):
        raise _foreign(path)
    lines = re.split(r"\r\n?|\n", text.removesuffix("\x1a"), maxsplit=_MOST_CARDS)
    lines = lines if lines[-1] else lines[:-1]
    _check_count(len(lines), path)
    return lines


def from_lines(lines: Iterable[str], path: str | Path) -> list[Card]:
    deck = []
    for number, line in enumerate(lines, 1):
        try:
            _check_length(line := line.rstrip(), _LONGEST_LINE)
            deck.append(_from_line(line.expandtabs().upper()))
        except Error as error:
            raise MediaError(f"{path}, line {number}: {error}") from None
    return deck


def _from_line(line: str) -> Card:
    if not line.startswith("~"):
        return punch(line.translate(_COMMERCIAL))
    if line == "~":
        return END_OF_FILE
    if line in _NAMED:
        columns = [_NAMED[line]]
    elif re.fullmatch(rf"~RAW(?:[0-7]{{4}}){{0,{COLUMNS}}}", line):
        columns = [int(line[start : start + 4], 8) for start in range(4, len(line), 4)]
    else:
        raise MediaError(
            "A line that starts with ~ is ~ alone, ~eof, ~eor, ~eoi, ~78, "
            f"or ~raw and four octal digits for each of up to {COLUMNS} columns. Mend it."
        )
    return (*columns, *[0] * (COLUMNS - len(columns)))


def _to_binary(card: Card) -> bytes:
    return frames.mark_first(frames.with_parity(to_column_binary(card), odd=True))


def _to_text(card: Card) -> bytes:
    codes = to_codes(card)
    if codes is None:
        raise MediaError("A card has holes that are no character. Write the deck as column binary.")
    text = "|".join(map(_bcd.decode, codes.split(RECORD_MARK)))
    return f"{text.rstrip()}\n".encode()
