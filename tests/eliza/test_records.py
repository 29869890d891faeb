"""A conversation is its record: it can be forked, taken back, saved, resumed and pickled."""

import csv
import gc
import io
import json
import pickle
import random
import time

import pytest

import ctss
from ctss._eliza.running import RunningEliza
from ctss._store import BUDGET, MACHINE, STORE
from emu7094 import text_to_words

SCRIPT = """(HELLO)
(MY = YOUR ((0) (FIRST) (SECOND) (THIRD)))
(MEMORY MY (0 YOUR 0 = BACK TO 3) (0 YOUR 0 = BACK TO 3)
  (0 YOUR 0 = BACK TO 3) (0 YOUR 0 = BACK TO 3))
(NONE ((0) (GO ON) (AND THEN)))
"""
#: As the page of commit 6c37260 saved it.
FORMAT_1 = {
    "version": 1966,
    "script": "mine.txt",
    "system": "stand-alone",
    "greeting": "HELLO",
    "turns": [
        {"say": "my cat", "reply": "FIRST", "why": {"source": "KEYWORD"}},
        {"say": "☕", "reply": "", "notice": "Left out what ELIZA cannot read: ☕"},
        {"say": "", "reply": ""},
    ],
}


@pytest.fixture
def doctor(where):
    system, version = where
    return system.eliza(SCRIPT, version=version)


def replies(doctor, *lines):
    return [doctor.say(line) for line in lines]


def test_turns_and_reasons(doctor):
    assert (doctor.turns, doctor.why) == ([], None)
    replies(doctor, "my cat", "", "rain")
    assert [(turn.say, turn.reply) for turn in doctor.turns] == [("my cat", "FIRST"), ("rain", "GO ON")]
    assert (doctor.turns[0].why["keys"], doctor.why["source"]) == (["MY"], "NONE")
    assert all(turn.instructions > 1000 and turn.seconds > 2e-6 * turn.instructions for turn in doctor.turns)


def test_a_fork_goes_its_own_way(doctor):
    doctor.say("my cat")
    other = doctor.fork()
    assert replies(doctor, "my dog", "my hat") == ["SECOND", "THIRD"]
    doctor.close()
    assert replies(other, "rain", "rain", "my dog") == ["GO ON", "BACK TO CAT", "SECOND"]
    assert len(other.turns) == len(doctor.turns) + 1


def test_any_mixture_of_talking_and_taking_back_is_as_if_never_said(where, doctor):
    chance, said = random.Random(1966), []
    for step in range(120):
        if chance.random() < 0.15:
            count = min(chance.choice([0, 1, 1, 2, 9]), len(said))
            doctor.rewind(count)
            del said[len(said) - count :]
        elif chance.random() < 0.05:
            doctor = doctor.fork()
        else:
            said.append(chance.choice(["rain", f"my {chr(65 + step % 26) * 3}"]))
            doctor.say(said[-1])
    fresh = where[0].eliza(SCRIPT, version=where[1])
    assert [turn.reply for turn in doctor.turns] == replies(fresh, *said)
    with pytest.raises(ctss.Error, match=f"there have been {len(said)}"):
        doctor.rewind(len(said) + 1)


def test_saved_and_pickled_conversations_carry_on(where, doctor, tmp_path):
    replies(doctor, "my cat", "rain")
    doctor.save(tmp_path / "talk.json")
    for again in (where[0].resume(tmp_path / "talk.json"), pickle.loads(pickle.dumps(doctor))):
        assert (again.turns, again.version, again.script) == (doctor.turns, doctor.version, "script")
        assert replies(again, "rain", "my dog") == ["BACK TO CAT", "SECOND"]


def test_machines_are_bounded_and_a_dropped_one_is_replayed(request):
    request.addfinalizer(lambda: STORE.start_afresh(BUDGET))
    STORE.start_afresh(10 * MACHINE)
    system = ctss.System()
    doctors = [system.eliza(SCRIPT.replace("HELLO", f"HELLO {letter}")) for letter in "ABCD"]
    for expected in ("FIRST", "SECOND", "THIRD"):
        assert {doctor.say("my cat") for doctor in doctors} == {expected}
        assert 0 < STORE.used <= 10 * MACHINE


def test_a_conversation_that_has_rested_goes_on_without_a_replay(where, request, monkeypatch):
    request.addfinalizer(lambda: STORE.start_afresh(BUDGET))
    STORE.start_afresh(15 * MACHINE)  # room for three machines
    system, version = where
    chance, taken, take = random.Random(7), [], RunningEliza.take
    doctors = [system.eliza(SCRIPT, version=version) for _ in range(8)]
    monkeypatch.setattr(RunningEliza, "take", lambda eliza, turn: taken.append(turn) or take(eliza, turn))
    for _ in range(200):
        chance.choice(doctors).say(chance.choice(["rain", "my cat", "my old dog"]))
    assert len(taken) == 200
    for doctor in doctors:
        fresh = system.eliza(SCRIPT, version=version)
        replies(fresh, *(turn.say for turn in doctor.turns))
        assert fresh.turns == doctor.turns


def test_checkpoints_do_not_grow_with_the_turns_and_go_with_the_conversation():
    gc.collect()
    doctor = ctss.System().eliza(SCRIPT)
    before = STORE.used
    replies(doctor, *["rain"] * 500)
    assert MACHINE < STORE.used - before <= 6 * MACHINE
    del doctor
    gc.collect()
    assert STORE.used == before


def test_past_the_limit_it_is_full():
    system = ctss.System(max_conversations=2)
    first, _second = system.eliza(), system.eliza()
    for start in (system.eliza, first.fork):
        with pytest.raises(ctss.FullError, match="at once is 2"):
            start()
    first.close()
    assert system.eliza().greeting


def test_a_conversation_saved_by_the_first_page_resumes(tmp_path):
    (saved := tmp_path / "eliza.json").write_text(json.dumps(FORMAT_1))
    with pytest.raises(ctss.ScriptError, match=r"mine\.txt.*--script"):
        ctss.System().resume(saved)
    assert ctss.System().resume(saved, script=SCRIPT).say("my dog") == "SECOND"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a saved conversation"),
        ('{"format": 99}', "later version"),
        ('{"system": "ctss", "paper": []}', "plain CTSS line"),
        ('{"version": 1966, "script": 300, "turns": [{"say": 1, "reply": ""}]}', "damaged"),
        ('{"version": 1966, "script": 300, "turns": [3]}', "damaged"),
        ('{"version": 1966, "turns": []}', "damaged"),
        ('{"version": 1966, "script": "/etc/hostname", "turns": []}', "not saved with it"),
        ('{"version": 1965, "script": 200, "turns": []}', "--kit"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_resumed_says_why(tmp_path, saved, cause):
    (tmp_path / "bad.json").write_text(saved)
    with pytest.raises(ctss.Error, match=cause):
        ctss.System().resume(tmp_path / "bad.json")


def test_a_new_script_reaches_new_conversations_only_and_resuming_says_where_it_differs(system, tmp_path):
    system.put("eliza", ".TAPE.", "7", SCRIPT + "()\n")
    old = system.eliza(7)
    replies(old, "my cat", "my dog")
    old.save(saved := tmp_path / "talk.json")
    before = saved.read_bytes()
    with ctss.System() as joined:
        assert replies(joined.eliza(7), "my cat", "my dog") == ["FIRST", "SECOND"]
        joined.put("eliza", ".TAPE.", "7", SCRIPT.replace("SECOND", "NEXT") + "()\n")
        for either in (system, joined):
            assert replies(either.eliza(7), "my cat", "my dog") == ["FIRST", "NEXT"]
    old.rewind()
    assert old.say("my dog") == "SECOND"
    with pytest.raises(ctss.ReplayError, match=r"turn 2.*SECOND.*NEXT.*script has changed") as error:
        system.resume(saved)
    assert (error.value.turn, saved.read_bytes()) == (2, before)
    assert system.resume(saved, accept_changes=True).turns[1].reply == "NEXT"


def test_a_fork_holds_nobody_elses_typing_and_stores_nothing(system):
    with system.login("guest") as line:
        line.run("zebras zebras")
        system.eliza(200).say("my zebras zebras")
        doctor = system.eliza(100, raw=True)
    assert text_to_words("ZEBRAS")[0] not in doctor.eliza_after(0).guest.machine.core.tolist()
    before = system.files("v01")
    replies(doctor, "", "555")  # the 1965 program writes its script to that tape, and ends
    assert (system.files("v01"), doctor.turns[-1].crashed) == (before, False)


def test_a_crash_is_a_field_and_can_be_taken_back(system):
    doctor = system.eliza(200)
    doctor.say("My dog is ill")
    doctor.say("I am 42 years old.", digits=True)
    assert (doctor.turns[-1].crashed, doctor.why) == (True, None)
    doctor.rewind()
    assert doctor.notice is None
    assert "YOUR DOG IS ILL" in replies(doctor, "Bananas", "Trains")[1]


@pytest.mark.parametrize(
    ("typed", "misfire"),
    [
        ("You remind me of a teacher.", "link"),
        ("I like trains.", "newkey"),
        ("I'm sad", "pre"),
        ("I am 25 years old", "number"),
        ("I want R2D2", None),
        ("I was born in 1966", None),
        ("I want newkey", None),
    ],
)
def test_misfires_are_named(system, typed, misfire):
    doctor = system.eliza(200)
    doctor.say(typed, digits=True)
    turn = doctor.turns[0]
    assert (turn.misfire, bool(turn.notice), turn.crashed) == (
        misfire,
        bool(misfire) or "1966" in typed,
        False,
    )


def test_a_taught_script_plays_as_the_taught_program_does(system, shared):
    taught = system.eliza(200)
    replies(taught, "* hi ((hi 0) (hello from 2))", "+", "rank hi 9", "start")
    reloaded = system.eliza(taught.script_text(), version=1965)
    published = json.loads((shared / "transcripts" / "eliza-cacm-200.json").read_text())["turns"]
    lines = ["hi to my cat", *(turn["say"] for turn in published[:-1])]  # the last comes from a counter
    assert reloaded.greeting == taught.greeting
    assert replies(reloaded, *lines)[0] == "HELLO FROM TO YOUR CAT"
    rules = [turn.why["template"] for turn in reloaded.turns if turn.why["source"] != "MEMORY"]
    assert "TELL ME MORE ABOUT YOUR FAMILY" in rules  # which takes the tags
    assert "(NONE" in system.eliza(version=1966).script_text()


def test_at_authentic_speed_each_waits_as_long_as_the_machine_worked(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    monkeypatch.setattr(time, "sleep", waits.append)
    system = ctss.System(speed="authentic")
    doctor = system.eliza(skip_loading=True)
    doctor.say("Men are all alike.")
    assert waits == [doctor.turns[0].seconds]
    with pytest.raises(ctss.TimedOutError, match="taken back"):
        doctor.say("Perhaps.", timeout=1e-6)
    assert len(doctor.turns) == 1
    system.eliza()
    assert waits[-1] > 10 * waits[0]


def test_saving_and_resuming_from_the_shell(command, tmp_path):
    (script := tmp_path / "mine.txt").write_text(SCRIPT)
    saved = tmp_path / "talk.json"
    assert (
        "keyword   MY"
        in command("eliza", "--script", script, "--why", "--save", saved, typing="my cat").stdout
    )
    script.unlink()
    result = command("eliza", "--resume", saved, "--save", saved, "--json", "--why", typing="my dog")
    turn = json.loads(result.stdout.splitlines()[-1])
    assert (turn["reply"], turn["why"]["template"]) == ("SECOND", "SECOND")
    assert "kept as talk.1.json" in command("eliza", "--save", saved).stderr
    earlier = tmp_path / "talk.1.json"
    assert len(json.loads(earlier.read_text())["turns"]) == 2
    earlier.write_text(earlier.read_text().replace('"reply": "SECOND"', '"reply": "OTHER"'))
    assert "turn 2" in command("eliza", "--resume", earlier, status=1).stderr


def test_a_spreadsheet_keeps_typed_text_as_text(command):
    lines = ["=1+1", "+44 20", "-x", "@me", "007", "1/2", "true", "May 5", 'Say "é", then']
    table = command("eliza", "--csv", typing="\n".join(lines)).stdout
    rows = list(csv.DictReader(io.StringIO(table.removeprefix("\ufeff"))))
    assert [row["say"] for row in rows[1:]] == [f"'{line}" for line in lines[:-1]] + lines[-1:]
    assert [row["turn"] for row in rows] == [str(number) for number in range(len(lines) + 1)]
