"""Has the file agent carry out orders on the shared CTSS, while its users carry on."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .._disk import accounts
from .._disk.filesystem import BrokenChainError, FileSystem
from .._disk.orders import COMMAND, DRAFT, PORTER, FileOrders, check_done, post
from .._errors import Error
from .._session import Typist
from .._supervisor.lines import ALL_LINES
from .thread import MachineThread


def log_in(driver: MachineThread, files: FileSystem) -> Typist:
    """It logs in only when needed, so it takes no user's place and is never logged out as idle."""
    account = driver.call(lambda: accounts.read(files))[PORTER.name]
    typist = Typist(line := driver.dial(ALL_LINES, is_agent=True))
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
    def __init__(self, driver: MachineThread, files: FileSystem) -> None:
        """Its first job is to clear up after any put that a crash cut short."""
        self._driver, self._files = driver, files
        self._lock = threading.RLock()
        self._may_have_drafts = True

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
        self._driver.call(lambda: post(self._files, load))
        check_done(typist.type(COMMAND))
