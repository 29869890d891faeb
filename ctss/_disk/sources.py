"""MAD and FAP sources as people keep them, made into cards.

No line is added, dropped or joined, so card N is line N of the author's file.

A MAD card has its label in 1-10, R or a continuation digit in 11, and the statement in 12-72. The compiler's
printout moves the mark to 12 and the statement to 13-79, with the card's number from 81.
"""

import json
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from emu7094 import Disks

from .._errors import FileError
from .._notices import warn
from . import text
from .filesystem import FileSystem
from .names import FileName, Folder, to_host_name

LABEL = "sources"  # of the disks; see `host_names`
LANGUAGES = ("MAD", "FAP")
READ_COLUMNS = 72  # the rest of a card is for its number
_STATEMENT_COLUMNS = 61
_MOST_WARNINGS = 5
_MARK = re.compile(r" *(\d|R(?! *= *[^ =])(?=[ *]|$))")  # R = 5 is a statement
_LATE_CARD_NUMBER = re.compile(r"^(.{72}) +(\w{1,8})$")
#: A character with no code is harmless in a remark, and transcribers' notes have them.
_REMARKS = {"MAD": re.compile(r".{10}R| {11,}R[ *]"), "FAP": re.compile(r"\*"), "RUNCOM": re.compile(r"[*$]")}
#: A FAP card whose operand has ended by column 72. Only BCI and BCD have blanks in theirs.
_FAP_COMMENT = re.compile(r".{7}(REM\b|(?!BC[ID] )\S+ +\S+ |\S+ {9})")


@dataclass(frozen=True)
class Source:
    #: As its author named it, within the folder that was built.
    path: str
    lines: list[str]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


def lay_out(lines: list[str], name2: str, source: str) -> list[str]:
    """The lines of any text file, with a source's in a card's columns."""
    if remark := _REMARKS.get(name2):
        lines = [text.blank_foreign(line) if remark.match(line) else line for line in lines]
    text.check_lines(lines, source, text.LONGEST_LINE)
    if name2 == "MAD" and is_printout(lines):
        return printout_to_cards(lines, source)
    if name2 in LANGUAGES:
        lines = [_LATE_CARD_NUMBER.sub(r"\1\2", line) if len(line) > 80 else line for line in lines]
        _warn_of_unread_text(lines, name2, source)
    return lines


def is_printout(lines: list[str]) -> bool:
    fits = all(line[10:11] in " " and line[11:12] in " R0123456789" for line in lines)
    return fits and any(len(line) > 80 or _MARK.match(line[11:79]) for line in lines)


def printout_to_cards(lines: list[str], source: str) -> list[str]:
    return [_to_card(line, f"{source}, line {number}") for number, line in enumerate(lines, 1)]


def _to_card(line: str, where: str) -> str:
    mark, statement = line[11:12] or " ", line[12:79].rstrip()
    if mark == " " and (indented := _MARK.match(statement)):  # transcribers indent it with its statement
        mark, statement = indented[1], " " * indented.end() + statement[indented.end() :]
    excess = max(len(statement) - _STATEMENT_COLUMNS, 0)
    if mark == "R" and statement[:excess].strip():
        statement, excess = statement.strip()[:_STATEMENT_COLUMNS], 0
    if statement[:excess].strip() or (mark != "R" and " " not in line[78:80].ljust(2)):
        raise FileError(
            f"{where}: the statement does not fit a card's columns 12 to 72. Continue it on another."
        )
    return f"{line[:10]:10}{mark}{statement[excess:]:{_STATEMENT_COLUMNS}}{line[80:].strip()[:8]:>8}".rstrip()


def _warn_of_unread_text(lines: list[str], name2: str, source: str) -> None:
    written = [line for line in lines if line]
    is_numbered = 2 * sum(len(line) > READ_COLUMNS for line in written) > len(written) > 2
    unread = [
        (number, line[READ_COLUMNS:].strip())
        for number, line in enumerate(lines, 1)
        if len(line) > READ_COLUMNS and not _is_harmless(line, name2, is_numbered)
    ]
    cure = "Continue it on a card with a digit in column 11." if name2 == "MAD" else "Shorten the line."
    for number, tail in unread[:_MOST_WARNINGS]:
        warn(
            f"{source}, line {number}, column 73: {name2} reads only 72 columns, and misses {tail!r}. {cure}"
        )
    if more := len(unread[_MOST_WARNINGS:]):
        warn(f"{source}: {more} more lines go past column 72.")


def _is_harmless(line: str, name2: str, is_numbered: bool) -> bool:
    """Whether what stands past column 72 is a remark's end, or the card's number."""
    read, tail = line[:READ_COLUMNS], line[READ_COLUMNS:].strip()
    if _REMARKS[name2].match(line) or (name2 == "FAP" and _FAP_COMMENT.match(read)):
        return True
    is_apart = read.endswith("   ") and not read.rstrip().endswith(tuple("+-*/=,("))
    if re.fullmatch(r"[A-Z]\w{4}\d{3}", tail):
        return True
    return bool(re.fullmatch(r"\w[\w .]*", tail)) and (is_numbered or is_apart)


def host_names(disks: Disks, folder: Folder) -> dict[FileName, str]:
    """The names that a directory's files had on the host, where the name under CTSS does not give that."""
    names = json.loads(disks.labels.get(LABEL, "{}")).get(folder.name, {})
    return {FileName(*name.split()): path for name, path in names.items()}


def read_source(files: FileSystem, folder: Folder, name: FileName) -> Source:
    content = text.to_text(words := files.read(folder, name))
    if content is None:  # a card has a character with no code
        content = "\n".join(text.from_cards(words))
    path = host_names(files.disks, folder).get(name, to_host_name(name))
    return Source(path, text.host_lines(content, name.name2))
