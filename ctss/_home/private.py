"""Boots a CTSS for one user, on disks that are never stored. It runs in the caller's thread."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from emu7094 import Disks

from .._disk.names import FileName
from .._line import Line, Output
from .._session import Typist
from .._supervisor.lines import ALL_LINES, Call
from .._supervisor.private import PrivateCtss
from .._supervisor.running import RunningCtss
from .driver import Result
from .installation import Installation
from .logins import Logins

_SLICE = 2_000_000  # instructions
Files = Mapping[FileName, Sequence[int]]


class _InlineLine(Line):
    """Waiting on it is what runs the machine."""

    def __init__(self, ctss: RunningCtss, call: Call) -> None:
        self._ctss, self.call = ctss, call

    def send(self, *lines: str) -> None:
        self.call.send(*lines)

    def read(self, timeout: float | None = None) -> Output:
        self._ctss.run(_SLICE)
        return self.call.read()

    def interrupt(self) -> None:
        self.call.interrupt()

    def quit(self) -> None:
        self.call.quit()

    def close(self) -> None:
        self.call.close()
        self._ctss.run(_SLICE)


class InlineDriver:
    def __init__(self, ctss: RunningCtss) -> None:
        self.ctss = ctss

    def call(self, job: Callable[[], Result]) -> Result:
        return job()

    def dial(self, limit: int) -> _InlineLine:
        call = self.ctss.lines.dial(limit)
        assert call  # a private system has a few callers at most
        return _InlineLine(self.ctss, call)

    def save(self) -> None:
        """There is no store."""


def log_in(disks: Disks, user: str | None = None, files: Files | None = None) -> PrivateCtss:
    """Boot on a fork of clean disks, and log in: as `user`, or as a visitor who has `files`."""
    driver = InlineDriver(RunningCtss(disks.fork(), datetime.now()).boot())
    logins, line = Logins(Installation.driven_by(driver)), driver.dial(ALL_LINES)
    account = logins.lend_account(line.call, user) if user else logins.lend_visitor(line.call, files or {})
    private = PrivateCtss(driver.ctss, line.call, account)
    typist = Typist(line)
    typist.wait()
    private.dial_message = typist.printed
    typist.expect_login(typist.type(f"login {account.name}", account.password))
    private.login_message = typist.printed
    return private


def write(private: PrivateCtss, files: Files) -> None:
    """Put files in the user's directory. The user should be at command level."""
    system, folder = Installation.driven_by(InlineDriver(private.ctss)), private.account.folder
    with system.orders() as orders:
        directory = system.directory(folder)
        for name, words in files.items():
            orders.put(folder, directory, name, words)
