"""Seeded conversations are spoiled in known ways, and the cause must be recovered."""

import json
import random
from xml.etree import ElementTree

import pytest

import ctss

SCRIPT = """(HELLO)
(MY = YOUR ((0 YOUR 0) (TELL ME ABOUT YOUR 3) (IS YOUR 3 IMPORTANT) (WHO ELSE KNOWS YOUR 3)))
(YES ((0) (YOU SEEM SURE) (GOOD FOR YOU) (THAT IS SETTLED THEN) (SO BE IT)))
(NO ((0) (WHY EVER NOT) (THAT IS A PITY) (NOT EVEN A LITTLE)))
(NEVER ((0) (NEVER IS A LONG TIME)))
(MEMORY MY (0 YOUR 0 = LET US GO BACK TO YOUR 3) (0 YOUR 0 = LET US GO BACK TO YOUR 3)
  (0 YOUR 0 = LET US GO BACK TO YOUR 3) (0 YOUR 0 = LET US GO BACK TO YOUR 3))
(NONE ((0) (PLEASE SAY MORE) (I AM LISTENING) (AND AFTER THAT)))
"""
LINES = ["Yes", "No", "Rain", "Snow", "Yes", "No", "Hail", "My cat", "My old boat"]


def talk(seed, system=None, length=40, **choice):
    chance = random.Random(seed)
    with (system or ctss.System()).eliza(**(choice or {"script": SCRIPT})) as doctor:
        return [[line, doctor.say(line)] for line in chance.choices(LINES, k=length)]


def written(turns):
    return "".join(f"> {say}\n{reply}\n" for say, reply in turns)


def best(turns):
    return ctss.System().match(written(turns), scripts=[SCRIPT]).candidates[0]


def differences(candidate):
    return {reply["turn"]: reply["kind"] for reply in candidate["replies"] if reply["kind"] != "same"}


def test_an_untouched_transcript_needs_no_assumption():
    found = best([[say, reply.lower().replace(" ", "  ")] for say, reply in talk(0)])
    assert [found[key] for key in ("script", "turns", "matched", "first_difference", "assumptions")] == [
        "script",
        40,
        40,
        None,
        [],
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_dropped_turn_is_found_and_spoils_no_others(seed):
    turns = talk(seed)
    dropped = random.Random(seed).choice([n for n in range(8, 24) if turns[n][0] in ("Yes", "No")])
    del turns[dropped]
    found = best(turns)
    [assumption] = found["assumptions"]
    assert assumption["after"] <= dropped < assumption["before"] and "A turn is missing" in assumption["text"]
    assert (
        set(differences(found).values()) == {"other-reply"}
        and found["matched"] >= 37 > found["matched_as_typed"]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_dropped_turn_costs_few_differences(seed):
    turns = talk(seed)
    del turns[random.Random(seed).randrange(5, 20)]
    found = best(turns)
    assert (
        found["matched"] >= 35 and len(found["assumptions"]) <= 2 and not found["differences"]["impossible"]
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_conversation_that_began_earlier(seed):
    turns = talk(seed)
    found = best(turns[next(n for n, (say, _) in enumerate(turns) if say.startswith("My") or n == 5) :])
    assert [assumption["kind"] for assumption in found["assumptions"]] in ([], ["began-earlier"])
    assert set(differences(found).values()) <= {"other-reply"}


@pytest.mark.parametrize("seed", range(6))
def test_miscopied_and_changed_replies_are_told_apart(seed):
    turns = talk(seed)
    slip, other, lost = random.Random(seed).sample(
        [n for n, (say, _) in enumerate(turns) if say in ("Yes", "No")], 3
    )
    turns[slip][1] = turns[slip][1][:3] + "Q" + turns[slip][1][4:]
    turns[other][1], turns[lost][1] = "NEVER IS A LONG TIME", "HOW VERY REMARKABLE"
    found = best(turns)
    assert differences(found) == {slip + 1: "near-miss", other + 1: "other-rule", lost + 1: "impossible"}
    assert (found["assumptions"], found["first_difference"]) == ([], min(slip, other, lost) + 1)


def test_ties_and_poor_fits_are_said(tmp_path):
    (twin := tmp_path / "twin.txt").write_text(SCRIPT)
    assert "These tie" in ctss.System().match(written(talk(1)), scripts=[SCRIPT, twin]).verdict
    assert "None fits well" in ctss.System().match(written(talk(1))).verdict


def test_a_title_before_the_greeting_is_no_turn():
    text = "A talk in March\nHELLO\n" + written(talk(2)).replace("> ", "")
    assert ctss.System().match(text, scripts=[SCRIPT]).candidates[0]["first_difference"] is None


def test_the_command_writes_a_table_json_and_a_page_in_which_text_stays_text(invoke, tmp_path):
    (tmp_path / "mine.txt").write_text(SCRIPT)
    (tmp_path / "<b>.txt").write_text(
        written([*talk(3, length=5), ["<script>x</script>", "\x1b[2J<IMG SRC=X>"]])
    )
    table = invoke("match", "<b>.txt", "--script", "mine.txt", "--html", "out.html").stdout
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "1966, mine.txt" in table and "5 of 6" in table and "\x1b" not in table
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<script", "<IMG", "<b>.txt"))
    assert ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6]).findall(".//{*}rect")
    found = json.loads(invoke("match", "<b>.txt", "--script", "mine.txt", "--json").stdout)["candidates"]
    assert [(one["script"], one["matched"]) for one in found] == [("mine.txt", 5), (300, 0)]
    assert found[0]["script_digest"] in page and ctss.__version__ in page
    assert "Check the path" in invoke("match", "nothing.txt", status=1).stderr


@pytest.mark.parametrize(("version", "script"), [(1965, 100), (1965, 200), (1966, 200)])
def test_the_installed_programs_are_told_apart(system, tmp_path, version, script):
    with system.eliza(script, version=version) as doctor:
        for line in (
            "Men are all alike.",
            "I'm sad",
            "My daughter is 7",
            "Sorry",
            "You remind me of her",
            "Rain",
        ):
            doctor.say(line)
        doctor.save(tmp_path / "talk.json")
    found = [one for one in system.match(tmp_path / "talk.json").candidates if one["rank"] == 1]
    assert (version, script, 6) in [(one["version"], one["script"], one["matched"]) for one in found]
    assert len(found) <= 2


def test_a_dropped_turn_of_weizenbaums_program(system):
    turns = talk(5, system, script=200)
    del turns[next(n for n in range(10, 40) if turns[n][0] == "Yes")]
    found = system.match(written(turns)).candidates[0]
    assert len(found["assumptions"]) == 1 and found["matched"] >= 37


def test_a_dash_is_typed_as_it_stands_and_a_marked_line_is_no_title():
    script = "(HELLO) (NO ((0) (NO 1))) (NONE ((0) (HELLO)))"
    [found, _] = (
        ctss.System().match("> Hi\nHELLO\n> No - never\nNO NO - NEVER\n", scripts=[script]).candidates
    )
    assert (found["turns"], found["matched"]) == (2, 2)
