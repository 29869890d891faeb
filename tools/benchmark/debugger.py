"""The source debugger, on the 1965 ELIZA."""

import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

import ctss
from ctss._debugger.commands import Commands
from ctss._debugger.engine import Engine
from ctss._debugger.session import start
from ctss._debugger.timeline import MOST_CHECKPOINTS
from ctss._home.computer import COMPUTER

from .system import SAID

Row = tuple[str, float, str]
_ROUNDS = 5
_TYPED = ["200", *(line for text in SAID for line in (text, ""))]


def rows(home: Path) -> Iterator[Row]:
    yield "`ctss debug eliza eliza`, from the shell to its first answer", _from_the_shell(home), "s"
    with ctss.System(home) as system:
        first = start(system._service.clean_disks(), "eliza", "eliza", COMPUTER)

    def talking(*lines: str) -> Commands:
        commands = Commands(first.fork())
        for line in (*(f"type {text}" for text in _TYPED), *lines):
            _seconds(commands, line)
        return commands

    never_reached = ("break change", "break eliza.mad:58", "break tprint")
    slow = min(_seconds(talking(*never_reached), "continue") for _ in range(_ROUNDS))
    fast = min(_undisturbed(first) for _ in range(_ROUNDS))
    yield f"`continue` through {len(SAID)} turns with breakpoints set, share of full speed", fast / slow, "%"

    commands = talking("continue")
    steps = [_seconds(commands, "back") for _ in range(100)]
    yield "`back`, median", statistics.median(steps), "ms"
    yield "`back`, the worst of 100", max(steps), "ms"
    for variable, when in (("KEYWRD", "in the last turn"), ("ELIZA:SCRIPT", "before the script was read")):
        seconds = statistics.median(
            _seconds(talking("continue", f"watch {variable}"), "reverse-continue") for _ in range(_ROUNDS)
        )
        yield f"Going back {len(SAID)} turns' conversation to a change {when}", seconds, "ms"

    tracemalloc.start()
    engine, checkpoints = talking("continue").engine, []
    before = tracemalloc.get_traced_memory()[0]
    for _ in range(MOST_CHECKPOINTS):
        engine.seek(engine.time - 100_000)
        checkpoints.append(engine.guest())
    del engine
    yield f"{len(checkpoints)} checkpoints", (tracemalloc.get_traced_memory()[0] - before) / 2**20, "MB"
    tracemalloc.stop()


def _seconds(commands: Commands, line: str) -> float:
    began = time.process_time()
    keys = commands.perform(line).keys
    assert "error" not in keys and keys.get("stop") not in ("breakpoint", "start"), keys
    return time.process_time() - began


def _undisturbed(first: Engine) -> float:
    """The same run with no debugger."""
    guest = first.guest()
    guest.send(*_TYPED)
    began = time.process_time()
    guest.run(1_000_000_000)
    return time.process_time() - began


def _from_the_shell(home: Path) -> float:
    """The first round may have to make the map."""
    command, times = [sys.executable, "-m", "ctss", "debug", "eliza", "eliza"], []
    for _ in range(_ROUNDS):
        began = time.perf_counter()
        subprocess.run(
            command,
            input=b"where",
            env=os.environ | {"CTSS_HOME": str(home)},
            capture_output=True,
            check=True,
        )
        times.append(time.perf_counter() - began)
    return min(times)
