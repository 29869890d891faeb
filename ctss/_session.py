"""A typewriter for programs: type a line, and get back all that CTSS prints until it wants another."""

import time
from contextlib import suppress
from typing import Self

from ._arguments import checked
from ._errors import DiskError, Error, HungUpError, TimedOutError
from ._line import Line, LoopingError, State, check_logged_in, check_typable, trim
from ._notices import progress

TIMEOUT = 60.0
_MOST_OUTPUT = 8_000_000  # characters from one command


class Typist:
    """Waits on a line."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.state = State.BUSY
        #: What was printed since the last typing.
        self.printed = ""

    def type(self, *lines: str, timeout: float = TIMEOUT, most_work: int | None = None) -> str:
        self.line.send(*lines)
        return self.wait(timeout, most_work)

    def wait(self, timeout: float = TIMEOUT, most_work: int | None = None) -> str:
        """Until the guest wants typing or hangs up. `most_work` bounds its instructions as well."""
        deadline, self.printed, self.state = time.monotonic() + timeout, "", State.BUSY
        while True:
            output = self.line.read(0.1)
            self.printed += output.text
            self.state = output.state
            if output.notice:
                progress(output.notice)
            if isinstance(output.refusal, DiskError):  # the command may have run
                raise DiskError(f"{output.refusal}{self._last_words}")
            if output.refusal:
                raise output.refusal
            if self.state is not State.BUSY:
                return trim(self.printed)
            if (most_work is not None and output.work > most_work) or len(self.printed) > _MOST_OUTPUT:
                raise LoopingError(f"The program seems to be in a loop. Quit it.{self._last_words}")
            if time.monotonic() > deadline:
                cure = "Allow more time, or quit the program."
                raise TimedOutError(
                    f"CTSS was still busy after {timeout:g} seconds. {cure}{self._last_words}"
                )

    @property
    def _last_words(self) -> str:
        last = trim(self.printed[-500:])
        return f" It had printed:\n{last}" if last else ""

    def quit(self, timeout: float = TIMEOUT) -> str:
        self.line.quit()
        return self.wait(timeout)

    def expect_login(self, printed: str) -> None:
        check_logged_in(printed, self.state)

    def log_out(self) -> None:
        """A plain hang-up would leave the running program saved in the account."""
        with suppress(Error):
            if self.state is not State.COMMAND:
                self.quit(timeout=5)
            self.type("logout", timeout=5)
        with suppress(Error):
            self.line.close()
        self.state = State.CLOSED


class Session:
    """One user, logged in. Get one from `System.login`; use it from one thread at a time."""

    def __init__(self, typist: Typist, user: str) -> None:
        self._typist, self._user = typist, user

    def __repr__(self) -> str:
        states = {
            State.COMMAND: "at command level",
            State.BUSY: "running a program",
            State.CLOSED: "logged out",
        }
        return (
            f"<Session: {self._user}, {states.get(self._typist.state, 'in a program that waits for a line')}>"
        )

    @property
    def at_command_level(self) -> bool:
        """True if the next line will be taken as a command, False if a program is still running."""
        return self._typist.state is State.COMMAND

    @checked
    def run(self, line: str, timeout: float = TIMEOUT) -> str:
        """Type one line: a command, or input for the running program. Returns what CTSS printed.

        After a TimedOutError the program is still running, and `quit` stops it.
        """
        check_typable(line)
        if self._typist.state is State.CLOSED:
            raise HungUpError("This session is over. Log in again.")
        return self._typist.type(line, timeout=timeout)

    def quit(self) -> str:
        """Send the quit signal, which goes back to command level. Returns what CTSS printed."""
        return self._typist.quit()

    def close(self) -> None:
        """Log out."""
        if self._typist.state is not State.CLOSED:
            self._typist.log_out()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
