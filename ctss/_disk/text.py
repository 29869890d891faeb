"""Reads CTSS's text files, and cleans the host's lines. A directory does not say what kind a file is.

cards   14 words to the line
lines   before each line a mark: all ones in the left half, and the line's length in words in the right
typset  the same in twelve-bit characters. A mailbox has lines of both kinds.
ascii   nine-bit characters, with a line feed after each line

An archive is files of any of these kinds, each after a header of 14 words in ASCII.
"""

import re
import string
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from emu7094 import Error as CodeError
from emu7094 import text_to_words, words_to_text

from .._errors import FileError
from . import codes

Form = Literal["cards", "lines", "typset", "ascii"]
CARD_WORDS = 14
CARD_COLUMNS = 6 * CARD_WORDS
LONGEST_LINE = 132
MOST_LINES = 120_000  # as cards, they nearly fill an account
MEMO = "(MEMO)"  # the second name of TYPSET's files
#: As the host sees an archive's header: the member's names, date and time, and its length in words.
HEADER = re.compile(r"\f\n\n\n\t\t(.{6})  (.{6})(  .{8}  .{6}  ) *(\d{1,6})\n\n\n\n")
_MARK = 0o777777
_FROM = text_to_words(" FROM ")[0]  # MAIL begins each message with it
_HEADER_START, _HEADER_WORDS = codes.to_ascii("\f\n\n\n")[0], 14
_CAPITALS = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
#: Where CTSS's card editor puts its tab stops, counting from 0. Elsewhere there is one every eight columns.
_TAB_STOPS = {"MAD": (11,), "FAP": (7, 15, 29), "MADTRN": (6,)}


class Piece(NamedTuple):
    """A line of a file, with its line end; or the whole of an ASCII file."""

    text: str
    form: Form
    words: Sequence[int]


def count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def at_line_ends(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def split_lines(text: str, source: str) -> list[str]:
    if (count := count_lines(text)) > MOST_LINES:
        raise FileError(f"{source} has {count:,} lines, and a CTSS account holds {MOST_LINES:,}. Split it.")
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\xa0", " ")  # as pasted from a web page
    lines = at_line_ends(text)
    return lines if lines[-1] else lines[:-1]


def host_lines(text: str, name2: str = "", source: str = "The text") -> list[str]:
    """The lines in capitals, with tabs expanded and no blanks at the ends."""
    stops = _TAB_STOPS.get(name2, ())
    return [_expand_tabs(line.rstrip().translate(_CAPITALS), stops) for line in split_lines(text, source)]


def _expand_tabs(line: str, stops: Sequence[int]) -> str:
    if len(line) > LONGEST_LINE:  # it will be refused, and might grow eightfold
        return line.replace("\t", " ")
    done, *pieces = line.split("\t")
    for piece in pieces:
        done = done.ljust(next((stop for stop in stops if stop > len(done)), len(done) // 8 * 8 + 8)) + piece
    return done


def blank_foreign(line: str) -> str:
    return "".join(character if character in codes.CARD_CHARACTERS else " " for character in line)


def to_cards(lines: Iterable[str], words_per_card: int = CARD_WORDS) -> list[int]:
    try:
        return text_to_words("".join(line.ljust(6 * words_per_card) for line in lines))
    except CodeError as error:
        raise FileError(str(error)) from None


def from_cards(words: Sequence[int], words_per_card: int = CARD_WORDS) -> list[str]:
    text, width = words_to_text(words), 6 * words_per_card
    return [text[start : start + width] for start in range(0, len(text), width)]


def marked(words: Sequence[int]) -> list[int]:
    """One line of a line-marked file."""
    return [_MARK << 18 | len(words), *words]


def to_text(words: Sequence[int], name2: str = "") -> str | None:
    """A file's text, or None if it is not text, or if nothing shows which code it is in."""
    members = archived(words)
    if members is None:
        found = pieces(words, name2)
        return None if found is None else "".join(piece.text for piece in found)
    parts = []
    for header, member in members:
        if (found := pieces(member, header[2].strip())) is None:
            return None
        parts += [header[0], *(piece.text for piece in found)]
    return "".join(parts)


def archived(words: Sequence[int]) -> list[tuple[re.Match[str], Sequence[int]]] | None:
    """Each member's header and words, or None if this is not an archive."""
    members, start = [], 0
    while start < len(words) and words[start] == _HEADER_START:
        characters = codes.from_ascii(words[start : start + _HEADER_WORDS]) or ""
        if not (header := HEADER.fullmatch(characters.replace("\x7f", ""))):
            return None
        start += _HEADER_WORDS + (length := int(header[4]))
        members.append((header, words[start - length : start]))
    return members if members and start == len(words) else None


def archive_header(header: re.Match[str], length: int) -> list[int]:
    return codes.to_ascii(
        f"\f\n\n\n\x7f\x7f\t\t{header[1]}  {header[2]}{header[3]}{length:6}\x7f\x7f\x7f\x7f\n\n\n\n"
    )


def pieces(words: Sequence[int], name2: str) -> list[Piece] | None:
    if words and words[0] >> 18 == _MARK:
        return _marked_pieces(words, name2)
    if (text := codes.from_ascii(words)) and text.endswith("\n"):
        is_text = codes.TYPEWRITER_CHARACTERS.issuperset(text.replace("\n", ""))
        return [Piece(text, "ascii", words)] if is_text else None
    cards = from_cards(words)
    if len(words) % CARD_WORDS or any(codes.UNKNOWN in card for card in cards):
        return None
    if not any(" " in card for card in cards) and any("0000" in card for card in cards):  # binary numbers
        return None
    starts = range(0, len(words), CARD_WORDS)
    return [
        Piece(card.rstrip(" ") + "\n", "cards", words[start : start + CARD_WORDS])
        for card, start in zip(cards, starts, strict=True)
    ]


def _marked_pieces(words: Sequence[int], name2: str) -> list[Piece] | None:
    messages: list[list[Sequence[int]]] = [[]]
    start = 0
    while start < len(words):
        end = start + 1 + (words[start] & 0o777777)
        if words[start] >> 18 != _MARK or end > len(words):
            return None
        if (line := words[start + 1 : end]) and line[0] == _FROM and name2 == "BOX":
            messages += [[line], []]
        else:
            messages[-1].append(line)
        start = end
    found: list[Piece] = []
    for lines in messages:
        if (forms := _forms(lines, name2)) is None:
            return None
        found += map(_marked_piece, lines, forms)
    return found


def _marked_piece(line: Sequence[int], form: Form) -> Piece:
    text = codes.from_six_bit(line).rstrip(" ") if form == "lines" else codes.from_twelve_bit(line) or ""
    return Piece("\n" if text == " " else text + "\n", form, marked(line))  # TYPSET has no empty line


def evident_form(line: Sequence[int]) -> Form | None:
    """None if it could be either: the twelve-bit `ABC` is the six-bit `0A0B0C`."""
    if codes.from_twelve_bit(line) is None:
        return "lines"
    return None if codes.is_plain_six_bit(line) else "typset"


def _forms(lines: list[Sequence[int]], name2: str) -> list[Form] | None:
    """A line that could be in either code goes with the others, if they agree."""
    evident = [evident_form(line) for line in lines]
    doubtful = [line for line, form in zip(lines, evident, strict=True) if line and not form]
    if len(shown := {form for form in evident if form}) == 1:
        rest = shown.pop()
    elif name2 == MEMO or any(map(_reads_as_words, doubtful)):
        rest = "typset"
    elif doubtful:
        return None
    else:
        rest = "lines"
    return [form or rest for form in evident]


def _reads_as_words(line: Sequence[int]) -> bool:
    """In twelve-bit code. Letters up to F alone might be a six-bit line of numbers."""
    return any(
        word.strip("ABCDEFabcdef") for word in re.findall("[A-Za-z]{2,}", codes.from_twelve_bit(line) or "")
    )
