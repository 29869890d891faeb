"""MAD source in the columns of a printout, turned back into cards.

A card has its label in 1-10, R or a continuation digit in 11, and the statement in 12-72. The compiler's
listing moves the mark to 12 and the statement to 13-79, with the card's number from 81.
"""

import re

from .._errors import FileError

_STATEMENT_COLUMNS = 61
_MARK = re.compile(r" *(\d|R(?=[ *]|$))")


def is_printout(lines: list[str]) -> bool:
    fits = all(line[10:11] in " " and line[11:12] in " R0123456789" for line in lines)
    return fits and any(len(line) > 80 or _MARK.match(line[11:79]) for line in lines)


def to_cards(lines: list[str], source: str) -> list[str]:
    return [_to_card(line, f"{source}, line {number}") for number, line in enumerate(lines, 1)]


def _to_card(line: str, where: str) -> str:
    mark, statement = line[11:12] or " ", line[12:79].rstrip()
    if mark == " " and (indented := _MARK.match(statement)):  # transcribers indent it with its statement
        mark, statement = indented[1], " " * indented.end() + statement[indented.end() :]
    excess = max(len(statement) - _STATEMENT_COLUMNS, 0)
    if mark == "R" and statement[:excess].strip():
        statement, excess = statement.strip()[:_STATEMENT_COLUMNS], 0
    if statement[:excess].strip():
        raise FileError(
            f"{where}: the statement does not fit a card's columns 12 to 72. Continue it on another."
        )
    return f"{line[:10]:10}{mark}{statement[excess:]:{_STATEMENT_COLUMNS}}{line[80:].strip()[:8]:>8}".rstrip()
