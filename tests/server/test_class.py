"""Many visitors at once, and one after another."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ctss
from ctss._line import LONGEST_LINE

CLASS = 34


def together(work, count=CLASS):
    barrier = threading.Barrier(count, timeout=120)
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(lambda n: work(n, barrier.wait), range(count)))


def test_a_class_gets_the_replies_of_the_transcripts(system, shared):
    transcripts = [
        json.loads((shared / "transcripts" / f"eliza-cacm-{n}.json").read_text()) for n in (100, 200)
    ]

    def converse(n, wait_for_all):
        with system.eliza(transcripts[n % 2]["script"]) as doctor:
            replies = []
            for turn in transcripts[n % 2]["turns"]:
                wait_for_all()
                replies.append(doctor.say(turn["say"]))
            return replies

    for n, replies in enumerate(together(converse)):
        assert replies == [turn["reply"] for turn in transcripts[n % 2]["turns"]]
    assert system._service.check() == []


@pytest.mark.parametrize("version", [1965, 1966])
def test_each_visitor_has_their_own_memory(system, version):
    def converse(n, wait_for_all):
        pet = "ZEBRA" + chr(65 + n // 26) + chr(65 + n % 26)
        with system.eliza(200, version=version) as doctor:
            wait_for_all()
            doctor.say(f"My {pet} is here.")
            wait_for_all()
            doctor.say("Bullies.")
            return f"YOUR {pet} IS HERE" in " ".join(doctor.say("Bullies.").split())

    assert all(together(converse))


def test_the_longest_lines_typed_at_the_same_moment_all_arrive(system):
    text = ("ABCDEFGHI " * 50)[: LONGEST_LINE - 1] + "."

    def type_(n, wait_for_all):
        with system.login("visitor") as line:
            line.run("edl long text")
            wait_for_all()
            printed = "".join(line.run(text) for _ in range(3))
            return printed + line.run("")

    assert set(together(type_)) == {"Edit:"}


def test_a_visitor_leaves_nothing_and_can_damage_nothing(system):
    with system.login("visitor") as line:
        for typed in ("edl secret text", "zebras", "", "file"):
            line.run(typed)
        for typed in (
            "comfil 2",
            "delete eliza saved",
            "chmode eliza saved 0",
            "rename .tape. 200 a b",
            "unlink .tape. 100",
        ):
            line.run(typed)
            if not line.at_command_level:
                line.run("yes")
        assert "UACCNT TIMACC NOT FOUND" in line.run("print uaccnt timacc")
    with system.login("visitor") as line:
        assert "NOT FOUND" in line.run("print secret text")
    for script in (100, 200):
        with system.eliza(script) as doctor:
            assert doctor.greeting.startswith("HOW DO YOU DO")


def test_before_going_public_the_published_passwords_are_replaced(system):
    assert {"SYSDEV", "PITTS", "ADMIN", "CMFL02", "CMFL04", "DAEMON", "FIBMON"} == set(
        system._service.lock_down()
    )
    assert system._service.lock_down() == []
    with pytest.raises(ctss.AccountError):
        system.login("sysdev", "system")
    system.login("sysdev", system._service.accounts()["SYSDEV"].password).close()
    with system.login("guest", "system") as line:
        line.run("comfil 2")
        assert "TSSDC." not in line.run("listf")
        line.run("mad hello")
        assert "HELLO WORLD" in line.run("loadgo hello")
