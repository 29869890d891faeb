"""The real CTSS, from an IBM 1050."""

import string
from datetime import datetime

import pytest

from ctss._disk.layout import open_disks
from ctss._line import State
from ctss._supervisor import private
from ctss._supervisor.private import PrivateCtss
from emu7094 import INSTRUCTION_US, Error


@pytest.fixture(scope="module")
def teletype(pristine):
    disks = open_disks(pristine / "disks.sqlite")
    disks.close()
    return private.log_in(disks, datetime.now(), "eliza")


@pytest.fixture
def caller(teletype):
    ctss = teletype.fork().ctss
    caller = PrivateCtss(ctss, ctss.lines.dial(model="1050"), teletype.account)
    caller.run(10_000_000)
    assert caller.read().endswith("READY.\n\n")
    return caller


@pytest.fixture
def user(caller):
    assert caller.command("login guest").endswith("Password")
    assert caller.state is State.PASSWORD
    greeting = caller.command("system")
    assert f"FROM 200{caller._call.typewriter.number:03}" in greeting  # the 2 is CTSS's number for a 1050
    assert caller._call.typewriter.printer_on
    return caller


def test_it_logs_in_and_out(user):
    assert "LOGGED OUT" in user.command("logout")
    user.run(10_000_000)
    assert user.state is State.CLOSED


def test_every_key_of_the_six_bit_code_comes_back(user):
    line = string.ascii_uppercase + string.digits + " =+-*/().,$'"
    user.send("edl keys text", line.lower(), line, "", "file")
    user.run(50_000_000)
    user.read()
    assert user.fork().command("print keys text").count(line) == 2


def test_the_erase_and_kill_keys_work(user):
    assert "'XYZ' NOT FOUND" in user.command("listf@xyy#z")


def test_it_prints_at_its_own_rate(user):
    user.ctss.set_authentic_timing()
    before, printed = user.machine.clock, user.command("listf")
    assert (
        0 < (user.machine.clock - before) * INSTRUCTION_US / 1e6 - len(printed) / 14.9 < len(printed) / 30 + 5
    )


def test_a_key_that_it_lacks_is_refused(caller):
    with pytest.raises(Error, match=r"no key for '\{'"):
        caller._call.typewriter.type("a{")
    with pytest.raises(Error, match="'37' or '1050'"):
        caller.ctss.lines.dial(model="2741")
