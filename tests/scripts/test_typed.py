"""Typed lines."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss._scripts.numerals import has_number
from ctss._scripts.typed import MAX_CHARACTERS, MAX_WORDS, clean, fold

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
typing = st.text(st.characters() | st.sampled_from("ab 1.,'-?!:;()+*\"#@"), max_size=60)


def test_the_shared_cases(shared):
    cases = json.loads((shared / "inputs/typed-lines.json").read_text("utf-8"))["cases"]
    assert [clean(case["typed"]) for case in cases] == [(case["clean"], None) for case in cases]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Really?!? Why???", "Really. Why."),
        ("\u00bfQu\u00e9 pasa ?", "Que pasa."),
        ("?", "."),
        ("well\u2026 maybe...", "well. maybe."),
        ("one thing: sleep; nothing else", "one thing, sleep, nothing else"),
        ("home\u2014at last - or not--yet", "home, at last, or not, yet"),
        ("a well\u2011fed cat", "a well-fed cat"),
        ("she said \u2018no\u2019 and \u201cdon\u2019t\u201d", "she said no and don't"),
        ("I can\u00b4t", "I can't"),
        ("fine :-( :D <3", "fine"),
        ("it was (I think): late", "it was I think, late"),
        ("R2D2 likes B12", "R2D2 likes B12"),
        ("rock&roll", "rock and roll"),
        ("*sigh* he/she [sic]", "sigh he she sic"),
        ("\u0153uvre \ufb01n Stra\u00dfe \u0141\u00f3d\u017a", "oeuvre fin Strasse Lodz"),
        ("cafe\u0301 \uff28\uff49\uff1f", "cafe Hi."),
        ("\ufeffze\u200bro\u00a0soft\u00adly", "zero softly"),
        ("one\r\ntwo\x00\x03three", "one two three"),
        ("\x1b[1mbold\x1b[0m\x1b[A", "bold"),
        ("end -", "end"),
        (" \t", ""),
    ],
)
def test_changes_that_need_no_notice(typed, expected):
    assert clean(typed) == (expected, None)


@pytest.mark.parametrize(
    ("typed", "expected", "noticed"),
    [
        ("write to me@home", "write to me home", "@"),
        ("room #b", "room b", "#"),
        ("+ more", "more", "+"),
        ("happy \U0001f600", "happy", "\U0001f600"),
        ("\u0434\u0430", "", "\u0434"),
        ("bad \udcff byte", "bad byte", "U+DCFF"),
        (":)", "", "no words"),
        ("a" * 200, "a" * 36, "long word"),
        ("go " * 200, " ".join(["go"] * MAX_WORDS), "Cut the line"),
        ("wonderful " * 1_000_000, " ".join(["wonderful"] * 40), "Cut the line"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_losses_are_noticed(typed, expected, noticed):
    text, notice = clean(typed)
    assert text == expected
    assert noticed in notice


@pytest.mark.parametrize(
    "lesson",
    [
        "+",
        "* hi ((hi) (hello))",
        "subst hi (hello 2) (bye 2)",
        "* me = you",
        "add a ((0 (/kin) (* b c)) (=d))",
    ],
)
def test_lessons_pass_whole(lesson):
    assert clean(lesson, teaching=True) == (lesson, None)


def test_a_lesson_is_still_kept_from_the_erase_and_kill_characters():
    assert clean('* hi ((hi) (caf\u00e9 "now"?)))', teaching=True) == (
        "* hi ((hi) (cafe now .))",
        "Left out a ) that closes nothing.",
    )


@seeded
@given(typing)
def test_anything_comes_out_safe_and_settled(typed):
    text, _ = clean(typed)
    assert re.fullmatch(r"[A-Za-z0-9 .,'-]*", text)
    assert len(text) <= MAX_CHARACTERS
    assert "-" not in text.split()  # a lone hyphen continues the line, for the 1966 ELIZA
    assert clean(text) == (text, None)
    assert not has_number(text)


NUMBERS = {
    "My daughter is 7.": "My daughter is seven.",
    "0, 13, 40, 99, 101": "zero, thirteen, forty, ninety nine, one hundred one",
    "1,200,005 or 1,2": "one million two hundred thousand five or one, two",
    "the 1st, 12th, 20th and 23RD": "the first, twelfth, twentieth and twenty third",
    "1966 1905 1900": "nineteen sixty six nineteen oh five nineteen hundred",
    "2005 or 2024": "two thousand five or twenty twenty four",
    "the 1960s, the '80s, my 20's": "the nineteen sixties, the eighties, my twenties",
    "$1, $4.50, \u00a30.01": "one dollar, four dollars fifty cents, one penny",
    "US$2.5m, 20 \u20ac": "US two point five million dollars, twenty euros",
    "at 10:30, 7:05pm or 9:00": "at ten thirty, seven oh five pm or nine o'clock",
    "6am, 8:00 PM, 6.15 pm": "six am, eight PM, six fifteen pm",
    "3.14 and .5": "three point one four and point five",
    "-5\u00b0 and 50%": "minus five degrees and fifty percent",
    "flat 14B, #2": "flat fourteen B, number two",
    "a 7-year-old with covid-19": "a seven-year-old with covid-nineteen",
    "5-10 days": "five to ten days",
    "1/2 or 3/4, 24/7": "one half or three quarters, twenty four seven",
    "007 on 555-0100": "zero zero seven on five five five zero one zero zero",
    "\uff17 \u0667": "seven seven",
}


@pytest.mark.parametrize("typed", NUMBERS, ids=ascii)
def test_numbers_are_typed_in_words(typed):
    text, notice = clean(typed)
    assert (text, notice[:5], "Left out" in notice) == (NUMBERS[typed], "Typed", False)


def test_the_notice_says_what_a_number_became():
    assert clean("I am 7")[1] == "Typed 7 as seven, since digits upset the 1965 program."
    assert len(clean("9" * 20_000)[1]) < 200


def test_questions_and_exclamations_can_be_kept():
    assert clean("Why ?! No!Never...", marks=True) == ("Why? No! Never.", None)


def test_digits_can_be_kept_while_all_else_is_cleaned():
    assert clean("Caf\u00e9 at 10:30, 3.5 pies?", digits=True) == ("Cafe at 10 30, 3.5 pies.", None)


@seeded
@given(st.lists(st.sampled_from([*"0019 .,:-/$%#'<sab", "st", "pm", "12", "000", "\u20ac"]), max_size=12))
def test_no_number_gets_through(pieces):
    assert not has_number(clean("".join(pieces))[0])


def test_fold_breaks_only_at_blanks():
    assert fold("a well-fed cat sat", 9) == ["a", "well-fed", "cat sat"]
    assert fold("", 9) == []


@seeded
@given(st.text("ab -", max_size=80), st.integers(1, 20))
def test_fold_loses_nothing_even_of_an_overlong_word(text, width):
    lines = fold(text, width)
    assert all(line.strip() and len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
