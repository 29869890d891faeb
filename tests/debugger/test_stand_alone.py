"""The engine and the commands, on our own ELIZA and a bare 7094. These need no CTSS."""

import random
import re
import signal

import pytest
from prompt_toolkit.document import Document

from ctss._cli._debugging import CommandCompleter, coloured
from ctss._debugger import timeline
from ctss._debugger.commands import COMMANDS
from ctss._debugger.report import SourceLine

LOOP = "type ping"


def routines(driver):
    return [routine for routine, _ in driver.stack()]


@pytest.fixture
def scanning(doctor):
    doctor("type my grandmother hates me", "break scan", "continue")
    return doctor


@pytest.mark.parametrize("place", ["match", "MATCH.", "answer:choose", "scan.mad:1", "Build.mad:1"])
def test_places(doctor, place):
    stop, where = doctor.stop("type my cat", f"break {place}", "continue")
    assert (stop, where.split(".")[0]) == ("breakpoint", place.lower().replace(":", ".").split(".")[0])


def test_calls_are_entered_passed_and_left_in_both_directions(scanning):
    assert routines(scanning) == ["SCAN", "DOCTOR"]
    call = scanning.stop("delete", "reverse-finish")
    assert (routines(scanning), scanning.stop("next", "reverse-next")) == (["DOCTOR"], call)
    assert scanning.stop("step")[1].startswith("scan.mad")
    assert scanning.stop("finish")[1].startswith("doctor.mad")
    before = scanning.value("IC")
    assert scanning("stepi", "reverse-stepi", "print IC")["value"] == before
    assert "outermost" in scanning.refusal("finish")


def test_conditions_and_watchpoints_hold_in_both_directions(doctor):
    doctor(*["type rain"] * 3, "break scan if turn .e. 3")
    assert (doctor("continue")["printed"], doctor.value("turn")) == ("GO ON\n", 3)
    assert (doctor.stop("continue")[0], doctor.stop("reverse-continue")[0]) == ("input", "breakpoint")
    assert (doctor.stop("delete", "watch turn", "continue")[0], doctor.value("turn")) == ("watchpoint", 4)
    assert (doctor.stop("delete", "last turn if turn .e. 2")[0], doctor.value("turn")) == ("watchpoint", 1)
    assert doctor.stop("reverse-continue")[0] == "start"


def test_typing_is_replayed_until_it_is_forgotten(doctor):
    assert doctor("type my cat", "continue", "reverse-continue", "continue")["printed"] == "YOUR CAT\n"
    assert doctor("reverse-continue", "info typed")["text"] == "queued  my cat"
    assert doctor("forget", "type my dog", "continue")["printed"] == "YOUR DOG\n"


def test_variables_are_data(scanning):
    variables = scanning("info locals")["variables"]
    assert (variables["INPUT"], variables["TURN"]) == ("(MY GRANDMOTHER HATES ME)", 2)
    assert variables["PART"] == scanning.value("part")
    assert "$GRANDM$" in scanning("cells input")["text"]


def test_printing_is_heard_as_it_comes(doctor):
    heard = []
    doctor.commands.listen(lambda text: heard.append((text, doctor.engine.time)))
    doctor("type my cat", LOOP, "limit 5,000,000", "continue")
    assert heard[0][0] == "YOUR CAT\n" and heard[0][1] < doctor.engine.time


def test_a_loop_meets_the_limit_within_bounded_memory(doctor, monkeypatch):
    monkeypatch.setattr(timeline, "_APART", 0)
    assert doctor(LOOP, "limit 30,000,000", "continue")["stop"] == "limit"
    assert len(doctor.engine._timeline._checkpoints) == timeline.MOST_CHECKPOINTS
    work = doctor.value("work")
    assert 0 < doctor("last work", "print work")["value"] < work


@pytest.mark.parametrize("key", ["Ctrl-C", "pause"])
def test_a_loop_can_be_stopped(doctor, monkeypatch, key):
    run, calls = timeline.Timeline._run, iter(range(10**9))

    def interrupted(*arguments):
        stop = run(*arguments)
        if next(calls) == 5:
            doctor.engine.pause() if key == "pause" else signal.raise_signal(signal.SIGINT)
        return stop

    monkeypatch.setattr(timeline.Timeline, "_run", interrupted)
    doctor.engine.pause()  # with nothing under way, it does nothing
    assert doctor(LOOP, "continue")["stop"] == "limit"
    assert doctor.stop("next 3")[0] == "step"


def test_going_back_retraces_the_steps_exactly(scanning):
    def state():
        return scanning.stack(), scanning.engine.registers(), bytes(scanning.engine.own_core())

    seen = []
    scanning("delete")
    for count in random.Random(1).choices(range(1, 6), k=15):
        seen.append((count, state()))
        scanning(f"step {count}")
    for count, before in reversed(seen):
        scanning(f"back {count}")
        assert state() == before


def test_list_trace_and_profile(scanning):
    assert "=>" in scanning("list")["text"]
    assert scanning("step", "trace 1")["text"].startswith("scan.mad")
    assert "(CTSS)" not in scanning("trace 50 all")["text"]
    assert "\n  answer.mad: " in scanning("profile")["text"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("print inpt", "Nearest: INPUT"),
        ("break answr", "Nearest: ANSWER"),
        ("break scann.mad:3", "Nearest: scan.mad"),
        ("break scan.mad:999", "It has .* lines"),
        ("break match if trun .e. 1", "Nearest: .*TURN"),
        ("break match if turn = 1", "Compare with .E."),
        ("contniue", "Nearest: continue"),
        ("print", "missing"),
        ("print 1/0", "zero"),
        ("print scan:z", "no variable"),
        ("print/x turn", "no format"),
        ("print " + "(" * 199, "brackets"),
        ("watch 3", "not a word of core"),
        ("watch *0...*7777", "At most 256"),
        ("cells turn", "does not name a SLIP list"),
        ("delete 9", "no breakpoint"),
        ("step -1", "not a count"),
        ("down", "innermost"),
        ("type é", "no key"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(scanning, line, words):
    time = scanning.engine.time
    assert re.search(words, scanning.refusal(line))
    assert (scanning.engine.time, len(scanning.engine.points)) == (time, 1)


def test_completion_and_colour(scanning):
    def completions(text):
        return [one.text for one in CommandCompleter(scanning.commands).get_completions(Document(text), None)]

    assert completions("rev") == [name for name in COMMANDS if name.startswith("rev")]
    assert completions("p 1+que") == completions("break scan if que") == ["QUEUE"]
    assert completions("b answ") == ["ANSWER", "answer.mad"]
    text = coloured(SourceLine("a.mad", 3, "LOOP       W'R X .E. $[B]$", False))
    assert {text.plain[span.start : span.end] for span in text.spans} >= {"W'R", ".E.", "$[B]$"}
