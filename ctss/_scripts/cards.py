"""Writes a dictionary out as the cards of a script tape."""

import math
import re
import textwrap
from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase

from .model import Dictionary, Entry, Tagged, spaced
from .text import is_marker

COLUMNS = 72
CHUNK = 6  # characters to a machine word
_CELLS_PER_ENTRY = 3
_CELLS_FOR_MEMORY = 16
_WORD = re.compile(r"[^\s()=*/.,]+")


def punch(script: Dictionary) -> list[str]:
    return [card for line in _listing(script) for card in _fold(line)]


def chunks(word: str) -> int:
    """How many machine words hold it."""
    return math.ceil(len(word) / CHUNK)


def cells(script: Dictionary) -> int:
    """The most list cells that the 1966 program fills with a script. Each bracket takes one."""
    words = re.findall(r"[A-Z0-9'+$-]+|\S", " ".join(_listing(script)))
    spelling = sum(1 if len(word) <= CHUNK else 2 + chunks(word) for word in words)
    return spelling + _CELLS_PER_ENTRY * (len(script.entries) + 1) + _CELLS_FOR_MEMORY


def _listing(script: Dictionary) -> list[str]:
    """A marker that BCD cannot spell, such as _, is punched as a word that the script has not: $A, $B ..."""
    text = "\n".join(_lines(script))
    used = set(_WORD.findall(text))
    names = ("$" + "".join(name) for size in count(1) for name in product(ascii_uppercase, repeat=size))
    spare = (name for name in names if name not in used)
    spellings = {word: next(spare) for word in sorted(used) if is_marker(word)}
    return _WORD.sub(lambda word: spellings.get(word[0], word[0]), text).split("\n")


def _lines(script: Dictionary) -> Iterator[str]:
    yield str(script.greeting)
    for lines in entry_listings(script):
        yield from lines
    yield "()"


def entry_listings(script: Dictionary) -> Iterator[list[str]]:
    """The lines of each list after the greeting."""
    for entry in (*script.entries, Entry("NONE", rules=(script.none,))):
        yield _entry(entry)
    if memory := script.memory:
        yield _closed([f"(MEMORY {memory.word}", *(f"  {memo}" for memo in memory.memos)])


def _entry(entry: Entry) -> list[str]:
    heading = f"({entry.word}"
    if entry.substitution:
        heading += f" = {entry.substitution}"
    if entry.tags:
        heading += f" DLIST{Tagged(entry.tags)}"
    if entry.rank:
        heading += f" {entry.rank}"
    lines = [heading]
    for rule in entry.rules:
        lines += _closed([f"  (({spaced(rule.pattern)})", *(f"    {answer}" for answer in rule.answers)])
    if entry.link:
        lines.append(f"  {entry.link}")
    return _closed(lines)


def _closed(lines: list[str]) -> list[str]:
    return [*lines[:-1], lines[-1] + ")"]


def _fold(line: str) -> list[str]:
    if len(line) <= COLUMNS:
        return [line]
    return textwrap.wrap(line, COLUMNS, subsequent_indent=" " * 6, break_on_hyphens=False)
