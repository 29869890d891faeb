"""Turns a Perl regular expression into the word patterns that match the same sentences.

The expression is read, never run. It is multiplied out into its alternatives, each a plain row
of pieces, and the characters in each row are then gathered into words.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from .._letters import LONGEST_WORD
from .checks import DELIMITERS
from .problems import MAX_DEPTH

MAX_ALTERNATIVES = 64


class NoEquivalent(Exception):
    """Says what has no equivalent in a script, and what to write instead."""


class Kind(Enum):
    TEXT = auto()  # a character, or after gathering a word
    WORD = auto()  # any one word
    GAP = auto()  # any words
    BREAK = auto()
    START = auto()
    END = auto()


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: str = ""
    groups: frozenset[int] = frozenset()  # the captures that hold it
    may_be_empty: bool = False
    greedy: bool = True
    is_spaced: bool = False  # a break that is a real blank, or a gap that such blanks keep from being empty
    marks: str = ""  # those that an END asks for


Row = tuple[Piece, ...]

_BREAK, _START, _END = Piece(Kind.BREAK), Piece(Kind.START), Piece(Kind.END)
_ANY = re.compile(r"(?:\.|\[\^(?:\\?[.,?!;:])+\])([*+])(\??)")
_ANY_WORD = re.compile(r"(?:\\[wS]|\[(?:a-z|A-Z|\\w)(?:a-z|A-Z|0-9|\\w|['_-])*\])([*+])\??")
_BLANK = re.compile(r"(?:\\[sW]|[ \t])(?:[*+?]\??)?|\\b")
_STOP = re.compile(r"(?:\\[.?!]|!|\[(?:\\?[.?!])+\])(?:\+|([*?]))?")
_CHOICE = re.compile(r"\[([A-Za-z']+)\]")
_LETTER = re.compile(r"[A-Za-z0-9]|\\?['-]")


def rows_of(expression: str, used: set[int]) -> list[Row]:
    """The alternatives of an expression, word by word. `used` are the captures that the rule needs."""
    reader = _Reader(expression)
    rows = reader.alternatives(depth=0)
    if reader.rest:
        raise NoEquivalent("A ) in the expression closes nothing. Remove it.")
    if missing := used - set(range(1, reader.groups + 1)):
        raise NoEquivalent(f"The expression has no group for ${min(missing)}. Put brackets round that part.")
    return list(dict.fromkeys(_gather(row, used) for row in rows))


class _Reader:
    def __init__(self, expression: str) -> None:
        self.rest = expression
        self.groups = 0

    def alternatives(self, depth: int) -> list[Row]:
        rows = self._sequence(depth)
        while self._take(r"\|"):
            rows = _limited(rows + self._sequence(depth))
        return rows

    def _sequence(self, depth: int) -> list[Row]:
        rows: list[Row] = [()]
        while self.rest and self.rest[0] not in "|)":
            choices = self._atom(depth)
            if optional := self._take(r"\?(\??)"):
                choices = [(), *choices] if optional[1] else [*choices, ()]
            rows = [row + choice for row in rows for choice in choices]
            if len(choices) > 1:
                rows = _limited(rows)
        return rows

    def _atom(self, depth: int) -> list[Row]:
        if found := self._take(_ANY):
            return [(Piece(Kind.GAP, may_be_empty=found[1] == "*", greedy=not found[2]),)]
        if found := self._take(_ANY_WORD):
            return [(Piece(Kind.WORD),), ()] if found[1] == "*" else [(Piece(Kind.WORD),)]
        if found := self._take(_BLANK):
            return [(Piece(Kind.BREAK, is_spaced=found[0].rstrip("+") in (" ", "\\s")),)]
        if found := self._take(_STOP):
            marks = "".join(mark for mark in ".?!" if mark in found[0])
            return [(_BREAK if found[1] else Piece(Kind.END, marks=marks),)]
        if self._take(r"\^|\\A"):
            return [(_START,)]
        if self._take(r"\$(?![\w{])|\\[zZ]"):
            return [(_END,)]
        if found := self._take(_CHOICE):
            return [(Piece(Kind.TEXT, letter),) for letter in found[1].upper()]
        if found := self._take(_LETTER):
            return [(Piece(Kind.TEXT, found[0][-1].upper()),)]
        if found := self._take(r"\((\?:|(?![?*]))"):
            return self._group(depth + 1, captures=not found[1])
        raise NoEquivalent(_why_not(self.rest))

    def _group(self, depth: int, captures: bool) -> list[Row]:
        if depth > MAX_DEPTH:
            raise NoEquivalent(f"Groups are nested deeper than the limit of {MAX_DEPTH}. Split the rule.")
        self.groups += captures
        number = {self.groups} if captures else set()
        rows = self.alternatives(depth)
        if not self._take(r"\)"):
            raise NoEquivalent("A ( in the expression is never closed. Add its ).")
        return [tuple(replace(piece, groups=piece.groups | number) for piece in row) for row in rows]

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest):
            self.rest = self.rest[found.end() :]
        return found


def _limited(rows: list[Row]) -> list[Row]:
    rows = list(dict.fromkeys(rows))
    if len(rows) > MAX_ALTERNATIVES:
        raise NoEquivalent(f"The expression has over {MAX_ALTERNATIVES} alternatives. Split the rule.")
    return rows


_REASONS = [
    (r"\(\?.", "ELIZA cannot look around, set flags or run code. Use plain groups."),
    (r"\\[1-9gk]", "ELIZA cannot compare one part with another. Name the words."),
    (r"\\d", "ELIZA cannot tell digits from letters. Use \\w+ for any word."),
    (r"[*+]|\{[^}]*\}?", "ELIZA cannot repeat a letter or a group. Use .+ for any words, or (a|b)."),
    (
        r"\.|\\[wS]|\[[^]]*\]?",
        "ELIZA matches whole words. Use \\w+ for a word, .+ for more, \\. for a period.",
    ),
    (r"\\?[,;:]", "ELIZA keeps one clause of a sentence, without its punctuation. Match one clause."),
    (r"\\?.", "ELIZA matches only words. Remove it."),
]


def _why_not(rest: str) -> str:
    return next(
        f"{found[0]} has no equivalent: {reason}"
        for start, reason in _REASONS
        if (found := re.match(start, rest))
    )


def _gather(row: Row, used: set[int]) -> Row:
    """Join characters into words, and drop the breaks between them."""
    pieces: list[Piece] = []
    for place, piece in enumerate(row):
        is_spaced = piece.kind is Kind.GAP and _is_between_blanks(row[:place][::-1], row[place + 1 :])
        piece = replace(piece, groups=piece.groups & used, is_spaced=is_spaced)
        last = pieces[-1] if pieces else _BREAK
        if {last.kind, piece.kind} - {Kind.TEXT, Kind.WORD}:
            pieces.append(piece)
        elif Kind.WORD in (last.kind, piece.kind) or last.groups != piece.groups:
            raise NoEquivalent("ELIZA cannot match or capture part of a word. List whole words: (this|that).")
        else:
            pieces[-1] = replace(last, text=last.text + piece.text)
    words = tuple(piece for piece in pieces if piece.kind is not Kind.BREAK)
    _check_words(words)
    return words


def _is_between_blanks(*sides: Row) -> bool:
    """Or between a blank and an end. Each side starts with its nearest piece."""
    nearest = [
        next((p for p in side if p.kind is not Kind.BREAK or p.is_spaced), _END).kind for side in sides
    ]
    return Kind.BREAK in nearest and set(nearest) <= {Kind.BREAK, Kind.START, Kind.END}


def _check_words(row: Row) -> None:
    kinds = [piece.kind for piece in row]
    if Kind.START in kinds[1:]:
        raise NoEquivalent("^ is not at the start of the expression. Move it there.")
    if Kind.END in kinds and set(kinds[kinds.index(Kind.END) :]) != {Kind.END}:
        raise NoEquivalent("ELIZA keeps one sentence, so nothing can follow its end. Match one sentence.")
    for word in (piece.text for piece in row):
        if word in DELIMITERS:
            raise NoEquivalent(f"ELIZA cuts a sentence at the word {word}. Match one side of it.")
        if word.isdigit():
            raise NoEquivalent(f"A script reads {word} as a count of words. Use \\w+ for any word.")
        if len(word) > LONGEST_WORD:
            raise NoEquivalent(f"A word is over the limit of {LONGEST_WORD} characters. Shorten it.")
