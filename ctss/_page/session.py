"""One visitor's time at a typewriter. Unless the page has its own paper, it keeps that over a reload."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .._errors import Error, HungUpError
from .._line import State
from .._server.workers import Workers

Message = dict[str, Any]
Listener = Callable[[Message], None]

IDLE = 15 * 60  # seconds without typing, after which the line goes to someone else
LONGEST_INPUT = 2000  # characters
_TYPE_AHEAD = 20  # lines
_MOST_PAPER, _MOST_MARKS = 200_000, 2000  # characters, and pieces of text


class PageSession(ABC):
    """For the event loop's thread, but for the methods that say otherwise."""

    def __init__(self, about: Message, workers: Workers, keeps_paper: bool = True) -> None:
        self.keeps_paper = keeps_paper
        self.token = secrets.token_urlsafe(24)
        self.state = State.BUSY
        self.listener: Listener | None = None
        self._about, self._workers, self._loop = about, workers, asyncio.get_running_loop()
        self._paper: deque[Message] = deque()
        self._paper_used = 0
        self._typing: asyncio.Queue[str | None] = asyncio.Queue()  # None ends the visit
        self._is_ending = False
        self._task = asyncio.create_task(self._live())

    @abstractmethod
    async def _work(self) -> None:
        """Get a line, serve it until `_next_line` gives None or the guest hangs up, and free it."""

    @abstractmethod
    def _cut_short(self) -> None:
        """In any thread: make `_work` stop waiting for the guest."""

    async def press(self, key: str) -> None:
        raise Error(f"There is no {key} key in a conversation. Take a plain CTSS line for that.")

    def when_over(self, action: Callable[[], None]) -> None:
        self._task.add_done_callback(lambda _: action())

    def skip(self) -> None:  # noqa: B027
        """Stop waiting as a real 7094 would make one wait, if the session can."""

    def attach(self, listener: Listener) -> None:
        """A second tab with the same token takes the visit over."""
        if self.listener and self.listener != listener:
            self.listener({"event": "moved"})
        self.listener = listener
        listener({"event": "visit", **self._so_far(), "state": self.state.value})

    def _so_far(self) -> Message:
        return {"token": self.token, "about": self._about, "paper": list(self._paper)}

    def type(self, line: str) -> None:
        if self._is_ending or self.state is State.CLOSED:
            raise HungUpError("This line is closed. Start again.")
        if self._typing.qsize() >= _TYPE_AHEAD:
            raise Error("That line was not sent: the machine has not read the others yet. Wait for it.")
        self._typing.put_nowait(line)

    async def end(self) -> None:
        if not self._is_ending and not self._task.done():
            self._is_ending = True
            self._forget_typing()
            self._typing.put_nowait(None)
            with suppress(Error):
                await self._workers.wait(self._cut_short)
        await asyncio.wait([self._task])

    async def _live(self) -> None:
        try:
            await self._work()
        except Error as error:
            if not self._is_ending:
                self._mark("fault", str(error))
        finally:
            self._set(State.CLOSED)

    async def _next_line(self) -> str | None:
        try:
            async with asyncio.timeout(IDLE):
                return await self._typing.get()
        except TimeoutError:
            self._mark("notice", f"Nothing was typed for {IDLE // 60} minutes, so the line has been freed.")
            return None

    def _forget_typing(self) -> None:
        while not self._typing.empty():
            self._typing.get_nowait()

    def _tell(self, message: Message) -> None:
        if self.listener:
            self.listener(message)

    def _set(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            self._tell({"event": "state", "state": state.value})

    def _mark(self, kind: str, text: str, **more: Any) -> None:
        """Put text on the paper."""
        if not text and kind != "typed":
            return
        mark = {"kind": kind, "text": text, **more}
        if self.keeps_paper:
            self._paper.append(mark)
            self._paper_used += len(text)
        while self._paper_used > _MOST_PAPER or len(self._paper) > _MOST_MARKS:
            self._paper_used -= len(self._paper.popleft()["text"])
        self._tell({"event": "mark", **mark})
