"""CTSS at its real pace, in emulated time alone."""

import re
from datetime import datetime

import pytest

from ctss._disk import text
from ctss._disk.layout import open_disks
from ctss._disk.names import FileName
from ctss._supervisor import private
from emu7094 import CYCLE_US, INSTRUCTION_US

SPIN = [
    "           INTEGER I",
    "           THROUGH L, FOR I=0,1,I.G.500000",
    "L          CONTINUE",
    "           END OF PROGRAM",
]


@pytest.fixture(scope="module")
def compiled(pristine):
    disks = open_disks(pristine / "disks.sqlite")
    disks.close()
    user = private.log_in(disks, datetime.now(), files={FileName("SPIN", "MAD"): text.to_cards(SPIN)})
    user.command("mad spin")
    user.command("load spin")
    return user


@pytest.fixture
def user(compiled):
    user = compiled.fork()
    user.ctss.set_authentic_timing()
    return user


def test_the_ready_line_gives_the_time_that_the_cycles_took(user, compiled):
    quick = compiled.fork()
    quick.command("start")
    work = (quick.machine.cycles - compiled.machine.cycles) * CYCLE_US / 1e6
    running, swapping = map(float, re.search(r"^R (\S+)\+(\S+)$", user.command("start"), re.M).groups())
    assert running == pytest.approx(work, rel=0.05)
    assert swapping < 2
    assert float(user.command("listf").rpartition("+")[2]) > 0.1  # the program is swapped out


def test_a_command_is_over_when_its_typewriter_has_finished(user):
    before, printed = user.machine.clock, user.command("print spin mad")
    assert "END OF PROGRAM" in printed and re.search(r"^R \S+\Z", printed, re.M)
    assert 0 < (user.machine.clock - before) * INSTRUCTION_US / 1e6 - len(printed) / 15 < 5


def test_a_fork_in_the_middle_of_a_command_stays_equal(user):
    whole = user.fork()
    printed = whole.command("listf")
    user.send("listf")
    while user.run(7919).name == "LIMIT":
        user = user.fork()
    assert user.read().split() == printed.split()
    assert user.machine.differences(whole.machine) == []
