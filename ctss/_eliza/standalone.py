"""The stand-alone ELIZA as a typewriter line, so that every front end can use it in place of CTSS."""

import threading
import time
from collections.abc import Sequence

from .._errors import Error, HungUpError
from .._line import Output, State
from .bare import BareEliza

NOTICE = (
    "This is our own 1966 ELIZA on a bare 7094, without CTSS. "
    "For Weizenbaum's, run `ctss install --kit KIT` (the README says where kits are published)."
)
_INSTRUCTION_SECONDS = 3.5e-6  # on a real 7094


class StandAloneLine:
    """A machine of its own, which runs in the thread that types."""

    def __init__(self, cards: Sequence[str], authentic: bool = False) -> None:
        self.eliza = BareEliza(cards)
        self._authentic = authentic
        self._changed = threading.Condition()
        self._printed, self._state, self._is_news = self.eliza.greeting + "\n", State.INPUT, True
        self._pace(0)

    def _pace(self, before: int) -> None:
        """At a real 7094's speed, what has been printed is held back until it would have been."""
        seconds = (self.eliza.machine.instructions - before) * _INSTRUCTION_SECONDS
        self._began = time.monotonic()
        self._due = self._began + seconds * self._authentic

    def work(self) -> int:
        """The instructions that a real 7094 would have run since the last typing."""
        return int((min(time.monotonic(), self._due) - self._began) / _INSTRUCTION_SECONDS)

    def send(self, *lines: str) -> None:
        if self._state is State.CLOSED:
            raise HungUpError("The conversation is over. Start another.")
        before = self.eliza.machine.instructions
        try:
            printed = "".join(f"{reply}\n" for reply in map(self.eliza.type, lines) if reply)
        except Error:
            self.close()
            raise
        self._pace(before)
        self._tell(printed)

    def _tell(self, printed: str) -> None:
        with self._changed:
            self._printed += printed
            self._is_news = True
            self._changed.notify_all()

    def read(self, timeout: float | None = None) -> Output:
        with self._changed:
            self._changed.wait_for(lambda: self._is_news or self._state is State.CLOSED, timeout)
            if (early := self._due - time.monotonic()) > 0:
                patience = early if timeout is None else min(early, timeout)
                self._changed.wait_for(lambda: self._state is State.CLOSED, patience)
                if time.monotonic() < self._due:
                    return Output("", State.CLOSED if self._state is State.CLOSED else State.BUSY)
            printed, self._printed, self._is_news = self._printed, "", False
            return Output(printed, self._state)

    def interrupt(self) -> None:
        self._tell("")

    def quit(self) -> None:
        self.close()

    def close(self) -> None:
        self._state = State.CLOSED
        self._tell("")
