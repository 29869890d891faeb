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

    def send(self, *lines: str) -> None:
        if self._state is State.CLOSED:
            raise HungUpError("The conversation is over. Start another.")
        before = self.eliza.machine.instructions
        try:
            printed = "".join(f"{reply}\n" for reply in map(self.eliza.type, lines) if reply)
        except Error:
            self.close()
            raise
        if self._authentic:
            time.sleep((self.eliza.machine.instructions - before) * _INSTRUCTION_SECONDS)
        self._tell(printed)

    def _tell(self, printed: str) -> None:
        with self._changed:
            self._printed += printed
            self._is_news = True
            self._changed.notify_all()

    def read(self, timeout: float | None = None) -> Output:
        with self._changed:
            self._changed.wait_for(lambda: self._is_news or self._state is State.CLOSED, timeout)
            printed, self._printed, self._is_news = self._printed, "", False
            return Output(printed, self._state)

    def interrupt(self) -> None:
        self._tell("")

    def quit(self) -> None:
        self.close()

    def close(self) -> None:
        self._state = State.CLOSED
        self._tell("")
