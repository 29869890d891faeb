"""The manual's pages on programming and debugging are run as they are written."""

import json
import re
import shlex
from datetime import datetime
from pathlib import Path

import pytest

from ctss._debugger.commands import COMMANDS
from ctss._disk.names import SYSTEM
from ctss._line import State
from ctss._supervisor import private
from emu7094 import Tape

DOCS = Path(__file__).parents[2] / "docs"
DEBUGGER, PROGRAMMING = (
    (DOCS / f"{name}.md").read_text(encoding="utf-8") for name in ("debugger", "programming")
)
PROMPT = "(debug) "


def section(page, title):
    return next(part for part in page.split("\n## ") if part.startswith(title))


def blocks(text, kind):
    return re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)


def assert_shows(printed, shown):
    """Three dots stand for anything."""
    pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
    assert re.fullmatch(pattern, printed.strip("\n"), re.DOTALL), printed


def follow(text, open_debugger):
    first, *steps = "".join(blocks(text, "console")).split(PROMPT)
    user, program = re.search(r"\$ ctss debug (\w+) (\w+)", first).groups()
    commands = open_debugger(program, user).commands
    for line, _, shown in (step.partition("\n") for step in steps):
        reply = commands.perform(line)
        assert "error" not in reply.keys, reply.keys
        assert_shows("\n".join(map(str, reply.lines)), shown)


@pytest.fixture
def debug_on(system):
    """On the system as it is at the time."""

    def open_debugger(program, user):
        debugger = system.debug(user, program)
        debugger.commands = debugger._commands
        return debugger

    return open_debugger


def test_the_typo_in_sqin(system, debug_on):
    system.put("slip", "sqin", "fap", system.get("slip", "sqin", "fap").replace("=H 00000", "=H 0000 "))
    for user in ("slip", "eliza"):
        with system.login(user) as line:
            line.run("runcom make")
    follow(section(DEBUGGER, "Example: the typo"), debug_on)


def test_the_number(debug):
    follow(section(DEBUGGER, 'Example: "you are'), debug)


def test_the_json_and_every_command_are_as_documented(debug):
    assert debug("eliza", "eliza")("next") == json.loads(
        blocks(section(DEBUGGER, "From a"), "console")[0].split("\n")[1]
    )
    assert [name for name in COMMANDS if not re.search(rf"`{name}[` ]", DEBUGGER)] == []


def test_the_first_program_and_every_command_of_ctss(system, debug_on, invoke, tmp_path):
    (main, mended), (subroutine,) = blocks(PROGRAMMING, "mad"), blocks(PROGRAMMING, "fap")
    (tmp_path / "brief").mkdir()
    (tmp_path / "brief" / "brief.mad").write_text(main)
    (tmp_path / "brief" / "first.fap").write_text(subroutine)
    steps = [step.partition("\n") for step in blocks(PROGRAMMING, "console")[0].split("$ ctss ")[1:]]
    for line, _, shown in steps:
        assert_shows(invoke(*shlex.split(line)).stdout, shown)
    follow(section(PROGRAMMING, "Finding the bug"), debug_on)
    lines = main.splitlines(keepends=True)
    (tmp_path / "brief" / "brief.mad").write_text("".join([*lines[:12], mended, *lines[13:]]))
    assert "\nC T S S\n" in [invoke(*shlex.split(line)).stdout for line, _, _ in steps][-1]
    invoke("tape", "offer", "brief", "r1")
    guest, reel = private.log_in(system._service.clean_disks(), datetime.now(), "brief"), Tape()
    guest.ctss.tapes.rack = lambda *_: reel
    try_each_command(guest)


def try_each_command(guest):
    installed = {name.name1.lower() for name in guest.files.directory(SYSTEM) if name.name2 == "TSSDC."}
    rows = re.findall(r"^\| (`.*?) \| .*? \| (`.*?) \| `(.*)` \|$", section(PROGRAMMING, "The comm"), re.M)
    listed, tried, failed = set(), set(), []
    for names, example, promised in rows:
        lines = re.findall("`([^`]+)`|⏎", example)
        printed = "\n".join(map(guest.command, lines))
        if promised not in printed or re.search(
            r"'\w+' NOT FOUND|VIOLATION|USAGE|INCOMPLETE|FAILED", printed
        ):
            failed.append((example, printed))
        if guest.state is State.INPUT:
            guest.quit()
            guest.run(10_000_000)
        listed.update(re.findall(r"\w+", names))
        tried.update(line.partition(" ")[0] for line in lines)
    assert failed == []
    assert listed <= tried
    others = {name for name in installed - listed if not name.endswith("8a")}  # those are the system's own
    assert others == {"fibmon", "write"}


@pytest.mark.parametrize("table", [1, 2], ids=["write", "dial"])
def test_between_two_typewriters(system, table):
    part = PROGRAMMING.partition("### Between two")[2].split("| Who |")[table]
    rows = re.findall(r"^\| (\w+) \| (`.*`) \| ?`?(.*?)`? \|$", part, re.M)
    guest = private.log_in(system._service.clean_disks(), datetime.now(), "guest")
    other = private.dial(guest.ctss, "slip")
    if rows[0][0] == "slip":
        other.log_in()
    assert len(rows) == 3
    for who, typing, seen in rows:
        typist, reader = (guest, other) if who == "guest" else (other, guest)
        for line in re.findall("`([^`]+)`|⏎", typing):
            typist.command(line)
        assert seen in reader.read()
