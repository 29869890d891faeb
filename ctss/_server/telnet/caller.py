"""One connection, joined to one typewriter line."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ..._errors import Error, HungUpError
from ..._line import LONGEST_LINE, Line, Output, State
from . import protocol
from .keyboard import Keyboard

_Result = TypeVar("_Result")
TYPE_AHEAD = 65_536  # characters; beyond this the socket is not read, so the rest waits at the sender
BURST, RATE = 65_536, 8192  # bytes read at once, and then each second
STALLED = 120  # seconds that a client may leave output unread, or keep its type-ahead full
IDLE = 3700  # seconds of silence both ways; CTSS's own limit, an hour, comes first
_PROBE = 0.25  # seconds between looks at whether a client that has stopped sending has also gone
_METERING = 1.0  # seconds between looks at a silent line, whose program may be using its address's time
_SIGNALS = re.compile(b"([%b%b])" % (protocol.INTERRUPT, protocol.QUIT))


class Caller:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, threads: Executor) -> None:
        self._reader, self._writer, self._threads = reader, writer, threads
        self._telnet, self._keyboard = protocol.Telnet(), Keyboard()
        self._state = State.BUSY
        self._stirred, self._room = asyncio.Event(), asyncio.Event()
        self._is_sending, self._fed_a_program = True, False
        #: The empty line that ends ELIZA's input, which does not wait for the guest: see Call._type.
        self._second_enter: asyncio.Future[None] | None = None
        self._paid_until = 0.0

    def _in_thread(self, work: Callable[..., _Result], *arguments: Any) -> asyncio.Future[_Result]:
        return asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    def print(self, text: str) -> None:
        self._send(text.replace("\r", "\r\0").replace("\n", "\r\n").encode("ascii", "replace"))

    def _send(self, data: bytes) -> None:
        if data and not self._writer.is_closing():
            self._writer.write(data)

    async def _drain(self) -> None:
        async with asyncio.timeout(STALLED):
            await self._writer.drain()

    async def talk(self, dial: Callable[[], Line], banner: str) -> None:
        """Until either end hangs up."""
        try:
            line = await self._in_thread(dial)
        except Error as error:
            return self.print(f"{error}\n")
        self._send(protocol.OFFER)
        self.print(banner)
        tasks = [asyncio.create_task(job) for job in (self._listen(line), self._type(line), self._copy(line))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in filter(None, (*tasks, self._second_enter)):
                task.cancel()
            with suppress(Error):
                line.close()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception) and not isinstance(outcome, OSError | HungUpError):
                    raise outcome

    async def _listen(self, line: Line) -> None:
        while data := await self._reader.read(4096):
            keys, answer = self._telnet.receive(data)
            self._send(answer)
            *cancelled, keys = _SIGNALS.split(keys)
            if cancelled:  # either key throws away all that came before it
                self._keyboard.clear()
                await self._in_thread(line.quit if protocol.QUIT in cancelled else line.interrupt)
            self._keyboard.press(keys)
            self._stirred.set()
            await self._drain()
            while len(self._keyboard) > TYPE_AHEAD:
                self._room.clear()
                await asyncio.wait_for(self._room.wait(), STALLED)
            await self._pace(len(data))
        self._is_sending = False
        self._keyboard.finish()
        self._stirred.set()
        while not self._writer.is_closing():  # only writing tells a closed socket from a half-closed one
            await asyncio.sleep(_PROBE)
            self._send(protocol.NO_OPERATION)

    async def _pace(self, size: int) -> None:
        """A flood is always ready to be read, and would take the processor from the 7094's thread."""
        now = asyncio.get_running_loop().time()
        self._paid_until = max(self._paid_until, now) + size / RATE
        await asyncio.sleep(self._paid_until - now - BURST / RATE)

    async def _type(self, line: Line) -> None:
        keyboard = self._keyboard
        while not keyboard.wants_to_leave:
            async with asyncio.timeout(IDLE):
                await self._stirred.wait()
            self._stirred.clear()
            if self._state is State.BUSY and self._fed_a_program and keyboard.take_empty_line():
                self.print("\n" if self._telnet.echoing else "")
                self._fed_a_program = False
                self._send_second_enter(line)
            if self._state in (State.BUSY, State.CLOSED):
                continue
            typed, echo = keyboard.take()
            self._room.set()
            if self._telnet.echoing:
                self.print(("" if self._state is State.PASSWORD else echo) + ("" if typed is None else "\n"))
            if typed is None and not self._is_sending:
                return
            if typed is not None:
                await self._enter(line, typed)

    def _send_second_enter(self, line: Line) -> None:
        with suppress(Error):
            if not line.send_at_once(""):
                self._second_enter = self._in_thread(line.send, "")

    async def _enter(self, line: Line, typed: str) -> None:
        waiting = self._state
        try:
            if self._keyboard.excess:
                raise Error(f"That line was not sent: it is over {LONGEST_LINE} characters long. Split it.")
            self._state, self._fed_a_program = State.BUSY, waiting is State.INPUT and typed != ""
            if not line.send_at_once(typed):
                await self._in_thread(line.send, typed)
            self._stirred.set()
        except HungUpError:
            pass  # `_copy` has yet to show the last words
        except Error as error:
            self.print(f"[{error}]\n")
            self._state = waiting
            self._stirred.set()
            await self._drain()

    async def _wait_for_news(self, line: Line) -> Output:
        loop, news = asyncio.get_running_loop(), asyncio.Event()
        while line.when_news(partial(loop.call_soon_threadsafe, news.set)):
            look = loop.call_later(_METERING, news.set)
            await news.wait()
            look.cancel()
            news.clear()
            if (output := line.read(0)).is_news or output.notice:
                return output
        return await self._in_thread(line.read)

    async def _read(self, line: Line) -> Output:
        output = await self._wait_for_news(line)
        if not self._second_enter:
            return output
        with suppress(Error):
            await self._second_enter
        self._second_enter = None
        later = await self._in_thread(line.read, 0)  # the first state may be from before that Enter
        return replace(later, text=output.text + later.text)

    async def _copy(self, line: Line) -> None:
        while self._state is not State.CLOSED:
            output = await self._read(line)
            self._send(
                self._telnet.hide(output.state is State.PASSWORD) if output.state is not State.BUSY else b""
            )
            self.print(output.text + (f"[{output.notice}]\n" if output.notice else ""))
            self._state = output.state
            self._stirred.set()
            await self._drain()
