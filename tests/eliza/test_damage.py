"""A number wrecks no conversation unless digits are asked for, and then the right line gets the blame."""

import random

import pytest

from ctss._cli._typing import TAKE_BACK, Keys

TALK = ["My daughter is 7", "Yes", "No", "Perhaps", "I am sad", "My mother", "Rain", "Snow"]


def test_by_default_a_number_is_typed_in_words(system):
    doctor = system.eliza(200)
    replies = [doctor.say(line) for line in TALK]
    assert (replies[0], replies[6]) == ("YOUR DAUGHTER IS SEVEN", "BUT YOUR DAUGHTER IS SEVEN")
    assert (doctor.turns[0].typed, doctor.turns[0].spelled) == (["My daughter is seven", ""], True)
    assert not any(turn.crashed or turn.cause for turn in doctor.turns)


@pytest.mark.parametrize("raw", [False, True])
def test_an_innocent_line_is_not_blamed(system, raw):
    doctor = system.eliza(200, raw=raw)
    for line in TALK:
        doctor.say(line, digits=True)
    assert [turn.cause for turn in doctor.turns] == [1, None, None, None, None, None, 1, 1]
    assert doctor.turns[-1].crashed and "turn 1, “My daughter is 7”" in doctor.notice


def test_no_reply_at_all_is_blamed_too(system):
    doctor = system.eliza(200)
    assert (doctor.say("My son is 12", digits=True), doctor.turns[0].cause) == ("", 1)


def test_going_back_to_before_the_cause_mends_every_crash(system):
    chance, crashes = random.Random(1965), 0
    for _ in range(8):
        doctor = system.eliza(200)
        while len(doctor.turns) < 12 and not any(turn.crashed for turn in doctor.turns):
            line = chance.choice([*TALK, f"You are {chance.choice([2, 25, 42])} today"])
            doctor.say(line, digits=True)
        if (last := doctor.turns[-1]).crashed:
            again, crashes = doctor.turns[last.cause - 1 :], crashes + 1
            doctor.rewind(len(again))
            for turn in again:
                doctor.say(turn.say)
            assert not doctor.turns[-1].crashed
    assert crashes


def test_ctrl_z_goes_back_to_before_the_cause(home, invoke, monkeypatch):
    keys = iter([*["Why"] * 4, *TALK[:7], TAKE_BACK, None])
    monkeypatch.setattr(Keys, "line", lambda *_: next(keys))
    assert "Took back turns 5 to 11" in invoke("eliza", "--script", 200, "--raw").stderr
