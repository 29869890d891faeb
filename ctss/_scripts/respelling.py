"""Marks a typed line with what the rules of a rule file must know, and ELIZA would not tell them."""

import re
from collections.abc import Callable

from .translation import Farewells

#: Each farewell, and what it is typed as where it is none. A substitution turns that back.
NO_FAREWELL = {"BYE": "X1BYE", "BYEBYE": "X2BYE", "BYE-BYE": "X3BYE"}
FAREWELLS = Farewells(tuple((word,) for word in NO_FAREWELL))
#: A 7094 has no ? or !, so one of these starts each clause of a sentence that ends in one.
MOODS = {"?": "+ASK", "!": "+CRY"}
#: The 1965 program ties no pattern to the ends of a clause, so these stand there. It splits words at a +.
FIRST, LAST = "X1END", "X2END"

_DELIMITER = re.compile(r"([.,]|(?<![\w'-])but(?![\w'-]))", re.IGNORECASE)


def respell(cleaned: str, version: int, marks_ends: bool) -> str:
    """With `marks_ends`, the 1965 program is given FIRST and LAST round each clause."""
    if FAREWELLS.are_in(unmarked := re.sub("[?!]", ".", cleaned)):
        return unmarked
    word = r"[\w']+" if version == 1965 else r"[\w'-]+"
    text = re.sub(word, lambda found: NO_FAREWELL.get(found[0].upper(), found[0]), cleaned)
    text = re.sub(r"([^.?!]*)([.?!]|$)", _with_mood, text)
    if marks_ends and version == 1965:
        return _each_clause(text, lambda clause: f"{FIRST} {clause} {LAST}")
    return text


def _with_mood(sentence: re.Match[str]) -> str:
    if mood := MOODS.get(sentence[2]):
        return _each_clause(sentence[1], lambda clause: f"{mood} {clause}") + "."
    return sentence[0]


def _each_clause(text: str, mark: Callable[[str], str]) -> str:
    pieces = _DELIMITER.split(text)
    pieces[::2] = (f" {mark(clause.strip())} " if clause.strip() else " " for clause in pieces[::2])
    return "".join(pieces)
