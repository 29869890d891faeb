"""Scripts as people save them, and the cards that they become."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss._errors import ScriptError
from ctss._scripts.model import Entry, Link, Memo, NewKey, OneOf, Pre, Rule, Tagged, Template
from ctss._scripts.script import parse_script, read_script
from tests.scripts.conftest import check_script

GARDEN = """\
(WELCOME TO THE CAFE GARDEN)
START
(ROSE DLIST(/FLOWER))
(MY = YOUR 2
  ((0 YOUR (* RED PALE) (/FLOWER) 0)
    (WHY 3, I DON'T SEE)
    (NEWKEY)
    (PRE (A 4) (=WEED)))
  (=WEED))
(WEED ((0) (PULL IT UP)))
(NONE ((0) (DIG ON)))
(MEMORY MY (0 = A 1) (0 = B 1) (0 = C 1) (0 = D 1))
()
"""
FANCY = GARDEN.replace("CAFE", "CAF\u00c9").replace("'", "\u2019")
PUBLISHED = [
    "tape.100",
    "tape.200",
    "tape-102.txt",
    "doctor-1966-cacm.txt",
    "doctor-french.txt",
    "palindrome.txt",
    "equal-number.txt",
]


def assert_punchable(script):
    for version in (1965, 1966):
        cards = script.cards(version)
        assert all(re.fullmatch(r"[A-Z0-9 ()=*/.,'+$-]{1,72}", card) for card in cards)
        assert cards[-1] == "()"
    assert parse_script("\n".join(script.cards(1966)), "again").cards(1966) == script.cards(1966)


def test_the_structure():
    script = parse_script(GARDEN, "garden")
    answers = (
        Template(("WHY", 3, ",", "I", "DON'T", "SEE")),
        NewKey(),
        Pre(Template(("A", 4)), Link("WEED")),
    )
    rule = Rule((0, "YOUR", OneOf(("RED", "PALE")), Tagged(("FLOWER",)), 0), answers)
    assert str(script.greeting) == "(WELCOME TO THE CAFE GARDEN)"
    assert script.entries[:2] == (
        Entry("ROSE", tags=("FLOWER",)),
        Entry("MY", "YOUR", 2, (), (rule,), Link("WEED")),
    )
    assert script.none.answers == (Template(("DIG", "ON")),)
    assert script.memory.memos[3] == Memo((0,), (Template(("D", 1)),))
    assert [entry.line for entry in script.entries] == [3, 4, 10]
    assert [answer.line for answer in script.by_word["MY"].rules[0].answers] == [6, 7, 8]
    assert not script.ends_on("bye")


SAVED = {
    "lower case": GARDEN.lower(),
    "CR LF": GARDEN.replace("\n", "\r\n"),
    "CR": GARDEN.replace("\n", " ; a comment (\r"),
    "comments": "# title :)\n; \u0434\u0430 (\n" + GARDEN,
    "one line": GARDEN.replace("\n", " "),
    "tabs": GARDEN.replace(" ", "\t"),
    "no-break spaces": GARDEN.replace(" ", "\u00a0"),
    "no final list": GARDEN.removesuffix("()\n"),
    "end-of-file mark": GARDEN + "\x1a",
    "colours": GARDEN.replace("WEED", "\x1b[32mWEED\x1b[0m"),
    "Latin-1": GARDEN.replace("CAFE", "CAF\u00c9").encode("latin-1"),
    **{
        code: FANCY.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_is_saved_it_is_the_same_script(way):
    script = parse_script(SAVED[way], "garden")
    assert script.cards(1966) == parse_script(GARDEN, "garden").cards(1966)
    assert parse_script(script.source, "garden") == script
    assert script.warnings(1966) == []


def test_marks_that_bcd_lacks_are_replaced(play):
    script = parse_script('(Hi!) (none ((0) (So: "why"? Say \u2014 now!)))', "marks")
    assert play(script)("x") == "SO, WHY. SAY - NOW"


def test_a_long_reply_is_folded_and_comes_back_whole(play):
    reply = " ".join(["WELL-WORN WORDS"] * 20)
    script = parse_script(f"(HI) (NONE ((0) ({reply})))", "long")
    assert_punchable(script)
    assert play(script)("x") == reply


@pytest.mark.parametrize(
    ("written", "punched"),
    [
        ("(SO 1. THEN 1.)", "(SO 1 , THEN 1)"),
        ("(WELL... 'NO'. FINE .)", "(WELL. 'NO' , FINE.)"),
        ("(A WELL-FED CAT -1)", "(A WELL FED CAT ONE)"),
        ("(THE 2ND R2D2)", "(THE TWO ND R2D2)"),
    ],
)
def test_replies_are_kept_from_the_number_reader_of_1965(written, punched):
    assert punched in " ".join(parse_script(f"(HI) (NONE ((0) {written}))", "x").cards(1965))


def test_hyphenated_words_keep_their_places_in_1965():
    script = parse_script("(CALL 42) (A-B (=C-D)) (AB = X) (C-D ((0 C-D 0) (3)))", "x").as_played(1965)
    assert str(script.greeting) == "(CALL FOUR TWO)"
    assert script.entries == (Entry("AB", "X"), Entry("CD", rules=(Rule((0, "CD", 0), (Template((3,)),)),)))


def test_a_respelled_word_does_not_become_none_in_1965():
    assert parse_script("(HI) (NO-NE = A)", "x").as_played(1965).entries == (Entry("XNONE", "A"),)


def test_chains_of_links_are_shortened_for_1965():
    script = parse_script("(HI) (A (=B)) (B (=C)) (C ((0) (SEA))) (D 5 (=D))", "x").as_played(1965)
    assert script.by_word["A"].link == Link("C")
    assert script.by_word["D"] == Entry("D")


def test_a_file_that_cannot_be_read(tmp_path):
    with pytest.raises(ScriptError, match=r"absent\.txt: No such file"):
        read_script(tmp_path / "absent.txt")


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_scripts_load(shared, play, name):
    script = read_script(shared / "scripts" / name)
    assert_punchable(script)
    assert play(script).greeting.replace(" ", "") == "".join(script.greeting.words)


def test_the_misplaced_list_of_tape_102_is_a_warning(shared):
    script = read_script(shared / "scripts/tape-102.txt")
    assert [problem.line for problem in script.warnings(1966)] == [48]
    assert "DON'T" not in script.by_word


def test_typed_french_meets_the_french_script(shared, play):
    script = read_script(shared / "scripts/doctor-french.txt")
    reply = play(script)("d\u00e9sol\u00e9 !")
    assert f"({reply})" == str(script.by_word["DESOLE"].rules[0].answers[0])


PIECES = re.findall(r"\w+|\S", GARDEN)
damage = st.tuples(
    st.integers(0, len(PIECES) - 1), st.sampled_from([*PIECES, "", "", "?", ".", "-", "()", "9"])
)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(damage, max_size=3))
def test_a_damaged_script_is_refused_or_punchable(changes):
    pieces = list(PIECES)
    for place, piece in changes:
        pieces[place] = piece
    text = " ".join(pieces)
    if any(problem.severity == "error" for problem in check_script(text, "x")):
        with pytest.raises(ScriptError, match="x, line 1: error"):
            parse_script(text, "x")
    else:
        assert_punchable(parse_script(text, "x"))


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=40) | st.text(max_size=40))
def test_the_checker_takes_anything(data):
    assert all(problem.line >= 1 for problem in check_script(data, "x"))
