"""The variables that a statement uses, as it writes them."""

import re
from collections.abc import Collection, Iterator

from .._programs import fap
from .._programs.maps.model import SourceMap, Statement

_MAD_COLUMNS, _FAP_COLUMNS = 11, 6  # before a statement: its label, and MAD's mark of a continuation
#: Text, an operator such as .AND., an abbreviation such as W'R, or the FOR of a loop.
_NO_NAME = re.compile(
    r"\$[^$]*\$|\.(?:NOT|AND|OR|ABS|LS|RS|LE|GE|NE|E|L|G|A|V|N|P)\.|\b[A-Z]'[A-Z]\b|\bFOR +(?=[A-Z])"
)
_NAME = re.compile(r"\b[A-Z][A-Z0-9]*\b(\.(?!\.\.))?")
_SUBSCRIPT = re.compile(r"\s*\((?:[^().]|\([^().]*\))*\)")  # with no call in it


def text_of(source_map: SourceMap, statement: Statement) -> str:
    """A MAD statement without its label, or a FAP instruction's operand."""
    lines = source_map.sources[statement.file][statement.line - 1 : statement.last]
    module = source_map.module_at(statement.address)
    if module and module.language == "MAD":
        return "".join(line[_MAD_COLUMNS:].strip() for line in lines).upper()
    return fap.fields(lines[0][_FAP_COLUMNS:])[1].upper() if lines else ""


def _names(text: str) -> Iterator[re.Match[str]]:
    return _NAME.finditer(_NO_NAME.sub(lambda match: " " * len(match[0]), text))


def names_in(text: str) -> set[str]:
    """Of variables, labels and routines alike."""
    return {match[0].removesuffix(".") for match in _names(text)}


def variables_in(text: str, known: Collection[str]) -> list[str]:
    """In order, each with its subscript, and each once."""
    found = []
    for match in _names(text):
        if match[0] in known:
            subscript = _SUBSCRIPT.match(text, match.end())
            found.append(match[0] + (subscript[0].replace(" ", "") if subscript else ""))
    return list(dict.fromkeys(found))
