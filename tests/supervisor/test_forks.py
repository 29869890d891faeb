"""A running CTSS is a value: its forks repeat it exactly, and neither sees the other."""

import random
from contextlib import closing
from datetime import datetime

import pytest

import ctss
from ctss._disk.names import FileName
from ctss._home.storage import Storage
from ctss._line import State
from ctss._supervisor import private
from ctss._supervisor.running import RunningCtss
from emu7094 import CORE_B, Stop

WORK = {
    "build": ("guest", ["mad hello", "loadgo hello", "listf"], "HELLO WORLD"),
    "conversation": (None, ["r eliza", "100", "I am tired", "", "My dog bites", ""], "YOUR DOG"),
}


@pytest.fixture
def disks(home):
    stored = home / "disks.sqlite"
    before = stored.read_bytes()
    with closing(Storage(home).open()) as disks:
        yield disks
        assert not disks.unsaved
    assert stored.read_bytes() == before


def finish(session, strides):
    while session.run(next(strides, 10**8)) is not Stop.IDLE:
        pass
    return session.read()


def test_a_fork_in_the_middle_of_a_boot_does_what_the_original_does(disks):
    running, chance, forks = RunningCtss(disks.fork(), datetime(1966, 1, 1)), random.Random(7094), []

    def take_fork():
        forks.append(running.machine.fork())
        return chance.randrange(1, 20_000)

    running.machine.probe(take_fork)
    running.boot()
    compared = 0
    for earlier, later in zip(forks, forks[1:], strict=False):  # noqa: RUF007
        # If the machine stops on the way, the operator did something to the original.
        if earlier.run(later.instructions - earlier.instructions) is Stop.LIMIT:
            assert earlier.differences(later) == []
            compared += 1
    assert compared > len(forks) / 2 > 2


@pytest.mark.parametrize("work", WORK)
def test_forks_given_the_same_typing_stay_equal_however_they_are_run(disks, work):
    user, lines, expected = WORK[work]
    chance, start = random.Random(work), private.log_in(disks, datetime.now(), user)
    start.send(*lines)
    whole = start.fork()
    printed = finish(whole, iter([]))
    assert expected in printed
    for _ in range(4):
        original = start.fork()
        original.run(chance.randrange(whole.machine.instructions - start.machine.instructions))
        fork = original.fork()
        fork.machine.set_breakpoints([CORE_B + chance.randrange(0o144, 0o20000)])
        strides = (chance.choice([1, 7, 1000, 400_000]) for _ in range(200))
        assert finish(fork, strides) == finish(original, iter([])) == printed
        assert fork.machine.differences(whole.machine) == original.machine.differences(whole.machine) == []


def test_forks_given_different_typing_do_not_see_each_other(disks):
    one = private.log_in(disks, datetime.now(), "guest")
    other = one.fork()
    for session, word in ((one, "apples"), (other, "pears")):
        for line in ("edl fruit text", word, "", f"file {word}"):
            session.command(line)
    for session, mine, theirs in ((one, "APPLES", "PEARS"), (other, "PEARS", "APPLES")):
        assert mine in session.command(f"print {mine} text")
        assert "NOT FOUND" in session.command(f"print {theirs} text")
        assert session.state is State.COMMAND


def test_clean_disks_of_a_busy_system_have_its_files_and_do_not_follow_it(system):
    with system.login("guest") as line:
        for typed in ("edl first text", "one", "", "file"):
            line.run(typed)
        disks = system._service.clean_disks()
        system.put("guest", "second", "text", "TWO")
        assert "FIRST" in line.run("listf")  # the shared system's user is still on
    session = private.log_in(disks, datetime.now(), "guest")
    assert "ONE" in session.command("print first text").upper()
    assert FileName("SECOND", "TEXT") not in session.files.directory(session.account.folder)


def test_conversations_start_beside_a_busy_system_at_authentic_speed(home):
    with ctss.System(speed="authentic") as owner, ctss.System() as joined:
        owner._service.dial().send("login guest")
        assert joined.eliza(200).say("Men are all alike.") == "IN WHAT WAY"
