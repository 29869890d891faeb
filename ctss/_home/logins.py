"""Lines, and the accounts that are lent to them: a visitor's, or a stand-in for a user who is already on."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from .._disk import accounts, quotas, sharing
from .._disk.accounts import Account
from .._disk.masters import reset_visitor
from .._disk.names import FileName
from .._errors import Error, FileError, FullError
from .._line import Output, State
from .._notices import warn
from .._supervisor.lines import OWNER_LINES, PUBLIC_LINES, Call
from . import housekeeping
from .installation import Installation
from .thread import SharedLine

VISITORS = [f"V{n:02}" for n in range(1, OWNER_LINES + 1)]
FIRST_VISITOR_NUMBER = 9001
VISITOR_QUOTA = 400  # records
_STAND_INS = [f"AIDE{n:02}" for n in range(1, OWNER_LINES + 1)]
_TAKEN = "That account is taken. Type  login visitor  for a free one, with ELIZA in it."
_REQUEST = re.compile(r"\s*rquest\s+\S+\s+\S", re.IGNORECASE)
_QUEUED = "Requests are served when whoever runs this system gives the command `ctss output`."
_PATIENCE = 5.0  # seconds; CTSS logs out a caller who has hung up at its next clock trap


@contextmanager
def _excused() -> Iterator[None]:
    """A chore that fails, as in a full account, must not keep anyone from logging in."""
    try:
        yield
    except FileError as error:
        warn(f"Housekeeping: {error}")


class Logins:
    def __init__(self, system: Installation) -> None:
        self._system = system
        self._lent: dict[str, Call] = {}  # guarded by the file agent's lock
        self._visitors: dict[str, SharedLine] = {}  # the last line that each account was lent to

    def dial(self, for_owner: bool) -> "CtssLine":
        driver, limit = self._system.thread, OWNER_LINES if for_owner else PUBLIC_LINES
        return CtssLine(self, driver.dial(limit))

    def _wait_for_logouts(self, names: set[str]) -> None:
        driver, deadline = self._system.thread, time.monotonic() + _PATIENCE
        while driver.call(driver.ctss.lines.leaving) & names and time.monotonic() < deadline:
            time.sleep(0.01)

    def before_password(self) -> None:
        system = self._system
        shared = {name for name, account in system.accounts().items() if account.is_shared}
        self._wait_for_logouts(shared)
        self._trim_accounting()
        with _excused(), system.orders() as orders:
            housekeeping.forget_cut_off_programs(system, orders, shared - set(system.logged_in()))
            housekeeping.restore_from_masters(system, orders)

    def _user_on(self, call: Call) -> str | None:
        driver = self._system.thread
        return driver.call(lambda: driver.ctss.lines.account_on(call))

    def after_password(self, call: Call) -> None:
        """The last user may have been logged out only as this one came in."""
        if name := self._user_on(call):
            with self._system.orders() as orders:
                housekeeping.forget_cut_off_programs(self._system, orders, [name])

    def before_command(self, call: Call, command: str) -> None:
        system = self._system
        if sharing.needs_preparing(command) and (name := self._user_on(call)):
            with _excused(), system.orders() as orders:
                if account := system.accounts().get(name):
                    system.look(lambda: sharing.prepare(system.files, orders, account, command))

    def after_filing_over_quota(self, call: Call) -> str:
        """Returns what to tell the user, if anything."""
        system, kept = self._system, []
        with _excused(), system.orders() as orders:
            if name := self._user_on(call):
                account = system.account(name)
                kept = system.look(lambda: quotas.make_permanent(system.files, orders, account))
        if not kept:
            return ""
        system.save()
        return quotas.notice_of(kept)

    def clear_visitors(self, names: Sequence[str] = VISITORS) -> None:
        """Empty those of these accounts that nobody has."""
        system = self._system
        with suppress(Error):  # an account is emptied again before it is lent
            self._wait_for_logouts(set(names))
            with system.orders() as orders:
                known, taken = system.accounts(), self._taken()
                for folder in (known[name].folder for name in names if name in known and name not in taken):
                    reset_visitor(orders, system.disks, folder, system.directory(folder), {})

    def send_visitors_away(self) -> None:
        """Before CTSS is shut down."""
        lines, self._visitors = self._visitors, {}
        for line in lines.values():
            line.close()
        if lines:
            self.clear_visitors(list(lines))

    def _trim_accounting(self) -> None:
        with _excused(), self._system.orders() as orders:
            self._system.look(lambda: quotas.trim_accounting(self._system.files, orders))

    def _taken(self) -> set[str]:
        self._lent = {name: call for name, call in self._lent.items() if call.state is not State.CLOSED}
        return {*self._system.logged_in(), *self._lent}

    def _lend(self, names: Sequence[str], call: Call) -> str | None:
        """The first of these accounts that is free."""
        self._lent = {name: other for name, other in self._lent.items() if other is not call}
        taken = self._taken()
        name = next((name for name in names if name not in taken), None)
        if name:
            self._lent[name] = call
        return name

    def lend_visitor(self, line: SharedLine, files: Mapping[FileName, Sequence[int]]) -> Account:
        system = self._system
        self._trim_accounting()
        with system.orders() as orders:
            name = self._lend(VISITORS, line.call)
            if name is None:
                raise FullError("Every visitor's account is in use. Try again when someone has left.")
            visitor, self._visitors[name] = system.account(name), line
            reset_visitor(orders, system.disks, visitor.folder, system.directory(visitor.folder), files)
        return visitor

    def lend_account(self, call: Call, name: str, privileges: int) -> Account:
        """The account itself if it is free and has the privileges, or else a stand-in with its directory."""
        system = self._system
        self._trim_accounting()
        with system.orders() as orders:
            account = system.account(name)
            lent = self._lend(([] if privileges & ~account.privileges else [account.name]) + _STAND_INS, call)
            assert lent  # there are as many stand-ins as lines
            if lent != account.name:
                known = system.accounts()
                number = known[lent].number if lent in known else accounts.free_number(known.values(), 9101)
                privileges |= account.privileges
                account = Account(
                    lent, number, accounts.random_password(), account.home, privileges, account.problem
                )
                system.write_accounts(orders, known | {lent: account})
        return account


class CtssLine:
    """A line to CTSS. It adds the host's part in logging in, which a thread of its own does, in order."""

    def __init__(self, logins: Logins, line: SharedLine) -> None:
        self._logins, self._line, self._call = logins, line, line.call
        self.when_news, self.interrupt, self.quit = line.when_news, line.interrupt, line.quit
        self._helper = ThreadPoolExecutor(1, "chores")
        self._last_chore: Future[None] | None = None
        self._gave_password = False
        self._visited: list[str] = []
        self._recent = ""  # the end of what has been printed since the last ready line
        self._after_chores = Output("", State.BUSY)  # is told when they are done

    def send(self, *lines: str) -> None:
        state, is_behind = self._call.state, self._last_chore and not self._last_chore.done()
        if state in (State.COMMAND, State.PASSWORD) or (
            state is not State.CLOSED and (self._gave_password or is_behind)
        ):
            self._do(partial(self._prepare_and_send, state, lines))
        else:
            self._line.send(*lines)

    def _do(self, chore: Callable[[], None]) -> None:
        def do() -> None:
            try:
                chore()
            except Error as error:
                if self._call.state is not State.CLOSED:
                    self._after_chores = replace(self._after_chores, refusal=error)
            finally:
                self._line.count_chores(-1)

        self._line.count_chores(1)
        self._last_chore = self._helper.submit(do)

    def _prepare_and_send(self, state: State, lines: Sequence[str]) -> None:
        if self._gave_password:
            self._logins.after_password(self._call)
        self._gave_password = state is State.PASSWORD
        if self._gave_password:
            self._logins.before_password()
        elif state is State.COMMAND and len(lines) == 1 and accounts.LOGIN_VISITOR.fullmatch(lines[0]):
            notice = f"You are visitor {self.log_in_visitor({})}. Its files are cleared when you leave."
            self._after_chores = replace(self._after_chores, notice=notice)
            return
        elif state is State.COMMAND and lines:
            self._logins.before_command(self._call, lines[0])
            if _REQUEST.match(lines[0]):
                self._after_chores = replace(self._after_chores, notice=_QUEUED)
        self._line.send(*lines)

    def wait_for_news(self) -> None:
        """For a process that has joined this one."""
        self.when_news((news := threading.Event()).set)
        news.wait()

    def log_in_visitor(self, files: Mapping[FileName, Sequence[int]]) -> str:
        name = self._log_in(self._logins.lend_visitor(self._line, files))
        self._visited.append(name)
        return name

    def log_in_as(self, name: str, privileges: int = accounts.NONE) -> str:
        """With no password: for the owner's own commands."""
        return self._log_in(self._logins.lend_account(self._call, name, privileges))

    def _log_in(self, account: Account) -> str:
        self._line.send(f"login {account.name}", account.password)
        return account.name

    def read(self, timeout: float | None = None) -> Output:
        output = self._line.read(timeout)
        self._recent = self._recent[-200:] + output.text
        if "ALREADY LOGGED IN" in output.text:
            output = replace(output, notice=_TAKEN)
        if output.state is State.BUSY:
            return output
        recent, self._recent = self._recent, ""
        if output.state is State.COMMAND and quotas.LEFT_TEMPORARY in recent.upper() and not output.refusal:
            self._do(partial(self._rescue_file, output.text))
            return Output("", State.BUSY, output.work)
        told, self._after_chores = self._after_chores, Output("", State.BUSY)
        notice, refusal = output.notice or told.notice, output.refusal or told.refusal
        return replace(output, text=told.text + output.text, notice=notice, refusal=refusal)

    def _rescue_file(self, ready_line: str) -> None:
        self._after_chores = Output(ready_line, State.BUSY)
        with suppress(Error):
            self._after_chores = replace(
                self._after_chores, notice=self._logins.after_filing_over_quota(self._call)
            )

    def close(self) -> None:
        self._line.close()
        threading.Thread(target=self._clear_up, name="cleaner").start()

    def _clear_up(self) -> None:
        self._helper.shutdown()
        visited, self._visited = self._visited, []
        if visited:  # CTSS logs the visitor out only at its next clock trap
            self._logins.clear_visitors(visited)
