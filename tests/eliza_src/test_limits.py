"""What the program does at its limits, and that it loses no cells."""

import contextlib
import random
import re

import pytest

from ctss._eliza.bare import BareEliza
from ctss._errors import ScriptError
from ctss._paths import data_folder
from ctss._scripts.cards import cells
from ctss._scripts.script import read_script

OUR_SCRIPT = data_folder("eliza_src") / "tape.300"
ECHO = "(NONE ((0) (1)))"
REMEMBERS = f"{ECHO} (MY ((0) (NOTED))) (MEMORY MY (0 = 1) (0 = 1) (0 = 1) (0 = 1))"


def test_input_may_have_1000_characters(play):
    eliza = play(ECHO)
    longest = "ABC " * 249 + "ABCD"
    assert eliza.say(longest + "   ") == longest
    assert eliza.say(longest + "E") == "*** INPUT TOO LONG. SAY IT IN 1000 CHARACTERS OR FEWER."


def test_overlong_input_is_read_to_its_end_and_is_not_a_turn(play):
    eliza = play("")
    assert [eliza.type("word " * 400 + "-") for _ in range(5)] == [""] * 5
    assert eliza.type("end").startswith("*** INPUT TOO LONG")
    assert eliza.type("x") == "HMMM"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("(K (=L)) (L (=K))", "NO REPLY"),
        ("(K ((0) (PRE (1) (=K))))", "NO REPLY"),
        ("(K ((0) (PRE (1 EXTRAORDINARY) (=K))))", "NO REPLY"),
        ("(K ((0) (=NONE))) (NONE ((X) (X)) ((0) (NEWKEY)))", "NO REPLY"),
        ("(K ((0) (PRE (1 EXTRAORDINARY 1) (=K))))", "OUT OF LIST SPACE"),
    ],
)
def test_runaway_script_gets_a_message_and_the_talk_goes_on(play, entries, message):
    eliza = play(entries + ECHO)
    eliza.say("x")
    before = eliza.free()
    assert eliza.say("k incomprehensible").startswith(f"*** {message}.")
    assert eliza.why()["SOURCE"] == "ERROR"
    assert eliza.say("x") == "X"
    assert eliza.free() == before


def test_memories_stop_short_of_the_last_cells(play):
    eliza = play(REMEMBERS)
    for n in range(150):
        assert eliza.say(f"my {n} " + "word " * 100) == "NOTED"
    free, memories = eliza.free()
    assert 1400 < free < 1700
    assert 90 < memories < 150
    assert eliza.say("x").startswith("MY 0 WORD")


def test_ten_thousand_turns_leak_no_cells(play_file):
    def settled():
        while eliza.free()[1]:
            eliza.say("zzz")
        for _ in range(4):
            eliza.say("zzz")
        return eliza.free()

    eliza = play_file(OUR_SCRIPT)
    entries = read_script(OUR_SCRIPT).entries
    words = [entry.word for entry in entries] + [
        "I",
        "MY",
        "YOU",
        "AM",
        ",",
        "42",
        "UNCHARACTERISTICALLY",
    ] * 9
    generator = random.Random(1966)
    before, most_memories = settled(), 0
    for turn in range(10_000):
        assert not eliza.say(" ".join(generator.choices(words, k=generator.randint(1, 12)))).startswith("***")
        if turn % 500 == 0:
            most_memories = max(most_memories, eliza.free()[1])
    assert most_memories > 100
    assert settled() == before


def test_host_never_underestimates_the_cells_of_a_script(play, play_file):
    assert 0 < play("").free()[0] - play_file(OUR_SCRIPT).free()[0] <= cells(read_script(OUR_SCRIPT))


def test_script_may_take_9800_cells(play):
    def script(words):
        return f"(K ((0) ({'A ' * words})))"

    assert play(script(9780)).say("x") == "HMMM"
    for words in (9900, 13_000):
        with pytest.raises(ScriptError, match="TOO BIG"):
            play(script(words))


def test_pattern_may_have_60_terms(play):
    assert play(f"(K ((K {'1 ' * 59}) (60)))").say("k " + "a " * 58 + "z") == "Z"
    with pytest.raises(ScriptError, match="AT MOST 60 TERMS"):
        play(f"(K ((K {'1 ' * 60}) (60)))")


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("(K ((0) (A))", r"\) MISSING"),
        ("(K ((0) (A))))", r"ONE \) TOO MANY"),
        ("(K (((((0))))))", "NEST TOO DEEP"),
        ("((K))", "AN ENTRY MUST BE"),
        ("(K =)", "AN ENTRY MUST BE"),
        ("(K DLIST X)", "AN ENTRY MUST BE"),
        ("(K DLIST())", "AN ENTRY MUST BE"),
        ("(K ())", "A RULE MUST BE"),
        ("(K ((0)))", "A RULE MUST BE"),
        ("(K ((0) A))", "A RULE MUST BE"),
        ("(K ((0) (=)))", "A RULE MUST BE"),
        ("(K ((0) (PRE (1))))", "A RULE MUST BE"),
        ("(K ((0) (A (B))))", "ONLY WORDS"),
        ("(K (((A B)) (C)))", "A GROUP MUST"),
        ("(MEMORY K (0 = A))", "MEMORY NEEDS"),
        ("(MEMORY K (0 = A) (0 = A) (0 = A) (0 A))", "MEMORY NEEDS"),
    ],
)
def test_malformed_script_is_refused_by_card(entry, complaint):
    with pytest.raises(ScriptError, match=f"{complaint}.* AT CARD 2"):
        BareEliza(["(HELLO)", entry])


@pytest.mark.parametrize(
    ("cards", "complaint"),
    [([], "NO GREETING"), (["(HELLO)", " " * 81], "Card 2 .* 80 columns"), (["(hello)"], "Card 1 .* BCD")],
)
def test_unusable_tape_is_refused(cards, complaint):
    with pytest.raises(ScriptError, match=complaint):
        BareEliza(cards)


def test_damaged_scripts_are_refused_or_played_without_a_crash(play):
    script = """(K = L DLIST(/ T) 3 ((0 (* L M) (/ T) 1) (A 2) (NEWKEY)) ((0) (PRE (1 B) (= M))) (= M))
        (M ((0) (1))) (MEMORY K (0 = 1) (0 = 1) (0 L = 2) (0 = 1))"""
    good = re.findall(r"\w+|\S", script)
    generator, played = random.Random(1966), 0
    for _ in range(300):
        damaged = list(good)
        a, b = generator.sample(range(len(good)), 2)
        damaged[a], damaged[b] = damaged[b], damaged[a]
        with contextlib.suppress(ScriptError):
            eliza = play(" ".join(damaged))
            for line in ["k", "k k x", "x", "m k k"]:
                eliza.say(line)
                assert "SOURCE" in eliza.why()
            played += 1
    assert 30 < played < 300
