"""Carries one page's requests and answers over its web socket, and does a host's part for it."""

import asyncio
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import NoReturn

from aiohttp import WSCloseCode, WSMsgType, web

from .._bucket import Bucket
from .._errors import Error, FullError
from .._page.line_session import LineSession
from .._page.messages import IDLE, Facilities, Message
from .._page.page import Page
from .._scripts.problems import MAX_BYTES
from . import log
from .hall import Hall
from .limits import Share
from .transcripts import NOTICE, Transcript

LONGEST_MESSAGE = 4 * MAX_BYTES  # a script, with JSON's escapes, and a record with its cards
MOST_TOKENS, _TOKENS_A_SECOND = 120, 15  # a short request costs one
_BYTES_A_TOKEN = LONGEST_MESSAGE // 100  # so that a page can afford the longest
_COSTS = {"start": 15, "replay": 15, "dial": 15, "match": 15, "script": 5, "taught": 5}
_COSTS |= {"sources": 15, "build": 10}
#: These run no machine, and are answered even for an address that has no processor time left.
_FREE = ("hello", "watch", "resume", "end", "interrupt", "quit")
_MOST_UNSENT = 500  # messages; a page that is further behind is cut off, and can reconnect
_TOO_FAST = "That is more than one typewriter can send. Wait a moment, and try again."


class PageSocket:
    """It is its page's `Room`."""

    def __init__(self, hall: Hall, socket: web.WebSocketResponse, share: Share) -> None:
        self._hall, self._site, self._socket, self._share = hall, hall.site, socket, share
        self.dialogues, self.panel, self._page = hall.site.conversations, hall.panel, Page(self)
        self._tokens = Bucket(MOST_TOKENS, _TOKENS_A_SECOND)
        self._unsent = asyncio.Queue[Mapping[str, object]]()
        self._tasks: list[asyncio.Task[None]] = []
        self._idle: asyncio.TimerHandle | None = None

    async def serve(self) -> None:
        """Until the page goes away, or misbehaves."""
        self._tasks = [asyncio.create_task(job) for job in (self._listen(), self._write())]
        try:
            await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in self._tasks:
                task.cancel()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
                raise outcome

    async def _listen(self) -> None:
        try:
            async for message in self._socket:
                if message.type is WSMsgType.ERROR and isinstance(message.data, TimeoutError):
                    return  # it has missed a pong, as a sleeping laptop does
                request = None
                with suppress(ValueError, RecursionError):
                    request = json.loads(message.data) if message.type is WSMsgType.TEXT else None
                if not isinstance(request, dict) or self._tokens.level > 2 * MOST_TOKENS:
                    log.refusal(self._share.name, "a flood, or a message that no page sends")
                    await self._socket.close(code=WSCloseCode.POLICY_VIOLATION)
                    return
                self._cancel_idle()
                number, answer = request.get("id"), await self._answer(request, len(message.data))
                self.tell({"id": number if type(number) is int else None, **answer})
                self._idle = asyncio.get_running_loop().call_later(IDLE, self._page.free_conversation)
        finally:
            self._cancel_idle()
            self.show_panel(False)
            self._page.close()

    def _cancel_idle(self) -> None:
        if self._idle:
            self._idle.cancel()

    async def _answer(self, request: Message, size: int) -> Mapping[str, object]:
        action, now = str(request.get("do")), time.monotonic()
        if not self._tokens.take_in(_COSTS.get(action, 1) + size // _BYTES_A_TOKEN, now):
            self._tokens.add(1, now)  # so a page that does not slow down overflows
            return {"error": _TOO_FAST}
        try:
            return await self._site.jobs.run(
                self._share, partial(self._page.answer, request), action in _FREE
            )
        except FullError as error:
            return {"error": str(error)}

    async def _write(self) -> None:
        while True:
            await self._socket.send_json(await self._unsent.get())

    # As a Room

    def facilities(self) -> Facilities:
        site = self._site
        return {
            "lines": site.has_plain_lines,
            "kiosk": site.is_kiosk,
            "workshop": site.has_workshop and not site.is_kiosk,
            "transcripts": NOTICE if site.transcripts else None,
            "authentic": site.conversations.authentic,
        }

    def tell(self, event: Mapping[str, object]) -> None:
        self._unsent.put_nowait(event)
        if self._unsent.qsize() > _MOST_UNSENT:
            for task in self._tasks:
                task.cancel()

    def show_panel(self, on: bool) -> None:
        self._hall.show_panel(self._show_reading, on)

    def _show_reading(self, reading: Mapping[str, object]) -> None:
        if self._unsent.empty():
            self.tell(reading)

    @contextmanager
    def seat(self) -> Iterator[None]:
        with self._share.holding("conversations"):
            with log.if_full(self._share.name):
                self.dialogues.check_room()
            yield

    def transcript(self, name: str | None) -> Transcript | None:
        return Transcript(self._site.transcripts, name) if self._site.transcripts else None

    def dial(self) -> LineSession:
        return self._hall.dial(self._share)

    def line(self, token: str) -> LineSession | None:
        return self._hall.lines.get(token)

    def own_files(self) -> NoReturn:
        raise Error("This CTSS is shared. Its owner moves files with `ctss put` and `ctss get`.")
