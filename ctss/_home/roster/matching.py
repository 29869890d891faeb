"""Tells which people on a list already have accounts. A name or a small number alone is never enough."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .spreadsheet import Person

_SHORTEST_UNIQUE_ID = 5  # characters; a shorter one may only number the rows of one class
Name = tuple[str, ...]


@dataclass(frozen=True)
class Member:
    account: str
    name: str
    id: str

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(filter(None, [self.id, f'account {self.account.lower()}']))})"


class Class(NamedTuple):
    file: str
    accounts: list[str]


def match(
    people: list[Person], file: str, members: list[Member], classes: list[Class], may_be_extract: bool = False
) -> list[Member | None]:
    """Each person's membership, if there is good evidence for it.

    That is their account or a unique id, with a like name; or else their whole name, on a list that
    is evidently a known class. With `may_be_extract`, a list that is all of one class's people is that too.
    """
    found: dict[int, Member] = {}
    free = {member.account: member for member in members}
    by_id = defaultdict[str, list[Member]](list)
    for member in members:
        by_id[member.id].append(member)

    def settle(row: int, member: Member) -> None:
        if row not in found and member.account in free:
            found[row] = free.pop(member.account)

    for row, person in enumerate(people):
        named = [free[person.account]] if person.account in free else []
        for member in named + (by_id[person.id] if _is_unique(person.id) else []):
            if _are_alike(_name(member.name), _name(person.name), member in named or "@" in person.id):
                settle(row, member)
    everyone = {member.account: member for member in members}
    likeliest = _classes_like(people, file, everyone, classes, may_be_extract)
    for known in likeliest:
        ids = {person.id for person in people} & {everyone[account].id for account in known.accounts}
        left = _by_name(free[account] for account in known.accounts if account in free)
        rows = defaultdict[Name, list[int]](list)
        for row, person in enumerate(people):
            if row not in found:
                rows[_name(person.name)].append(row)
        for name, namesakes in rows.items():
            for row, member in _pairs({row: people[row] for row in namesakes}, left[name], ids):
                settle(row, member)
    return [found.get(row) for row in range(len(people))]


def _classes_like(
    people: list[Person], file: str, members: dict[str, Member], classes: list[Class], may_be_extract: bool
) -> list[Class]:
    """Those that share most of their names with the list, or most of the list's; the closest first."""
    names, ranked = Counter(_name(person.name) for person in people), []
    entries = Counter((_name(person.name), person.id) for person in people)
    for known in classes:
        theirs = [members[account] for account in known.accounts]
        shared = (Counter(_name(member.name) for member in theirs) & names).total()
        is_whole = shared == len(people) and (may_be_extract or (not known.file and shared == len(theirs)))
        is_most = 2 * shared > min(len(people), len(theirs))
        if is_most and (shared > 1 or known.file == file or is_whole):
            exact = (Counter((_name(member.name), member.id) for member in theirs) & entries).total()
            ranked.append(((shared, exact, known.file == file, -len(theirs)), known))
    if (
        len(people) == 1
        and len({a for _, c in ranked for a in c.accounts if _name(members[a].name) in names}) > 1
    ):
        ranked = [(rank, known) for rank, known in ranked if known.file == file]
    return [known for _, known in sorted(ranked, reverse=True)]


def _pairs(rows: dict[int, Person], members: list[Member], ids: set[str]) -> list[tuple[int, Member]]:
    """Of one name in one class: by id, and the rest in order if there are as many as there were."""
    by_id = {member.id: member for member in members if member.id}
    pairs = [(row, by_id[person.id]) for row, person in rows.items() if person.id in by_id]
    paired = {rows[row].id for row, _ in pairs}
    other_rows = [row for row, person in rows.items() if person.id not in paired]
    others = [member for member in members if member.id not in paired]
    if len(others) == len(other_rows):
        in_order = zip(other_rows, others, strict=True)
        pairs += [(row, member) for row, member in in_order if not _are_rivals(member.id, rows[row].id, ids)]
    return pairs


def _are_rivals(old: str, new: str, ids: set[str]) -> bool:
    """Whether two ids must be two people's. `ids` are those in both lists, whose rows may have shifted."""
    is_shifted = not _is_unique(old) and bool({old, new} & ids)
    return bool(old and new) and ("@" in old) == ("@" in new) and not is_shifted


def doubts(newcomers: list[Member], others: list[Member]) -> list[tuple[Member, Member]]:
    """Those who were given accounts, each with someone who had one and may be the same person."""

    def clues(member: Member) -> list[object]:
        words = _name(member.name)
        with_id = [member.id] if _is_unique(member.id) else [(member.id, word) for word in words]
        return [frozenset(words), *(with_id if member.id else [])]

    known = {clue: member for member in others for clue in clues(member)}
    likely = ((new, next(filter(None, map(known.get, clues(new))), None)) for new in newcomers)
    return [(new, old) for new, old in likely if old]


def _is_unique(id_: str) -> bool:
    return len(id_) >= _SHORTEST_UNIQUE_ID


def _name(written: str) -> Name:
    """Its words in order. "Lee, Kim" is Kim Lee, but "Lee Kim" is someone else."""
    return tuple(re.findall(r"\w+", " ".join(reversed(written.casefold().split(",", 1)))))


def _are_alike(one: Name, other: Name, is_first_enough: bool) -> bool:
    """A last name may change. Two children may share a parent's address, but not a first name."""
    is_lengthened = set(one) <= set(other) or set(other) <= set(one)
    return set(one) == set(other) or (one[:1] == other[:1] and (is_first_enough or is_lengthened))


def _by_name(members: Iterable[Member]) -> dict[Name, list[Member]]:
    named = defaultdict[Name, list[Member]](list)
    for member in members:
        named[_name(member.name)].append(member)
    return named
