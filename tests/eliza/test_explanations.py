"""Each explanation is held against what the debugger sees the program do in that turn."""

import random
import re
from collections import deque

import pytest

import ctss
import emu7094
from ctss._page.think.turn import WatchedTurn

LINES = [
    *["My job is dull", "I miss my father", "My father", "Well, my boyfriend made me come here."] * 2,
    *["Rain", "Snow", "The weather is awful.", "Hail, sleet"] * 2,
    *[
        "Yes",
        "No",
        "I am sad but you are not",
        "Are you a machine?",
        "Everybody laughed. I left",
        "I'm tired",
    ],
]


@pytest.fixture(
    params=[
        (None, 300),
        *(pytest.param(one, marks=pytest.mark.ctss) for one in [(1966, 300), (1965, 100), (1965, 200)]),
    ],
    ids=str,
)
def doctor(request):
    version, script = request.param
    return (request.getfixturevalue("system") if version else ctss.System()).eliza(script, version=version)


def story(doctor, number):
    return " ".join(scene.text for scene in WatchedTurn(doctor, number).scenes)


def last(pattern, told):
    return "".join(re.findall(pattern, told)[-1].split())


def is_quoted(quoted, words):
    """A long quotation is cut short."""
    words = "".join("".join(words).split())
    return words.startswith(quoted[:-1]) if quoted.endswith("…") else words == quoted


def test_seeded_conversations(doctor):
    chance, made = random.Random(1966), deque()
    for number in range(1, 41):
        doctor.say(chance.choice(LINES))
        why, told = doctor.why, story(doctor, number)
        made.extend([number] * len(re.findall("It has put (?:your sentence )?by", told)))
        assert ("takes out" in told) == (why["source"] == "MEMORY")
        assert ("No rule fitted" in told) == (why["source"] == "BUILT-IN")
        assert ("falls back on `NONE`" in told) == (why["source"] == "NONE")
        if why["source"] == "MEMORY":
            assert why["remembered_turn"] == made.popleft()
        elif why["source"] != "BUILT-IN":
            assert is_quoted(last("tries the pattern `(.*?)`", told), why["pattern"])
            assert is_quoted(last("the template is `(.*?)`", told), why["template"])
            for part, words in re.findall(
                r"part (\d+), so it copies in `(.*?)`", told.split("the template is")[-1]
            ):
                assert words == why["parts"][int(part) - 1]
        if why["source"] != "MEMORY":
            assert ("throws that clause away" in told) == bool(why["dropped_before"])
        if why["source"] == "KEYWORD":
            assert why["keys"][0] == re.search("(?:The keyword is|the best keyword,) `(.*?)`", told)[1]
        assert why["kept"] == len(made)
    assert sum(turn.why["source"] == "MEMORY" for turn in doctor.turns) > 1


def test_a_memory_is_not_credited_to_a_turn_that_only_had_its_words(system):
    doctor = system.eliza(100)
    for line in ("My job is dull", "I miss my father", "Rain", "My father", "Yes", "No", "Snow"):
        doctor.say(line)
    assert (doctor.why["source"], doctor.why["remembered_turn"]) == ("MEMORY", 4)


def test_a_sentence_with_no_keyword_is_said_to_be_thrown_away(doctor):
    doctor.say("The weather is awful.")
    assert (doctor.why["text"], doctor.why["dropped_before"]) == ("", "THE WEATHER IS AWFUL.")


def test_a_keyword_that_the_search_misses_is_explained(system):
    doctor = system.eliza(200)
    doctor.say("Machines")
    assert "comes to `MACHINE`" in story(doctor, 1) and "misses the script's `MACHINES`" in story(doctor, 1)


def test_a_first_conversation_says_nothing_of_the_map_that_explains_it(home, invoke, tmp_path, monkeypatch):
    emu7094.Machine()  # so that the core is not compiled again for the empty cache
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    result = invoke("eliza", "--version", "1966", "--why", typing="Men are all alike.\n")
    assert "template" in result.stdout
    assert len(result.stderr.splitlines()) == 1, result.stderr
