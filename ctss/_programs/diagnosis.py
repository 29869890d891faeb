"""Where in the author's files a compilation failed.

MAD and FAP name a card by what is punched in its columns 73 to 80, which is usually nothing. So a copy with
numbered cards is compiled in a visitor's account, and the compiler's complaints are read back from that.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from .._disk import text
from .._disk.names import FileName
from .._disk.sources import LANGUAGES, READ_COLUMNS, Source
from .._errors import Error, FileError
from .._home.service import Service
from .._session import Typist
from . import mad
from .failures import COMPILE_ERROR
from .folder import inserted_files, runcom_commands

_LINES_A_FILE = 100_000  # a card's number is its file's, and then five digits for its line
_MOST_SHOWN = 20
_MAD_CARD = re.compile(r"\* ERROR \d+ IN STATEMENT BEGINNING ON CARD +(\d{8})?.*\n(.*)")
#: Once it is past reading, MAD names a statement by its place in the listing.
_MAD_STATEMENT = re.compile(
    r"^ *(\S.*?)(?: +\d+ \(OOO/M/M\))? IN TH. STATEMENT ENDING\n.* (\d{3}) \d*$", re.MULTILINE
)
_MAD_SYMBOL = re.compile(r"THE SYMBOL (\w+) +HAS OCCURRED.*?OF MODE\.", re.DOTALL)
_MAD_HALT = re.compile(r"TRANSLATION HALTED.*?^0(.*?)$", re.DOTALL | re.MULTILINE)
_DECLARATION = re.compile(r"INTEGER|BOOLEAN|FLOATING POINT|STATEMENT LABEL|FUNCTION NAME|VECTOR VALUES|V'S")
_FAP_CARD = re.compile(r"^(\d{8})(?:\.\d+)? +([A-Z$479]+) (.*)$", re.MULTILINE)
#: FAP's flags. Those of the second table do not fail an assembly.
_FAP_ERRORS = {
    "U": "undefined symbol",
    "M": "symbol defined more than once",
    "O": "unknown operation",
    "P": "symbol used before the definition that it needs",
    "R": "relocation error",
    "L": "error in a literal",
    "E": "error in a field",
    "B": "error in an octal field",
    "$": "misplaced dollar sign",
}
_FAP_WARNINGS = {
    "A": "address missing",
    "T": "tag missing",
    "D": "decrement missing",
    "I": "cannot be indirect",
    "F": "too many fields",
    "N": "improper operation",
    "7": "column 7 is not blank",
    "4": "an operation of the 704 only",
    "9": "an operation that the 704 lacks",
}


@dataclass(frozen=True)
class Complaint:
    path: str
    line: int | None
    message: str
    cards: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        shown = (f"    {card[:READ_COLUMNS].rstrip()}" for card in self.cards)
        return "\n".join([f"{place}: {self.message}", *shown])


def explain(service: Service, user: str, command: list[str], printed: str) -> str:
    """Each error of a MAD, FAP or RUNCOM command that printed this; or nothing, if none can be placed."""
    failed = [mark != "TRANSLATION ERROR" for mark in COMPILE_ERROR.findall(printed)]
    left = {"FAP": sum(failed), "MAD": len(failed) - sum(failed)}
    complaints: list[Complaint] = []
    for name in _compiled_by(service, user, command, set()) if failed else ():
        with suppress(Error):  # as when no visitor's account is free
            if left[name.name2] and (found := _Deck(service, user, name).complaints()):
                complaints += found
                left[name.name2] -= 1
    shown = list(dict.fromkeys(map(str, complaints)))  # a fault in an inserted file comes up for each user
    more = [f"... and {len(shown) - _MOST_SHOWN} more."] * (len(shown) > _MOST_SHOWN)
    return "\n".join(shown[:_MOST_SHOWN] + more)


def _compiled_by(service: Service, user: str, command: list[str], seen: set[FileName]) -> Iterator[FileName]:
    if len(command) < 2 or (name := FileName(command[1][-6:], command[0])) in seen:
        return
    seen.add(name)
    if name.name2 in LANGUAGES:
        yield name
    elif name.name2 == "RUNCOM":
        with suppress(FileError):
            for inner in runcom_commands(service.source(user, name).lines):
                yield from _compiled_by(service, user, inner, seen)


class _Deck:
    """A source, and the files that it inserts."""

    def __init__(self, service: Service, user: str, name: FileName) -> None:
        self._service, self._name = service, name
        self._sources: dict[FileName, Source] = {}
        wanted = [name]
        for file in wanted:
            self._sources[file] = source = service.source(user, file)
            wanted += sorted(inserted_files(file, source.lines).difference(wanted))

    def complaints(self) -> list[Complaint]:
        printed = self._compile_numbered()
        if not COMPILE_ERROR.search(printed):
            return []
        found = list(self._of_mad(printed) if self._name.name2 == "MAD" else self._of_fap(printed))
        said = (line.strip() for line in printed.splitlines()[1:-1])
        return found or [Complaint(self._sources[self._name].path, None, " ".join(filter(None, said)))]

    def _compile_numbered(self) -> str:
        files = {
            name: text.to_cards(
                f"{text.blank_foreign(card[:READ_COLUMNS]):{READ_COLUMNS}}{n * _LINES_A_FILE + line:08}"
                for line, card in enumerate(source.lines, 1)
            )
            for n, (name, source) in enumerate(self._sources.items())
        }
        line = self._service.dial(True)
        typist = Typist(line)
        try:
            line.log_in_visitor(files)
            typist.expect_login(typist.wait())
            return typist.type(f"{self._name.name2} {self._name.name1}")
        finally:
            typist.log_out()

    def _card(self, number: str) -> tuple[FileName, int]:
        file, line = divmod(int(number), _LINES_A_FILE)
        return list(self._sources)[file], line

    def _at(self, file: FileName, line: int, last: int, message: str) -> Complaint:
        source = self._sources[file]
        return Complaint(source.path, line, message.strip(), source.lines[line - 1 : last])

    def _of_mad(self, printed: str) -> Iterator[Complaint]:
        statements = list(mad.statements(self._name, lambda name: self._sources[name].lines))
        ends = {(statement.file, statement.line): statement.last for statement in statements}
        misplaced = (  # MAD blames the statement before such a card
            (file, line)
            for file, source in self._sources.items()
            for line, card in enumerate(source.lines, 1)
            if card[10:11] not in " R0123456789"
        )
        for number, message in _MAD_CARD.findall(printed):
            file, line = self._card(number or "1")  # it says FIRST CARD
            if "IN COLUMN 11" in message:
                file, line = next(misplaced, (file, line))
                message += " A statement starts in column 12, or after a tab."
            elif not number and "INCOMPLETE" in message:
                line = len(self._sources[file].lines)
            yield self._at(file, line, ends.get((file, line), line), message)
        blamed = [
            (message, statements[int(number) - 1 :: 1000][:1])
            for message, number in _MAD_STATEMENT.findall(printed)
        ]
        for match in _MAD_SYMBOL.finditer(printed):
            uses = [s for s in statements if re.search(rf"\b{match[1]}\b", f"{s.label} {s.text}")]
            declarations = [s for s in uses if s.label == match[1] or _DECLARATION.match(s.text)]
            blamed.append((" ".join(match[0].replace("\n", "").split()), declarations[1:2]))
        for message in _MAD_HALT.findall(printed):
            blamed.append((message, list(_relabelled(statements)) if "IDENTICAL" in message else []))
        for message, places in blamed:
            yield from (self._at(s.file, s.line, s.last, message) for s in places)
            if not places:
                yield Complaint(self._sources[self._name].path, None, message)

    def _of_fap(self, printed: str) -> Iterator[Complaint]:
        for number, flags, _ in _FAP_CARD.findall(printed):
            if not _FAP_ERRORS.keys().isdisjoint(flags):
                file, line = self._card(number)
                meanings = _FAP_ERRORS | _FAP_WARNINGS
                yield self._at(file, line, line, ", ".join(f"{meanings.get(f, 'flag')} ({f})" for f in flags))


def _relabelled(statements: list[mad.Statement]) -> Iterator[mad.Statement]:
    seen = set()
    for statement in statements:
        if statement.label and statement.label in seen:
            yield statement
        seen.add(statement.label)
