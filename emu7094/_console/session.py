"""What the console remembers between commands, and the table of commands."""

import os.path
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from inspect import cleandoc
from typing import TypeVar

from .._errors import Error
from .._machine import Machine
from .debugger import Debugger
from .notation import Notation


class Session:
    def __init__(self, machine: Machine, driven: bool) -> None:
        self.machine = machine
        self.debugger = Debugger(machine)
        self.notation = Notation()
        #: Someone else calls `Machine.run`, except while `paused`.
        self.driven = driven
        self.paused = False
        #: How a driven machine stopped, until the user has been told.
        self.unread: list[str] = []
        self.lines_shown = len(machine.printer.lines)

    @property
    def here(self) -> int:
        """The place of the next instruction."""
        return self.machine.place

    def place(self, text: str) -> int:
        return self.notation.place(text, self.here)

    def places(self, text: str) -> range:
        return self.notation.places(text, self.here)

    def line(self, place: int) -> str:
        return self.notation.line(place, self.machine.core[place])


class UsageError(Exception):
    """The arguments do not fit the command."""


Perform = Callable[[Session, str], Iterable[str] | None]
_Perform = TypeVar("_Perform", bound=Perform)


@dataclass(frozen=True)
class Command:
    usage: str
    help: str
    perform: Perform
    when_driven: bool

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    def run(self, session: Session, arguments: str) -> Iterator[str]:
        if session.driven and not self.when_driven:
            raise Error(
                f"`{self.name}` would upset the system that is running on this machine. "
                "`save` it, and `restore` the copy in `emu7094 console`."
            )
        try:
            yield from self.perform(session, arguments) or ()
        except UsageError:
            raise Error(f"The form is: {self.usage}. `help {self.name}` says more.") from None


COMMANDS: dict[str, Command] = {}
SHORT_FORMS = {
    "b": "break",
    "c": "go",
    "continue": "go",
    "d": "deposit",
    "e": "examine",
    "exit": "quit",
    "g": "go",
    "q": "quit",
    "r": "registers",
    "run": "go",
    "s": "step",
    "start": "go",
    "x": "examine",
    "?": "help",
}


def command(usage: str, *, when_driven: bool = True) -> Callable[[_Perform], _Perform]:
    """Declare a command. Its docstring is its help."""

    def declare(perform: _Perform) -> _Perform:
        COMMANDS[usage.split()[0]] = Command(usage, cleandoc(perform.__doc__ or ""), perform, when_driven)
        return perform

    return declare


def full_name(word: str) -> str:
    return SHORT_FORMS.get(word.lower(), word.lower())


def find_command(word: str) -> Command:
    if (name := full_name(word)) not in COMMANDS:
        guess = "".join(f"Did you mean `{match}`? " for match in get_close_matches(name, COMMANDS, 1))
        raise Error(f"There is no command {word!r}. {guess}`help` lists them.")
    return COMMANDS[name]


def divide(line: str) -> tuple[str, str]:
    """The first word and the rest, without any comment."""
    words = re.sub(r'("[^"]*")|(?:^|\s)#.*', lambda match: match[1] or "", line).split(maxsplit=1)
    return "".join(words[:1]), "".join(words[1:]).strip()


def split(arguments: str, least: int, most: int) -> list[str]:
    """Exactly `most` words, the missing ones empty. Quotes keep blanks in a file's name."""
    words = [quoted or plain for quoted, plain in re.findall(r'"([^"]+)"|(\S+)', arguments)]
    if not least <= len(words) <= most:
        raise UsageError
    words = [os.path.expanduser(word) for word in words]  # noqa: PTH111 (a Path would tidy other words)
    return words + [""] * (most - len(words))
