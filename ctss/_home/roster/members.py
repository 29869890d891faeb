"""Who has which account. The disks' label "roster" holds that as JSON: a format, and the members."""

import itertools
import json
import re
import secrets
from collections.abc import Container
from dataclasses import astuple, dataclass

from ..._disk import accounts
from ..._errors import AccountError, DiskError
from ..._letters import plain
from ..service import Service
from ..users import is_reserved
from .spreadsheet import Person

_LABEL, _FORMAT = "roster", 1
_PASSWORD_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # none is easily misread, and they spell no word or number


@dataclass(frozen=True)
class Member:
    account: str
    name: str
    id: str


def _recorded(service: Service) -> list[Member]:
    label = json.loads(service.labels().get(_LABEL, "{}"))
    if label.get("format", _FORMAT) > _FORMAT:
        raise DiskError("The roster on these disks is from a later version of ctss. Upgrade it.")
    return [Member(*fields) for fields in label.get("members", [])]


def _record(service: Service, members: list[Member]) -> None:
    if members != _recorded(service):
        service.set_label(_LABEL, json.dumps({"format": _FORMAT, "members": list(map(astuple, members))}))


def members(service: Service, people: list[Person] | None = None) -> list[Member]:
    """Those who have accounts: all of them, or these people."""
    known = service.accounts()
    present = [member for member in _recorded(service) if member.account in known]
    found = present if people is None else list(filter(None, _match(people, present)))
    if not found:
        raise AccountError("Nobody in that class has an account. `ctss roster add FILE` makes them.")
    return found


def forget(service: Service, account: str) -> None:
    """So that whoever is next given that account's name is not taken for the member."""
    _record(service, [member for member in _recorded(service) if member.account != account.upper()])


def enrol(service: Service, people: list[Person]) -> tuple[list[Member], int]:
    """Each person's membership, and how many accounts were made. It can be interrupted, and run again."""
    recorded, known = _recorded(service), service.accounts()
    taken = {*known, *service.left_behind(), *(member.account for member in recorded)}
    enrolled = []
    for person, member in zip(people, _match(people, recorded), strict=True):
        if member is None:
            recorded.append(member := Member(_account_name(person.name, taken), person.name, person.id))
            taken.add(member.account)
        enrolled.append(member)
    _record(service, recorded)
    new = [member.account for member in enrolled if member.account not in known]
    for account in new:
        service.add_user(account, "".join(secrets.choice(_PASSWORD_LETTERS) for _ in range(6)), accounts.NONE)
    return enrolled, len(new)


def _match(people: list[Person], recorded: list[Member]) -> list[Member | None]:
    """By id, or else by name, as when a later roster has other columns. Namesakes are taken in order."""
    by_id = {member.id: member for member in recorded if member.id}
    matched = [by_id.get(person.id) for person in people]
    left: dict[frozenset[str], list[Member]] = {}
    for member in recorded:
        if member not in matched:
            left.setdefault(_words(member.name), []).append(member)
    for n, person in enumerate(people):
        namesakes = [] if matched[n] else left.get(_words(person.name), [])
        if same := next((m for m in namesakes if not _are_rival_ids(m.id, person.id)), None):
            namesakes.remove(same)
            matched[n] = same
    return matched


def _are_rival_ids(one: str, other: str) -> bool:
    return bool(one and other) and ("@" in one) == ("@" in other)


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", name.casefold()))


def _account_name(name: str, taken: Container[str]) -> str:
    """The first name if it is free; then with the last name's initial; then with a number."""
    words = [
        re.sub("[^A-Z]", "", plain(word).upper()) for word in " ".join(reversed(name.split(",", 1))).split()
    ]
    first, *rest = list(filter(None, words)) or ["USER"]
    choices = itertools.chain(
        [first[:6], *(first[:5] + last[0] for last in rest[-1:])],
        (first[: 6 - len(str(n))] + str(n) for n in itertools.count(2)),
    )
    return next(choice for choice in choices if choice not in taken and not is_reserved(choice))
