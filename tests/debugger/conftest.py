"""The debugger never changes the disks, so these tests share one system with a few programs built on it."""

import shutil
from pathlib import Path

import pytest

import ctss
from ctss._debugger.commands import Commands
from ctss._debugger.engine import Engine
from ctss._debugger.session import start
from ctss._eliza.bare import BareEliza
from ctss._eliza.source_maps import stand_alone_map
from ctss._home.building.build import build
from ctss._home.computer import COMPUTER
from ctss._programs.folder import ProgramFolder

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="session")
def workshop(pristine, tmp_path_factory):
    home = shutil.copytree(pristine, tmp_path_factory.mktemp("debugger") / "home")
    with ctss.System(home) as system:
        build(system._service, ProgramFolder.read(PROGRAMS, "TRIAL"))
    return home


@pytest.fixture(scope="session")
def disks(workshop):
    with ctss.System(workshop) as system:
        return system._service.clean_disks()


class Driver:
    """Calling it obeys commands, none of which may be refused, and gives the last one's JSON."""

    def __init__(self, engine):
        self.engine, self.commands = engine, Commands(engine)

    def __call__(self, *lines):
        for line in lines:
            result = self.commands.perform(line).keys
            assert "error" not in result, result
        return result

    def stop(self, *lines):
        result = self(*lines)
        return result["stop"], f"{result['file']}:{result['line']}"

    def value(self, expression):
        return self(f"print {expression}")["value"]

    def stack(self):
        return [(frame["routine"], frame["line"]) for frame in self("where")["frames"]]

    def refusal(self, line):
        return self.commands.perform(line).keys["error"]


@pytest.fixture(scope="session")
def debug(disks):
    started = {}

    def open_debugger(program, user="trial"):
        if (user, program) not in started:
            started[user, program] = start(disks, user, program, COMPUTER)
        first = started[user, program]
        return Driver(first.fork())

    return open_debugger


@pytest.fixture
def doctor():
    """Our ELIZA on a bare 7094, waiting for a line. It loops at the word PING."""
    script = [
        "(HELLO)",
        "(MY = YOUR ((0 YOUR 0) (YOUR 3)))",
        "(PING ((0) (=PING)))",
        "(NONE ((0) (GO ON)))",
        "()",
    ]
    return Driver(Engine(BareEliza(script), stand_alone_map()))
