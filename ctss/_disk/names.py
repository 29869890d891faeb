"""CTSS's names, which are one word each."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import emu7094

from .._errors import FileError

_NAME = re.compile(r"[A-Z0-9=+.)$/('-]{1,6}")
TAPE = ".TAPE."  # the first name of a file that a program reads as a numbered tape


class Folder(NamedTuple):
    """The name of a directory."""

    problem: str
    name: str

    @property
    def words(self) -> tuple[int, int]:
        return to_word(self.problem), emu7094.text_to_words(self.name)[0]  # padded on the other side


class FileName(NamedTuple):
    name1: str
    name2: str

    def __str__(self) -> str:
        return f"{self.name1} {self.name2}"

    @property
    def words(self) -> tuple[int, int]:
        return to_word(self.name1), to_word(self.name2)


PROBLEM = "M1416"  # the system programmers' problem number, which the kit gives to everyone
SYSTEM = Folder(PROBLEM, "CMFL02")


@lru_cache(maxsize=4096)
def to_word(name: str) -> int:
    return emu7094.text_to_words(name.rjust(6))[0]


@lru_cache(maxsize=4096)
def to_name(word: int) -> str:
    return emu7094.words_to_text([word]).strip()


def file_name(name1: str, name2: str) -> FileName:
    """A name that a person gave."""
    name = FileName(name1.upper(), name2.upper())
    if not all(_NAME.fullmatch(part) for part in name):
        raise FileError(
            f"{f'{name1} {name2}'!r} cannot be the name of a CTSS file. Give two names, each of one to six "
            "letters and digits, such as HELLO MAD."
        )
    return name


def plain_word(name: str) -> str:
    """Its first six letters and digits, without their accents."""
    return re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKD", name).upper())[:6]


def _host_parts(name: str) -> tuple[str, str]:
    from urllib.parse import unquote  # slow to import, and a conversation has no use for it

    stem, _, suffix = name.rpartition(".")
    return TAPE if stem.lower() == "tape" else unquote(stem).upper(), unquote(suffix).upper()


def is_shortened(host_name: str) -> bool:
    return not all(map(_NAME.fullmatch, _host_parts(host_name)))


def from_host_name(name: str) -> FileName:
    """hello.mad is HELLO MAD, tape.100 is .TAPE. 100, and square-root.mad is SQUARE MAD."""
    parts = [part if _NAME.fullmatch(part) else plain_word(part) for part in _host_parts(name)]
    if not all(parts):
        raise FileError(f"{name!r} does not give the two names of a CTSS file, as hello.mad gives HELLO MAD.")
    return FileName(*parts)


def to_host_name(name: FileName) -> str:
    """The reverse. What would hide a file, or put it in another folder, is written as in a URL."""
    stem = {TAPE: "tape", "TAPE": "%74ape"}.get(name.name1) or _escaped(name.name1)
    return f"{stem}.{_escaped(name.name2)}"


def _escaped(name: str) -> str:
    from urllib.parse import quote

    return quote(name.lower(), safe="=+)$('").replace(".", "%2E")
