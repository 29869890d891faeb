"""The data file of elizabot.js. The expected replies are that program's, with its random choices off."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss._scripts.script import parse_script
from tests.scripts.conftest import check_script

BAKERY = """\
// A bakery (and its "regulars")
"use strict";
var elizaInitials = ["The bakery is open.", "Next!"];
var elizaFinals = ['Come again.'];
var elizaQuits = ["bye"];
var elizaPres = ["i'd", "i would"];
var elizaPosts = ["my", "your", "i", "you"];
var elizaSynons = {bread: ["rye", "loaf"], "sweet": ["bun"]};
var elizaKeywords = [
  /* ["<key>", <rank>, [...]] */
  ["xnone", 0, [["*", ["What can I bake ?"]]]],
  ["order", 1, [["* order *", ["When do you need (2) ?", "goto cake"]]]],
  ["cake", 0, [["*", ["Caf\\u00e9 cake, then."]]]],
  ["my", 0, [["$ * my *", ["About your (2)."]], ["* my* @bread *", ["A fine (3)."]],]],
  ["no more", 0, [["*", ["That is all."]]]],
  ["no", 0, [["no", ["Why not ?"]]]],
];
var elizaPostTransforms = [];
"""


@pytest.mark.parametrize(
    "turns",
    [
        {"I'd order my cake": "WHEN DO YOU NEED YOUR CAKE", "order it": "CAFE CAKE, THEN."},
        {"order what I order now": "WHEN DO YOU NEED NOW"},  # * takes all that it can
        {"my rye and a cake": "CAFE CAKE, THEN."},  # the earlier in the file, of equal keys
        {"my rye but order it": "A FINE RYE.", "hm": "ABOUT YOUR RYE.", "so": "WHAT CAN I BAKE"},
        {"oh no more": "THAT IS ALL.", "oh no less": "WHY NOT"},
        {"say bye": "WHAT CAN I BAKE", "Bye.": "COME AGAIN."},
    ],
    ids=lambda turns: next(iter(turns)),
)
def test_replies(play, turns):
    script = parse_script(BAKERY, "elizadata.js")
    say = play(script)
    assert (say.greeting, script.warnings(1966)) == ("THE BAKERY IS OPEN.", [])
    assert {typed: say(typed) for typed in turns} == turns


@pytest.mark.parametrize(
    "saved",
    [
        BAKERY.replace("var ", "exports."),
        BAKERY.replace("var ", "export const ").replace("\n", "\r\n").encode("utf-16"),
        "module.exports = {\n" + BAKERY.replace("var ", "").replace(" =", ":").replace(";", ",") + "}",
        BAKERY + "module.exports = {elizaKeywords: elizaKeywords};",
        BAKERY.replace("elizaKeywords = ", "elizaKeywords =\n"),
        " ".join(BAKERY.splitlines()[1:]),
    ],
    ids=["node", "module", "table", "exported", "bracket below", "one line"],
)
def test_however_it_is_declared_it_is_the_same_script(saved):
    assert parse_script(saved, "x").cards(1966) == parse_script(BAKERY, "x").cards(1966)


@pytest.mark.parametrize(
    ("old", "new", "line", "severity", "cause"),
    [
        ('"What can I bake ?"', "require('fs').read()", 11, "error", "never run"),
        ('"What can I bake ?"', '"a" + "b"', 11, "error", "+ is not expected"),
        ('"What can I bake ?"', '"What can I bake ?', 11, "error", "is not expected"),
        ('bake ?"]]]],', 'bake ?"]]]]', 12, "error", "commas between"),
        ('["cake", 0,', '["cake",', 13, "error", "A list is needed"),
        ('"i", "you"]', '"i"]', 7, "error", "in pairs"),
        ('"loaf"', '"brown loaf"', 8, "warning", "one word"),
        ('["bye"]', "[" * 100, 5, "error", "limit of 12"),
        ('"That is all."', '"Call 911"', 15, "error", "Spell it out"),
        ("Transforms = []", "Transforms = [/ a [\"']/g, 'b']", 18, "warning", "not made"),
        ("var elizaPostT", "elizaKeywords.push(1); var elizaPostT", 18, "warning", "never run"),
    ],
)
def test_what_is_not_data_is_named_by_line(old, new, line, severity, cause):
    [problem] = [each for each in check_script(BAKERY.replace(old, new), "x") if each.version is None]
    assert (problem.line, problem.severity) == (line, severity)
    assert cause in problem.message


def test_an_ignored_key_may_have_a_rank_of_any_length():
    script = parse_script(BAKERY.replace('["cake", 0,', f'["?", {"9" * 5000},'), "x")
    assert any("No typed word can be ?" in problem.message for problem in script.warnings(1966))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.integers(0, len(BAKERY)), st.integers(0, 400), st.sampled_from(["", *"[]{},\"/'1", '""']))
def test_a_damaged_file_is_read_or_refused_by_line(start, length, piece):
    text = BAKERY[:start] + piece + BAKERY[start + length % 7 * (length % 50) :]
    assert all(1 <= problem.line <= 19 for problem in check_script(text, "x"))
