"""CTSS's names, which are one word each."""

import re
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


def from_host_name(name: str) -> FileName:
    """hello.mad is HELLO MAD, and tape.100 is .TAPE. 100."""
    stem, _, suffix = name.rpartition(".")
    return file_name(TAPE if stem.lower() == "tape" else stem, suffix)
