"""What MAD's listings and FAP's have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ..._disk.names import FileName
from ..decks import Deck
from ..mad import Statement
from .model import Module
from .placing import Placed

#: Gives the cards of a source file. There are none if it is missing.
Reader = Callable[[FileName], list[str]]


@dataclass
class Listed:
    """A statement in a listing, on these lines of it."""

    line: int
    last: int
    label: str
    text: str
    #: Its words, by their offsets in the deck.
    words: dict[int, int] = field(default_factory=dict)
    offset: int | None = None


#: For each of a listing's statements, its file and its first and last lines, if they are known.
Lines = Sequence[tuple[str, int, int] | None]


class Listing(ABC):
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.statements: list[Listed] = []
        self.words: dict[int, int] = {}

    @staticmethod
    @abstractmethod
    def written(name: FileName, read: Reader) -> list[Statement]:
        """A source's statements in the order that the compiler meets them, through inserted files."""

    @abstractmethod
    def describe(self, module: Module, placed: Placed, lines: Lines) -> None:
        """Fill in a module's statements, labels, variables and functions."""

    def is_of(self, deck: Deck) -> bool:
        listed = self.words.items()
        return bool(listed) and all(deck.text.get(offset, (word,))[0] == word for offset, word in listed)

    def is_from(self, source: list[Statement]) -> bool:
        return _texts(self.statements) == _texts(source)

    def matched_with(self, source: list[Statement]) -> list[Statement | None]:
        """For each listed statement, the one that was written. A listing may add some, or leave some out."""
        if self.is_from(source):
            return [*source]
        matched: list[Statement | None] = [None] * len(self.statements)
        matcher = SequenceMatcher(None, _texts(self.statements), _texts(source), autojunk=False)
        for ours, theirs, size in matcher.get_matching_blocks():
            matched[ours : ours + size] = source[theirs : theirs + size]
        return matched


def _texts(statements: Sequence[Listed | Statement]) -> list[str]:
    return [(statement.label + statement.text).replace(" ", "") for statement in statements]


def to_word(digits: str) -> int:
    """Twelve octal digits as a listing spaces them, perhaps after a sign."""
    return int(digits.replace(" ", "").lstrip("+-"), 8) | ("-" in digits) << 35
