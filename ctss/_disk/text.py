"""Text files, between the host's form and CTSS's.

A card-image file has 14 words to the line. A line-marked file has before each line a word of all ones
in the left half, with the line's length in words in the right; its characters have six bits or twelve.
"""

import re
import string
from collections.abc import Iterable, Sequence

from emu7094 import Error as CodeError
from emu7094 import text_to_words, words_to_text

from .._errors import FileError

CARD_WORDS = 14
CARD_COLUMNS = 6 * CARD_WORDS
LONGEST_LINE = 132
MOST_LINES = 120_000  # as cards, they nearly fill an account
LINE_END = re.compile(r"\r\n?|\n")
_MARK = 0o777777
_NULL, _TAB, _LOWER_CASE = 0o57, 0o72, 0o100
_CHARACTERS = [words_to_text([code])[-1].replace("\ufffd", "") for code in range(64)]
_CHARACTERS[_TAB] = "\t"
_WRITABLE = frozenset(_CHARACTERS) - {"", "\t"}
_CAPITALS = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
#: Where CTSS's card editor puts its tab stops, counting from 0. Elsewhere there is one every eight columns.
_TAB_STOPS = {"MAD": (11,), "FAP": (7, 15, 29), "MADTRN": (6,)}


def count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def host_lines(text: str, name2: str = "", source: str = "The text") -> list[str]:
    """The lines in capitals, with tabs expanded and no blanks at the ends."""
    if (count := count_lines(text)) > MOST_LINES:
        raise FileError(f"{source} has {count:,} lines, and a CTSS account holds {MOST_LINES:,}. Split it.")
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\xa0", " ")  # as pasted from a web page
    lines = LINE_END.split(text)
    if not lines[-1]:
        lines.pop()
    stops = _TAB_STOPS.get(name2, ())
    return [_expand_tabs(line.rstrip().translate(_CAPITALS), stops) for line in lines]


def _expand_tabs(line: str, stops: Sequence[int]) -> str:
    if len(line) > LONGEST_LINE:  # it will be refused, and might grow eightfold
        return line.replace("\t", " ")
    done, *pieces = line.split("\t")
    for piece in pieces:
        done = done.ljust(next((stop for stop in stops if stop > len(done)), len(done) // 8 * 8 + 8)) + piece
    return done


def blank_foreign(line: str) -> str:
    return "".join(character if character in _WRITABLE else " " for character in line)


def check_lines(lines: Iterable[str], source: str, columns: int) -> None:
    for number, line in enumerate(lines, 1):
        if not _WRITABLE.issuperset(line):
            column, character = next((n, c) for n, c in enumerate(line, 1) if c not in _WRITABLE)
            punctuation = " ".join(sorted(c for c in _WRITABLE if not c.isalnum()))
            raise FileError(
                f"{source}, line {number}, column {column}: {character!r} has no BCD code. "
                f"CTSS has letters, digits and {punctuation.strip()}"
            )
        if len(line) > columns:
            raise FileError(
                f"{source}, line {number}, column {columns + 1}: the line has {len(line)} columns and there "
                f"is room for {columns}. Shorten or split it."
            )


def to_cards(lines: Iterable[str], words_per_card: int = CARD_WORDS) -> list[int]:
    try:
        return text_to_words("".join(line.ljust(6 * words_per_card) for line in lines))
    except CodeError as error:
        raise FileError(str(error)) from None


def from_cards(words: Sequence[int], words_per_card: int = CARD_WORDS) -> list[str]:
    text, width = words_to_text(words), 6 * words_per_card
    return [text[start : start + width] for start in range(0, len(text), width)]


def to_marked_lines(lines: Iterable[str]) -> list[int]:
    words = []
    for line in lines:
        packed = text_to_words(line or " ")
        for n in range(-len(line or " ") % 6):
            packed[-1] = packed[-1] & ~(0o77 << 6 * n) | _NULL << 6 * n
        words += [_MARK << 18 | len(packed), *packed]
    return words


def is_line_marked(words: Sequence[int]) -> bool:
    return bool(words) and words[0] >> 18 == _MARK


def to_text(words: Sequence[int]) -> str | None:
    """A file's text, or None if it is not text."""
    lines: list[str] | None
    if is_line_marked(words):
        lines = _from_marked_lines(words)
    else:
        lines = from_cards(words)
        is_cards = len(words) % CARD_WORDS == 0 and all("\ufffd" not in line for line in lines)
        if not is_cards or (words and not any(words)):
            return None
    return None if lines is None else "".join(line.rstrip(" ") + "\n" for line in lines)


def _from_marked_lines(words: Sequence[int]) -> list[str] | None:
    lines, start = [], 0
    while start < len(words):
        end = start + 1 + (words[start] & 0o777777)
        if words[start] >> 18 != _MARK or end > len(words):
            return None
        lines.append(words[start + 1 : end])
        start = end
    # Twelve-bit characters have 00 or 01 in their first six bits, which six-bit text hardly ever keeps up.
    everything = [word for line in lines for word in line]
    wide = all(not word & 0o760076_007600 for word in everything) and any(
        w & 0o10001_000100 for w in everything
    )
    size = 12 if wide else 6
    return [
        "".join(
            _character(word >> shift & (1 << size) - 1)
            for word in line
            for shift in range(36 - size, -1, -size)
        )
        for line in lines
    ]


def _character(code: int) -> str:
    character = _CHARACTERS[code & 0o77]
    return character.lower() if code & _LOWER_CASE else character
