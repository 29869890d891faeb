"""A conversation as a typewriter line, for telnet callers when there is no CTSS."""

import threading
from collections.abc import Callable

from .._line import Line, Output, State
from .conversation import Conversation
from .record import Record

NOTICE = (
    "This is our own 1966 ELIZA on a bare 7094, without CTSS. "
    "For Weizenbaum's, run `ctss install --kit KIT` (the README says where kits are published)."
)


class StandAloneLine(Line):
    """The machine runs in the thread that types."""

    def __init__(self, conversation: Conversation, after_turn: Callable[[Record], None] | None) -> None:
        self._after_turn = after_turn
        self._conversation, self._changed = conversation, threading.Condition()
        self._printed, self._state, self._is_news = conversation.greeting + "\n", State.INPUT, True

    def send(self, *lines: str) -> None:
        record, replies = self._conversation._record, []
        for line in lines:
            taken = len(record.turns)
            replies.append(self._conversation.say(line))
            if self._after_turn and len(record.turns) > taken:
                self._after_turn(record)
        self._tell("".join(f"{reply}\n" for reply in replies if reply))

    def _tell(self, printed: str) -> None:
        with self._changed:
            self._printed += printed
            self._is_news = True
            self._changed.notify_all()

    def read(self, timeout: float | None = None) -> Output:
        with self._changed:
            self._changed.wait_for(lambda: self._is_news or self._state is State.CLOSED, timeout)
            output = Output(self._printed, self._state, is_news=self._is_news or self._state is State.CLOSED)
            self._printed, self._is_news = "", False
            return output

    def interrupt(self) -> None:
        self._tell("")

    def quit(self) -> None:
        self.close()

    def close(self) -> None:
        self._conversation.close()
        self._state = State.CLOSED
        self._tell("")
