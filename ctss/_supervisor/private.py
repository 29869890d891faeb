"""One user at a CTSS of their own, which runs only when it is asked to."""

from copy import deepcopy
from datetime import datetime
from typing import Self

from emu7094 import Disks, Machine, Stop, Typewriter

from .._disk import accounts
from .._disk.accounts import Account
from .._disk.filesystem import FileSystem
from .._disk.masters import Files, reset_visitor
from .._disk.orders import COMMAND, PORTER, FileOrders, check_done, post
from .._errors import AccountError
from .._line import LoopingError, State, check_logged_in, trim
from .lines import Call
from .running import RunningCtss

_VISITOR = "V01"
_MOST_WORK = 5_000_000_000  # instructions for a command; compiling all of SLIP takes 63 million


class PrivateCtss:
    """`log_in` makes one. Given the same typing, its forks do the same things."""

    def __init__(self, ctss: RunningCtss, call: Call, account: Account) -> None:
        self.ctss, self._call, self.account = ctss, call, account
        #: What CTSS printed when the line was dialled, and as the user logged in.
        self.dial_message = self.login_message = ""

    @property
    def machine(self) -> Machine:
        return self.ctss.machine

    @property
    def files(self) -> FileSystem:
        return self.ctss.files

    @property
    def typewriter(self) -> Typewriter:
        return self._call.typewriter

    @property
    def state(self) -> State:
        return self._call.state

    @property
    def is_in_core(self) -> bool:
        """Whether core B is this user's."""
        return self.ctss.kernel.user_in_core == self.ctss.kernel.user_on(self._call.typewriter.number)

    def fork(self) -> Self:
        return deepcopy(self, {id(self.account): self.account})

    def send(self, *lines: str) -> None:
        """Queue lines of ASCII. Each is typed, with its Enter, when the guest waits for it."""
        self._call.send(*lines)

    def quit(self) -> None:
        self._call.quit()

    def run(self, limit: int) -> Stop:
        """For at most `limit` instructions. IDLE means that typing is wanted, and none is queued."""
        return self.ctss.run(limit)

    def read(self) -> str:
        """What has been printed since the last call."""
        return self._call.read().text + self._call.typewriter.read()

    def command(self, line: str, limit: int = _MOST_WORK) -> str:
        """Type a line, and give all that is printed until more typing is wanted."""
        self.send(line)
        if self.run(limit) is Stop.LIMIT:
            raise LoopingError(f"`{line}` seems to be in a loop. It had printed:\n{trim(self.read()[-500:])}")
        return trim(self.read())

    def log_in(self) -> Self:
        self.run(_MOST_WORK)
        self.dial_message = self.read()
        self.send(f"login {self.account.name}", self.account.password)
        self.run(_MOST_WORK)
        self.login_message = self.read()
        check_logged_in(trim(self.login_message), self.state)
        return self


def log_in(disks: Disks, now: datetime, user: str | None = None, files: Files | None = None) -> PrivateCtss:
    """Boot on a fork of clean disks, and log in: as `user`, or as a visitor who has only `files`."""
    ctss = RunningCtss(disks.fork(), now).boot()
    caller = dial(ctss, user or _VISITOR)
    if not user:
        furnish(ctss, caller.account, files or {})
    return caller.log_in()


def dial(ctss: RunningCtss, user: str, model: str = "37") -> PrivateCtss:
    """A caller who has yet to log in."""
    account = accounts.read(ctss.files).get(user.upper())
    if account is None:
        raise AccountError(f"There is no account {user!r}. `ctss user list` shows them.")
    call = ctss.lines.dial(model=model)
    assert call  # nobody has left a line of a private system
    return PrivateCtss(ctss, call, account)


def furnish(ctss: RunningCtss, visitor: Account, files: Files) -> None:
    """Give a visitor's account these files, and the links to ELIZA."""
    orders = FileOrders()
    reset_visitor(orders, ctss.files.disks, visitor.folder, ctss.files.directory(visitor.folder), files)
    carry_out(ctss, orders)


def carry_out(ctss: RunningCtss, orders: FileOrders) -> None:
    """Have the file agent make changes. Every caller should be waiting to type."""
    if orders.loads:
        agent = dial(ctss, PORTER.name).log_in()
        try:
            for load in orders.loads:
                post(ctss.files, load)
                check_done(agent.command(COMMAND))
        finally:
            agent.command("logout")
