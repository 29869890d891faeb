"""Where a program is built: a directory, and a user who is logged in to it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Protocol

from .._disk import text
from .._disk.filesystem import Entry
from .._disk.masters import Files
from .._disk.names import PROBLEM, FileName, Folder
from .._disk.orders import FileOrders
from .._disk.sources import Source, read_source
from .._errors import FileError
from .._line import State
from .._supervisor.private import PrivateCtss, carry_out
from .program import Program

LIBRARIES = "CMFL04"  # the account whose files a loader finds by (SYS)
MOST_WORK = 5_000_000_000  # instructions for a command; all of SLIP takes 63 million
WAITING = "(It is waiting for someone to type.)"


class Workspace(Protocol):
    """`user` may name another account, for reading."""

    def directory(self, user: str | None = None) -> dict[FileName, Entry]: ...

    def read(self, name: FileName, user: str | None = None) -> list[int]: ...

    def source(self, name: FileName) -> Source: ...

    def change(self, put: Files, delete: Collection[FileName] = ()) -> None: ...

    def type(self, command: str) -> str:
        """What it prints. A program that wants typing is quit, and WAITING is added."""

    def scratch(self) -> "PrivateWorkspace":
        """One on a copy of the system, to be thrown away."""


class PrivateWorkspace:
    """The directory of the user of a private CTSS, who must be at command level."""

    def __init__(self, ctss: PrivateCtss, most_work: int = MOST_WORK) -> None:
        self.ctss, self._most_work = ctss, most_work

    def _folder(self, user: str | None = None) -> Folder:
        return Folder(PROBLEM, user) if user else self.ctss.account.folder

    def directory(self, user: str | None = None) -> dict[FileName, Entry]:
        return self.ctss.files.directory(self._folder(user))

    def read(self, name: FileName, user: str | None = None) -> list[int]:
        return self.ctss.files.read(self._folder(user), name)

    def source(self, name: FileName) -> Source:
        return read_source(self.ctss.files, self._folder(), name)

    def change(self, put: Files, delete: Collection[FileName] = ()) -> None:
        orders, directory = FileOrders(), self.directory()
        for name in sorted(directory.keys() & delete):
            orders.delete(self._folder(), directory.pop(name))
        for name, words in put.items():
            orders.put(self._folder(), directory, name, words)
        carry_out(self.ctss.ctss, orders)

    def type(self, command: str) -> str:
        printed = self.ctss.command(command, self._most_work)
        if self.ctss.state is State.COMMAND:
            return printed
        self.ctss.quit()
        self.ctss.run(self._most_work)
        self.ctss.read()
        return f"{printed}\n{WAITING}"

    def scratch(self) -> "PrivateWorkspace":
        return PrivateWorkspace(self.ctss.fork(), self._most_work)


def read_if_any(workspace: Workspace, name: FileName) -> list[int]:
    with suppress(FileError):
        return workspace.read(name)
    return []


def program_in(workspace: Workspace, kinds: Iterable[str] = ("MAD", "FAP", "RUNCOM")) -> Program:
    """The sources that are there now."""
    texts = {}
    for name in sorted(workspace.directory()):
        with suppress(FileError):
            if name.name2 in kinds:
                source = workspace.source(name)
                texts[name] = Source(source.path, [text.blank_foreign(line) for line in source.lines])
    return Program(texts)
