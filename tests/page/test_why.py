"""Explanations come from the running programs, and the two kinds agree."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ctss._eliza.explain.original import from_core
from ctss._eliza.explain.published import from_report
from ctss._programs.maps.model import SourceMap


@pytest.fixture(
    params=[
        ("site", 1966),
        *(pytest.param(("ctss_site", year), marks=pytest.mark.ctss) for year in (1966, 1965)),
    ],
    ids=str,
)
def gardener(request, garden):
    site, version = request.param
    caller = request.getfixturevalue(site).call()
    caller.start(version, name="garden", text=garden)
    caller.is_original = version == 1965
    return caller


def test_each_source_of_a_reply_is_named(gardener):
    why = gardener.say("Well, my roses ignore me.")["why"]
    assert why["evidence"] == ("core" if gardener.is_original else "report")
    assert (why["source"], why["keys"], why["text"]) == ("KEYWORD", ["MY"], "YOUR ROSES IGNORE YOU")
    assert why["pattern"] == ["0", "YOUR", "(/ FLOWER)", "0"]
    assert why["parts"] == ["", "YOUR", "ROSES", "IGNORE YOU"]
    assert why["template"] == "HOW MUCH SUN DO YOUR 3 GET"
    assert why["inferred"] == ["clause", "dropped_before", "dropped_after"]
    assert why["memories"] == (["BACK TO YOUR ROSES IGNORE YOU"] if gardener.is_original else [])

    why = gardener.say("Such tall dandelions")["why"]
    assert (why["keys"], why["parts"]) == (["DANDELIONS", "WEEDS"], ["SUCH", "TALL", "DANDELIONS"])

    reply = gardener.say("Rain")
    assert (reply["reply"], reply["why"]["source"]) == ("BACK TO YOUR ROSES IGNORE YOU", "MEMORY")
    assert reply["why"]["template"] == "BACK TO YOUR 3"
    assert ("template" in reply["why"]["inferred"]) == gardener.is_original

    why = gardener.say("Rain")["why"]
    assert (why["source"], why["template"]) == ("NONE", "WHAT ELSE IS GROWING")

    why = gardener.say("Small weeds")["why"]
    assert (why["source"], why["keys"], why["template"]) == ("BUILT-IN", ["WEEDS"], "")

    assert gardener.say("My roses droop")["why"]["template"] == "SO THE 3 4"


def test_a_long_part_is_put_together_again(site, garden):
    caller = site.call()
    caller.start(name="garden", text=garden)
    assert caller.say("My roses " + "grow and " * 20 + "grow")["why"]["parts"][3] == "GROW AND " * 20 + "GROW"


def test_each_visitor_is_explained_from_their_own_core(ctss_site):
    def session(name):
        caller = ctss_site.call()
        caller.start(1965, name="echo", text="(HI) (SAY ((0 SAY 0) (3))) (NONE ((0) (NO)))")
        return [caller.say(f"say {name} {word}")["why"]["parts"][2] for word in ("once", "twice", "again")]

    names = ["ADA", "BASIL", "CORNELIA", "DOV", "EDITH", "FRITZ"]
    with ThreadPoolExecutor(len(names)) as threads:
        for name, parts in zip(names, threads.map(session, names), strict=True):
            assert parts == [f"{name} ONCE", f"{name} TWICE", f"{name} AGAIN"]


def test_what_the_original_did_not_take_from_a_rule_is_not_explained(ctss_site, digits):
    caller = ctss_site.call()
    caller.start(1965, tape=100)
    assert caller.say("I am tired")["why"]
    assert caller.say("I am 5").get("why") is None  # it crashes
    assert caller.say("I am tired")["why"]["parts"][-1] == "TIRED"
    assert caller.say("+").get("why") is None  # a lesson


def test_nothing_is_made_of_nothing():
    assert from_core(SourceMap([], {}, []), memoryview(bytes(8 * 0o100000)).cast("q"), "HELLO") is None
    assert from_report("SOURCE   GREETING\nKEYS\nTEXT") is None


def test_the_clauses_that_were_thrown_away_are_named(gardener):
    def clauses(line):
        why = gardener.say(line)["why"]
        return why["dropped_before"], why["clause"], why["dropped_after"]

    assert clauses("Well, my roses droop but the weeds thrive.") == (
        "WELL,",
        "MY ROSES DROOP",
        "BUT THE WEEDS THRIVE.",
    )
    assert clauses("Tall weeds? My roses hate them") == ("", "TALL WEEDS", ". MY ROSES HATE THEM")
    assert clauses("My roses like butter.") == ("", "", "")


def test_each_memory_is_traced_to_its_own_turn(gardener):
    lines = ["My roses droop", "My cat digs", "Rain", "My roses droop", "Rain", "Rain", "Rain", *["Rain"] * 4]
    whys = [gardener.say(line)["why"] for line in lines]
    memories = [(why["remembered_turn"], why["parts"][2]) for why in whys if why["source"] == "MEMORY"]
    assert memories == [(1, "ROSES DROOP"), (2, "CAT DIGS"), (4, "ROSES DROOP")]


def test_a_scripts_reply_to_a_number_is_explained_as_far_as_it_can_be(system, digits):
    with system.eliza(version=1965, script=100) as doctor:
        for line in ("I like cats", "I eat", "I slept 3 hours"):
            doctor.say(line)
        assert (doctor.why["template"], doctor.why["garbled"]) == (
            "DO YOU SAY 1 FOR SOME SPECIAL REASON",
            True,
        )
        assert doctor.say("I am 25 years old") == "IS IT BECAUSE YOU ARE 00000 THAT YOU CAME TO ME"
        assert (doctor.why["pattern"], doctor.why["parts"]) == (["0", "YOU", "ARE", "0"], [])
