"""One open page, which asks over its websocket what `messages` declares."""

import asyncio
import json
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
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
from .line_session import LineSession
from .messages import (
    LONGEST_INPUT,
    REQUESTS,
    Answered,
    Connected,
    Message,
    Offer,
    Replayed,
    Resumed,
    Started,
    Text,
)
from .replay import replay
from .sessions import Sessions
from .think.watcher import Watcher

_Sent = Mapping[str, object]
_Session = TypeVar("_Session", ElizaSession, LineSession)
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


def _line(request: Message) -> str:
    if len(text := _field(request, "text", str)) > LONGEST_INPUT:
        raise Error(f"That line was not sent: it is over {LONGEST_INPUT} characters long. Split it.")
    return text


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
        self._unsent: asyncio.Queue[_Sent] = asyncio.Queue()
        self._attached: ElizaSession | LineSession | None = None
        self._watcher = Watcher()
        self._tasks: list[asyncio.Task[None]] = []
        self._actions: dict[str, Callable[[Message], Awaitable[_Sent | None]]] = {
            name: getattr(self, f"_do_{name}") for name in REQUESTS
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
            if isinstance(session := self._own_session, LineSession):
                self._sessions.leave(session)
            elif session:
                session.close()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
                raise outcome

    async def _listen(self) -> None:
        async for message in self._socket:
            if message.type is WSMsgType.ERROR and isinstance(message.data, TimeoutError):
                return  # a missed pong, as from a laptop that has gone to sleep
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

    async def _answer(self, request: Message, size: int) -> _Sent:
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

    def _send(self, message: _Sent) -> None:
        self._unsent.put_nowait(message)
        if self._unsent.qsize() > _MOST_UNSENT:
            for task in self._tasks:
                task.cancel()

    def _show_panel(self, message: _Sent) -> None:
        if self._unsent.empty():
            self._send(message)

    @property
    def _own_session(self) -> ElizaSession | LineSession | None:
        """None if it has been freed."""
        return self._attached if self._attached and self._attached.listener == self._send else None

    def _session(self, kind: type[_Session]) -> _Session:
        if not isinstance(session := self._own_session, kind):
            raise HungUpError("This page has no line. Start a conversation.")
        return session

    # Requests

    async def _do_hello(self, request: Message) -> Offer:
        return await self._workers.wait(self._sessions.describe)

    async def _do_resume(self, request: Message) -> Resumed:
        token = request.get("token")
        if self._own_session is None and isinstance(token, str) and (session := self._sessions.resume(token)):
            self._attached = session
            return {"line": session.attach(self._send)}
        return {"line": None}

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

    async def _do_start(self, request: Message) -> Started:
        begin = await self._beginning(request)
        transcript = _field(request, "transcript", str) if request.get("transcript") else None
        await self._do_end(request)
        session = self._attached = await self._sessions.start_eliza(self._workers, begin, transcript)
        session.listener = self._send
        return session.started()

    async def _do_replay(self, request: Message) -> Replayed:
        """The whole record that those lines make. The page's own session is left as it is."""
        begin = await self._beginning(request)

        def play() -> Replayed:
            with log.if_full(self._workers.share.name), begin() as conversation:
                return {"record": conversation._record.to_json(), "opening": opening(conversation)}

        return await self._workers.compute(play)

    async def _do_taught(self, request: Message) -> Text:
        return {"text": await self._session(ElizaSession).compute(Conversation.script_text)}

    async def _do_think(self, request: Message) -> Message:
        return await self._session(ElizaSession).compute(self._watcher.answer, request)

    async def _do_type(self, request: Message) -> Answered:
        text = _line(request)
        return await self._session(ElizaSession).type(text)

    async def _do_dial(self, request: Message) -> Connected:
        self._sessions.check_dialling()
        await self._do_end(request)
        session = self._attached = self._sessions.dial(self._workers)
        return session.attach(self._send)

    async def _do_send(self, request: Message) -> None:
        text = _line(request)
        self._session(LineSession).send(text)

    async def _do_interrupt(self, request: Message) -> None:
        await self._session(LineSession).press("interrupt")

    async def _do_quit(self, request: Message) -> None:
        await self._session(LineSession).press("quit")

    async def _do_end(self, request: Message) -> None:
        if isinstance(session := self._own_session, LineSession):
            await session.end()  # while it can still tell the page so
            await self._sessions.forget(session)
        elif session:
            session.close()

    async def _do_decode(self, request: Message) -> Message:
        return {"text": await self._workers.compute(library.decode, _field(request, "base64", str))}

    async def _do_script(self, request: Message) -> Message:
        compute = self._workers.compute
        if "tape" not in request:
            return await compute(library.lay_open, _field(request, "text", str), _label(request))
        source = await compute(library.read_tape, self._sessions.site.service, _field(request, "tape", int))
        return await compute(library.lay_open, source, "tape") | {"text": source}

    async def _do_watch(self, request: Message) -> None:
        self._sessions.panel.show(self._show_panel, _field(request, "on", bool))
