"""Markers and bare lists, s/old/new/ rules, and files that are no script."""

import random
import re

import pytest

from ctss._eliza.bare import BareEliza
from ctss._scripts.script import parse_script, read_script
from tests.scripts.conftest import check_script


@pytest.mark.parametrize(
    ("name", "typed", "reply", "warnings"),
    [
        ("sed-rules.txt", "I like my bike a lot", "WHERE DO YOU RIDE YOUR BIKE", 0),
        ("key-decomp.txt", "my boat is leaking", "HOW LONG HAS IT BEEN LEAKING", 0),
        ("bare-list.txt", "I want a loaf", "WHICH LOAF WOULD YOU LIKE", 1),
        ("marker-words.txt", "swap salt pepper", "PEPPER THEN SALT", 0),
    ],
)
def test_the_reported_scripts(shared, play, name, typed, reply, warnings):
    script = read_script(shared / "inputs/reported" / name)
    assert (play(script)(typed), len(script.warnings(1966))) == (reply, warnings)


@pytest.mark.parametrize("marker", ["_", "*", "/", "=", "#", "@@", "<", "Q_1", "\u2192"])
def test_any_symbol_can_mark_a_place(play, marker):
    source = (
        "(HI) ($A = B) (SWAP ((1 1 1) (PRE (2 M 3 $A) (=TURN)))) (TURN ((0 M 0) (3 1))) (NONE ((0) (NO)))"
    )
    script = parse_script(source.replace(" M ", f" {marker} "), "x")
    assert (play(script)("swap salt pepper"), script.warnings(1966)) == ("PEPPER $A SALT", [])
    assert script.version == 1966


def test_a_script_that_never_stops_shows_how_far_it_got():
    source = "(HI) (GO ((0) (PRE (* _) (=B)))) (B ((* 0) (PRE (O * 2) (=B))) ((0 * 0) (PRE (1 I * 3) (=B))))"
    eliza = BareEliza(parse_script(source, "x").cards(1966))
    assert "NO REPLY" in eliza.type("go")
    assert "O I I I" in eliza.type("*WHY")


def test_a_bare_list_matches_nothing(play):
    script = parse_script("(HI) (LOAF ((0 (RYE) 0) (SOLD OUT)) ((0) (WHICH))) (NONE ((0) (NO)))", "x")
    assert play(script)("a rye loaf") == "WHICH"
    assert [rule.pattern for rule in script.as_played(1965).by_word["LOAF"].rules] == [(0,)]


CASCADE = r"""
s/\bmy\b/YOUR/g
s/\bi am\b/YOU ARE/
s/\b(very|so)\b//g
s/^well\b//
s/.*\bYOU ARE (wet|cold)\b.*/WHY \1/
$line =~ s|.*\bYOUR (chain) .*?\bbroke\b.*|MEND THE $1|i;
"""


def test_a_rule_that_changes_part_of_a_line_hands_it_on(play):
    script = parse_script(CASCADE, "x")
    say, chance = play(script), random.Random(1966)
    rules = re.findall(r"s([/|])(.*)\1(.*)\1(g?)", CASCADE)
    phrases = ["my", "my chain", "i am", "very", "so", "well", "wet", "cold", "broke"]
    for _ in range(300):
        line = text = " ".join([*chance.choices(phrases, k=chance.randint(1, 5)), "today"])
        for _, regex, reply, flag in rules:
            text = " ".join(re.sub(regex, reply.replace("$", "\\"), text, count=0 if flag else 1).split())
        assert say(line) == ("PLEASE GO ON" if text == line else text.upper()), line
    assert (script.version, script.warnings(1966)) == (1966, [])
    assert {each.line for each in script.warnings(1965) if each.severity == "error"} == {2, 3, 4, 5}


COURSEWORK = r"""
s/^yes[.!]?$/Good./
s/^(.*) our (.*[.?!]?)$/\1 your \2/
s/^(.*) us[.?!]?$/\1 you./
s/^who is (.+)\?$/Why ask about \1?/
s/^our ([^.!?]+)[.!?]?$/Yours, the \1?/
s/^please water (.*)$/When did you last water \1?/
s/^we fed ([^.!?]+)[.!?]?$/Was \1 hungry?/
s/^(.+) wilts?[.!?]?$/Give \1 some shade./
s/.*\?$/Ask the gardener./
"""


def test_a_rule_that_puts_the_ends_back_hands_the_line_on_as_sed_would(play):
    """A reply has a capital, which ends the matter, as no pattern has one."""
    script = parse_script(COURSEWORK, "x")
    say, chance = play(script), random.Random(1966)
    phrases = ["yes", "our", "us", "who is", "please water", "we fed", "wilts", "fern", "the rose"]
    for _ in range(400):
        line = text = " ".join(chance.sample(phrases, k=chance.randint(1, 4))) + chance.choice(["", "?"])
        if line in ("yes?", "please water", "please water?"):
            continue
        for regex, reply in re.findall(r"s/(.*)/(.*)/", COURSEWORK):
            text = re.sub(regex, reply, text) if text.islower() else text
        expected = "please go on" if text == line else text
        assert re.findall("[A-Z]+", say(line)) == re.findall("[A-Z]+", expected.upper()), line


def test_a_period_that_a_rewrite_adds_is_printed_if_no_rule_follows_it_up(play):
    assert play(parse_script(COURSEWORK, "x"))("It bit us") == "IT BIT YOU."


def test_rules_for_whole_lines_suit_both_programs():
    script = parse_script(r"s/.* my (bike|car) .*/WHERE IS YOUR \1/", "x")
    assert (script.version, script.problems, script.ends_on("bye")) == (None, (), True)


def test_a_cascade_that_counts_on_capitals_is_warned_of():
    [problem] = parse_script("s/my/YOUR/g\ns/your/MY/g", "x").warnings(1966)
    assert problem.line == 2
    assert "also matches the YOUR of line 1" in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "Dear reader,\nthis is a letter (and no script).\nYours truly",
        "no brackets at all",
        "import re\n" + "pairs = [(r'I need (.*)', ('Why %1?', 'Really?'))]\n" * 136,
        '{"key": "boat",\n "decomp": "* boat *",\n "reasmb": ["Why (2)?"]}',
        "<aiml>\n" + "<category><pattern>HI *</pattern><template>(a)</template></category>\n" * 136,
        "/* ELIZA */\n#include <stdio.h>\n" + 'int main(void) { puts("HI"); }\n' * 136,
        "(in-package :eliza)\n" + "(defun reply (x) (if (null x) 'none (car x)))\n" * 136,
        '10 REM ELIZA\n20 DIM S(36),R(36)\n30 PRINT "HI (THERE"',
        "\u041f\u0440\u0438\u0432\u0435\u0442\n" * 136,
    ],
    ids=["letter", "words", "python", "json", "aiml", "c", "lisp", "basic", "russian"],
)
def test_a_file_in_no_known_form_gets_one_refusal(text):
    [problem] = check_script(text, "x")
    assert (problem.severity, problem.message[:32]) == ("error", "This is not a script in any form")


def test_a_title_may_stand_before_the_greeting(play):
    assert play(parse_script("My script\nby me\nof today\n(HI) (NONE ((0) (GO ON)))", "x"))("a") == "GO ON"


@pytest.mark.parametrize("padding", [b"", b" "])
def test_a_stray_zero_byte_is_named(padding):
    [problem] = check_script(b"(HI THERE)\n(NONE ((0) (GO\0 ON)))" + padding, "x")
    assert "zero byte" in problem.message


def test_a_script_of_ones_own_goes_to_the_program_that_obeys_it_unless_another_is_named(system):
    source = "(HI) (DOG ((0 BIG 0) (A BIG ONE)) ((0) (NEWKEY))) (CAT ((0) (MEOW))) (NONE ((0) (GO ON)))"
    with system.eliza(source) as eliza, system.eliza(source, version=1965) as original:
        assert (eliza.say("dog and cat"), original.say("dog and cat")) == ("MEOW", "NEWKEY")
