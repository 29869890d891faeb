"""Textbook rule files, translated and then played on the 7094."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss import ScriptError
from ctss._scripts.script import parse_script
from tests.scripts.conftest import check_script

RULES = r"""
# A gardener
/we\b(.+)\bweeds\./ && $1 => /Why $1 them\?/
/we\b(.+)\bweeds\b(.+)\./ && $1 && $2 => /$2 is where you $1 them\./
/^(?:a|the) (roses?|tulips?) (\w+)$/i => /A $1 that ${2}!/
/.*\bwater\b(.*)/ && $1 => /Drench $1/
/dig (.+?) in (.+)/ => /$2 for $1/
/[Ss]pade/ => /shovel/
"""


def words(text):
    return re.findall(r"[A-Z]+", text.upper())


@pytest.fixture(scope="module")
def gardener(play):
    return play(parse_script(RULES, "garden.dat"))


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("We pull weeds.", "WHY PULL THEM"),
        ("We pull up weeds out back.", "OUT BACK IS WHERE YOU PULL UP THEM."),
        ("We weeds.", "PLEASE GO ON"),
        ("We water weeds.", "WHY WATER THEM"),
        ("The tulips droop", "A TULIPS THAT DROOP"),
        ("See the rose droop", "PLEASE GO ON"),
        ("Now water", "PLEASE GO ON"),
        ("Now water the water lily", "DRENCH LILY"),
        ("dig beans in rows in May", "ROWS IN MAY FOR BEANS"),
        ("My spade broke", "MY SHOVEL BROKE"),
        ("Nothing grows", "PLEASE GO ON"),
        ("Bye, we pull weeds.", "THANKS. SEE YOU AGAIN SOON"),
        ("bye-bye", "THANKS. SEE YOU AGAIN SOON"),
        ("Well, bye", "PLEASE GO ON"),
        ("say bye to the spade", "SAY BYE TO THE SHOVEL"),
    ],
)
def test_replies(gardener, typed, reply):
    assert gardener(typed) == reply


def test_replies_are_those_that_substitution_would_give(gardener):
    rules = re.findall(r"^/(.*)/i?((?: && \$\d)*) => /(.*)/$", RULES, re.MULTILINE)

    def substituted(line):
        for regex, tests, reply in rules:
            # A capture of one blank is true to Perl, but ELIZA has only words.
            regex = regex.replace(r"\b(.+)\b", r" (.+) ").replace(r"\b(.+)\.", r" (.+)\.")
            regex = regex.replace(r"\b(.*)", " (.+)").removesuffix(r"\.") + (
                "$" if regex.endswith(r"\.") else ""
            )
            if (found := re.search(regex, line)) and all(found[int(n)] for n in re.findall(r"\d", tests)):
                filled = re.sub(r"\$\{?(\d)\}?", lambda n, found=found: found[int(n[1])], reply)
                return line[: found.start()] + filled + line[found.end() :]
        return "Please go on"

    chance = random.Random(1966)
    vocabulary = ["we", "we", "weeds", "weeds", "the", "rose", "water", "dig", "in", "spade", "soil"]
    for _ in range(400):
        line = " ".join(chance.choices(vocabulary, k=chance.randint(1, 6)))
        assert words(gardener(line)) == words(substituted(line)), line


def test_the_sample_conversation_of_the_textbook(shared, play):
    book = next((shared / "seeds").glob("000*")).read_text("utf-8")
    script = parse_script("\n".join(re.findall(r"^/.* => /.*$", book, re.MULTILINE)), "book")
    sample = [line for line in book.split("conversational behavior.")[1].splitlines() if line.strip()]
    say = play(script)
    # The sample's one unprinted input is an empty line; a period is the least that can be typed.
    inputs = [*sample[3:11:2], ".", sample[12]]
    replies = [*sample[4:11:2], sample[11], " ".join(sample[13:])]
    assert words(say.greeting) == words(" ".join(sample[:3]))
    assert [words(say(line)) for line in inputs] == [words(reply) for reply in replies]
    assert [script.ends_on(line) for line in inputs] == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("typed", "ends"),
    [(" BYE!", True), ("bye for now", True), ("Byers", False), ("say bye", False), ("", False)],
)
def test_bye_ends_it(typed, ends):
    assert parse_script(RULES, "x").ends_on(typed) is ends


def test_a_rule_for_everything_is_the_fallback(play):
    script = parse_script("/rose/ => /Red/\n/.*/ => /Hm/\n/lily/ => /White/", "x")
    assert [play(script)(line) for line in ("rose", "lily")] == ["RED", "HM"]
    assert [problem.line for problem in script.warnings(1966)] == [3]


MOODS = r"""
/.*\byou\b.*\?/ => /Asked/
/.*\byou\b.*!/ => /Cried/
/.*\byou\b.*\./ => /Said/
/.*\?/ => /Who knows/
"""


def test_a_rule_that_tests_for_a_mark_gets_only_sentences_with_it(play):
    turns = {
        "I hate you": "SAID",
        "I hate you.": "SAID",
        "Do you mind?": "ASKED",
        "Do you mind, doctor?!": "ASKED",
        "I hate you!": "CRIED",
        "Why? I hate you": "WHO KNOWS",
        "I hate you. Why?": "SAID",
        "It rains!": "PLEASE GO ON",
        "Bye!": "THANKS. SEE YOU AGAIN SOON",
    }
    say = play(parse_script(MOODS, "x"))
    assert {typed: say(typed) for typed in turns} == turns


@pytest.mark.parametrize("version", [1965, 1966])
def test_anchors_and_farewells_hold_on_both_programs(system, version):
    turns = {
        "where does the bus stop": "WHICH BUS",
        "Stop!": "STOPPING",
        "I said bye to my friends": "PLEASE GO ON",
        "the bus says good-bye": "WHICH BUS",
        "bye now": "THANKS SEE YOU AGAIN SOON",
    }
    with system.eliza("s/^stop$/Stopping/\ns/.* bus .*/Which bus/", version=version) as eliza:
        assert {typed: " ".join(words(eliza.say(typed))) for typed in turns} == turns
        assert eliza.ended


def test_a_question_reaches_its_rule_as_users_type_it(system):
    with system.eliza(MOODS) as eliza:
        assert [eliza.say(line) for line in ("Do you?", "I hate you")] == ["ASKED", "SAID"]


@pytest.mark.parametrize(
    "rules", [RULES, "/we (.+)/ => /Why $1/\n/(.+) bye/ => /Who is $1/"], ids=["^", "no ^"]
)
def test_the_1965_program_gives_the_words_that_the_1966_program_gives(system, play, rules):
    script = parse_script(rules, "x")
    say, chance = play(script), random.Random(1965)
    vocabulary = [
        "we",
        "we",
        "weeds",
        "weeds",
        "the",
        "rose",
        "water",
        "dig",
        "in",
        "spade",
        "bye",
        "but",
        ",",
    ]
    assert script.warnings(1965) == []
    with system.eliza(script.source, version=1965) as eliza:
        for _ in range(150):
            line = " ".join(chance.choices(vocabulary, k=chance.randint(1, 6)))
            if words(line) and not script.ends_on(line):
                assert words(eliza.say(line)) == words(say(line)), line


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (r"/why\?/ => /x/", "tell a question"),
        ("s/my/your/g", "hand its result on"),
        ("/gardens/ => /x/", "same 6 letters"),
        ("/well-fed/ => /x/", "split"),
        ("/(.*)/ => /So $1/", "repeat the line"),
    ],
)
def test_what_the_1965_program_cannot_play_exactly_is_refused_by_line(rules, cause):
    script = parse_script("/^garden/ => /Good/\n" + rules, "x")
    with pytest.raises(ScriptError, match=f"x, line 2: error .*{cause}.*Use the 1966"):
        script.cards(1965)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (r"/(\w+)ing/ => /x/", "part of a word"),
        (r"/(dig)s/ => /$1/", "part of a word"),
        (r"/a (?!b)/ => /x/", "look around"),
        (r"/a (?{ unlink 'x' })/ => /x/", "run code"),
        (r"/(a) \1/ => /x/", "compare"),
        (r"/a \d+/ => /x/", "digits"),
        (r"/a{2}/ => /x/", "repeat"),
        (r"/r.se/ => /x/", "whole words"),
        (r"/a, b/ => /x/", "one clause"),
        (r"/a but b/ => /x/", "BUT"),
        (r"/a\. b/ => /x/", "one sentence"),
        (r"/a ^b/ => /x/", "not at the start"),
        (r"/a 42/ => /x/", "count of words"),
        (r"/(a/ => /x/", "never closed"),
        (r"/a)/ => /x/", "closes nothing"),
        (r"/(\w+) (\w+)/ => /$2/", "needs a keyword"),
        (r"/a/ => /$1/", "no group"),
        (r"/(a)/ => /$1s/", "cannot join"),
        (r"/a/ => /call 911/", "Spell it out"),
        (r"/a/ => //", "empty"),
        (r"/a/ => /@{[ system 'x' ]}/", "never run"),
        (r"/a/ => /x/e", "flag e"),
        (r"/a/ && system('x') => /x/", "not a rule"),
        ("/" + "(a|b) " * 7 + "/ => /x/", "64 alternatives"),
        ("/" + "(" * 200 + "/ => /x/", "nested"),
        ("/" + "a " * 300 + "/ => /x/", "500 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_what_has_no_equivalent_is_refused_by_line_and_reason(rule, reason):
    (problem,) = check_script("/fine/ => /Good/\n" + rule, "x")
    assert (problem.line, problem.severity) == (2, "error")
    assert reason in problem.message


FRAGMENTS = [*"ab ()|?^$.*[]\\-'", "(.+)", "(.*)", r"\w+", r"\b", r"\.", "(?:", "bye", "rules", "none"]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=7),
    st.sampled_from(["=> /x/", "=> /$1/", "&& $1 => /$1 x/"]),
)
def test_any_expression_is_refused_or_becomes_a_sound_script(fragments, rest):
    text = f"/{''.join(fragments)}/ {rest}"
    if errors := [
        problem for problem in check_script(text, "x") if problem.severity == "error" and not problem.version
    ]:
        assert {problem.line for problem in errors} == {1}
    else:
        script = parse_script(text, "x")
        for version in {1966, script.version or 1965}:
            assert parse_script("\n".join(script.cards(version)), "cards").by_word["RULES"].rules


def test_a_file_of_bad_rules_is_given_up_on():
    last = check_script("/a{2}/ => /x/\n" * 1000, "x")[-1]
    assert (last.line, last.message[:7]) == (20, "Gave up")
