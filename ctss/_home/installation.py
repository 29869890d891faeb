"""An installed system in the hands of its owner: the disks, and CTSS itself once something needs it."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from functools import lru_cache
from typing import Self

from emu7094 import Disks

from .._disk import accounts
from .._disk.accounts import ACCOUNTS, Account
from .._disk.filesystem import Entry, FileSystem
from .._disk.names import SYSTEM, FileName, Folder
from .._errors import AccountError, HungUpError
from .driver import Driver, Result
from .file_agent import FileAgent, FileOrders
from .thread import MachineThread

_parse_accounts = lru_cache(maxsize=1)(accounts.parse)


class Installation:
    """For any thread. Reading needs no boot; while CTSS runs it is done between instructions."""

    def __init__(
        self, disks: Disks, authentic: bool = False, now: Callable[[], datetime] = datetime.now
    ) -> None:
        self.disks, self.files = disks, FileSystem(disks)
        self._authentic, self._now = authentic, now
        self._thread: MachineThread | None = None
        self._running: tuple[Driver, FileAgent] | None = None
        self._lock = threading.Lock()
        self._is_stopped = False

    @classmethod
    def driven_by(cls, driver: Driver) -> Self:
        """A CTSS that is already running, and that is not the shared one."""
        system = cls(driver.ctss.files.disks)
        system._adopt(driver, is_shared=False)
        return system

    def _adopt(self, driver: Driver, is_shared: bool = True) -> tuple[Driver, FileAgent]:
        self.files = driver.ctss.files
        self._running = driver, FileAgent(driver, self.files, seeks_drafts=is_shared)
        return self._running

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def _boot(self) -> tuple[Driver, FileAgent]:
        with self._lock:
            self._check_not_stopped()
            if self._running:
                return self._running
            thread = MachineThread(self.disks, self._now)
            thread.start(self._authentic)
            self._thread = thread
            return self._adopt(thread)

    def _check_not_stopped(self) -> None:
        if self._is_stopped:
            raise HungUpError("CTSS has been shut down. Open a new System.")

    @property
    def driver(self) -> Driver:
        return self._boot()[0]

    @property
    def thread(self) -> MachineThread:
        self._boot()
        assert self._thread
        return self._thread

    def orders(self) -> AbstractContextManager[FileOrders]:
        return self._boot()[1].orders()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
        if self._thread:
            self._thread.stop()

    def look(self, job: Callable[[], Result]) -> Result:
        with self._lock:
            self._check_not_stopped()
            if self._running is None:
                return job()
        return self._running[0].call(job)

    def save(self) -> None:
        with self._lock:
            self._check_not_stopped()
            if self._running is None:
                return self.disks.save()
        self._running[0].save()

    def clean_disks(self) -> Disks:
        """A fork of the disks, fit to boot from.

        A running CTSS holds its tables of free tracks in core. So it is forked, and the fork is shut down.
        """
        with self._lock:
            self._check_not_stopped()
            if self._running is None:
                return self.disks.fork()
        with self.orders():  # not in the middle of replacing a file
            ctss = self.driver.call(self.driver.ctss.fork)
        ctss.shut_down()
        return ctss.files.disks.fork()

    def directory(self, folder: Folder) -> dict[FileName, Entry]:
        return self.look(lambda: self.files.directory(folder))

    def read(self, folder: Folder, name: FileName) -> list[int]:
        return self.look(lambda: self.files.read(folder, name))

    def logged_in(self) -> list[str]:
        return self.look(lambda: self._running[0].ctss.kernel.logged_in() if self._running else [])

    def accounts(self) -> dict[str, Account]:
        """Read even while the file agent has the file open: its records are always whole."""
        words = self.look(lambda: self.files.contents(self.files.find(SYSTEM, ACCOUNTS).first))
        return dict(_parse_accounts(tuple(words)))

    def account(self, name: str) -> Account:
        account = self.accounts().get(name.upper())
        if account is None:
            raise AccountError(
                f"There is no account {name!r}. `ctss user list` shows them; `ctss user add` makes one."
            )
        return account

    def write_accounts(self, orders: FileOrders, changed: dict[str, Account]) -> None:
        orders.rewrite(SYSTEM, self.directory(SYSTEM)[ACCOUNTS], accounts.to_words(changed.values()))
