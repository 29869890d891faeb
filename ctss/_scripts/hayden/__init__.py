"""Scripts of keys, decompositions and reassemblies, as Charles Hayden's Eliza and its descendants read."""

import re

from ..problems import Problem
from ..translation import ALIASES, Farewells, Translation
from ..written import WrittenEntry, WrittenRule, in_capitals
from .dialects import Dialect, Line
from .exact import exact
from .reader import name_and_rank, read

_NOT_FOR_1965 = (
    "Keys and decompositions need PRE, which the 1965 program lacks, to try one key after another. "
    "Use the 1966 ELIZA."
)


def translate(lines: list[Line], dialect: Dialect, problems: list[Problem]) -> Translation | None:
    if (file := read(lines, dialect, problems)) is None:
        return None
    first_key = next((number for number, label, _ in lines if label == "key"), 1)
    problems.append(Problem(first_key, "error", _NOT_FOR_1965, 1965))
    quits, pre = tuple(file.quits), tuple(file.pre.items())
    farewells = Farewells(quits, "anywhere" if dialect.quits_anywhere else "alone", pre)
    return Translation(exact(file), None, farewells, respell=_with_aliases, written=_as_written(lines))


def _with_aliases(cleaned: str, version: int) -> str:
    """The translation divides clauses itself."""
    return " ".join(ALIASES.get(word.upper(), word) for word in re.findall(r"[.,]|[^ .,]+", cleaned))


def _as_written(lines: list[Line]) -> list[WrittenEntry]:
    entries: dict[str, WrittenEntry] = {}

    def entry(word: str) -> WrittenEntry:
        return entries.setdefault(word, WrittenEntry(word, number))

    rules: list[WrittenRule] = []
    greeted = False
    for number, label, source in lines:  # noqa: B007 (`entry` reads it)
        text = " ".join(in_capitals(source).split())
        word, _, rest = text.partition(" ")
        if label == "key":
            name, rank = name_and_rank(text)
            entry(name).rank, rules = rank or 0, entry(name).rules
        elif label == "decomp":
            rules.append(WrittenRule(text))
        elif label.startswith("reasm"):
            answer = f"={rest}" if word == "GOTO" else text
            rules[-1].answers.append(answer if label == "reasmb" else f"{label}: {answer}")
        elif label == "pre" and not entry(word).substitution:
            entry(word).substitution = rest
        elif label in ("pre", "post", "synon"):
            entry(f"({label})").rules.append(WrittenRule(word, [rest]))
        elif label != "initial" or greeted:
            entry(f"({label})").rules.append(WrittenRule("", [text]))
        greeted |= label == "initial"
    return list(entries.values())
