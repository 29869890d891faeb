"""Changes to the file system, made by CTSS itself while its users carry on.

The host never allots a track or edits a directory. It writes orders over the data of a file of fixed
size, and a small privileged program, file_agent.mad, makes the supervisor calls.
"""

import math
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum

from .._disk import accounts
from .._disk.filesystem import PRIVATE, PROTECTED, READ_ONLY, BrokenChainError, Entry, FileSystem
from .._disk.layout import DATA
from .._disk.names import PROBLEM, SYSTEM, FileName, Folder
from .._errors import Error, FileError
from .._session import Typist
from .._supervisor.lines import ALL_LINES
from .driver import Driver

PORTER = Folder(PROBLEM, "PORTER")
MAILBOX = FileName("MAIL", "BOX")
MAILBOX_WORDS = 60 * DATA
DRAFT = FileName("(PUT)", "(TEMP)")
_UNCHANGED = 0o400000_000000  # minus zero, for an argument that is not given
_DISK = 2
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

    def set_quota(self, folder: Folder, records: int, device: int = _DISK) -> None:
        self._add(folder, _order(_Order.ALLOT, device, records))

    def remove_directory(self, folder: Folder) -> None:
        self._add(PORTER, _order(_Order.DELMFD, *folder.words))


def log_in(driver: Driver, files: FileSystem) -> Typist:
    """It logs in only when needed, so it takes no user's place and is never logged out as idle."""
    account = accounts.parse(driver.call(lambda: files.read(SYSTEM, accounts.ACCOUNTS)))[PORTER.name]
    typist = Typist(line := driver.dial(ALL_LINES))
    try:
        driver.call(lambda: line.call.typewriter.set_rate(math.inf))  # nobody reads its paper
        typist.expect_login(typist.type(f"login {account.name}", account.password))
    except BaseException:
        typist.line.close()
        raise
    return typist


def _deleting_drafts(files: FileSystem) -> FileOrders:
    """A put that was cut short leaves one, which counts against the quota."""
    orders, wanted = FileOrders(), DRAFT.words
    for folder, directory in files.folders().items():
        with suppress(BrokenChainError):  # that is for the salvager
            for entry in files.entries(directory.first, folder) if directory.records else []:
                if entry.words[:2] == wanted and not entry.is_open:
                    orders.delete(folder, entry)
    return orders


class FileAgent:
    def __init__(self, driver: Driver, files: FileSystem, seeks_drafts: bool) -> None:
        """With `seeks_drafts`, its first job is to clear up after any put that a crash cut short."""
        self._driver, self._files = driver, files
        self._lock = threading.RLock()
        self._may_have_drafts = seeks_drafts

    @contextmanager
    def orders(self) -> Iterator[FileOrders]:
        """Look at the disks and give orders inside the block; they are carried out at its end."""
        with self._lock:
            self._delete_drafts()
            orders = FileOrders()
            yield orders
            try:
                self._carry_out(orders)
            except BaseException:
                self._may_have_drafts = True
                self._delete_drafts()
                raise

    def _delete_drafts(self) -> None:
        if self._may_have_drafts:
            with suppress(Error):
                self._carry_out(self._driver.call(lambda: _deleting_drafts(self._files)))
                self._may_have_drafts = False

    def _carry_out(self, orders: FileOrders) -> None:
        if not orders.loads:
            return
        typist = log_in(self._driver, self._files)
        try:
            for load in orders.loads:
                self._deliver(typist, load)
        except (KeyboardInterrupt, SystemExit):
            with suppress(Error):  # a quit could fall between deleting a file and naming its successor
                typist.wait()
            raise
        finally:
            typist.log_out()

    def _deliver(self, typist: Typist, load: list[int]) -> None:
        self._driver.call(lambda: self._files.overwrite(PORTER, MAILBOX, load + _order(_Order.END)))
        printed = typist.type("r porter")
        if re.search("^DONE$", printed, re.MULTILINE):
            return
        if busy := re.search(r"IN USE(.{6})(.*)", printed):
            raise _in_use(FileName(busy[1].strip(), busy[2].strip()))
        cause = f"it printed:\n{printed}"
        if failure := re.search(r"FAILED(.{6})\d{4}(\d\d)", printed):
            call, code = failure[1].strip(), failure[2]
            cause = _CAUSES.get(call + code, f"{call} gave error {int(code)}. Run `ctss disk check`")
        raise FileError(f"CTSS could not make the change: {cause}.")
