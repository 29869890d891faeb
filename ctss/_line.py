"""A typewriter line, as every front end sees it, whatever is at the other end."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from ._errors import AccountError, Error, HungUpError, TimedOutError

#: The supervisor lets a user fill a third of its input buffer: this many characters, at twelve bits each.
LONGEST_LINE = 280
_LOGIN_CHATTER = re.compile(r"^(W +\d|R \d*\.|Password|READY).*\n?", re.MULTILINE)


class State(Enum):
    BUSY = "busy"
    COMMAND = "command"  # CTSS waits for a command
    INPUT = "input"  # a program waits for typing
    PASSWORD = "password"  # the same, with the printer off
    CLOSED = "closed"


@dataclass(frozen=True)
class Output:
    text: str
    state: State  # once the text is printed; BUSY while any typing is still queued
    work: int = 0  # roughly the instructions run for this line since it last took typing
    notice: str = ""  # from the host, not from the guest
    refusal: Error | None = None  # why the host did not type the last line, or did not store its work
    is_news: bool = True  # false if the wait ran out first


class Line(Protocol):
    def send(self, *lines: str) -> None:
        """Queue lines of ASCII, and return at once. Each is typed when the guest waits for it."""

    def read(self, timeout: float | None = None) -> Output:
        """Wait for printing or a change of state. After the timeout, return with no text."""

    def interrupt(self) -> None: ...

    def quit(self) -> None: ...

    def close(self) -> None:
        """Hang up."""

    def when_news(self, notify: Callable[[], object]) -> None:
        """Call `notify` once, from any thread, when `read` need not wait."""


class LoopingError(TimedOutError):
    """The guest has computed or printed too much, however long that took."""


def check_typable(text: str) -> None:
    if wrong := re.search(r"[^\t -~]", text):
        raise Error(
            f"A typewriter has no key for {wrong[0]!r}, in column {wrong.start() + 1}. Use plain ASCII."
        )
    if len(text) > LONGEST_LINE:
        raise Error(f"That line has {len(text)} characters, and CTSS takes {LONGEST_LINE}. Split it.")


def trim(printed: str) -> str:
    """Without carriage returns, blanks at the ends of lines, or empty lines at the end."""
    return "\n".join(line.rstrip(" ") for line in printed.replace("\r", "").split("\n")).rstrip("\n")


def check_logged_in(printed: str, state: State) -> None:
    if state is State.CLOSED and not _LOGIN_CHATTER.sub("", printed).strip():
        raise HungUpError("CTSS hung up during the login. Try again.")
    if " LOGGED IN  " not in printed:
        said = _LOGIN_CHATTER.sub("", printed)
        cure = "`ctss user list --passwords` shows the accounts, and who is logged in."
        raise AccountError(f"CTSS refused the login. {cure} It said:\n{said}")
