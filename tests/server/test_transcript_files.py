"""What a server keeps of conversations. Needs no CTSS."""

import json
import sys

from ctss._eliza.record import Record, Turn
from ctss._server.transcripts import Transcript, Transcripts
from tests.serving import logged_turns


def record(*lines):
    return Record(1966, "mine.txt", turns=[Turn(f"I say {line}", "GO ON") for line in lines])


def test_each_line_is_logged_once_with_its_parent(tmp_path):
    transcripts = Transcripts(tmp_path)
    transcript = Transcript(transcripts)
    for lines in ("xya", "xyab", "xyabc"):  # resumed from a file that had x and y
        transcript.keep(record(*lines))
    first = transcript.name
    transcript.keep(record(*"xyabc"))  # taken back, and typed again
    second = transcript.name
    for lines in ("xyabcd", "xyabcde"):
        Transcript(Transcripts(tmp_path), second).keep(record(*lines))  # on other servers
    transcript.keep(record(*"xyabcf"))  # in a second tab
    assert [
        (row["conversation"], row["parent"], row["turn"], row["say"][-1]) for row in logged_turns(tmp_path)
    ] == [
        *[(first, "", "3", "a"), (first, "", "4", "b"), (first, "", "5", "c")],
        *[(second, first, "5", "c"), (second, first, "6", "d"), (second, first, "7", "e")],
        (transcript.name, second, "6", "f"),
    ]
    assert {(row["version"], row["script"]) for row in logged_turns(tmp_path)} == {("1966", "mine.txt")}
    for name, lines in ((first, "xyabc"), (second, "xyabcde"), (transcript.name, "xyabcf")):
        assert Record.read(tmp_path / f"{name}.json") == record(*lines)
    assert json.loads((tmp_path / f"{second}.json").read_text())["parent"] == first
    assert sys.platform == "win32" or not any(path.stat().st_mode & 0o077 for path in tmp_path.iterdir())


def test_a_line_that_is_sent_again_is_logged_once_and_one_that_is_typed_again_twice(tmp_path):
    def on_a_new_server(name, lines, line):
        (transcript := Transcript(Transcripts(tmp_path), name)).keep(record(*lines), line)
        return transcript.name

    first = on_a_new_server(None, "a", "1")
    assert [on_a_new_server(first, "ab", "2") for _ in range(2)] == [first, first]
    # Taken back and typed again. The page never hears the new file's name, and sends the line once more.
    [second] = {on_a_new_server(first, "ab", "3") for _ in range(2)}
    on_a_new_server(second, "abc", "4")
    assert [(row["conversation"], row["parent"], row["say"][-1]) for row in logged_turns(tmp_path)] == [
        *[(first, "", "a"), (first, "", "b")],
        *[(second, first, "b"), (second, first, "c")],
    ]


def test_a_turn_is_added_without_writing_the_file_again(tmp_path):
    (transcript := Transcript(Transcripts(tmp_path))).keep(record("a"))
    [path] = tmp_path.glob("*.json")
    with path.open("rb") as file:
        transcript.keep(record("a", "b"))
        assert len(json.load(file)["turns"]) == 2


def test_the_first_releases_table_is_carried_on(tmp_path):
    heading = "\ufeffconversation,time,turn,say,reply,notice,crashed,misfire,keyword,instructions,seconds\r\n"
    old = 'eliza-1,2026-01-02 03:04:05,1,"Zoë, hi","A\nB",,0,,,5,0.1\r\n'
    (tmp_path / "turns.csv").write_bytes((heading + old).encode())
    Transcript(Transcripts(tmp_path)).keep(record("a"))
    assert [(row["say"], row["reply"], row["version"]) for row in logged_turns(tmp_path)] == [
        ("Zoë, hi", "A\nB", ""),
        ("I say a", "GO ON", "1966"),
    ]
    assert sys.platform == "win32" or not (tmp_path / "turns.csv").stat().st_mode & 0o077
