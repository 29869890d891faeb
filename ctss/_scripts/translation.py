"""What a reader of any form of script hands over."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .model import Dictionary, Link, Pre, Rule, Template, Term, spaced, words_in
from .written import WrittenEntry

Words = tuple[str, ...]

#: How a typed word is spelled so that it reaches a script's rules, when the 1966 program would keep it back.
ALIASES = {".": "+STOP", ",": "+STOP", "BUT": "+BUT", "NONE": "+NONE", "MEMORY": "+MEMO"}
#: Given this word, the keyword of MEMORY brings a memory up at once. See eliza_src/answer.mad.
ASK_FOR_MEMORY = "+AGAIN"


def rewriting(pattern: str | tuple[Term, ...], new_text: str, then: str) -> Rule:
    """A rule that is a step in a translation's own working: ((pattern) (PRE (new_text) (=then)))."""
    terms = words_in(pattern) if isinstance(pattern, str) else pattern
    return Rule(terms, (Pre(Template(words_in(new_text)), Link(then)),))


@dataclass(frozen=True)
class Farewells:
    """The phrases that end a conversation, and where in a line they must stand."""

    phrases: tuple[Words, ...] = ()
    where: Literal["first", "alone", "anywhere"] = "first"  # alone is in a clause by itself
    substitutions: tuple[tuple[str, Words], ...] = ()

    def are_in(self, cleaned: str) -> bool:
        other = dict(self.substitutions)
        words = re.findall(r"[.,]|[^ .,]+", cleaned.upper().replace(",", "."))
        text = spaced(new for word in words for new in other.get(word, (word,)))
        form = {"first": "^ . {} ", "alone": " . {} . ", "anywhere": " {} "}[self.where]
        return any(form.format(spaced(phrase)) in f"^ . {text} . " for phrase in self.phrases)


@dataclass(frozen=True)
class Translation:
    for_1966: Dictionary
    for_1965: Dictionary | None  # None if that program cannot play it exactly
    farewells: Farewells = Farewells()
    #: Spells a cleaned line as the cards for a version expect it.
    respell: Callable[[str, int], str] = lambda cleaned, version: cleaned
    hears_marks: bool = False  # `respell` is to be given ? and !
    written: list[WrittenEntry] | None = None  # None for lists in brackets, which need no translating
