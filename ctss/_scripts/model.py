"""The parts of a script. `str()` of a part writes it as a script would; equality ignores lines.

Line 0 marks a part that is in no line of the file, but was supplied.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from .._slices import in_slices

#: A word, or a number: in a reply it names a part, in a pattern it counts words (0 is any count).
Word = str | int


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def words_in(text: str) -> tuple[Word, ...]:
    return tuple(int(word) if word.isdigit() else word for word in text.split())


@dataclass(frozen=True)
class OneOf:
    """Matches any one of these words. With none, it stands for a bare list, and matches nothing."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"(* {spaced(self.words)})"


@dataclass(frozen=True)
class Tagged:
    """Matches one word that has any of these tags."""

    tags: tuple[str, ...]

    def __str__(self) -> str:
        return f"(/{spaced(self.tags)})"


Term = Word | OneOf | Tagged


@dataclass(frozen=True)
class Template:
    """A reply: words, and the numbers of parts of what was typed."""

    words: tuple[Word, ...]
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        # The original sees a period only if it touches a word.
        return "(" + re.sub(r"([A-Z][0-9]*) ([.,])", r"\1\2", spaced(self.words)) + ")"


@dataclass(frozen=True)
class Link:
    """Carry on with another keyword's rules."""

    word: str
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"(={self.word})"


@dataclass(frozen=True)
class NewKey:
    """Give this keyword up, and try the next best."""

    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return "(NEWKEY)"


@dataclass(frozen=True)
class Pre:
    """Rewrite what was typed, then follow a link."""

    template: Template
    link: Link
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"(PRE {self.template} {self.link})"


Answer = Template | Link | NewKey | Pre


@dataclass(frozen=True)
class Rule:
    """A decomposition pattern, and the answers that it gives in turn."""

    pattern: tuple[Term, ...]
    answers: tuple[Answer, ...]
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Entry:
    """Everything that a script says about one word."""

    word: str
    substitution: str | None = None
    rank: int = 0
    tags: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    link: Link | None = None  # followed when no rule matches
    line: int = field(default=0, compare=False)

    @property
    def is_keyword(self) -> bool:
        return bool(self.rules or self.link)


class Memo(Rule):
    """One of the four ways to put a sentence by for later: a rule whose one answer is a template."""

    @property
    def template(self) -> Template:
        return cast(Template, self.answers[0])

    def __str__(self) -> str:
        return f"({spaced(self.pattern)} = {str(self.template)[1:]}"


@dataclass(frozen=True)
class Memory:
    """The keyword whose sentences are remembered, and how."""

    word: str
    memos: tuple[Memo, ...]
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Dictionary:
    """All that a script holds. `none` answers when no keyword is typed."""

    greeting: Template
    entries: tuple[Entry, ...]
    none: Rule
    memory: Memory | None = None

    @cached_property
    def by_word(self) -> dict[str, Entry]:
        return {entry.word: entry for entry in self.entries}

    def rules(self) -> Iterator[Rule]:
        yield self.none
        for entry in in_slices(self.entries):
            yield from entry.rules

    def rules_and_memos(self) -> list[Rule]:
        return [*self.rules(), *(self.memory.memos if self.memory else ())]

    def answers(self) -> Iterator[Answer]:
        return (answer for rule in self.rules() for answer in rule.answers)

    def links(self) -> Iterator[Link]:
        yield from (entry.link for entry in self.entries if entry.link)
        for answer in self.answers():
            if isinstance(answer, Link | Pre):
                yield answer.link if isinstance(answer, Pre) else answer

    def fillings(self) -> Iterator[tuple[tuple[Term, ...], Template]]:
        """Every template but the greeting, with the pattern whose parts fill it."""
        for rule in self.rules_and_memos():
            for answer in rule.answers:
                if isinstance(answer, Template | Pre):
                    yield rule.pattern, answer.template if isinstance(answer, Pre) else answer
