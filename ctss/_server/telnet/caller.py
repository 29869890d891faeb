"""One connection, joined to one typewriter line."""

import asyncio
import re
import time

from ..._bucket import Bucket
from ..._errors import Error, HungUpError
from ..._line import LONGEST_LINE, State
from ..lines import ServedLine
from . import protocol
from .keyboard import Keyboard

TYPE_AHEAD = 65_536  # characters; beyond this the socket is not read, so the rest waits at the sender
BURST, RATE = 65_536, 8192  # bytes read at once, and then each second
STALLED = 120  # seconds that a client may leave output unread, or keep its type-ahead full
IDLE = 3700  # seconds of silence both ways; CTSS's own limit, an hour, comes first
_PROBE = 0.25  # seconds between looks at whether a client that has stopped sending has also gone
_SIGNALS = re.compile(b"([%b%b])" % (protocol.INTERRUPT, protocol.QUIT))


class Caller:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._telnet, self._keyboard = protocol.Telnet(), Keyboard()
        self._state = State.BUSY
        self._stirred, self._room = asyncio.Event(), asyncio.Event()
        self._is_sending, self._fed_a_program = True, False
        #: A flood is always ready to be read, and would take the processor from the 7094's thread.
        self._flood = Bucket(BURST, RATE)

    def print(self, text: str) -> None:
        self._send(text.replace("\r", "\r\0").replace("\n", "\r\n").encode("ascii", "replace"))

    def _send(self, data: bytes) -> None:
        if data and not self._writer.is_closing():
            self._writer.write(data)

    async def _drain(self) -> None:
        async with asyncio.timeout(STALLED):
            await self._writer.drain()

    async def talk(self, line: ServedLine, banner: str) -> None:
        """Until either end hangs up."""
        self._send(protocol.OFFER)
        self.print(banner)
        tasks = [asyncio.create_task(job) for job in (self._listen(line), self._type(line), self._copy(line))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception) and not isinstance(outcome, OSError | HungUpError):
                    raise outcome

    async def _listen(self, line: ServedLine) -> None:
        while data := await self._reader.read(4096):
            keys, answer = self._telnet.receive(data)
            self._send(answer)
            *cancelled, keys = _SIGNALS.split(keys)
            if cancelled:  # either key throws away all that came before it
                self._keyboard.clear()
                (line.quit if protocol.QUIT in cancelled else line.interrupt)()
            self._keyboard.press(keys)
            self._stirred.set()
            await self._drain()
            while len(self._keyboard) > TYPE_AHEAD:
                self._room.clear()
                await asyncio.wait_for(self._room.wait(), STALLED)
            await asyncio.sleep(self._flood.add(len(data), time.monotonic()))
        self._is_sending = False
        self._keyboard.finish()
        self._stirred.set()
        while not self._writer.is_closing():  # only writing tells a closed socket from a half-closed one
            await asyncio.sleep(_PROBE)
            self._send(protocol.NO_OPERATION)

    async def _type(self, line: ServedLine) -> None:
        keyboard = self._keyboard
        while not keyboard.wants_to_leave:
            async with asyncio.timeout(IDLE):
                await self._stirred.wait()
            self._stirred.clear()
            if self._state is State.BUSY and self._fed_a_program and keyboard.take_empty_line():
                self.print("\n" if self._telnet.echoing else "")
                await self._enter(line, "")  # it ends ELIZA's input, and need not wait: see Call._type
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

    async def _enter(self, line: ServedLine, typed: str) -> None:
        waiting = self._state
        try:
            if self._keyboard.excess:
                raise Error(f"That line was not sent: it is over {LONGEST_LINE} characters long. Split it.")
            self._state, self._fed_a_program = State.BUSY, waiting is State.INPUT and typed != ""
            line.send(typed)
            self._stirred.set()
        except HungUpError:
            pass  # `_copy` has yet to show the last words
        except Error as error:
            self.print(f"[{error}]\n")
            self._state = waiting
            self._stirred.set()
            await self._drain()

    async def _copy(self, line: ServedLine) -> None:
        while self._state is not State.CLOSED:
            output = await line.news()
            if output.state is not State.BUSY:
                self._send(self._telnet.hide(output.state is State.PASSWORD))
            notes = "".join(f"[{note}]\n" for note in (output.notice, output.refusal) if note)
            self.print(output.text + notes)
            self._state = output.state
            self._stirred.set()
            await self._drain()
