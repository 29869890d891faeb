"""Who is taken to have an account already. Needs no CTSS."""

import json

import pytest

import ctss
from ctss._home import upgrades
from ctss._home.roster import members
from ctss._home.roster.spreadsheet import Person
from ctss._home.service import Service


class Accounts:
    """The little of a Service that a roster needs."""

    wait_for_turn = Service.wait_for_turn

    def __init__(self):
        self.known, self.stored, self._turns = {}, {}, {}
        self.accounts, self.labels, self.left_behind = self.known.copy, self.stored.copy, dict
        self.set_label = self.stored.__setitem__

    def add_users(self, passwords, privileges):
        self.known.update(passwords)


def people(text):
    """Each is `name`, `name#id` or `name#id#account`."""
    return [Person(*entry.split("#")) for entry in text.split("; ")]


def add(service, text, file):
    return " ".join(member.account.lower() for member in members.enrol(service, people(text), file)[0])


CLASS = "Ann Lee#1; Ben Adler#2; Kim Lee#3"


@pytest.mark.parametrize(
    ("first", "second", "accounts", "is_doubted"),
    [
        (CLASS, "Carla Diaz#1; Dev Patel#2", "carla dev", False),
        (CLASS, "Ann Lee#1; Dev Patel#2; Eve Wong#3", "annl dev eve", True),
        (CLASS, "Lee Kim; Dev Patel", "lee dev", True),
        (CLASS, "Ann Lee", "annl", True),
        (CLASS, "Ann Lee#1; Ben Adler#2; Lee Kim#3", "ann ben lee", True),
        (CLASS, "Ann Lee#1; Ben Adler#2; Kim Lee#4", "ann ben kiml", True),
        (CLASS, "Lee, Kim; ann lee; Ben Adler; Dev Patel", "kim ann ben dev", False),
        (CLASS, "Abe Ash#1; Ann Lee#2; Ben Adler#3; Kim Lee#4", "abe ann ben kim", False),
        (CLASS, "Ann Lee##ANN; Zed Orr##BEN", "ann zed", False),
        ("Ann Lee; Ann Lee; Ben Adler", "Ben Adler; Ann Lee; Ann Lee", "ben ann annl", False),
        ("Ann Lee; Ann Lee; Ben Adler", "Ann Lee; Ben Adler", "ann2 ben", True),
        ("Ann Lee#1; Ann Lee#2", "Ann Lee#2; Ann Lee#1", "annl ann", False),
        ("Ann Lee#ann@x.example", "Ann Lee-Ray#ann@x.example", "ann", False),
        ("Ann Lee#mum@x.example", "Ben Lee#mum@x.example", "ben", True),
        ("Ann Lee#10001", "Ann Ray#10001", "annr", True),
        ("Ann Lee#100234", "Ann Lee#100999", "annl", True),
    ],
)
def test_two_entries_are_one_person_only_on_good_evidence(caplog, first, second, accounts, is_doubted):
    service = Accounts()
    earlier = add(service, first, "7b.csv")
    assert add(service, second, "other.csv") == accounts
    assert ("may be the same person" in caplog.text) == is_doubted
    assert add(service, second, "other.csv") == accounts
    assert add(service, first, "7b.csv") == earlier


def test_a_class_is_found_among_namesakes_and_a_stranger_is_not():
    service = Accounts()
    add(service, CLASS, "7b.csv")
    add(service, "Ann Lee#1; Dev Patel#2; Eve Wong#3", "8a.csv")
    for text, accounts in ((CLASS, "ANN BEN KIM"), ("Ann Lee; Eve Wong", "ANNL EVE"), ("Kim Lee", "KIM")):
        assert [member.account for member in members.members(service, people(text), "x")] == accounts.split()
    for text in ("Ann Lee", "Kim Lee; Zed Orr"):
        with pytest.raises(ctss.AccountError, match="Nobody"):
            members.members(service, people(text), "x")


def test_a_roster_of_format_1_still_knows_its_classes():
    class Disks:
        labels = {"roster": json.dumps({"format": 1, "members": [[n.upper(), n, ""] for n in "abcdef"]})}  # noqa: RUF012

    upgrades._group_the_roster(Disks)
    (service := Accounts()).stored.update(Disks.labels)
    service.known.update(dict.fromkeys("ABCDEF"))
    assert members.enrol(service, people("d; e; f; g"), "8a.csv")[1] == 1
    assert members.enrol(service, people("a; b; c"), "7b.csv")[1] == 0


def test_past_the_limit_nobody_is_added():
    (service := Accounts()).known.update(dict.fromkeys(map(str, range(1999))))
    with pytest.raises(ctss.AccountError, match="limit of 2,000"):
        add(service, CLASS, "7b.csv")
    assert not service.stored
