"""The one way in which a server holds a typewriter line, for telnet and for the page alike."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from .._errors import Error, FullError
from .._line import Line, Output, State
from . import log
from .limits import Share

_INSTRUCTIONS_A_SECOND = 2e8  # roughly; the shared CTSS has one thread, whose time cannot be told apart
_METERING = 1.0  # seconds between looks at a silent line, whose program may be using its address's time


class ServedLine:
    """For the event loop. A program is sent the quit signal when its address has no time left."""

    def __init__(self, line: Line, share: Share) -> None:
        self._line, self._share, self._work = line, share, 0
        self.interrupt, self.quit = line.interrupt, line.quit
        self._loop, self._stirred, self._is_asking = asyncio.get_running_loop(), asyncio.Event(), False

    def send(self, *lines: str) -> None:
        self._share.check_time()
        self._line.send(*lines)

    async def news(self) -> Output:
        """Wait for printing, a notice or a change of state."""
        while True:
            if not self._is_asking:
                self._is_asking = True
                self._line.when_news(self._notify)
            look = self._loop.call_later(_METERING, self._stirred.set)
            await self._stirred.wait()
            look.cancel()
            self._stirred.clear()
            if (output := self._metered(self._line.read(0))).is_news or output.notice:
                return output

    def _notify(self) -> None:
        self._is_asking = False
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._stirred.set)

    def _metered(self, output: Output) -> Output:
        work, self._work = output.work - self._work * (output.work >= self._work), output.work
        self._share.charge(work / _INSTRUCTIONS_A_SECOND)
        try:
            if work and output.state is State.BUSY:
                self._share.check_time()
        except FullError as error:
            self._line.quit()
            return replace(output, notice=f"Your program has been stopped. {error}")
        return output


@asynccontextmanager
async def dialled(dial: Callable[[], Awaitable[Line]], share: Share) -> AsyncIterator[ServedLine]:
    """It is hung up at the end of the block."""
    with share.holding("lines"):
        share.check_time()
        dialling = asyncio.ensure_future(dial())
        try:
            with log.if_full(share.name):
                line = await asyncio.shield(dialling)
            yield ServedLine(line, share)
        finally:
            with suppress(Error):
                (await dialling).close()
