"""What is typed and printed: lines, folding, and the two commands."""

import pytest

ECHO = "(NONE ((0) (1)))"
SCRIPT = """(I = YOU ((0 YOU (* WANT NEED) 0 (/KIN)) (WHY 3 YOUR 5) (AGAIN))) (I'D (=I)) (AUNT DLIST(/KIN))
    (MY = YOUR ((0 YOUR 0) (NOTED))) (NONE ((0) (GO ON) (MORE)))
    (MEMORY MY (0 YOUR 0 = BUT 3) (0 YOUR 0 = BUT 3) (0 YOUR 0 = BUT 3) (0 YOUR 0 = BUT 3))"""


def test_empty_lines_are_not_turns(play):
    eliza = play("")
    assert [eliza.type(line) for line in ["", "  \t ", "x"]] == ["", "", "HMMM"]


def test_lone_hyphen_continues_a_line(play):
    eliza = play(ECHO)
    assert [eliza.type(line) for line in ["one -", "-", "two - ", "three-"]] == ["", "", "", "ONE TWO THREE-"]
    assert [eliza.type(line) for line in ["one - -", ""]] == ["", "ONE -"]


def test_every_character_of_bcd_comes_back(play):
    text = "ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 '-()=+$*/"
    assert play(ECHO).type(text.lower()) == text


def test_other_characters_become_delimiters_or_are_dropped(play):
    eliza = play(ECHO)
    assert [eliza.type(f"a{mark}b") for mark in "?!;:"] == ["B"] * 4
    assert eliza.type('a"#@~{`\x7f\x00\r\N{SNOWMAN}b') == "AB"


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        (f"{'A' * 70} B", [f"{'A' * 70} B"]),
        (f"{'A' * 70} BC D", ["A" * 70, "BC D"]),
        (f"{'A' * 72} B", ["A" * 72, "B"]),
        (f"B {'A' * 150} C", ["B", "A" * 72, "A" * 72, "AAAAAA C"]),
    ],
)
def test_replies_fold_at_blanks_within_72_columns(play, typed, lines):
    assert play(ECHO).type(typed).split("\n") == lines


def test_why_shows_a_keyword_rule(play):
    eliza = play(SCRIPT)
    assert eliza.type("Well, I'd say I need aunt") == "WHY NEED YOUR AUNT"
    assert eliza.type("*WHY").split("\n") == [
        "SOURCE   KEYWORD",
        "KEYS     I'D I",
        "TEXT     I'D SAY YOU NEED AUNT",
        "PATTERN  0 YOU (* WANT NEED) 0 (/ KIN)",
        "PART 1   I'D SAY",
        "PART 2   YOU",
        "PART 3   NEED",
        "PART 4",
        "PART 5   AUNT",
        "TEMPLATE WHY 3 YOUR 5",
    ]


def test_why_names_each_other_source(play):
    eliza = play(SCRIPT)
    assert eliza.why() == {"SOURCE": "GREETING", "KEYS": "", "TEXT": ""}
    eliza.say("my cat")
    eliza.say("i")
    assert eliza.why() == {"SOURCE": "BUILT-IN", "KEYS": "I", "TEXT": "YOU"}
    eliza.say("x")
    remembered = {"TEXT": "YOUR CAT", "PATTERN": "0 YOUR 0", "PART 1": "", "PART 2": "YOUR", "PART 3": "CAT"}
    assert eliza.why() == {"SOURCE": "MEMORY", "KEYS": "", **remembered, "TEMPLATE": "BUT 3"}
    eliza.say("x")
    none = {"SOURCE": "NONE", "KEYS": "NONE", "TEXT": "X", "PATTERN": "0", "PART 1": "X", "TEMPLATE": "GO ON"}
    assert eliza.why() == none


def test_why_folds_long_values_under_their_start(play):
    eliza = play(ECHO)
    text = " ".join(["WORD"] * 40)
    eliza.say(text)
    assert max(map(len, eliza.type("*why").split("\n"))) <= 72
    assert eliza.why()["PART 1"] == text


def test_why_keeps_the_first_keywords_and_the_last(play):
    eliza = play("".join(f"(K{n} (=K{n + 1}))" for n in range(30)) + "(K30 ((0) (END)))")
    eliza.say("k0")
    why = eliza.why()
    assert why["KEYS"].split() == [*(f"K{n}" for n in range(11)), "K30"]
    assert why["OMITTED"] == "19"


def test_commands_change_nothing(play):
    plain, asked = play(SCRIPT), play(SCRIPT)
    for line in ["my cat", "i need aunt", "x", "i", "x", "i need aunt", "my dog", "i"] * 3:
        assert asked.say(line) == plain.say(line)
        assert (asked.why(), asked.free()) == (asked.why(), asked.free())
    assert asked.free() == plain.free()


def test_command_among_other_words_is_a_word(play):
    assert play(ECHO).say("*why not") == "*WHY NOT"
