from dataclasses import replace

import pytest

from ctss._home.computer import COMPUTER
from ctss._programs.maps.mapping import map_program
from ctss._programs.maps.model import SourceMap

MAIN = """\
           NORMAL MODE IS INTEGER
           N = ADD.(1)
           PRINT FORMAT SHOW, N
           VECTOR VALUES SHOW = $I4*$
           END OF PROGRAM
"""
ADD = """\
           EXTERNAL FUNCTION (X)
           NORMAL MODE IS INTEGER
           ENTRY TO ADD.
           FUNCTION RETURN X + 2
           END OF FUNCTION
"""


def type_at(system, *commands):
    with system.login("guest") as line:
        for command in commands:
            line.run(command)


def by_hand(system, option=""):
    system.put("guest", "sum", "mad", MAIN)
    system.put("guest", "add", "mad", ADD)
    type_at(system, f"mad sum {option}", f"mad add {option}", "load sum add", "save sum")


def in_add(system):
    with system.debug("guest", "sum") as debugger:
        debugger.execute("break add")
        debugger.execute("continue")
        return debugger.execute("where")["frames"], debugger.execute("list")["text"]


@pytest.mark.parametrize(("user", "least"), [("eliza", 50), ("doctor", 20)])
def test_every_module_of_both_elizas_has_its_source(disks, user, least):
    source_map = map_program(disks, user, user.upper(), COMPUTER)
    assert source_map.warnings == []
    assert [m.name for m in source_map.modules if not m.file and not m.is_library] == []
    assert sum(bool(module.statements) for module in source_map.modules) >= least
    assert SourceMap.from_json(source_map.to_json()).to_json() == source_map.to_json()


def test_a_program_made_by_hand_needs_no_listing_or_deck_and_follows_new_remarks(system, caplog):
    by_hand(system)
    type_at(system, "delete sum bss", "delete add bss")
    system.put("guest", "add", "mad", "          R ADDS TWO.\n" + ADD)
    assert in_add(system)[0] == [
        {"routine": "ADD", "file": "add.mad", "line": 5},
        {"routine": "SUM", "file": "sum.mad", "line": 2},
    ]
    assert "older" not in caplog.text
    assert {file.name2 for file in system.files("guest") if file.name1 == "ADD"} == {"MAD"}


def test_a_program_that_is_older_than_its_source(system, caplog):
    by_hand(system, "(list)")
    system.put("guest", "add", "mad", ADD.replace("+ 2", "+ 3"))
    frames, text = in_add(system)
    assert "SUM SAVED is older than its source: add.mad" in caplog.text
    assert frames[0]["file"] == "add.bcd" and "X + 2" in text

    caplog.clear()
    type_at(system, "mad add (list)")
    frames, text = in_add(system)
    assert "older than its source: add.mad" in caplog.text
    assert frames[0] == {"routine": "ADD", "file": None, "line": None} and "SXA" in text

    caplog.clear()
    system.put("guest", "sum", "mad", MAIN.replace("(1)", "(5)"))
    type_at(system, "mad sum")
    with system.debug("guest", "sum") as debugger:
        assert debugger.execute("step")["stop"] == "step"
        assert "   3" in debugger.execute("continue")["printed"]
    assert "older than its source: sum.mad" in caplog.text


def test_an_edited_eliza_is_still_explained(system, invoke):
    source = system.get("eliza", "eliza", "mad").splitlines()
    added = ["           DIMENSION AAA(7), KZ(3)", "           AAA(1) = KZ(1)"]
    system.put("eliza", "eliza", "mad", "\n".join([*source[:6], *added, *source[6:]]))
    invoke("build", "--user", "eliza")
    with system.eliza(200) as doctor:
        assert doctor.say("I need some help").endswith("SOME HELP")
        assert doctor.why["parts"][-1] == "SOME HELP"


def test_the_visitors_eliza_is_explained_whatever_is_done_in_its_account(system, monkeypatch):
    monkeypatch.setattr("ctss._home.conversation.COMPUTER", replace(COMPUTER, read_cache=lambda key: None))
    with system.login("eliza") as line:
        for name2 in ("mad", "bss", "bcd"):
            line.run(f"delete eliza {name2}")
    with system.eliza(200) as doctor:
        doctor.say("I need some help")
        assert doctor.why["parts"][-1] == "SOME HELP"
