"""eliza_src/tape.300, and the examples in docs/scripts.md."""

import re
from itertools import pairwise

import pytest

from ctss._scripts.model import Link, NewKey, Pre, Template
from ctss._scripts.script import parse_script, read_script


@pytest.fixture(scope="module")
def ours(checkout):
    return read_script(checkout / "eliza_src/tape.300")


def sentences(script):
    """Each reply's words, with punctuation dropped and all part numbers alike."""
    templates = [script.greeting]
    templates += [
        answer for rule in script.rules() for answer in rule.answers if isinstance(answer, Template)
    ]
    templates += [memo.template for memo in script.memory.memos]
    pieces = (piece for template in templates for piece in str(template).split("."))
    return {" ".join(re.findall(r"[A-Z']+|#", re.sub(r"\d+( \d+)*", "#", piece))) for piece in pieces} - {""}


def test_it_is_plain_cards_and_checks_clean(checkout, ours):
    cards = (checkout / "eliza_src/tape.300").read_text("ascii").splitlines()
    assert all(re.fullmatch(r"[A-Z0-9 ()=*/.,']{0,72}", card) for card in cards)
    assert cards[-1] == "()"
    assert ours.warnings(1966) == []


def test_it_uses_every_kind_of_answer(ours):
    assert {type(answer) for rule in ours.rules() for answer in rule.answers} == {Template, Link, NewKey, Pre}


@pytest.mark.parametrize("name", ["doctor-1966-cacm.txt", "tape.100", "tape-102.txt"])
def test_it_is_as_rich_as_doctor_and_has_none_of_its_sentences(shared, ours, name):
    doctor = read_script(shared / "scripts" / name)
    assert sentences(ours) & sentences(doctor) == set()
    assert len(sentences(ours)) >= len(sentences(doctor))
    assert sum(entry.is_keyword for entry in ours.entries) >= sum(
        entry.is_keyword for entry in doctor.entries
    )


def test_a_conversation(ours, play):
    say = play(ours)
    assert say("I'm so lonely.") == "IT IS HARD TO BE LONELY, AND I AM GLAD YOU TOLD ME"
    assert say("My sister moved away.") == "HOW ARE THINGS BETWEEN YOU AND YOUR SISTER"
    assert say("Cold.").endswith("YOUR SISTER MOVED AWAY")
    assert say("I'd like a friend's advice") == "HOW WOULD YOUR DAYS BE DIFFERENT WITH A FRIEND'S ADVICE"
    assert say("No one listens to me") == "IT MUST BE LONELY TO FEEL THAT NOBODY LISTENS TO YOU"


@pytest.mark.parametrize("typed", ["I want to die", "I'm going to kill myself", "my thoughts are suicidal"])
def test_it_sends_someone_in_danger_to_a_person(ours, play, typed):
    assert "CRISIS LINE" in play(ours)(typed)


def test_the_examples_in_the_docs(checkout, play):
    blocks = re.findall(r"```\w*\n(.*?)```", (checkout / "docs/scripts.md").read_text("utf-8"), re.DOTALL)
    examples = [(source, talk) for source, talk in pairwise(blocks) if talk.startswith("> ")]
    assert len(examples) == 6
    for source, talk in examples:
        script = parse_script(source, "example")
        say = play(script)
        assert script.warnings(1966) == []
        for typed, reply in re.findall(r"> (.*)\n(.*)", talk):
            assert say(typed) == reply
