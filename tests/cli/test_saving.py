"""The files that `ctss eliza` writes. Needs no CTSS."""

import csv
import gzip
import json
import os
import shutil
import stat
import subprocess
import sys
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

import ctss
from ctss import _saving
from ctss._csv import Word, csv_row


def said(path):
    return [turn["say"] for turn in json.loads(path.read_text())["turns"]]


@pytest.fixture
def shell(tmp_path):
    """Starts a `ctss eliza`, and gives a function that pastes lines to it and waits for the replies."""

    def start(*options):
        arguments = [sys.executable, "-m", "ctss", "eliza", "--json", *map(str, options)]
        process = stack.enter_context(subprocess.Popen(arguments, stdin=-1, stdout=-1, text=True))
        stack.callback(process.kill)
        process.stdout.readline()

        def paste(*lines):
            print(*lines, sep="\n", file=process.stdin, flush=True)
            return [json.loads(process.stdout.readline()) for _ in lines]

        return paste

    with ExitStack() as stack:
        yield start


def test_two_shells_keep_both_conversations_and_every_pasted_turn(shell, tmp_path):
    (talk := tmp_path / "talk.json").touch(0o600)
    one, other = shell("--save", talk), shell("--save", talk)
    one(*["my cat"] * 30)
    other("my dog", "my dog")
    one("the end")
    assert sorted(map(said, tmp_path.glob("talk*"))) == [["my cat"] * 30 + ["the end"], ["my dog"] * 2]
    assert sys.platform == "win32" or stat.S_IMODE(talk.stat().st_mode) == 0o600


def test_a_script_or_table_keeps_what_it_replaces(invoke, tmp_path):
    for name in ("mine.txt", "talk.csv"):
        (tmp_path / name).write_text("unrelated")
    printed = invoke(
        "eliza", "--csv", "--save-script", "mine.txt", "--save-csv", "talk.csv", typing="Zoë, hi"
    )
    assert "kept as mine.1.txt" in printed.stderr
    assert [(tmp_path / name).read_text() for name in ("mine.1.txt", "talk.1.csv")] == ["unrelated"] * 2
    assert (tmp_path / "talk.csv").read_bytes() == printed.stdout_bytes
    assert "a file each" in invoke("eliza", "--save", "x", "--save-script", "./x", status=2).stderr


def test_a_program_writes_over_only_the_conversation_that_it_carries_on(tmp_path):
    talk = tmp_path / "talk.json"
    with ctss.System() as system:
        doctor = system.eliza()
        for line in ("my cat", "my dog"):
            doctor.say(line)
            doctor.save(talk)
        doctor.rewind()
        doctor.save(talk)
        (resumed := system.resume(talk)).say("my fish")
        resumed.save(talk)
        assert list(tmp_path.glob("talk*")) == [talk]
        doctor.save(talk)
    assert (said(talk), said(tmp_path / "talk.1.json")) == (["my cat"], ["my cat", "my fish"])


def test_a_failed_write_changes_nothing_and_a_killed_one_is_cleared_up(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    _saving.save(path := tmp_path / "work.txt", b"first")
    with monkeypatch.context() as patch, pytest.raises(ctss.FileError, match="No space"):
        patch.setattr(os, "fsync", full)
        _saving.save(path, b"second")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"first")]
    killed = _saving.drafted(path)
    os.utime(killed.__enter__(), (0, 0))
    _saving.save(path, b"first")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": "1966"}, '"version" is "1966", and should be a number'),
        ({"raw": "no"}, '"raw" is "no", and should be true or false'),
        ({"turns": [{"say": "a", "reply": "B"}, {"sya": "a", "reply": "B"}]}, 'turn 2, .* no "say"'),
        ({"turns": [{"say": "a", "reply": "B", "seconds": "1"}]}, '"seconds" is "1", and should be a number'),
    ],
)
def test_a_mistyped_field_is_named(tmp_path, change, cause):
    (path := tmp_path / "talk.json").write_text(
        json.dumps({"version": 1966, "script": 300, "turns": []} | change)
    )
    with pytest.raises(ctss.FileError, match=cause):
        ctss.System().resume(path)


@pytest.mark.skipif(not shutil.which("ssconvert"), reason="tables in a real spreadsheet: install gnumeric")
def test_a_real_spreadsheet_reads_all_text_as_it_was_typed(tmp_path):
    texts = ["March 3, 2020", "Sep/5", "£5", "#N/A", "=1+1", "'tis", "true", "TRUE ", "wahr", "inf", "1e5"]
    texts += ["5%", "(5)", "12:30", "noon", "May", "Jan.", "½", "١٢", "-", "I am sad", 'No, "never"', "A\nB"]
    with (tmp_path / "in.csv").open("w", encoding="utf-8-sig", newline="") as file:
        file.write(csv_row("a b", "a b", "a b", "a b") + csv_row(*texts) + csv_row(*map(Word, texts)))
        file.writelines(csv_row(n, text, "a b", "a b") for n, text in enumerate(texts))
    subprocess.run(["ssconvert", "in.csv", "out.gnumeric"], cwd=tmp_path, check=True, timeout=60)
    sheet = ElementTree.fromstring(gzip.decompress((tmp_path / "out.gnumeric").read_bytes()))
    cells = {
        (int(c.get("Row")), int(c.get("Col"))): (c.get("ValueType"), c.text)
        for c in sheet.findall(".//{*}Cell")
    }
    for n, text in enumerate(texts):
        assert cells[1, n] == cells[2, n] == cells[n + 3, 1] == ("60", text)  # 60 is Gnumeric's for text
    assert next(csv.reader([csv_row("I am sad", Word("anna"), 5)])) == ["I am sad", "anna", "5"]
