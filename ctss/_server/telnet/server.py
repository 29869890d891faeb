"""Answers the port."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from ..._eliza import bare
from ..._errors import Error
from ..._line import Line
from ..._supervisor.lines import ALL_IN_USE, PUBLIC_LINES
from .. import log, transcripts
from ..addresses import parse_address
from ..limits import Share
from ..lines import dialled
from ..site import Site
from .caller import Caller
from .standalone import StandAloneLine

_BANNER = """\
IBM 7094 with CTSS. Try: login eliza (password eliza), r eliza, 200; end each input with an empty line.
As in 1965, # rubs out a character, and @ and ? wipe out the line. Backspace and Ctrl-U work too.
Ctrl-C interrupts, Ctrl-\\ quits a program, and logout hangs up. For an account of your own: login visitor.
CTSS has no help command. The manual's docs/programming.md lists its commands.
"""
_STAND_ALONE_BANNER = f"{bare.NOTICE}\nType a line and press Enter. Ctrl-D hangs up.\n\n"
_UNREAD = 32_768  # bytes in the socket; left alone it takes megabytes, which CTSS would have to print
_GOODBYE = 1.0  # seconds for a client to take the last of its output


class _Answerer:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.calls: set[asyncio.Task[None]] = set()
        self._talking = asyncio.Semaphore(PUBLIC_LINES)

    async def _dial(self, share: Share) -> Line:
        if self._site.service:
            return await asyncio.to_thread(self._site.service.dial)
        return await self._site.jobs.run(share, partial(StandAloneLine, self._site, share))

    async def _talk(self, caller: Caller, share: Share) -> None:
        try:
            async with self._talking, dialled(partial(self._dial, share), share) as line:
                await caller.talk(line, self._banner)
        except Error as error:
            caller.print(f"{error}\n")

    @property
    def _banner(self) -> str:
        banner, notice = _BANNER, transcripts.NOTICE_FOR_A_LINE
        if not self._site.service:
            banner, notice = _STAND_ALONE_BANNER, transcripts.NOTICE
        return f"{notice}\n{banner}" if self._site.transcripts else banner

    def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        call = asyncio.create_task(self._serve(reader, writer))
        self.calls.add(call)
        call.add_done_callback(self.calls.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _UNREAD)
        caller = Caller(reader, writer)
        share = self._site.limits.share_of(parse_address((writer.get_extra_info("peername") or [None])[0]))
        try:
            if self._talking.locked():
                log.refusal(share.name, "the server is full")
                caller.print(f"{ALL_IN_USE}\n")
            else:
                await self._talk(caller, share)
            with suppress(OSError):  # closing with input unread would reset the connection, and lose output
                writer.write_eof()
                async with asyncio.timeout(_GOODBYE):
                    while await reader.read(65536):
                        await asyncio.sleep(0.01)
                    await writer.drain()
        except asyncio.CancelledError:
            caller.print("\n[The system is shutting down.]\n")
            raise
        finally:
            writer.transport.abort()


@asynccontextmanager
async def serve_telnet(site: Site, address: str, port: int) -> AsyncIterator[int]:
    """Listens inside the block, and gives the port. With no CTSS, callers get the stand-alone ELIZA."""
    answerer = _Answerer(site)
    server = await asyncio.start_server(answerer.answer, address, port, backlog=512, limit=8192)
    for listener in server.sockets:  # or else the urgent byte of a Synch is lost, and the next key with it
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for call in answerer.calls:
            call.cancel()
        await asyncio.gather(*answerer.calls, return_exceptions=True)
