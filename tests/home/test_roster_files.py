"""Rosters as spreadsheets save them. Needs no CTSS."""

import pytest

import ctss
from ctss._home.roster.members import _Namer
from ctss._home.roster.spreadsheet import Person, read_roster

PEOPLE = ["Zoë O'Neil", "Ben Adler"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë O'Neil\nBen Adler",
        "Zoë O'Neil,,\r\n,,\r\nBen Adler,,\r\n",
        "NAME\r\n\r\n  Zoë  O'Neil \r\nBen\xa0Adler\r\n",
        "Class 7b, autumn;;\n\nNo.;Last name;First Name\n1;O'Neil;Zoë\n2;Adler;Ben\n;;\n",
        'sep=,\r"Student name","Notes"\r"Zoë O\'Neil","a; b, c"\r"Ben Adler",""\r',
        "Name\tVorname\nO'Neil\tZoë\nAdler\tBen\n",
        "E-mail,Full name\nz@x.example,Zoë O'Neil\nb@x.example,Ben Adler\nB@x.example,Ben Adler\n",
    ],
)
def test_every_form_gives_the_same_people(read, text, encoding):
    assert [person.name for person in read(text, encoding)] == PEOPLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names 0 people"),
        ("Name\n" + "Ann\n" * 501, "501 people"),
        ("Adler,Ben\nO'Neil,Zoë\n", "no heading"),
        ("PK\x03\x04", "Save it as CSV"),
        ("Name,ID\nAnn,1\nBen,1\n", "gives 1 to Ann and to Ben"),
        ("Name,ID\n,7\n", "no name for 7"),
    ],
    ids=range(6),
)
def test_what_is_ambiguous_is_refused(read, text, cause):
    with pytest.raises(ctss.FileError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Müller", "mac-roman"),
        ("Ángel Diaz", "mac-roman"),
        ("María Lopez", "mac-roman"),
        ("Łukasz Nowak", "cp1250"),
        ("Luka Petrović", "cp1250"),
        ("Ayşe Yılmaz", "cp1254"),  # noqa: RUF001
        ("Jānis Bērziņš", "cp1257"),
        ("Иван Петров", "cp1251"),
    ],
)
def test_a_name_is_right_or_else_the_cure_is_named(read, name, encoding):
    with pytest.raises(ctss.FileError, match=r'row 3 could be misread.*"CSV UTF-8"'):
        read(f"Name\rAnn Lee\r{name}\r", encoding)
    assert read(f"Name\r{name}\r", "utf-8-sig") == read(f"Name\r{name}\r") == [Person(name)]


def test_accounts_are_short_unique_and_never_the_systems():
    namer = _Namer({"ELIZA"})
    names = [
        "Ann Lee",
        "Ann Lee",
        "Ann Lee",
        "Müller, Christopher",
        "Eliza Day",
        "Porter Hall",
        "李明",
        "Visitor",
    ]
    for name, account in zip(
        names, ["ANN", "ANNL", "ANN2", "CHRIST", "ELIZAD", "PORTEH", "USER", "VISIT2"], strict=True
    ):
        assert namer.name(name) == account
