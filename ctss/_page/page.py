"""One open page, and what it may ask over its websocket.

A request is a JSON object with "do", and gets an answer with the same "id", holding an "error" if it failed.
All else that the page is sent has an "event".
"""

import asyncio
import json
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import TypeVar

from aiohttp import WSCloseCode, WSMsgType, web

from .._eliza.conversation import Conversation
from .._errors import Error, HungUpError, ReplayError
from .._scripts import Script, parse_script
from .._scripts.problems import MAX_BYTES
from .._server import log
from .._server.guard import Allowance
from .._server.workers import Workers
from . import library
from .eliza_session import ElizaSession, opening
from .replay import replay
from .session import LONGEST_INPUT, Message, PageSession
from .sessions import Sessions
from .think.watcher import Watcher

_Value = TypeVar("_Value", str, int, bool)
LONGEST_MESSAGE = 3 * MAX_BYTES + 1024  # a script, with JSON's escapes, and a record
_LONGEST_NAME = 60
_MOST_UNSENT = 500  # messages; a page that is further behind is cut off, and can reconnect
_MOST_IN_A_PACKET = 8  # messages
_BYTES_A_TOKEN = 8192
_COSTS = {"start": 15, "replay": 15, "dial": 15, "script": 5, "taught": 5}
_MISUNDERSTOOD = "The server did not understand the page's request. Reload the page."
_TOO_FAST = "That is more than one typewriter can send. Wait a moment, and try again."


def _field(request: Message, name: str, kind: type[_Value]) -> _Value:
    value = request.get(name)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise Error(_MISUNDERSTOOD)
    return value


def _label(request: Message) -> str:
    return "".join(filter(str.isprintable, _field(request, "name", str)[:_LONGEST_NAME])) or "script"


@contextmanager
def _corked(websocket: web.WebSocketResponse) -> Iterator[None]:
    """On Linux, what is sent meanwhile goes in one packet. Most of a message's cost is its packet's."""
    connection = websocket.get_extra_info("socket")
    if sys.platform != "linux" or connection is None:
        yield
        return
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
    try:
        yield
    finally:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 0)


class Page:
    def __init__(self, sessions: Sessions, websocket: web.WebSocketResponse, workers: Workers) -> None:
        self._sessions, self._socket, self._workers = sessions, websocket, workers
        self._allowance = Allowance()
        self._unsent: asyncio.Queue[Message] = asyncio.Queue()
        self._attached: PageSession | None = None
        self._watcher = Watcher()
        self._tasks: list[asyncio.Task[None]] = []
        self._actions: dict[str, Callable[[Message], Awaitable[Message | None]]] = {
            "hello": self._hello,
            "resume": self._resume,
            "start": self._start,
            "replay": self._replay,
            "taught": self._taught,
            "think": self._think,
            "dial": self._dial,
            "type": self._type,
            "interrupt": self._press,
            "quit": self._press,
            "skip": self._skip,
            "end": self._end,
            "decode": self._decode,
            "script": self._script,
            "watch": self._watch,
        }

    async def serve(self) -> None:
        """Until the page goes away, or misbehaves."""
        self._tasks = [asyncio.create_task(job) for job in (self._listen(), self._write())]
        try:
            await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in self._tasks:
                task.cancel()
            self._sessions.panel.show(self._show_panel, False)
            self._watcher.close()
            if session := self._own_session:
                self._sessions.leave(session)
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
                raise outcome

    async def _listen(self) -> None:
        async for message in self._socket:
            request = None
            with suppress(ValueError, RecursionError):
                request = json.loads(message.data) if message.type is WSMsgType.TEXT else None
            if not isinstance(request, dict) or self._allowance.is_exhausted:
                log.refusal(self._workers.share.name, "a flood, or a message that no page sends")
                await self._socket.close(code=WSCloseCode.POLICY_VIOLATION)
                return
            number = request.get("id")
            answer = await self._answer(request, len(message.data))
            self._send({"id": number if type(number) is int else None, **answer})

    async def _answer(self, request: Message, size: int) -> Message:
        action = name if isinstance(name := request.get("do"), str) else ""
        if not self._allowance.spend(_COSTS.get(action, 1) + size // _BYTES_A_TOKEN):
            return {"error": _TOO_FAST}
        if action not in self._actions:
            return {"error": _MISUNDERSTOOD}
        try:
            return await self._actions[action](request) or {}
        except ReplayError as error:
            return {"error": str(error), "turn": error.turn}
        except Error as error:
            return {"error": str(error)}

    async def _write(self) -> None:
        while True:
            messages = [await self._unsent.get()]
            while not self._unsent.empty() and len(messages) < _MOST_IN_A_PACKET:
                messages.append(self._unsent.get_nowait())
            with _corked(self._socket) if len(messages) > 1 else nullcontext():
                for message in messages:
                    await self._socket.send_json(message)

    def _send(self, message: Message) -> None:
        self._unsent.put_nowait(message)
        if self._unsent.qsize() > _MOST_UNSENT:
            for task in self._tasks:
                task.cancel()

    def _show_panel(self, message: Message) -> None:
        if self._unsent.empty():
            self._send(message)

    @property
    def _own_session(self) -> PageSession | None:
        """None if another tab has taken it over."""
        return self._attached if self._attached and self._attached.listener == self._send else None

    @property
    def _session(self) -> PageSession:
        if (session := self._own_session) is None:
            raise HungUpError("This page has no line. Start a conversation.")
        return session

    @property
    def _eliza_session(self) -> ElizaSession:
        if not isinstance(session := self._session, ElizaSession):
            raise Error(_MISUNDERSTOOD)
        return session

    def _attach(self, session: PageSession) -> None:
        self._attached = session
        session.attach(self._send)

    async def _make_way(self) -> None:
        if session := self._own_session:
            await session.end()  # while it can still tell the page so
            await self._sessions.forget(session)

    # Requests

    async def _hello(self, request: Message) -> Message:
        return await self._workers.wait(self._sessions.describe)

    async def _resume(self, request: Message) -> Message:
        token = request.get("token")
        if self._own_session is None and isinstance(token, str) and (session := self._sessions.resume(token)):
            self._attach(session)
        return {"resumed": self._own_session is not None}

    async def _beginning(self, request: Message) -> Callable[[], Conversation]:
        """With "record", the conversation is replayed from it. So any server can carry on for any other."""
        conversations, compute = self._sessions.site.conversations, self._workers.compute
        script: int | Script
        if "tape" in request:
            script = _field(request, "tape", int)
        else:
            script = await compute(parse_script, _field(request, "text", str), _label(request))
        version = _field(request, "version", int)
        await compute(conversations.check, script, version)
        if "record" not in request:
            return partial(conversations.start, script, version)
        accepts = request.get("accept_changes") is True
        return partial(replay, conversations, version, script, request["record"], accepts)

    async def _start(self, request: Message) -> None:
        begin = await self._beginning(request)
        await self._make_way()
        session = await self._sessions.start_eliza(
            self._workers,
            begin,
            _field(request, "transcript", str) if request.get("transcript") else None,
            is_resumed="record" in request,
            keeps_paper=request.get("own_paper") is not True,
        )
        self._attach(session)

    async def _replay(self, request: Message) -> Message:
        """The whole record that those lines make. The page's own session is left as it is."""
        begin = await self._beginning(request)

        def play() -> Message:
            with log.if_full(self._workers.share.name), begin() as conversation:
                return {"record": conversation._record.to_json(), "opening": opening(conversation)}

        return await self._workers.compute(play)

    async def _taught(self, request: Message) -> Message:
        return {"text": await self._eliza_session.between_turns(Conversation.script_text)}

    async def _think(self, request: Message) -> Message:
        return await self._eliza_session.between_turns(self._watcher.answer, request)

    async def _dial(self, request: Message) -> None:
        self._sessions.check_dialling()
        await self._make_way()
        self._attach(self._sessions.dial(self._workers))

    async def _type(self, request: Message) -> None:
        if len(text := _field(request, "text", str)) > LONGEST_INPUT:
            raise Error(f"That line was not sent: it is over {LONGEST_INPUT} characters long. Split it.")
        self._session.type(text)

    async def _press(self, request: Message) -> None:
        await self._session.press(request["do"])

    async def _skip(self, request: Message) -> None:
        self._session.skip()

    async def _end(self, request: Message) -> None:
        await self._session.end()

    async def _decode(self, request: Message) -> Message:
        return {"text": await self._workers.compute(library.decode, _field(request, "base64", str))}

    async def _script(self, request: Message) -> Message:
        compute = self._workers.compute
        if "tape" not in request:
            return await compute(library.lay_open, _field(request, "text", str), _label(request))
        source = await compute(library.read_tape, self._sessions.site.service, _field(request, "tape", int))
        return await compute(library.lay_open, source, "tape") | {"text": source}

    async def _watch(self, request: Message) -> None:
        self._sessions.panel.show(self._show_panel, _field(request, "on", bool))
