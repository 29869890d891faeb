"""A visit to CTSS itself: a line on which the visitor logs in and gives commands."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from .._errors import Error, HungUpError
from .._home.service import Service
from .._letters import plain
from .._line import Line, State
from .._server.transcripts import NOTICE_FOR_A_LINE
from .._server.workers import Workers
from .._session import check_typable
from .messages import IDLE, Connected, Event, Mark

_TYPE_AHEAD = 20  # lines
_MOST_PAPER, _MOST_MARKS = 200_000, 2000  # characters, and pieces of text
_CHARACTERS_A_SECOND = 20_000  # a program that prints for ever is made to wait
_ADVICE = (
    "Type “login visitor” for an account of your own, then try “listf”; “logout” ends. For ELIZA, type "
    "“r eliza” and then the number of a script, such as “100”, and end what you say with an empty line. "
    "As in 1965, # rubs out a character, and @ and ? wipe out the line."
)


class LineSession:
    """For the event loop's thread. It keeps its paper, for a page that is reloaded."""

    def __init__(self, service: Service, workers: Workers, has_transcripts: bool) -> None:
        self._service, self._workers, self._has_transcripts = service, workers, has_transcripts
        self.token, self.state = secrets.token_urlsafe(24), State.BUSY
        self.listener: Callable[[Event], None] | None = None
        self._line: Line | None = None
        self._wants_typing = asyncio.Event()
        self._keys_pressed = 0  # each throws away what was typed ahead
        self._paper: deque[Mark] = deque()
        self._paper_used = 0
        self._typing: asyncio.Queue[str | None] = asyncio.Queue()  # None ends the visit
        self._is_ending = False
        self._task = asyncio.create_task(self._live())

    def attach(self, listener: Callable[[Event], None]) -> Connected:
        """A second tab with the same token takes the line over."""
        if self.listener != listener:
            self._tell({"event": "freed"})
        self.listener = listener
        return {"token": self.token, "paper": list(self._paper), "state": self.state.value}

    def send(self, line: str) -> None:
        check_typable(plain(line))
        if self._is_ending or self.state is State.CLOSED:
            raise HungUpError("This line is closed. Start again.")
        if self._typing.qsize() >= _TYPE_AHEAD:
            raise Error("That line was not sent: the machine has not read the others yet. Wait for it.")
        self._typing.put_nowait(plain(line))

    async def end(self) -> None:
        if not self._is_ending and not self._task.done():
            self._is_ending = True
            self._forget_typing()
            self._typing.put_nowait(None)
            if self._line:
                with suppress(Error):
                    await self._workers.wait(self._line.close)
        await asyncio.wait([self._task])

    async def press(self, key: str) -> None:
        if self._line and self.state is not State.CLOSED and not self._is_ending:
            self._forget_typing()
            self._keys_pressed += 1
            await self._workers.wait(self._line.interrupt if key == "interrupt" else self._line.quit)

    async def _live(self) -> None:
        try:
            await self._work()
        except Error as error:
            if not self._is_ending:
                self._mark("fault", str(error))
        finally:
            self._set(State.CLOSED)

    async def _work(self) -> None:
        line = self._line = await self._workers.wait(self._workers.share.dial, self._service.dial)
        self._mark("notice", _ADVICE)
        self._mark("notice", NOTICE_FOR_A_LINE if self._has_transcripts else "")
        tasks = [asyncio.create_task(job) for job in (self._copy(line), self._type(line))]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            with suppress(Error):
                await self._workers.wait(line.close)

    async def _copy(self, line: Line) -> None:
        while self.state is not State.CLOSED:
            output = await self._workers.wait(line.read)
            self._mark("printed", output.text)
            self._mark("notice", output.notice)
            self._set(output.state)
            await asyncio.sleep(len(output.text) / _CHARACTERS_A_SECOND)

    def _set(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            self._tell({"event": "state", "state": state.value})
        if state in (State.BUSY, State.CLOSED):
            self._wants_typing.clear()
        else:
            self._wants_typing.set()

    async def _type(self, line: Line) -> None:
        """A line is shown only when the guest takes it, for only then is it known not to be a password."""
        while (typed := await self._next_line()) is not None:
            keys = self._keys_pressed
            try:
                await asyncio.wait_for(self._wants_typing.wait(), IDLE)
            except TimeoutError:
                return self._mark("notice", "The program never came back for that line, so it was cut off.")
            if keys != self._keys_pressed:
                continue
            waiting = self.state
            if waiting is not State.PASSWORD:
                self._mark("typed", typed)
            self._set(State.BUSY)
            try:
                await self._workers.wait(line.send, typed)
            except HungUpError:
                pass  # `_copy` has yet to show the last words
            except Error as error:
                self._mark("fault", str(error))
                self._set(waiting)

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

    def _tell(self, event: Event) -> None:
        if self.listener:
            self.listener(event)

    def _mark(self, kind: str, text: str) -> None:
        """Put text on the paper."""
        if not text and kind != "typed":
            return
        self._paper.append({"kind": kind, "text": text})
        self._paper_used += len(text)
        while self._paper_used > _MOST_PAPER or len(self._paper) > _MOST_MARKS:
            self._paper_used -= len(self._paper.popleft()["text"])
        self._tell({"event": "mark", "kind": kind, "text": text})
