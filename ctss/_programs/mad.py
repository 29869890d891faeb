"""A MAD source's statements, in the order that the compiler meets them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .._disk.names import FileName
from .._disk.sources import READ_COLUMNS

_INSERT = re.compile(r"INSERTFILE(\S{1,6})")  # MAD ignores blanks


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
        label, mark, text = card[:10].strip(), card[10:11], card[11:READ_COLUMNS].strip()
        if mark.isdigit() and found:
            found[-1] = replace(found[-1], last=number, text=f"{found[-1].text} {text}")
        elif mark != "R" and (label or text):
            found.append(Statement(name, number, number, label, text))
    return found


def statements(
    name: FileName, read: Callable[[FileName], list[str]], within: tuple[FileName, ...] = ()
) -> Iterator[Statement]:
    """The Nth is *N in the listing. An INSERT FILE counts as one, and the file's statements follow it."""
    for statement in own_statements(name, read(name)):
        yield statement
        if (inserted := statement.inserts) and inserted not in (name, *within):
            yield from statements(inserted, read, (name, *within))
