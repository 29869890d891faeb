"""A visit to CTSS itself: a line on which the visitor logs in and gives commands."""

import asyncio
from contextlib import suppress

from .._errors import Error, HungUpError
from .._home.service import Service
from .._letters import plain
from .._line import Line, State
from .._server.transcripts import NOTICE_FOR_A_LINE
from .._server.workers import Workers
from .._session import check_typable
from .session import IDLE, PageSession

_CHARACTERS_A_SECOND = 20_000  # a program that prints for ever is made to wait
_ADVICE = (
    "Type “login visitor” for an account of your own, then try “listf” or “r eliza”; “logout” ends. "
    "As in 1965, # rubs out a character, and @ and ? wipe out the line."
)


class LineSession(PageSession):
    def __init__(self, service: Service, workers: Workers, has_transcripts: bool) -> None:
        self._service, self._has_transcripts = service, has_transcripts
        self._line: Line | None = None
        self._wants_typing = asyncio.Event()
        self._keys_pressed = 0  # each throws away what was typed ahead
        super().__init__({"mode": "line", "system": "ctss"}, workers)

    def type(self, line: str) -> None:
        check_typable(plain(line))
        super().type(plain(line))

    async def press(self, key: str) -> None:
        if self._line and self.state is not State.CLOSED and not self._is_ending:
            self._forget_typing()
            self._keys_pressed += 1
            await self._workers.wait(self._line.interrupt if key == "interrupt" else self._line.quit)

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
        super()._set(state)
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

    def _cut_short(self) -> None:
        if self._line:
            self._line.close()
