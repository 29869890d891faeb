"""A visit to CTSS itself: a line on which the visitor logs in and gives commands."""

import secrets
from collections import deque
from collections.abc import Callable
from typing import Literal, Protocol

from .._errors import Error, HungUpError
from .._letters import plain
from .._line import Output, State, check_typable
from .messages import Connected, Event, Mark

CHARACTERS_A_SECOND = 20_000  # a host makes a program that prints for ever wait
_TYPE_AHEAD = 20  # lines
_MOST_PAPER, _MOST_MARKS = 200_000, 2000  # characters, and pieces of text
_ADVICE = (
    "Type “login visitor” for an account of your own, then try “listf”; “logout” ends. For ELIZA, type "
    "“r eliza” and then the number of a script, such as “100”, and end what you say with an empty line. "
    "As in 1965, # rubs out a character, and @ and ? wipe out the line."
)


class Keyboard(Protocol):
    """Of a line. None of these waits."""

    def send(self, *lines: str) -> None: ...

    def interrupt(self) -> None: ...

    def quit(self) -> None: ...


class LineSession:
    """Its host connects a line, and hands it all that the line does. It keeps its paper over a reload."""

    def __init__(self, stirred: Callable[[], object] = lambda: None) -> None:
        """`stirred` is called when the visitor types, comes, goes or hangs up."""
        self.token, self.state = secrets.token_urlsafe(24), State.BUSY
        self.listener: Callable[[Event], None] | None = None
        self._stirred = stirred
        self._line: Keyboard | None = None
        self._typing, self._paper, self._paper_used = deque[str](), deque[Mark](), 0

    # For the page

    def attach(self, listener: Callable[[Event], None]) -> Connected:
        """A second tab with the same token takes the line over."""
        if self.listener != listener:
            self._tell({"event": "freed"})
        self.listener = listener
        self._stirred()
        return {"token": self.token, "paper": list(self._paper), "state": self.state.value}

    def detach(self) -> None:
        self.listener = None
        self._stirred()

    def send(self, line: str) -> None:
        check_typable(line := plain(line))
        if self.state is State.CLOSED:
            raise HungUpError("This line is closed. Start again.")
        if len(self._typing) >= _TYPE_AHEAD:
            raise Error("That line was not sent: the machine has not read the others yet. Wait for it.")
        self._typing.append(line)
        self._stirred()
        self._type()

    def press(self, key: Literal["interrupt", "quit"]) -> None:
        """Either key throws away what was typed ahead."""
        if self._line and self.state is not State.CLOSED:
            self._typing.clear()
            getattr(self._line, key)()

    def close(self) -> None:
        self.set(State.CLOSED)
        self.detach()

    # For the host

    def connect(self, line: Keyboard) -> None:
        self._line = line
        self.mark("notice", _ADVICE)

    def hear(self, output: Output) -> None:
        self.mark("printed", output.text)
        self.mark("notice", output.notice)
        self.mark("fault", str(output.refusal or ""))
        self.set(output.state)
        self._type()

    def set(self, state: State) -> None:
        if self.state not in (state, State.CLOSED):
            self.state = state
            self._tell({"event": "state", "state": state.value})

    def mark(self, kind: str, text: str) -> None:
        """Put text on the paper."""
        if not text and kind != "typed":
            return
        self._paper.append({"kind": kind, "text": text})
        self._paper_used += len(text)
        while self._paper_used > _MOST_PAPER or len(self._paper) > _MOST_MARKS:
            self._paper_used -= len(self._paper.popleft()["text"])
        self._tell({"event": "mark", "kind": kind, "text": text})

    def _type(self) -> None:
        """A line is shown only when the guest takes it, for only then is it known not to be a password."""
        while self._line and self._typing and self.state not in (State.BUSY, State.CLOSED):
            typed = self._typing.popleft()
            if self.state is not State.PASSWORD:
                self.mark("typed", typed)
            try:
                self._line.send(typed)
            except HungUpError:
                pass  # its last words are yet to be heard
            except Error as error:
                self.mark("fault", str(error))
                continue
            self.set(State.BUSY)

    def _tell(self, event: Event) -> None:
        if self.listener:
            self.listener(event)
