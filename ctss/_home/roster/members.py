"""Who has which account.

The disks' label "roster" holds that as JSON: a format, the members, and the classes. A class is a list that
was added, as its file's name and its accounts.
"""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import astuple

from ..._disk import accounts
from ..._errors import AccountError, DiskError
from ..._letters import plain
from ..._notices import warn
from ..service import Service
from ..users import is_reserved
from .matching import Class, Member, doubts, match
from .spreadsheet import Person

LABEL, _FORMAT = "roster", 2
_MOST_DOUBTS = 20  # that are spelt out


def _recorded(service: Service) -> tuple[list[Member], list[Class]]:
    label = json.loads(service.labels().get(LABEL, "{}"))
    if label.get("format", _FORMAT) > _FORMAT:
        raise DiskError("The roster on these disks is from a later version of ctss. Upgrade it.")
    return [Member(*m) for m in label.get("members", [])], [Class(*c) for c in label.get("classes", [])]


def _record(service: Service, members: list[Member], classes: list[Class]) -> None:
    if (members, classes) != _recorded(service):
        roster = {"format": _FORMAT, "members": list(map(astuple, members)), "classes": classes}
        service.set_label(LABEL, json.dumps(roster))


def members(service: Service, people: list[Person] | None = None, file: str = "") -> list[Member]:
    """Those who have accounts: all of them, or these people, who were read from `file`."""
    known, (recorded, classes) = service.accounts(), _recorded(service)
    matched = recorded if people is None else match(people, file, recorded, classes, may_be_extract=True)
    found = [member for member in matched if member and member.account in known]
    if not found:
        raise AccountError("Nobody in that class has an account. `ctss roster add FILE` makes them.")
    for person, member in zip(people or [], matched, strict=False):
        if not member or member.account not in known:
            warn(f"Left out: {person.name}, for whom no account is known.")
    return found


def forget(service: Service, account: str) -> None:
    """So that whoever is next given that account's name is not taken for the member."""
    with closing(service.wait_for_turn(LABEL)):
        recorded, classes = _recorded(service)
        _record(
            service,
            [member for member in recorded if member.account != account.upper()],
            [Class(file, [a for a in theirs if a != account.upper()]) for file, theirs in classes],
        )


def enrol(service: Service, people: list[Person], file: str) -> tuple[list[Member], int]:
    """Each person's membership, and how many accounts were made. It can be interrupted, and run again."""
    with closing(service.wait_for_turn(LABEL)):
        (recorded, classes), known = _recorded(service), service.accounts()
        matched = match(people, file, recorded, classes)
        namer = _Namer({*known, *service.left_behind(), *(member.account for member in recorded)})
        enrolled = [
            Member(old.account if old else namer.name(p.name), p.name, p.id or (old.id if old else ""))
            for p, old in zip(people, matched, strict=True)
        ]
        theirs = {member.account: member for member in enrolled}
        new = [account for account in theirs if account not in known]
        accounts.check_room(known, len(new))
        _record(
            service,
            list(({member.account: member for member in recorded} | theirs).values()),
            [*(c for c in classes if not theirs.keys() >= set(c.accounts)), Class(file, list(theirs))],
        )
        service.add_users({account: accounts.easy_password() for account in new}, accounts.NONE)
    newcomers = [member for member, old in zip(enrolled, matched, strict=True) if not old]
    _name_doubts(doubts(newcomers, [m for m in recorded if m.account not in theirs]))
    return enrolled, len(new)


def _name_doubts(pairs: list[tuple[Member, Member]]) -> None:
    for new, old in pairs[:_MOST_DOUBTS]:
        warn(f"{new} may be the same person as {old}. To be safe, they have an account each.")
    if pairs:
        more = f"There are {len(pairs) - _MOST_DOUBTS} more such. " * (len(pairs) > _MOST_DOUBTS)
        warn(
            f"{more}If two are one person, remove the new account with `ctss user remove`, and give the old "
            "one in a column headed Account."
        )


class _Namer:
    """The first name if it is free; then with the last name's initial; then with a number."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._numbers = defaultdict[str, Iterator[int]](lambda: itertools.count(2))

    def name(self, person: str) -> str:
        in_order = " ".join(reversed(person.split(",", 1)))
        words = [re.sub("[^A-Z]", "", plain(word).upper()) for word in in_order.split()]
        first, *rest = list(filter(None, words)) or ["USER"]
        choices = itertools.chain(
            [first[:6], *(first[:5] + last[0] for last in rest[-1:])],
            (first[: 6 - len(str(n))] + str(n) for n in self._numbers[first]),
        )
        self._taken.add(name := next(c for c in choices if c not in self._taken and not is_reserved(c)))
        return name
