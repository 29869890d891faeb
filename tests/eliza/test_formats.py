"""A record holds what the machine got, and those of earlier releases still open.

The files of format 2 were written by commit eee05ac.
"""

import json
import pickle
from pathlib import Path

import pytest

import ctss
from ctss._scripts.script import Script

HERE = Path(__file__).parent
SCRIPT = "(HELLO) (MY = YOUR ((0 YOUR 0) (YOUR 3) (SO YOUR 3))) (NONE ((0) (GO ON)))"


def as_saved(turn):
    return turn.say, turn.reply, turn.notice, turn.instructions


@pytest.mark.parametrize("form", ["json", "pickle"])
def test_format_2_opens_as_it_was_and_goes_on(form):
    path, saved = HERE / f"format-2.{form}", json.loads((HERE / "format-2.json").read_text())
    doctor = ctss.System().resume(path) if form == "json" else pickle.loads(path.read_bytes())
    assert [as_saved(turn)[:3] for turn in doctor.turns] == [
        (turn["say"], turn["reply"], turn.get("notice")) for turn in saved["turns"]
    ]
    assert doctor.say("My dog") == "SO YOUR DOG"


def test_format_2_typed_its_numbers_as_digits(system, tmp_path):
    turns = [{"say": "My daughter is 7", "reply": "YOUR DAUGHTER IS"}]
    (path := tmp_path / "old.json").write_text(
        json.dumps({"format": 2, "version": 1965, "script": 200, "turns": turns})
    )
    assert system.resume(path).turns[0].typed == ["My daughter is 7", ""]


def test_format_2_opens_even_if_its_script_is_played_otherwise_today(tmp_path, invoke):
    saved = json.loads((HERE / "format-2.json").read_text())
    saved["script_text"] = saved["script_text"].replace("GO ON", "WELL")
    (path := tmp_path / "old.json").write_text(json.dumps(saved))
    doctor = ctss.System().resume(path)
    assert doctor.turns[-1].reply == "GO ON"
    with pytest.raises(ctss.ReplayError, match="turn 3"):
        doctor.say("My dog")
    assert "GO ON" in invoke("eliza", "--resume", path, "--csv").stdout
    assert "--accept-changes" in invoke("eliza", "--resume", path, typing="My dog\n", status=1).stderr


def test_neither_cleaning_nor_translating_can_change_a_saved_conversation(tmp_path, monkeypatch):
    with ctss.System().eliza(SCRIPT) as doctor:
        doctor.say("My café?")
        doctor.save(path := tmp_path / "talk.json")
    saved = json.loads(path.read_text())
    assert (saved["format"], saved["release"], saved["turns"][0]["typed"]) == (
        3,
        ctss.__version__,
        ["My cafe."],
    )
    monkeypatch.setattr("ctss._eliza.program.clean", lambda *_, **__: ("my other", None))
    monkeypatch.setattr(Script, "cards", lambda *_: ["(OTHER)", "()"])
    again = ctss.System().resume(path)
    assert (again.turns, again.say("x")) == (doctor.turns, "SO YOUR OTHER")


def test_a_record_names_the_kit_but_not_where_it_was(system, tmp_path):
    system.eliza().save(path := tmp_path / "talk.json")
    assert int(json.loads(path.read_text())["kit"], 16)


@pytest.mark.parametrize("lines", [[1], ["a\nb"], ["☕"], ["x" * 300]])
def test_lines_that_no_typewriter_has_are_refused(tmp_path, lines):
    turns = [{"say": "", "reply": "", "typed": lines}]
    (path := tmp_path / "bad.json").write_text(
        json.dumps({"format": 3, "version": 1966, "script": 300, "turns": turns})
    )
    with pytest.raises(ctss.FileError, match=r"turn 1.*typed"):
        ctss.System().resume(path)
