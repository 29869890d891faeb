"""A MAD source's statements, in the order that the compiler meets them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .._disk.names import FileName
from .._disk.sources import READ_COLUMNS
from .._slices import pause

_LONGEST = 1000  # characters; MAD takes a statement of ten cards
_INSERT = re.compile(r"INSERTFILE(\S{1,6})")  # MAD ignores blanks
#: Any of these may be cut down to its two ends, as in W'R. Where two have the same ends, the first is meant.
KEYWORDS = (
    "WHENEVER", "OR WHENEVER", "OTHERWISE", "END OF CONDITIONAL", "TRANSFER TO", "THROUGH", "CONTINUE",
    "EXECUTE", "ENTRY TO", "FUNCTION RETURN", "END OF FUNCTION", "END OF PROGRAM", "INTERNAL FUNCTION",
    "EXTERNAL FUNCTION", "ERROR RETURN", "DIMENSION", "VECTOR VALUES", "NORMAL MODE IS", "PROGRAM COMMON",
    "ERASABLE", "EQUIVALENCE", "INTEGER", "FLOATING POINT", "BOOLEAN", "STATEMENT LABEL", "FUNCTION NAME",
    "FORMAT VARIABLE", "INSERT FILE", "PRINT FORMAT", "PRINT COMMENT", "PRINT RESULTS", "PRINT BCD RESULTS",
    "PRINT OCTAL RESULTS", "PRINT ON LINE FORMAT", "PUNCH FORMAT", "READ FORMAT", "READ AND PRINT DATA",
    "READ DATA", "LOOK AT FORMAT", "READ BCD TAPE", "READ BINARY TAPE", "WRITE BCD TAPE", "WRITE BINARY TAPE",
    "REWIND TAPE", "UNLOAD TAPE", "END OF FILE TAPE", "BACKSPACE RECORD OF TAPE", "BACKSPACE FILE OF TAPE",
    "SET LIST TO", "SAVE DATA", "SAVE RETURN", "RESTORE DATA", "RESTORE RETURN", "PAUSE NO.", "PARAMETER",
    "DEFINE BINARY OPERATOR", "DEFINE UNARY OPERATOR", "MODE STRUCTURE", "LISTING ON", "LISTING OFF",
    "REFERENCES ON", "REFERENCES OFF", "SYMBOL TABLE VECTOR", "FULL SYMBOL TABLE VECTOR",
)  # fmt: skip
_KEYWORD = re.compile("|".join(re.escape(word.replace(" ", "")) for word in KEYWORDS))
_ABBREVIATED = re.compile(r"^[A-Z]'[A-Z]|(?<=^OR)W'R")
_SHORT = {f"{word[0]}'{word[-1]}": word for word in reversed(KEYWORDS)} | {"N'R": "NORMAL MODE IS INTEGER"}


@dataclass(frozen=True)
class Statement:
    file: FileName
    #: Its first and last cards, counting from 1.
    line: int
    last: int
    label: str
    text: str

    @property
    def inserts(self) -> FileName | None:
        match = _INSERT.fullmatch(self.text.replace(" ", ""))
        return FileName(match[1], "MAD") if match else None


def own_statements(name: FileName, cards: list[str]) -> list[Statement]:
    found: list[Statement] = []
    for number, card in enumerate(cards, 1):
        pause()
        label, mark, text = card[:10].strip(), card[10:11], card[11:READ_COLUMNS].strip()
        if mark.isdigit() and found:
            found[-1] = replace(found[-1], last=number, text=f"{found[-1].text} {text}"[:_LONGEST])
        elif mark != "R" and (label or text):
            found.append(Statement(name, number, number, label, text))
    return found


def statements(name: FileName, read: Callable[[FileName], list[str]]) -> Iterator[Statement]:
    """The Nth is *N in the listing. An INSERT FILE counts as one, and the file's statements follow it.

    MAD refuses to insert within an inserted file.
    """
    for statement in own_statements(name, read(name)):
        yield statement
        if (inserted := statement.inserts) and inserted != name:
            yield from own_statements(inserted, read(inserted))


def divide(text: str) -> tuple[str, str]:
    """A statement's keyword, if it has one, and the rest. Neither has blanks, nor may `text`."""
    text = _ABBREVIATED.sub(lambda short: _SHORT.get(short[0], short[0]).replace(" ", ""), text)
    match = _KEYWORD.match(text)
    return (match[0], text[match.end() :]) if match else ("", text)
