"""Typed lines."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss._eliza.typed import MAX_CHARACTERS, MAX_WORDS, clean, fold

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
typing = st.text(st.characters() | st.sampled_from("ab 1.,'-?!:;()+*\"#@"), max_size=60)


def test_the_shared_cases(shared_folder):
    cases = json.loads((shared_folder / "inputs/typed-lines.json").read_text("utf-8"))["cases"]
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
        ("at 10:30 I ate 3.5 pies", "at 10 30 I ate 3.5 pies"),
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


def test_fold_breaks_only_at_blanks():
    assert fold("a well-fed cat sat", 9) == ["a", "well-fed", "cat sat"]
    assert fold("", 9) == []


@seeded
@given(st.text("ab -", max_size=80), st.integers(1, 20))
def test_fold_loses_nothing_even_of_an_overlong_word(text, width):
    lines = fold(text, width)
    assert all(line.strip() and len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
