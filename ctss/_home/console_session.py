"""The operator's console of the running CTSS, which one client at a time may hold."""

from contextlib import suppress

import emu7094
from emu7094 import Stop

from .._errors import Error, HungUpError
from .thread import MachineThread


class ConsoleSession:
    def __init__(self, thread: MachineThread, user: str | None) -> None:
        """With `user`, a breakpoint in core B stops only the program of whoever is logged in by that name."""
        self._thread, self._user = thread, user
        self._console = emu7094.Console(thread.ctss.machine, driven=True)
        self._whose = ""
        thread.call(self._take)

    def execute(self, line: str) -> str:
        return self._thread.call(lambda: self._execute(line))

    def close(self) -> None:
        """CTSS runs on, with no breakpoints."""
        with suppress(HungUpError):  # it has been shut down
            self._thread.call(self.release)

    # In the machine's thread

    def _take(self) -> None:
        if self._thread.debugger:
            raise Error("Someone else is at this system's console. Quit that `ctss console` first.")
        self._thread.debugger = self

    def _execute(self, line: str) -> str:
        if self._thread.debugger is not self:
            raise HungUpError("This console has been closed. Open another.")
        text, whose, self._whose = self._console.execute(line), self._whose, ""
        return whose + text

    @property
    def paused(self) -> bool:
        return self._console.paused

    def notify(self, stop: Stop) -> None:
        kernel = self._thread.ctss.kernel
        user = kernel.name_of(kernel.user_in_core) if self._thread.ctss.machine.in_core_b else None
        if stop is Stop.BREAKPOINT and self._user and user and user != self._user:
            return
        self._console.notify(stop)
        if self.paused and user:
            self._whose = f"In the program of {user}.\n"

    def release(self) -> None:
        if self._thread.debugger is self:
            self._console.execute("quit")
            self._thread.debugger = None
