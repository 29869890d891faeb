"""Files of key:, decomp: and reasmb: lines, translated and then played on the 7094.

The expected replies are those of Hayden's Java program and of Chatbot::Eliza, but for the order in which
the latter takes its replies.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss import ScriptError
from ctss._scripts.problems import has_errors
from ctss._scripts.script import parse_script
from tests.scripts.conftest import check_script

HARBOUR = """\
initial: Welcome to the harbour office.
final: Fair winds.
quit: bye
pre: i'm i am
pre: ship boat
pre: cheerio bye
post: my your
post: your my
post: i you
post: me you
post: am are
post: we're you are
synon: fish cod herring
key: xnone
  decomp: *
    reasmb: Tell me about the tide.
    reasmb: Any news ?
key: boat 2
  decomp: * boat is *
    reasmb: How long has it been (2) ?
    reasmb: goto i
key: like 9
  decomp: * like* @fish *
    reasmb: Fried (3) for (1) ?
key: i
  decomp: * i am *
    reasmb: Why are you (2) ?
  decomp: * i * you *
    reasmb: Do you (2) me ?
  decomp: *
    reasmb: You say (1).
key: my 1
  decomp: $ * my *
    reasmb: Back to your (2).
  decomp: * my net *
    reasmb: Mend it.
key: memory
  decomp: *
    reasmb: None of that.
"""
PERL = HARBOUR.replace("xnone", "xnone -1").replace(
    "$ * my *\n    reasmb", "* my *\n reasmb: Oh.\n reasm_for_memory"
)
TIDE = "TELL ME ABOUT THE TIDE."


@pytest.mark.parametrize(
    "turns",
    [
        {
            "my ship is leaking": "HOW LONG HAS IT BEEN LEAKING",
            "the boat is mine": "YOU SAY THE BOAT IS MINE.",
        },
        {"I'm told we're near your quay": "WHY ARE YOU TOLD YOU ARE NEAR MY QUAY"},
        {"we like fresh cod": "FRIED COD FOR WE"},
        {"I like that my net tore": "MEND IT."},  # by rank, when the best key has no match
        {"I told me": "YOU SAY YOU TOLD YOU.", "I you": "YOU SAY YOU YOU.", "I see you": "DO YOU SEE ME"},
        {"The boat sank. Well, I am wet but happy": "WHY ARE YOU WET BUT HAPPY"},
        {"I am wet as I am slow": "WHY ARE YOU WET AS YOU ARE SLOW"},
        {"a poor memory": "NONE OF THAT.", "I am none": "WHY ARE YOU NONE"},
        {"my net tore": "MEND IT.", "Hm": "BACK TO YOUR NET TORE.", "Hm.": TIDE, "...": "ANY NEWS"},
        {"say bye": TIDE, "Well, cheerio!": "FAIR WINDS."},
    ],
    ids=lambda turns: next(iter(turns)),
)
def test_replies_are_those_of_haydens_program(play, turns):
    say = play(parse_script(HARBOUR, "harbour"))
    assert say.greeting == "WELCOME TO THE HARBOUR OFFICE."
    assert {typed: say(typed) for typed in turns} == turns


@pytest.mark.parametrize(
    "turns",
    [
        {"I am wet as I am slow for my age": "OH.", "Hm": "BACK TO YOUR AGE."},
        {"I am wet as I am too slow for me": "WHY ARE YOU TOO SLOW FOR YOU"},  # * takes all that it can
        {"I am wet but happy": "WHY ARE YOU WET"},
        {"I am wet, the boat is low": "HOW LONG HAS IT BEEN LOW"},
        {"I am told we're late": "WHY ARE YOU TOLD YOU ARE LATE"},
        {"say bye now": "FAIR WINDS."},
    ],
    ids=lambda turns: next(iter(turns)),
)
def test_replies_are_those_of_chatbot_eliza(play, turns):
    say = play(parse_script(PERL, "harbour"))
    assert {typed: say(typed) for typed in turns} == turns


@pytest.mark.parametrize("source", [HARBOUR, PERL], ids=["java", "perl"])
def test_it_ends_just_when_the_7094_says_farewell(play, source):
    script = parse_script(source, "harbour")
    say, lines = play(script), ["bye", "Cheerio.", "I am off, bye", "say bye", "byes", "bye but no", "hm"]
    ended = [script.ends_on(line) for line in lines]
    assert ended == [say(line) == "FAIR WINDS." for line in lines]
    assert set(ended) == {True, False}


@pytest.mark.parametrize("source", [HARBOUR, PERL], ids=["java", "perl"])
def test_the_longest_input_gets_its_reply(play, source):
    assert play(parse_script(source, "x"))("I am" + " me" * 88) == "WHY ARE YOU" + " YOU" * 88


@pytest.mark.parametrize(
    "saved",
    [
        HARBOUR.upper(),
        HARBOUR.replace("\n", " \r\n\r\n").replace(": ", " :\t").encode("utf-16"),
        "# A comment (1)\n" + HARBOUR.replace("  ", ""),
        HARBOUR.replace("'", "\u2019").encode("cp1252"),
    ],
    ids=["capitals", "windows", "comment", "curly"],
)
def test_however_it_is_saved_it_is_the_same_script(saved):
    script = parse_script(saved, "x")
    assert script.cards(1966) == parse_script(HARBOUR, "x").cards(1966)
    assert parse_script(script.source, "x") == script
    assert (script.warnings(1966), script.version) == ([], 1966)


@pytest.mark.parametrize(
    ("lines", "severity", "cause"),
    [
        ("key: two words", "error", "A key is one word"),
        ("key: a\ndecomp: * (a|b) *", "error", "( has no equivalent"),
        ("key: a\ndecomp: * a 42 *", "error", "Spell it out"),
        ("key: a\ndecomp: " + "a " * 58, "error", "1 to 57 terms"),
        ("key: a\nreasmb: x", "error", "no decomp:"),
        ("key: a\ndecomp: *\nreasmb: Call 911", "error", "Spell it out"),
        ("key: a\ndecomp: *\nreasmb:", "error", "empty"),
        ("key: a\ndecomp: *\nreasmb: x (2)", "warning", "(2) is left out"),
        ("key: a\ndecomp: *\nreasmb: (1)ing", "warning", "cannot join"),
        ("key: a\ndecomp: *\nreasmb: goto b", "warning", "names no key"),
        ("key: a\ndecomp: * @bird *", "warning", "no synon: line has bird"),
        ("key: a\ndecomp: * a, b *", "warning", "never matches"),
        ("key: a\ndecomp: *", "warning", "no reasmb:"),
        ("key: boat", "warning", "already a key"),
        ("pre: lonely", "warning", "ignored"),
        ("reasm: misspelt", "warning", "ignored"),
    ],
)
def test_what_cannot_be_translated_is_named_by_line(lines, severity, cause):
    [problem] = [each for each in check_script(HARBOUR + lines, "x") if each.version is None]
    assert (problem.line, problem.severity) == ((HARBOUR + lines).count("\n") + 1, severity)
    assert cause in problem.message


def test_a_huge_file_is_given_up_on_early():
    [problem] = check_script("key: a\n" + "decomp: $ *\nreasmb: x\n" * 10_000, "x")
    assert (problem.line < 2000, "limit of 9800" in problem.message) == (True, True)


TURNS = {"My net tore, I fear": "MEND IT.", "Hm": "BACK TO YOUR NET TORE.", "Well, bye": "FAIR WINDS."}


def test_it_is_given_to_the_1966_program_unless_another_is_named(system):
    with system.eliza(HARBOUR) as eliza:
        assert {typed: eliza.say(typed) for typed in TURNS} == TURNS
        assert (eliza.version, eliza.system, eliza.ended) == (1966, "ctss", True)


def test_the_1965_program_is_refused_it_by_line():
    with pytest.raises(ScriptError, match=r"harbour, line 14: error .*Use the 1966 ELIZA"):
        parse_script(HARBOUR, "harbour").cards(1965)


@pytest.mark.parametrize(
    ("habit", "empty", "repeated"),
    [
        ("* oil is* @low *", "NO", "FIRST NET THEN MY ROPE"),  # Hayden's
        ("* oil is * @low *", "YES", "FIRST ROPE"),  # wadetb/eliza's
        ("* oil *", "YES", "FIRST NET THEN MY ROPE"),
    ],
)
def test_a_star_is_read_by_the_habit_that_the_file_shows(play, habit, empty, repeated):
    say = play(
        parse_script(
            f"synon: low gone\nkey: oil\ndecomp: {habit}\nreasmb: Oil\nkey: xnone\ndecomp: *\nreasmb: No\n"
            "key: we\ndecomp: * we * you *\nreasmb: Yes\nkey: my\ndecomp: * my *\nreasmb: First (2)",
            "x",
        )
    )
    assert (say("we you"), say("my net then my rope")) == (empty, repeated)


LINES = [
    *HARBOUR.splitlines(),
    "key: none -1",
    "key: bye",
    "decomp: $ *",
    "reasm_for_memory: goto my",
    "pre: but i i",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_any_such_file_is_refused_by_line_or_answers(play, lines):
    text = "\n".join(["key: boat", "decomp: *", "reasmb: Aye", *lines])
    problems = check_script(text, "x")
    assert all(1 <= problem.line <= len(lines) + 3 and "+" not in problem.message for problem in problems)
    if not has_errors(problems):
        script = parse_script(text, "x")
        assert "+" not in play(script)("I'm like my cod but none")
