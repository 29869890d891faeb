import json
import re

import pytest

import ctss
from ctss._debugger.lists import read_list
from emu7094 import text_to_words


@pytest.fixture
def tally(debug):
    driver = debug("tally")
    driver("type 005", "type 007", "type 000", "break halve-it.mad:5", "continue")
    return driver


def test_values(tally):
    expected = {
        "x": -0.2,
        "table(2)": 7,
        "table(0)...table(2)": [5, 5, 7],
        "name": "TALLY",
        "big": False,
        "seen": [5, 5, 7, 0],
        "grid(2,3)": 9,
        "total": 24,
        "twice:given": 7,
        "title": "TWO TIMES",
        "bits": 1,
        "again": "AGAIN",
        "/o name": "632143437060",
        "20000000000": 20_000_000_000,
        "-6227020800": -6_227_020_800,
        "(total + 2) / -4 * 1.5": -9.0,
        "total .rs. 1 .a. 7k": 4,
        "name.E.$TALLY$.AND..NOT.1.G.2": True,
    }
    assert {text: tally.value(text) for text in expected} == expected
    assert tally("up") == {"command": "up", "file": "tally.mad", "line": 25}
    assert "GRID = 0, 0, 0, 4, 0, 0, 9" in tally("info locals")["text"]


def test_list_trace_and_profile(tally):
    assert "=>   5             FUNCTION RETURN X / 2.0" in tally("list")["text"]
    assert re.search(r"^In \.PRINT:\n.*\d{12}  [A-Z]{3}", tally("list .print")["text"], re.DOTALL)
    assert re.findall(r"\S+:\d+", tally("trace 3")["text"]) == [
        "tally.mad:22",
        "tally.mad:25",
        "halve-it.mad:4",
    ]
    tally("continue")
    assert (
        "(CTSS)" in tally("trace 5 all")["text"] and "(CTSS)" not in tally("trace 500 instructions")["text"]
    )
    assert "\n  tally.mad: 21, 23" in tally("profile")["text"]
    lines = tally("profile twice.fap")["text"].splitlines()
    assert [line.split()[0] for line in lines[2:10]] == ["2"] * 8


def test_lists_of_both_slips(debug):
    doctor = debug("doctor", "doctor")
    doctor("type my grandmother hates me", "break scan", "continue")
    assert doctor.value("input") == "(MY GRANDMOTHER HATES ME)"
    eliza = debug("eliza", "eliza")
    eliza("type 100", "continue")
    assert eliza.value("key(32)").startswith("((NONE ((0) (I AM NOT SURE I UNDERSTAND YOU FULLY) (")


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({}, "(ONE 7)"),
        ({14: 12 << 18 | 12}, "(ONE 7 <circular: the cell at 00016 leads back to 00014>)"),
        ({14: 12 << 18}, "(ONE 7 <damaged: the cell at 00016 leads nowhere>)"),
        ({14: 10}, "(ONE <damaged: the cell at 00016 does not point back to 00014>)"),
        (
            {14: 12 << 18 | 1 << 15 | 10, 15: 10 << 18 | 10},
            "(ONE (<circular: this is the list at 00012 again>))",
        ),
        ({14: 12 << 18 | 1 << 15 | 10}, "(ONE (<damaged: there is no header at 00007>))"),
    ],
)
def test_a_damaged_list_is_shown_as_such(changes, shown):
    core = memoryview(bytearray(8 * 0o100000)).cast("q")
    words = {
        10: 14 << 18 | 2 << 15 | 12,
        12: 10 << 18 | 14,
        13: text_to_words("ONE")[0],
        14: 12 << 18 | 10,
        15: 7,
    }
    for address, word in (words | changes).items():
        core[address] = word
    assert str(read_list(core, 10 << 18 | 10)) == shown


def test_the_command_and_the_api_agree_and_store_nothing(workshop, monkeypatch, invoke):
    monkeypatch.setenv("CTSS_HOME", str(workshop))
    lines = ["break DOWN", "continue", "print given", "where", "print nothing", "delete", "continue"]
    piped = invoke("debug", "trial", "fact", "--json", typing="\r\n\r".join(lines).encode("utf-16")).stdout
    with ctss.System() as system:
        files = system.files("trial")
        with system.debug("TRIAL", "fact") as debugger:
            assert [*map(debugger.execute, lines)] == [*map(json.loads, piped.splitlines())]
        assert system.files("trial") == files
        with pytest.raises(ctss.Error, match="closed"):
            debugger.execute("step")
    assert "no variable" in invoke("debug", "trial", "fact", typing="print nothing", status=1).stderr
    assert "no file NOSUCH SAVED" in invoke("debug", "trial", "nosuch", status=1).stderr
    assert "no account" in invoke("debug", "nobody", "fact", status=1).stderr
