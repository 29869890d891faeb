"""Conversations with the stand-alone ELIZA, which needs no kit."""

import re
import textwrap

import pytest

from ctss._eliza.bare import BareEliza
from ctss._scripts.script import read_script


class Eliza(BareEliza):
    """Reads the program's answers to its two commands."""

    def say(self, line):
        """The reply on one line."""
        return self.type(line).replace("\n", " ")

    def why(self):
        lines = re.sub(r"\n +", " ", self.type("*why")).splitlines()
        return {line[:9].strip(): line[9:] for line in lines}

    def free(self):
        """The free cells, and the memories waiting."""
        cells, memories = re.fullmatch(r"FREE (\d+) MEMORIES (\d+)", self.type("*free")).groups()
        return int(cells), int(memories)


@pytest.fixture
def play():
    """Start a conversation on entries as written, which no code on the host checks or mends."""

    def start(entries, greeting="(HELLO)"):
        return Eliza(textwrap.wrap(f"{greeting} {entries}", 72, break_on_hyphens=False))

    return start


@pytest.fixture
def play_file():
    return lambda path: Eliza(read_script(path).cards(1966))


@pytest.fixture
def published(shared, play_file):
    return lambda name: play_file(shared / "scripts" / name)
