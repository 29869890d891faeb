"""MAD and FAP sources as people keep them, made into cards.

No line is added, dropped or joined, so card N is line N of the author's file.

A MAD card has its label in 1-10, R or a continuation digit in 11, and the statement in 12-72. The compiler's
printout moves the mark to 12 and the statement to 13-79, with the card's number from 81.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from emu7094 import Disks

from .._errors import FileError
from .._notices import warn
from . import labels, text
from .filesystem import FileSystem
from .names import FileName, Folder, to_host_name

LABEL = "sources"  # of the disks; see `host_names`
LANGUAGES = ("MAD", "FAP")
READ_COLUMNS = 72  # the rest of a card is for its number
_STATEMENT_COLUMNS = 61
_MOST_WARNINGS = 5
_UNPRINTABLE = {"!": "a form feed", "?": "nothing"}
_DOES_NOT_FIT = "the statement does not fit a card's columns 12 to 72. Continue it on another."
_LOOK_ALIKES = {"\u2018\u2019`\u00b4": "'", "\u2010\u2013\u2014\u2212_": "-", "[{": "(", "]}": ")", ";": ","}
_LOOK_ALIKES |= {'"\u201c\u201d': "$", "\u00d8\u00f8": "O or 0", "|": "I or 1", "<": ".L.", ">": ".G."}
_MARK = re.compile(r" *(\d(?!')|R(?! *= *[^ =])(?=[ *]|$))")  # R = 5 and 0'E are statements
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
    #: How many lines of that file come before these, as they do in a printout of several sources.
    start: int = 0

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class Fault(NamedTuple):
    line: int
    column: int
    message: str
    #: False if the card can be punched, though a compiler would not read it as it was meant.
    is_fatal: bool = True


def punch(lines: list[str], name2: str) -> tuple[list[str], list[Fault]]:
    """The lines of any text file, with a source's in a card's columns, and all that is wrong with them."""
    remark, cards, faults = _REMARKS.get(name2), [], []
    is_from_printout = name2 == "MAD" and is_printout(lines)
    written = [line for line in lines if line]
    is_numbered = 2 * sum(len(line) > READ_COLUMNS for line in written) > len(written) > 2
    for number, line in enumerate(lines, 1):
        found = []
        if len(line) > text.LONGEST_LINE:
            found.append((text.LONGEST_LINE + 1, too_long(line, text.LONGEST_LINE), True))
            line = line[:READ_COLUMNS]
        card = text.blank_foreign(line)
        if not (remark and remark.match(line)):
            found += _foreign(line, card)
            found += _unprintable(line[:80]) if name2 == "MAD" else []
        if is_from_printout:
            card, fits = _from_printout(card)
            found += [] if fits else [(len(line[:80].rstrip()), _DOES_NOT_FIT, True)]
        elif name2 in LANGUAGES:
            card = _LATE_CARD_NUMBER.sub(r"\1\2", card) if len(card) > 80 else card
            if card[READ_COLUMNS:].strip() and not _is_harmless(card, name2, is_numbered):
                found.append((READ_COLUMNS + 1, _unread(card, name2), False))
        cards.append(card)
        faults += [Fault(number, *fault) for fault in found]
    return cards, faults


def lay_out(lines: list[str], name2: str, source: str) -> list[str]:
    """As `punch`, for a file that is only copied: a fatal fault is an error, and any other a warning."""
    cards, faults = punch(lines, name2)
    for fault in sorted(faults, key=lambda fault: not fault.is_fatal)[:_MOST_WARNINGS]:
        message = f"{source}, line {fault.line}, column {fault.column}: {fault.message}"
        if fault.is_fatal:
            raise FileError(message)
        warn(message)
    if more := len(faults[_MOST_WARNINGS:]):
        warn(f"{source}: {more} more lines have such faults. `ctss check` names them all.")
    return cards


def too_long(line: str, columns: int) -> str:
    return f"the line has {len(line)} columns and there is room for {columns}. Shorten or split it."


def _foreign(line: str, card: str) -> list[tuple[int, str, bool]]:
    """The first of each character that has no code."""
    wrong = dict.fromkeys(c for c, punched in zip(line, card, strict=True) if c != punched)
    return [(line.index(c) + 1, f"{c!r} has no BCD code. {_cure(c)}", True) for c in wrong]


def _unprintable(line: str) -> list[tuple[int, str, bool]]:
    cure = "Leave it out, or give the word in octal if its code is what you want."
    return [
        (line.index(c) + 1, f"{c!r} has a code, but a typewriter prints it as {printed}. {cure}", False)
        for c, printed in _UNPRINTABLE.items()
        if c in line
    ]


def _cure(character: str) -> str:
    if meant := next((meant for like, meant in _LOOK_ALIKES.items() if character in like), None):
        return f"Is {meant} meant?"
    return "CTSS has letters, digits and $ ' ( ) * + , - . / : ="


def _unread(card: str, name2: str) -> str:
    cure = "Continue it on a card with a digit in column 11." if name2 == "MAD" else "Shorten the line."
    return f"{name2} reads only 72 columns, and misses {card[READ_COLUMNS:].strip()!r}. {cure}"


def is_printout(lines: list[str]) -> bool:
    """Whether it has a printout's columns. A few lines may have been typed in the wrong ones."""
    misfits = sum(line[10:11] not in " " or line[11:12] not in " R0123456789" for line in lines)
    signs = sum(len(line) > 80 or bool(_MARK.match(line[11:79])) for line in lines)
    return 10 * misfits < signs


def _from_printout(line: str) -> tuple[str, bool]:
    """The card, and whether the statement fits it."""
    number = line[80:].strip()[:8]
    if line[10:11] not in " " or line[11:12] not in " R0123456789":  # this one has a card's columns
        return f"{line[:READ_COLUMNS]:{READ_COLUMNS}}{number:>8}".rstrip(), not line[READ_COLUMNS:80].strip()
    mark, statement = line[11:12] or " ", line[12:79].rstrip()
    if mark == " " and (indented := _MARK.match(statement)):  # transcribers indent it with its statement
        mark, statement = indented[1], " " * indented.end() + statement[indented.end() :]
    excess = max(len(statement) - _STATEMENT_COLUMNS, 0)
    fits = mark == "R" or not (statement[:excess].strip() or " " not in line[78:80].ljust(2))
    kept = statement.strip()[:_STATEMENT_COLUMNS] if statement[:excess].strip() else statement[excess:]
    return f"{line[:10]:10}{mark}{kept:{_STATEMENT_COLUMNS}}{number:>8}".rstrip(), fits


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
    names = labels.read(disks, LABEL).get(folder.name, {})
    return {FileName(*name.split()): path for name, path in names.items()}


def note_host_names(disks: Disks, folder: Folder, given: Mapping[FileName, str]) -> None:
    names = (host_names(disks, folder) | dict(given)).items()
    unusual = {str(name): path for name, path in names if path != to_host_name(name)}
    labels.set_entry(disks, LABEL, folder.name, unusual)


def read_source(files: FileSystem, folder: Folder, name: FileName) -> Source:
    content = text.to_text(words := files.read(folder, name))
    if content is None:  # a card has a character with no code
        content = "\n".join(text.from_cards(words))
    path = host_names(files.disks, folder).get(name, to_host_name(name))
    return Source(path, text.host_lines(content, name.name2))
