"""The accounts, as LOGIN reads them from the file UACCNT TIMACC each time.

A record is 28 words of text. One that starts with a star gives the problem number of those that follow.
"""

import re
import secrets
import string
from array import array
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from .._errors import AccountError
from .filesystem import FileSystem
from .names import PROBLEM, SYSTEM, FileName, Folder
from .text import from_cards, to_cards

ACCOUNTS = FileName("UACCNT", "TIMACC")  # in the system's directory
RECORD_WORDS = 28
# Privileges
NONE, COMMON_FILES, EVERYTHING = 0o0, 0o1, 0o3137
DISK_QUOTA = 4000  # records
#: The passwords that the kit's documents give.
KIT_PASSWORDS = ("SYSTEM", "SECRET")
#: The accounts that the manual offers to everyone.
SHARED = ("ELIZA", "DOCTOR", "SLIP", "GUEST")
#: A command that the host answers itself, with an account that needs no password.
LOGIN_VISITOR = re.compile(r"\s*login\s+visitor\s*", re.IGNORECASE)
MOST_ACCOUNTS = 2000  # with the system's own
_EASY_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # none is easily misread, and they spell no word or number

_MINUTES = 1000  # of processor time in each shift; CTSS's field overflows above 1,165
_STANDARD = (
    f"{'':12}000001000000{'':6}000001{'':6}000000{'':36}000000{DISK_QUOTA:06}000000" + f"{_MINUTES:06}" * 5
)


@dataclass(frozen=True)
class Account:
    name: str
    number: int
    password: str
    home: str
    privileges: int = COMMON_FILES
    problem: str = PROBLEM
    record: str = field(default=_STANDARD, repr=False)  # keeps the fields that we leave alone

    @property
    def folder(self) -> Folder:
        return Folder(self.problem, self.home)

    @property
    def is_privileged(self) -> bool:
        return self.privileges & ~COMMON_FILES != 0

    @property
    def is_open_to_all(self) -> bool:
        """Whether its password is published, or is its name."""
        return self.password in (self.name, *KIT_PASSWORDS)

    @property
    def is_shared(self) -> bool:
        """Whether strangers are meant to use it, one after another."""
        return self.name in SHARED and self.is_open_to_all and not self.is_privileged


def is_ours(name: str) -> bool:
    """Whether it is one of the accounts that the host works through."""
    return bool(re.fullmatch(r"PORTER|V\d\d|AIDE\d\d", name))


def parse(words: Sequence[int]) -> dict[str, Account]:
    accounts: list[Account] = []
    problem = ""
    for record in from_cards(words, RECORD_WORDS):
        name, number, _, _, home, _, privileges, _, password = (
            record[n : n + 6].strip() for n in range(0, 54, 6)
        )
        if name == "*":
            problem = number
        elif number.isdigit():
            accounts.append(
                Account(name, int(number), password, home, int(privileges or "0", 8), problem, record)
            )
    named: dict[str, Account] = {}
    for account in accounts:  # a name may stand under several problem numbers
        named[account.name if account.name not in named else f"{account.name}/{account.number}"] = account
    return named


def read(files: FileSystem) -> dict[str, Account]:
    """Even while the file agent has the file open: its records are always whole."""
    return dict(_parsed(files.image(files.find(SYSTEM, ACCOUNTS).first)))


@lru_cache(maxsize=1)
def _parsed(image: bytes) -> dict[str, Account]:
    return parse(array("q", image))


def to_words(accounts: Iterable[Account]) -> list[int]:
    records = []
    for problem, group in groupby(sorted(accounts, key=lambda a: a.problem), lambda a: a.problem):
        records.append(f"*     {problem:>6}")
        for a in group:
            old = a.record
            records.append(
                f"{a.name:6}{a.number:6}{old[12:24]}{a.home:6}{old[30:36]}{a.privileges:06o}{old[42:48]}"
                f"{a.password:>6}{old[54:]}"
            )
    return to_cards(records, RECORD_WORDS)


def free_number(accounts: Iterable[Account], first: int) -> int:
    taken = {account.number for account in accounts}
    return next(number for number in range(first, 99_990) if number not in taken)


def random_password() -> str:
    """Six characters is all that CTSS keeps."""
    return "".join(secrets.choice(string.ascii_uppercase + string.digits) for _ in range(6))


def easy_password() -> str:
    """One that a person is to type."""
    return "".join(secrets.choice(_EASY_LETTERS) for _ in range(6))


def check_room(accounts: Sized, more: int) -> None:
    if more and len(accounts) + more > MOST_ACCOUNTS:
        raise AccountError(
            f"There are {len(accounts):,} accounts, and {more} more would pass the limit of "
            f"{MOST_ACCOUNTS:,}. Remove some with `ctss user remove`, or use another CTSS_HOME."
        )


def checked_name(name: str) -> str:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9]{0,5}", name):
        raise AccountError(
            f"{name!r} cannot be an account's name. Give a letter and up to five more letters or digits."
        )
    return name.upper()


def checked_password(password: str) -> str:
    if not re.fullmatch("[A-Za-z0-9]{1,6}", password):
        raise AccountError("That cannot be a CTSS password. Give one to six letters or digits.")
    return password.upper()
