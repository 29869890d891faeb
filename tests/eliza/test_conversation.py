import json
import re
from functools import partial

import pytest

import ctss


@pytest.fixture
def start(where):
    """Starts conversations with each of the three ELIZAs."""
    system, version = where
    return partial(system.eliza, version=version)


@pytest.fixture
def parrot(tmp_path):
    script = tmp_path / "parrot.txt"
    script.write_text("(Hello) (say ((0 say 0) (3))) (NONE ((0) (go on)))")
    return script


def test_lines_as_people_type_them(start, shared):
    def first_reply(text):
        with start(shared / "scripts" / "tape.200") as doctor:
            return doctor.say(text)

    for case in json.loads((shared / "inputs" / "typed-lines.json").read_text())["cases"]:
        assert first_reply(case["typed"]) == first_reply(case["clean"]) != ""


def test_a_long_line_arrives_whole(start, parrot):
    words = [f"{a}{b}ord" for a in "bcdfghjk" for b in "aeiouy"]
    with start(parrot) as doctor:
        assert doctor.say("say " + " ".join(words)).split() == [word.upper() for word in words]


@pytest.mark.parametrize("length", range(60, 80, 3))
def test_a_line_about_as_long_as_a_card(start, parrot, length):
    text = ("say " + "ab " * 30)[:length]
    with start(parrot) as doctor:
        assert doctor.say(text).split() == text.upper().split()[1:]
        assert doctor.say("well") == "GO ON"


@pytest.mark.parametrize("text", ["", "   ", "🙂", "@#", "()"])
def test_a_line_with_no_words_does_not_end_the_conversation(start, parrot, text):
    with start(parrot) as doctor:
        assert doctor.say(text) == ""
        assert (doctor.say("say yes"), doctor.notice) == ("YES", None)


@pytest.mark.parametrize("text", ["?", "...", "+1 say", "*sigh* say", "- -", "say a - b -"])
def test_odd_lines_are_answered_or_ignored(start, parrot, text):
    with start(parrot) as doctor:
        doctor.say(text)
        assert "started again" not in (doctor.notice or "")
        assert doctor.say("say yes") == "YES"


def test_the_textbook_rules(start, shared, tmp_path):
    textbook = next((shared / "seeds").glob("000*")).read_text()
    rules = tmp_path / "ElizaRules.dat"
    rules.write_text("\n".join(re.findall(r"^/I.* => .*$", textbook, re.MULTILINE)[:3]))
    with start(rules) as doctor:
        assert re.sub("[ ,.]+", " ", doctor.say("I hate you.")).strip() == "IF YOU HATE ME I HATE YOU TOO"
        assert doctor.say("").startswith("PLEASE GO ON")
        assert not doctor.ended
        assert "THANKS" in doctor.say("bye")
        assert doctor.ended


@pytest.mark.parametrize(
    "name", ["tape.100", "tape.200", "tape-102.txt", "doctor-1966-cacm.txt", "doctor-french.txt"]
)
def test_published_scripts_play(start, shared, name):
    with start(shared / "scripts" / name) as doctor:
        assert doctor.greeting
        assert doctor.say("Men are all alike.")
        assert doctor.notice is None


def test_a_crash_on_a_number_is_shown_explained_and_survived(system):
    with system.eliza(200) as doctor:
        assert "PROTECTION MODE VIOLATION" in doctor.say("I am 42 years old.", digits=True)
        assert "1965" in doctor.notice
        assert doctor.say("Men are all alike.") == "IN WHAT WAY"


def test_no_number_hangs_the_conversation(system):
    notices = []
    with system.eliza(200) as doctor:
        for number in (0, 2, 7, 12, 24, 42, 99, 100, 365, 999, 1966, 7094, 20000, 123456789):
            for text in (f"I am {number} today", f"you are {number} today", f"my {number} cats"):
                doctor.say(text, digits=True)
                notices.append(doctor.notice or "")
        assert doctor.say("Perhaps.") == "YOU DON'T SEEM QUITE CERTAIN"
    assert any("has stopped" in notice for notice in notices)
    assert any("into a loop" in notice for notice in notices)


def test_ours_prints_the_same_explanation_under_ctss(system, shared, tmp_path):
    def explain(system):
        with system.eliza(shared / "scripts" / "tape.200", version=1966) as doctor:
            return doctor.say("My mother takes care of me.") + doctor.say("*why")

    assert "(/ FAMILY)" in explain(system)
    assert explain(system) == explain(ctss.System(tmp_path / "nothing"))


def test_when_eliza_dies_the_rest_of_the_input_is_not_run_as_commands(system):
    with system.eliza(200, raw=True) as doctor:
        assert "FILES" not in doctor.say("I am 42 years old.\n\nlistf")


def test_teaching_is_within_reach(system):
    with system.eliza(200) as doctor:
        assert doctor.say("* hi ((hi 0) (hello from 2))") == ""
        assert doctor.say("Hi there!") == "HELLO FROM THERE"
        assert doctor.say("+") == "PLEASE INSTRUCT ME"
        doctor.say("subst hi (hello from 2) (goodbye 2)")
        doctor.say("start")
        assert doctor.say("hi (there)") == "GOODBYE THERE"


def test_the_default_is_the_original_with_script_100(home, command):
    lines = command("eliza", "--json", typing="Men are all alike.\n\nI am 😀 sad\n").stdout.splitlines()
    first, second, third = map(json.loads, lines)
    assert first["greeting"].startswith("HOW DO YOU DO . I AM THE DOCTOR")
    assert (first["version"], first["script"], first["system"]) == (1965, 100, "ctss")
    assert (second["say"], second["reply"]) == (
        "Men are all alike.",
        "DID YOU THINK THEY MIGHT NOT BE ALL ALIKE",
    )
    assert second.keys() == {"say", "reply", "instructions", "seconds", "typed"}
    assert "notice" in third


def test_with_nothing_installed_ours_answers_and_says_so(command, parrot):
    result = command("eliza", "--script", parrot, typing="\ufeffsay “café”\r\nsay more")
    assert result.stdout == "HELLO\nCAFE\nMORE\n"
    assert "without CTSS" in result.stderr
    assert "ctss install --kit" in result.stderr


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (["--script", "200"], "come with the kit"),
        (["--version", "1965"], "--kit"),
        (["--script", "no.txt"], "no.txt"),
    ],
)
def test_what_needs_a_kit_says_so(command, options, cure):
    assert cure in command("eliza", *options, status=1).stderr


def test_an_unknown_script_lists_the_known(home, command):
    assert "100, 200, 300" in command("eliza", "--script", "123", status=1).stderr


def test_a_tape_put_in_elizas_account_can_be_played(system):
    system.put("eliza", ".TAPE.", "7", "(SEVEN)\n(NONE ((0) (STILL SEVEN)))\n()\n")
    for version in (1966, 1965):
        with system.eliza(7, version=version) as doctor:
            assert (doctor.greeting, doctor.say("well")) == ("SEVEN", "STILL SEVEN")
