import random

import pytest

from ctss._debugger import timeline
from ctss._debugger.engine import Engine
from ctss._eliza.bare import IMAGE_NAME, BareEliza, CoreImage
from ctss._home.computer import COMPUTER
from ctss._paths import data_folder
from ctss._programs.maps.mapping import map_core

NUMBERS = ("type 005", "type 007", "type 000")


def test_it_starts_in_an_inserted_file_and_counts_lines_as_written(debug):
    tally = debug("tally")
    assert tally("where")["frames"] == [{"routine": "TALLY", "file": "shared.mad", "line": 3}]
    assert tally("next") == {"command": "next", "stop": "step", "file": "tally.mad", "line": 8, "printed": ""}
    assert tally.stop("next 2", "next") == ("input", "tally.mad:10")
    tally(*NUMBERS)
    assert [tally("next")["line"] for _ in range(6)] == [11, 12, 13, 14, 16, 10]
    tally("break done", "continue")
    assert [tally("next")["line"] for _ in range(9)] == [19, 18, 19, 18, 20, 22, 25, 27, 29]


def test_printing_belongs_to_the_statement_that_did_it(debug):
    tally = debug("tally")
    assert tally(*NUMBERS, "break tally.mad:27", "continue")["printed"] == ""
    assert tally("next")["printed"].split() == ["24"]
    assert tally("back")["printed"] == ""
    assert tally("next")["printed"].split() == ["24"]
    assert tally.stop("next") == tally.stop("continue") == ("exit", "tally.mad:29")


@pytest.mark.parametrize(
    ("place", "stop"),
    [
        ("TALLY.MAD:15", "tally.mad:14"),
        ("tally:17", "tally.mad:18"),
        ("Fill", "tally.mad:19"),
        ("square", "tally.mad:7"),
        ("halve.", "halve-it.mad:4"),
        ("halvei.mad:5", "halve-it.mad:5"),
        ("twice:shift", "twice.fap:9"),
    ],
)
def test_places(debug, place, stop):
    assert debug("tally").stop(*NUMBERS, f"break {place}", "continue") == ("breakpoint", stop)


def test_calls_are_entered_passed_and_left_in_both_directions(debug):
    tally = debug("tally")
    tally(*NUMBERS, "break tally.mad:14", "continue", "delete")
    assert tally.stop("step") == ("step", "twice.fap:3")
    assert tally.stop("next 4") == ("step", "twice.fap:7")
    assert tally.stop("back") == ("step", "twice.fap:10")
    assert tally.stack() == [("SHIFT", 10), ("TWICE", 6), ("TALLY", 14)]
    assert tally.stop("finish") == ("step", "twice.fap:7")
    assert tally.stop("reverse-next") == ("step", "twice.fap:6")
    assert tally.stop("finish") == ("step", "tally.mad:14")
    assert tally.value("AC") == 10
    assert tally.stop("next", "reverse-next", "step 2", "reverse-finish") == ("step", "tally.mad:14")
    before = tally.value("IC")
    assert tally("stepi", "reverse-stepi", "print IC")["value"] == before
    assert "outermost" in tally.refusal("finish")


def test_conditions_hold_in_both_directions(debug):
    tally = debug("tally")
    tally(*NUMBERS, "break twice if N .E. 7 .AND. COUNT > 1", "continue")
    assert tally.value("TOTAL") == 10
    assert tally.stop("continue")[0] == "exit"
    assert tally.stop("reverse-continue") == ("breakpoint", "twice.fap:3")
    assert tally.value("N") == 7
    assert tally.stop("reverse-continue") == tally.stop("back") == ("start", "shared.mad:3")


def test_a_watchpoint_stops_after_a_change_and_going_back_stops_before_its_statement(debug):
    tally = debug("tally")
    assert tally.stop(*NUMBERS, "watch total", "continue") == ("watchpoint", "tally.mad:16")
    assert tally.value("total") == 10
    tally("continue", "continue")
    for total in (10, 0):
        assert tally.stop("reverse-continue") == ("watchpoint", "tally.mad:14")
        assert tally.value("total") == total
    assert tally.stop("delete", "continue", "last n if n .e. 7") == ("watchpoint", "tally.mad:10")
    assert tally.value("n") == 5
    assert "has not changed" in tally.refusal("last seen(3)")


def test_typing_is_replayed_until_it_is_forgotten(debug):
    tally = debug("tally")
    tally(*NUMBERS, "continue", "break again if count .e. 1", "reverse-continue", "delete")
    assert tally("continue")["printed"].split()[0] == "24"
    tally("break again if count .e. 1", "reverse-continue", "delete", "forget", "type 020", "type 000")
    assert tally("continue")["printed"].split()[0] == "50"
    assert tally("last total", "print n")["value"] == 20


def test_a_main_program_in_fap(debug):
    thrice = debug("thrice")
    assert thrice.stop("next 2") == ("step", "thrice.fap:4")
    assert thrice.stop("step 2") == ("step", "thrice.fap:6")
    assert thrice.stack() == [("BUMP", 6), ("THRICE", 3)]
    assert thrice.stop("finish") == ("step", "thrice.fap:4")
    assert thrice.value("n") == 2
    assert thrice.stop("continue") == ("exit", "thrice.fap:5")


def test_recursion(debug):
    fact = debug("fact")
    fact("break down.mad:5 if n .e. 2", "continue", "delete")
    assert fact.stack() == [("DOWN", 5), ("DOWN", 8), ("DOWN", 8), ("FACT", 4)]
    assert fact.stop("next 4") == ("step", "down.mad:9")
    assert (fact.value("less"), len(fact.stack())) == (1, 4)
    fact("finish")
    assert (fact.value("AC"), len(fact.stack())) == (2, 3)


@pytest.mark.parametrize(
    ("typed", "message", "stack"),
    [
        ("1", "PROTECTION MODE", [("POKE", 4), ("FAULTS", 6)]),
        ("2", "INS.=000000", [("HALT", 3), ("FAULTS", 7)]),
    ],
)
def test_a_crash_has_its_stack_and_its_past(debug, typed, message, stack):
    faults = debug("faults")
    crash = faults(f"type {typed}", "continue")
    assert crash["stop"] == "crash" and message in crash["printed"]
    assert [(frame["routine"], frame["line"]) for frame in crash["frames"]] == faults.stack() == stack
    assert faults("step")["stop"] == "crash"
    assert faults.stop("last far") == ("watchpoint", "faults.mad:5")


def test_a_loop_that_prints_is_stopped_too(debug, monkeypatch):
    monkeypatch.setattr(timeline, "_MOST_PRINTED", 500)
    result = debug("faults")("type 4", "continue")
    assert result["stop"] == "limit" and 500 <= len(result["printed"]) < 50_000


def test_going_back_retraces_the_steps_exactly(debug):
    eliza = debug("eliza", "eliza")
    eliza("type 100", "type men are all alike", "type", "break ymatch", "continue", "delete")
    seen = []
    for count in random.Random(1).choices(range(1, 6), k=15):
        seen.append((count, eliza.stack(), eliza.engine.registers(), bytes(eliza.engine.scope().core)))
        eliza(f"step {count}")
    for count, *state in reversed(seen):
        eliza(f"back {count}")
        assert [eliza.stack(), eliza.engine.registers(), bytes(eliza.engine.scope().core)] == state


def test_the_engine_opens_one_turn_on_a_bare_machine_and_steps_from_its_middle(disks):
    image = CoreImage.read(data_folder("disks") / IMAGE_NAME)
    source_map = map_core(disks, "doctor", [image.words.get(at, 0) for at in range(0o100000)], COMPUTER)
    script = ["(HELLO)", "START", "(NONE ((0) (GO ON)))", "()"]
    engine = Engine(BareEliza(script), source_map)
    begin = engine.time
    engine.type("GOOD MORNING")
    assert engine.resume().reason == "input" and "GO ON" in engine.take_printed()
    engine.seek((begin + engine.time) // 2)
    assert engine.step().reason == "step" and engine.frames[0].address in source_map.starts
    assert engine.frames[-1].routine == "DOCTOR"
