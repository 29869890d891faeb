"""What the page's dictionary and Compare are given: the author's words, and not our translation."""

import json

import pytest

from ctss._page.library import lay_open

KEYS = """\
initial: Hello
final: Farewell
quit: bye
pre: i'm i am
post: we're you are
synon: fish cod
key: xnone
  decomp: *
    reasmb: Go on
key: boat 2
  decomp: $ * boat is* @fish *
    reasmb: Is it still (2) ?
  decomp: * boat *
    reasmb: goto xnone
"""
RULES = "s/\\bmy\\b/your/g\n/your (\\w+)/ && $1 => /Which $1?/\n"
DATA = 'var elizaKeywords = [["boat", 2, [["$ * boat *", ["Is it still (2) ?"]]]]];'


def dictionary(source):
    return json.dumps(lay_open(source, "x")["dictionary"])


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (KEYS, "still", "yet"),
        (KEYS, "$ ", ""),
        (KEYS, "i am", "i was"),
        (KEYS, "you are", "you were"),
        (KEYS, "cod", "eel"),
        (KEYS, "Farewell", "Adieu"),
        (KEYS, "quit: bye", "quit: stop"),
        (KEYS, "boat 2", "boat -2"),
        (RULES, "/g", "/"),
        (RULES, " && $1", ""),
        (RULES, "\\w+", ".+"),
        (DATA, "still", "yet"),
    ],
    ids=lambda value: value[:8],
)
def test_scripts_that_differ_are_laid_open_differently(source, old, new):
    assert dictionary(source.replace(old, new)) not in (dictionary(source), "null")


def test_the_entries_are_in_the_authors_notation():
    opened = lay_open(KEYS, "x")
    entries = {entry["word"]: entry for entry in opened["dictionary"]["entries"]}
    assert (entries["I'M"]["substitution"], entries["BOAT"]["rank"], entries["BOAT"]["line"]) == (
        "I AM",
        2,
        10,
    )
    assert entries["BOAT"]["rules"] == [
        {"pattern": "$ * BOAT IS* @FISH *", "answers": ["IS IT STILL (2) ?"]},
        {"pattern": "* BOAT *", "answers": ["=XNONE"]},
    ]
    assert ("+START" in json.dumps(opened["working"]), "+" in dictionary(KEYS)) == (True, False)
    [rules] = lay_open(RULES, "x")["dictionary"]["entries"]
    assert [rule["pattern"] for rule in rules["rules"]] == ["s/\\bMY\\b/g", "/YOUR (\\w+)/ && $1"]
