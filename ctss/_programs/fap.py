"""A FAP source's statements. Each is one card, whose text is all that follows the label's six columns."""

import re

from .._disk.names import FileName
from .._disk.sources import READ_COLUMNS
from .mad import Statement

_FIELDS = re.compile(r"(?: {0,7}([^ ,]+))?[ ,]?( *)(\S*)")  # from column 15 on, a word is no operation
_COLUMN_16 = 9  # in a statement's text


def own_statements(name: FileName, cards: list[str]) -> list[Statement]:
    """One for each card but remarks and empty ones."""
    return [
        Statement(name, line, line, card[:6].replace(" ", ""), card[6:READ_COLUMNS].rstrip())
        for line, card in enumerate(cards, 1)
        if card[:1] not in "*"
    ]


def fields(text: str) -> tuple[str, str]:
    """A statement's operation and its operand. What starts after column 16 is a comment."""
    match = _FIELDS.match(text)
    assert match
    return match[1] or "", match[3] if not match[2] or match.start(3) <= _COLUMN_16 else ""
