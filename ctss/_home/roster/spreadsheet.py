"""Reads a list of people, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from emu7094 import decode_text

from ..._csv import unmarked
from ..._errors import FileError
from ..._paths import read_at_most

MOST_PEOPLE = 500
_MOST_BYTES = 1_000_000
_DELIMITERS = "\t;,"
_PERSON = r"((student|pupil|participant|learner)s? ?)?"
#: What a column's heading may be, once its punctuation is gone.
_HEADINGS = {
    "first": _PERSON + r"(first ?name|first|given ?name|forename|vorname|prenom)s?",
    "last": _PERSON + r"(last ?name|last|family ?name|surname|nachname)s?",
    "name": _PERSON + r"((full |display )?names?|nom)?",
    "id": _PERSON + r"(id( number)?|e ?mail( address)?|user ?name|sis user id)|student (number|no)",
    "account": "(ctss )?account",
}
#: A spreadsheet's plain CSV does not say what its code page is. Windows has these letters at the same codes
#: in Western Europe, Central Europe and Turkey. A Mac has capitals at two of them.
_IN_DOUBT = re.compile(r"[^\0-\x7f\xa0ÁÂÄÇÉËÍÎÓÔÖÚÜßáâäçéëíîóôöúü]|\b[çî]")


@dataclass(frozen=True)
class Person:
    name: str
    #: An e-mail address or a student's number, if the roster has them.
    id: str = ""
    #: If the roster says which is theirs, as our own table does.
    account: str = ""


def read_roster(path: Path) -> list[Person]:
    data = read_at_most(path, _MOST_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FileError(f"{path} is in a spreadsheet's own format. Save it as CSV, and give that.")
    if len(data) > _MOST_BYTES:
        raise FileError(f"{path} is over a megabyte, which is too large for a roster. Check the name.")
    try:
        people = _people(re.sub(r"\Asep=.\r?\n", "", _decoded(data, path)), path)
    except csv.Error as error:
        raise FileError(f"{path} is not CSV: {error}. Save it again as CSV.") from None
    if not 0 < len(people) <= MOST_PEOPLE:
        raise FileError(
            f"{path} names {len(people)} people. Give a roster of 1 to {MOST_PEOPLE}, one to a row."
        )
    return people


def _decoded(data: bytes, path: Path) -> str:
    text = decode_text(data)
    has_a_byte_each = len(text) == len(data)
    if has_a_byte_each and (doubt := _IN_DOUBT.search(text)):
        raise FileError(
            f"{path} does not say which alphabet it uses, so the letters in row "
            f"{len(text[: doubt.end()].splitlines())} could be misread. "
            'Save it again from the spreadsheet as "CSV UTF-8".'
        )
    return text


def _people(text: str, path: Path) -> list[Person]:
    """The heading may come after a title. A plain list of names needs none."""
    tables = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    headed = [
        (columns, rows[n + 1 :])
        for rows in tables
        for n, row in enumerate(rows[:20])
        if (columns := _columns(row))
    ]
    if headed:
        columns, rows = max(headed, key=lambda table: len(table[0]))
        return _distinct([_person(row, columns) for row in rows if _columns(row) != columns], path)
    if wide := next((row for rows in tables for row in rows if sum(map(bool, row)) > 1), None):
        raise FileError(
            f"{path} has a row of several columns ({' | '.join(wide)[:60]}), and no heading for "
            'the name. Add a first row with "Name", or with "First name" and "Last name".'
        )
    narrowest = min(reversed(tables), key=lambda rows: sum(len("".join(row)) for row in rows))
    return [Person("".join(row)) for row in narrowest]


def _rows(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    tidied = ([_tidied(cell) for cell in row] for row in rows)
    return [row for row in tidied if re.search(r"\w", "".join(row))]


def _tidied(cell: str) -> str:
    cell = unicodedata.normalize("NFC", unmarked(cell)).replace("\u2019", "'")
    return "".join(filter(str.isprintable, " ".join(cell.split())))


def _columns(row: list[str]) -> dict[str, int]:
    """Empty unless the row is a heading. With no column of names, the ids must serve."""
    columns: dict[str, int] = {}
    for number, cell in enumerate(row):
        words = " ".join(
            re.findall("[a-z]+", unicodedata.normalize("NFKD", cell.lower()).replace("\u0301", ""))
        )
        for kind, shape in _HEADINGS.items():
            if words and not re.search(r"\d", cell) and re.fullmatch(shape, words):
                columns.setdefault(kind, number)
                break
    if columns.keys() <= {"id", "account"}:
        return columns | {"name": columns["id"]} if len(row) == 1 and "id" in columns else {}
    return columns


def _person(row: list[str], columns: dict[str, int]) -> Person:
    cells = {kind: row[number] for kind, number in columns.items() if number < len(row)}
    first, last, name = (cells.get(kind, "") for kind in ("first", "last", "name"))
    if first and last:
        name = f"{first} {last}"
    elif (first or last) not in name:  # as where "Name" is the surname
        name = f"{first} {name} {last}"
    return Person(name.strip(), cells.get("id", "").lower(), cells.get("account", "").upper())


def _distinct(people: list[Person], path: Path) -> list[Person]:
    """Two rows with one name are two people, unless they have one id."""
    kept: list[Person] = []
    named: dict[str, str] = {}
    for person in people:
        if person.id and not person.name:
            raise FileError(f"{path} has no name for {person.id}. Fill it in, or delete that row.")
        if person.id in named and named[person.id] != person.name:
            raise FileError(
                f"{path} gives {person.id} to {named[person.id]} and to {person.name}. Correct one."
            )
        if person.name and person.id not in named:
            kept.append(person)
        if person.id:
            named[person.id] = person.name
    return kept
