"""The prompt: on a pipe, at a terminal, and at a distance."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import emu7094
from emu7094 import Console
from emu7094._cli import main
from emu7094._console.editing import CommandCompleter


def piped(text, *files):
    return CliRunner().invoke(main, ["console", *files], input=text, catch_exceptions=False)


def test_files_come_first_and_then_the_pipe_up_to_quit(folder):
    (folder / "setup").write_text("break done\ngo\n")
    result = piped("x sum decimal\nquit\nregisters\n", "sum.fap", "setup")
    assert result.exit_code == 0
    assert "Breakpoint at 00105." in result.stdout
    assert result.stdout.endswith("00106  55\n")


def test_an_error_on_a_pipe_does_not_end_it_but_sets_the_status():
    result = piped("nonsense\nkeys 5\n")
    assert (result.exit_code, result.stdout) == (1, "KEYS 000000000005\n")
    assert "There is no command 'nonsense'" in result.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("exa", "examine"),
        ("help wa", "watch"),
        ("x lo", "LOOP"),
        ("d divi", "divide_check"),
        ("load su", "m.fap"),
    ],
)
def test_completion(typed, offered):
    completions = CommandCompleter(lambda: ["LOOP"]).get_completions(Document(typed), CompleteEvent())
    assert [completion.text for completion in completions] == [offered]


def test_at_a_distance_go_waits_for_the_driver(do, machine, monkeypatch, capsys, folder):
    console, asked = Console(machine, driven=True), []

    def execute(line):
        asked.append(line)
        if not line:
            console.notify(machine.run(1000))
        return console.execute(line)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"break 105\ngo\nx 106 decimal\nsave s\n")))
    assert Console.prompt(execute)
    assert capsys.readouterr().out.endswith("HTR   100\n00106  55\n")
    assert str(folder / "s") in asked[-1]


def test_ctrl_c_at_a_terminal_comes_back_to_the_prompt_and_history_is_kept(folder):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    places = {"PYTHONPATH": str(Path(emu7094.__file__).parents[1]), "XDG_STATE_HOME": str(folder)}
    process = subprocess.Popen(
        [sys.executable, "-m", "emu7094", "console"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | places | {"TERM": "dumb"},
    )
    os.close(theirs)

    def expect(*texts):
        seen = b""
        for text in texts:
            while text not in seen:
                seen += os.read(ours, 4096)
            seen = seen.partition(text)[2]

    (folder / "spin").write_text(
        "d 0 wpra\nd 1 rcha 5\nd 2 nop\nd 3 tra 2\nd 5 iocd 6,,1\nd 6 -0\ngo\nquit\n"
    )
    try:
        expect(b"7094>")
        os.write(ours, b"do spin\r")
        expect(b"\n9\r")
        process.send_signal(signal.SIGINT)
        expect(b"Interrupted.", b"7094>")
        os.write(ours, b"quit\r")
        assert process.wait() == 0
    finally:
        process.kill()
        os.close(ours)
    if sys.platform == "linux":
        assert "do spin" in (folder / "emu7094" / "history").read_text()
