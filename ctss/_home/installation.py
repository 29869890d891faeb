"""An installed system in the hands of its owner: the disks, and CTSS itself once something needs it."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime

from emu7094 import Disks, MediaError, Tape

from .._disk import accounts
from .._disk.accounts import ACCOUNTS, Account
from .._disk.filesystem import Entry, FileSystem
from .._disk.names import SYSTEM, FileName, Folder
from .._disk.orders import FileOrders
from .._errors import AccountError, DiskError, HungUpError
from .._supervisor.running import RunningCtss
from .file_agent import FileAgent
from .reels import Reels
from .saver import begin_save
from .thread import MachineThread, Result


class Installation:
    """For any thread. Reading needs no boot; while CTSS runs it is done between instructions."""

    def __init__(
        self,
        disks: Disks,
        authentic: bool = False,
        now: Callable[[], datetime] = datetime.now,
        reels: Reels | None = None,
    ) -> None:
        self.disks, self.files, self.reels = disks, FileSystem(disks), reels
        self._authentic, self._now = authentic, now
        self._running: tuple[MachineThread, FileAgent] | None = None
        self._lock = threading.Lock()
        self._is_stopped = False

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def _boot(self) -> tuple[MachineThread, FileAgent]:
        with self._lock:
            self._check_not_stopped()
            if self._running:
                return self._running
            thread = MachineThread(self.disks, self._now)
            thread.start(self._authentic, self.reels)
            self.files = thread.ctss.files
            self._running = thread, FileAgent(thread, self.files)
            return self._running

    def _check_not_stopped(self) -> None:
        if self._is_stopped:
            raise HungUpError("CTSS has been shut down. Open a new System.")

    @property
    def thread(self) -> MachineThread:
        return self._boot()[0]

    def orders(self) -> AbstractContextManager[FileOrders]:
        return self._boot()[1].orders()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
        if self._running:
            self._running[0].stop()

    def _either(self, stopped: Callable[[], Result], running: Callable[[MachineThread], Result]) -> Result:
        """Do the one or the other, as CTSS has booted or not. It cannot boot during the first."""
        with self._lock:
            self._check_not_stopped()
            if self._running is None:
                return stopped()
        return running(self._running[0])

    def look(self, job: Callable[[], Result]) -> Result:
        return self._either(job, lambda thread: thread.call(job))

    def save(self) -> None:
        """Wait until everything so far is on the medium."""
        try:
            self._either(self.disks.save, MachineThread.save)
        except MediaError as error:
            raise DiskError(str(error)) from None

    def saved_copy(self) -> Disks:
        """A fork of the disks, as a save would leave them now. It asks nothing of their store."""
        return self._fork(lambda ctss: begin_save(ctss)())

    def clean_disks(self) -> Disks:
        """A fork of the disks, fit to boot from.

        A running CTSS holds its tables of free tracks in core. So it is forked, and the fork is shut down.
        """
        return self._fork(RunningCtss.shut_down)

    def _fork(self, finish: Callable[[RunningCtss], None]) -> Disks:
        def of_running(thread: MachineThread) -> Disks:
            with self.orders():  # not in the middle of replacing a file
                ctss = thread.call(thread.ctss.fork)
            finish(ctss)
            return ctss.files.disks.fork()

        return self._either(self.disks.fork, of_running)

    def directory(self, folder: Folder) -> dict[FileName, Entry]:
        return self.look(lambda: self.files.directory(folder))

    def read(self, folder: Folder, name: FileName) -> list[int]:
        return self.look(lambda: self.files.read(folder, name))

    def logged_in(self) -> list[str]:
        return self.look(lambda: self._running[0].ctss.kernel.logged_in() if self._running else [])

    def has_mounted(self, reel: Tape) -> bool:
        """To be called inside `look`."""
        return self._running is not None and self._running[0].ctss.tapes.has_mounted(reel)

    def accounts(self) -> dict[str, Account]:
        return self.look(lambda: accounts.read(self.files))

    def account(self, name: str) -> Account:
        account = self.accounts().get(name.upper())
        if account is None:
            raise AccountError(
                f"There is no account {name!r}. `ctss user list` shows them; `ctss user add` makes one."
            )
        return account

    def write_accounts(self, orders: FileOrders, changed: dict[str, Account]) -> None:
        orders.rewrite(SYSTEM, self.directory(SYSTEM)[ACCOUNTS], accounts.to_words(changed.values()))
