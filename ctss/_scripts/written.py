"""A script in another form as its author wrote it, for people to look words up in and to compare.

It is in capitals, as ELIZA prints it, and keeps the form's own notation.
"""

import re
from dataclasses import dataclass, field

from .._letters import plain


@dataclass
class WrittenRule:
    pattern: str
    answers: list[str] = field(default_factory=list)


@dataclass
class WrittenEntry:
    word: str  # or in brackets, the name of a part of the file that belongs to no word
    line: int
    rank: int = 0
    substitution: str | None = None
    rules: list[WrittenRule] = field(default_factory=list)


def in_capitals(text: str) -> str:
    """A letter after a backslash stays as it is, since \\w and \\W differ."""
    return re.sub(r"\\.|[^\\]+", lambda run: run[0] if run[0][0] == "\\" else run[0].upper(), plain(text))
