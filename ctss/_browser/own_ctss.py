"""A CTSS that is one visitor's alone. It runs by the wall clock while a line is open, and only then.

What is saved is always a fork that has been shut down. So the tab may be closed at any moment, and the disks
never need the salvager.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from emu7094 import Disks, Stop

from .._bucket import Bucket
from .._disk import accounts, quotas, sharing, transfer
from .._disk.accounts import Account
from .._disk.filesystem import FileSystem
from .._disk.names import from_host_name, to_host_name
from .._disk.orders import DRAFT, FileOrders
from .._errors import AccountError, Error, FileError
from .._line import Output, State
from .._page.line_session import CHARACTERS_A_SECOND, LineSession
from .._page.messages import Directory, Placed
from .._supervisor.lamps import Lamps, Reading
from .._supervisor.lines import Call
from .._supervisor.private import carry_out
from .._supervisor.running import RunningCtss

#: The account that `login visitor` gives. A server empties the visitors' accounts, so it is none of those.
OWN_ACCOUNT = "ME"
_WELCOME = (
    f"This CTSS is yours alone, and your account is {OWN_ACCOUNT}. Press Files to move files in and out, "
    "or to choose whether this computer keeps them. If it does not, they go with this page."
)
_MOST_UNREAD = 4096  # characters
_STINT = 0.02  # seconds of work, between which the page's requests are answered
_QUIET = 2.0  # seconds for which a program has waited for typing, after which its files are saved


def store_of(disks: Disks) -> bytes:
    """As `ctss disk restore` takes it."""
    with tempfile.TemporaryDirectory() as scratch:
        disks.save()
        disks.copy_to(path := Path(scratch, "disks.sqlite"))
        return path.read_bytes()


class OwnCtss:
    """It is its line's `Keyboard`, and its page's `OwnFiles`."""

    def __init__(self, disks: Disks, authentic: bool, save: Callable[[bytes], object]) -> None:
        self._files, self._authentic, self._store = FileSystem(disks), authentic, save
        self._ctss: RunningCtss | None = None
        self._session: LineSession | None = None
        self._lamps, self._printing = Lamps(), Bucket(0, CHARACTERS_A_SECOND)
        self._recent = ""  # the end of what has been printed since the last ready line
        self._save_at: float | None = None
        self._is_used = False  # until then there is nothing of the visitor's to save

    def _booted(self) -> RunningCtss:
        if not self._ctss:
            self._ctss = RunningCtss(self._files.disks, datetime.now()).boot(self._authentic)
            self._files, self._pacer = self._ctss.files, self._ctss.pacer(datetime.now)
        return self._ctss

    def _settle(self) -> None:
        """Directories can be trusted only between the supervisor's changes."""
        if self._ctss:
            self._ctss.settle(Stop.LIMIT)

    @contextmanager
    def _orders(self) -> Iterator[FileOrders]:
        self._settle()
        yield (orders := FileOrders())
        if orders.loads:
            carry_out(ctss := self._booted(), orders)
            if self._authentic:  # the visitor does not wait for the time that the file agent took
                self._pacer = ctss.pacer(datetime.now)

    def _save(self) -> None:
        self._save_at = None
        if self._is_used:
            self._store(self.backup())

    # The line

    @property
    def has_line(self) -> bool:
        return self._session is not None and self._session.state is not State.CLOSED

    def dial(self) -> LineSession:
        if self._session:
            self._hang_up(self._session)
        call = self._booted().lines.dial(most_unread=_MOST_UNREAD)
        assert call  # the lines outnumber those who can be leaving
        self._call: Call = call
        self._session = LineSession()
        self._session.connect(self)
        return self._session

    def _hang_up(self, session: LineSession) -> None:
        self._session = None
        self._call.close()
        self._save()
        session.set(State.CLOSED)

    def send(self, *lines: str) -> None:
        if self._call.state is State.COMMAND:
            lines = self._prepared(lines)
        self._call.send(*lines)

    def _prepared(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """Do the host's part for a command. A chore that fails, as in a full account, does not hold it up."""
        with suppress(FileError), self._orders() as orders:
            if not (user := self._user()):
                quotas.trim_accounting(self._files, orders)
            elif sharing.needs_preparing(lines[0]):
                sharing.prepare(self._files, orders, self._account(user), lines[0])
        if not (self._session and accounts.LOGIN_VISITOR.fullmatch(lines[0])):
            return lines
        self._session.mark("notice", _WELCOME)
        return f"login {OWN_ACCOUNT}", self._account(OWN_ACCOUNT).password

    def interrupt(self) -> None:
        self._call.interrupt()

    def quit(self) -> None:
        self._call.quit()

    def step(self) -> float | None:
        """Gives the seconds until there is more to do, or None if there is no line."""
        if not (session := self._session):
            return None
        try:
            end, rest = time.monotonic() + _STINT, 0.0
            while not rest and session.state is not State.CLOSED and time.monotonic() < end:
                rest = self._advance(session)
            if session.state is State.CLOSED:
                self._hang_up(session)
        except Error as error:  # CTSS has halted. The last save stands.
            session.mark("fault", str(error))
            session.set(State.CLOSED)
            self._session = None
        return rest if self._session else None

    def _advance(self, session: LineSession) -> float:
        ctss, call = self._booted(), self._call
        stop, rest = self._pacer.step()
        if self._authentic and not ctss.kernel.settled and stop is not Stop.HALT:
            ctss.lines.collect()  # a real supervisor is at work for seconds on end
        else:
            ctss.settle(stop)
            rest *= not ctss.attend()
        now = time.monotonic()
        if pause := self._printing.add(0, now):
            return min(rest, pause)
        if call.has_news:
            self._printing.add(len((output := call.read()).text), now)
            session.hear(self._dealt_with(output, now))
            return 0 if call.is_held or output.state is not call.state else rest
        if self._save_at and call.state is not State.BUSY:
            if now >= self._save_at:
                self._save()
            return min(rest, _QUIET)
        return rest

    def _dealt_with(self, output: Output, now: float) -> Output:
        """A command is seen to end only once its files have been saved."""
        self._recent, self._save_at = self._recent[-200:] + output.text, now + _QUIET
        if output.state is not State.COMMAND:
            return output
        self._is_used |= bool(user := self._user())
        recent, self._recent = self._recent, ""
        if user and quotas.LEFT_TEMPORARY in recent.upper():
            with suppress(FileError), self._orders() as orders:
                if names := quotas.make_permanent(self._files, orders, self._account(user)):
                    output = replace(output, notice=quotas.notice_of(names))
        self._save()
        return output

    def reading(self) -> tuple[Reading, int]:
        """The lamps, and how many are logged in."""
        return self._lamps.read([self._ctss.machine] if self._ctss else []), int(bool(self._user()))

    # Files

    def _user(self) -> str | None:
        return self._ctss.lines.account_on(self._call) if self._ctss and self._session else None

    def _account(self, user: str | None) -> Account:
        self._settle()
        name = (user or self._user() or OWN_ACCOUNT).upper()
        if account := accounts.read(self._files).get(name):
            return account
        raise AccountError(f"There is no account {name}. Choose another.")

    def directory(self, user: str | None) -> Directory:
        account = self._account(user)
        files = self._files.directory(account.folder)
        return {
            "user": account.name,
            "users": sorted(name for name in accounts.read(self._files) if not accounts.is_ours(name)),
            "names": sorted(to_host_name(name) for name in files if name != DRAFT),
        }

    def get(self, user: str | None, name: str) -> bytes:
        file = from_host_name(name)
        return transfer.to_bytes(self._files.read(self._account(user).folder, file), file)

    def put(self, user: str | None, name: str, data: bytes, replace: bool) -> Placed:
        if self._session and self._call.state is State.BUSY:
            raise FileError("CTSS is busy with your last command. Wait for it, or press Quit.")
        account, file = self._account(user), from_host_name(name)
        directory = self._files.directory(account.folder)
        old = self._files.read_if_any(account.folder, file)
        words = transfer.from_host(data, file, name, None, old or ())
        if file in directory and not replace:
            return {"name": str(file), "done": words == old}
        with self._orders() as orders:
            orders.put(account.folder, directory, file, words)
        self._is_used = True
        self._save()
        return {"name": str(file), "done": True}

    def backup(self) -> bytes:
        if not self._ctss:
            return store_of(self._files.disks)
        self._settle()
        self._files.disks.save()  # to memory, so that each fork has only its own changes to pack
        (twin := self._ctss.fork()).shut_down()
        return store_of(twin.files.disks)
