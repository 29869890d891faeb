"""Orders for the file agent, by which CTSS itself makes every change to its file system.

The host never allots a track or edits a directory. It writes orders over the data of a file of fixed
size, and a small privileged program, file_agent.mad, makes the supervisor calls.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

from .._errors import FileError
from .filesystem import DISK_DEVICE, PRIVATE, PROTECTED, READ_ONLY, Entry, FileSystem
from .layout import DATA
from .names import PROBLEM, FileName, Folder

PORTER = Folder(PROBLEM, "PORTER")
COMMAND = "r porter"
MAILBOX = FileName("MAIL", "BOX")
MAILBOX_WORDS = 60 * DATA
DRAFT = FileName("(PUT)", "(TEMP)")
_UNCHANGED = 0o400000_000000  # minus zero, for an argument that is not given
_NO_ROOM = "its account has no room for it. Delete some files there"
_CAUSES = {"WRWAIT06": _NO_ROOM, "OPEN15": _NO_ROOM}


class _Order(IntEnum):
    """The subscripts of ORDER in file_agent.mad."""

    END = 0
    ATTACH = 1
    OPEN = 2
    WRITE = 3
    CLOSE = 4
    DELFIL = 5
    CHFILE = 6
    LINK = 7
    UNLINK = 8
    UPDMFD = 9
    DELMFD = 10
    ALLOT = 11
    TRFILE = 12


def _order(order: _Order, *arguments: int) -> list[int]:
    return [order, *arguments, *[0] * (7 - len(arguments))]


def _in_use(name: FileName) -> FileError:
    return FileError(f"{name} is open in someone's program. Try again when that has ended.")


class FileOrders:
    """Orders for the file agent, in loads that each fit the mailbox."""

    def __init__(self) -> None:
        self.loads: list[list[int]] = []
        self._folder: Folder | None = None

    def _new_load(self) -> None:
        self.loads.append([])
        self._folder = None

    def _add(self, folder: Folder, words: list[int]) -> None:
        if not self.loads or len(self.loads[-1]) + len(words) + 16 > MAILBOX_WORDS:
            self._new_load()
        if folder != self._folder:
            self._folder = folder
            self.loads[-1] += _order(_Order.ATTACH, *folder.words)
        self.loads[-1] += words

    def _write(self, folder: Folder, name: FileName, words: Sequence[int], in_place: bool = False) -> None:
        """At the end of the file, or over its start. It is opened afresh for each part that fills a load."""
        part = MAILBOX_WORDS - 3 * DATA
        for start in range(0, len(words) or 1, part):
            orders = []
            for at in range(start, min(start + part, len(words)), DATA):
                record = words[at : at + DATA]
                orders += [
                    *_order(_Order.WRITE, *name.words, at + 1 if in_place else 0, len(record)),
                    *record,
                ]
            self._while_open(folder, name, orders)

    def _while_open(self, folder: Folder, name: FileName, orders: list[int]) -> None:
        self._add(folder, _order(_Order.OPEN, *name.words) + orders + _order(_Order.CLOSE, *name.words))

    def put(
        self, folder: Folder, directory: dict[FileName, Entry], name: FileName, words: Sequence[int]
    ) -> None:
        """The old file goes only when the new one is whole."""
        if DRAFT in directory:
            self.delete(folder, directory.pop(DRAFT))
        self._write(folder, DRAFT, words)
        self.rename(folder, directory, DRAFT, name)

    def rewrite(self, folder: Folder, old: Entry, words: Sequence[int]) -> None:
        """Change a system file in place, under CTSS's interlock, so that LOGIN never finds it missing."""
        self._new_load()  # once the file agent has deleted or renamed, it no longer waits for interlocks
        if len(words) > old.length:  # one write cannot both replace and extend
            self._write(folder, old.name, words[old.length :])
        self._write(folder, old.name, words[: old.length], in_place=True)
        if len(words) < old.length:
            self._while_open(folder, old.name, _order(_Order.TRFILE, *old.name.words, len(words) + 1))

    def rename(self, folder: Folder, directory: dict[FileName, Entry], old: FileName, new: FileName) -> None:
        """Any file that has the new name is deleted."""
        removal = self._removal(directory.pop(new)) if new in directory else []
        self._add(folder, removal + _order(_Order.CHFILE, *old.words, _UNCHANGED, *new.words))

    def delete(self, folder: Folder, entry: Entry) -> None:
        self._add(folder, self._removal(entry))

    def _removal(self, entry: Entry) -> list[int]:
        name = entry.words[:2]
        if entry.is_open:
            raise _in_use(entry.name)
        if entry.target:
            return _order(_Order.UNLINK, *name)
        unlock = _order(_Order.CHFILE, *name, 0, _UNCHANGED, _UNCHANGED) if entry.mode & ~1 else []
        return unlock + _order(_Order.DELFIL, *name)

    def set_mode(self, folder: Folder, name: FileName, mode: int) -> None:
        self._add(folder, _order(_Order.CHFILE, *name.words, mode, _UNCHANGED, _UNCHANGED))

    def hide(self, folder: Folder, name: FileName) -> None:
        self.set_mode(folder, name, PRIVATE | PROTECTED)

    def link(self, folder: Folder, name: FileName, target: Folder) -> None:
        self._add(folder, _order(_Order.LINK, *name.words, *target.words, READ_ONLY | PROTECTED))

    def make_directory(self, folder: Folder) -> None:
        self._add(PORTER, _order(_Order.UPDMFD, *folder.words))

    def set_quota(self, folder: Folder, records: int, device: int = DISK_DEVICE) -> None:
        self._add(folder, _order(_Order.ALLOT, device, records))

    def remove_directory(self, folder: Folder) -> None:
        self._add(PORTER, _order(_Order.DELMFD, *folder.words))


def post(files: FileSystem, load: list[int]) -> None:
    """Put one load in the mailbox, for COMMAND to carry out."""
    files.overwrite(PORTER, MAILBOX, load + _order(_Order.END))


def check_done(printed: str) -> None:
    """Raise an error unless COMMAND printed that it carried out the whole load."""
    if re.search("^DONE$", printed, re.MULTILINE):
        return
    if busy := re.search(r"IN USE(.{6})(.*)", printed):
        raise _in_use(FileName(busy[1].strip(), busy[2].strip()))
    cause = f"it printed:\n{printed}"
    if failure := re.search(r"FAILED(.{6})\d{4}(\d\d)", printed):
        call, code = failure[1].strip(), failure[2]
        cause = _CAUSES.get(call + code, f"{call} gave error {int(code)}. Run `ctss disk check`")
    raise FileError(f"CTSS could not make the change: {cause}.")
