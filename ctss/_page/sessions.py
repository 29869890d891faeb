"""What all pages share: the system, the sessions in progress, and the panel."""

import asyncio
from collections.abc import Callable

from .._eliza import selection
from .._eliza.conversation import Conversation
from .._errors import Error, NotInstalledError
from .._home.service import Service
from .._home.storage import HOW_TO_INSTALL
from .._line import State
from .._server import log, transcripts
from .._server.site import Site
from .._server.workers import Threads, Workers
from .eliza_session import ElizaSession
from .line_session import LineSession
from .messages import Offer
from .panel import Panel

GRACE = 60.0  # seconds for which a plain line waits for its page to come back


class Sessions:
    def __init__(self, site: Site) -> None:
        self.site, self.threads = site, Threads()
        self.panel = Panel(site.service, self._count)
        self._conversations: set[ElizaSession] = set()
        self._sessions: dict[str, LineSession] = {}
        self._waiting: dict[str, asyncio.Task[None]] = {}  # for their pages, by token

    def describe(self) -> Offer:
        """In a thread."""
        site = self.site
        catalog = site.service.catalog() if site.service else None
        return {
            "ctss": site.service is not None,
            "lines": site.has_plain_lines,
            "kiosk": site.is_kiosk,
            "transcripts": transcripts.NOTICE if site.transcripts else None,
            "versions": selection.versions(catalog),
            "tapes": selection.tapes(catalog),
            "authentic": site.conversations.authentic,
        }

    async def start_eliza(
        self,
        workers: Workers,
        begin: Callable[[], Conversation],
        transcript: str | None,
    ) -> ElizaSession:
        give_back = workers.share.take("conversations")

        def begin_if_there_is_room() -> Conversation:
            with log.if_full(workers.share.name):
                self.site.conversations.check_room()
            return begin()

        try:
            conversation = await workers.compute(begin_if_there_is_room)
        except BaseException:
            give_back()
            raise
        kept = transcripts.Transcript(self.site.transcripts, transcript) if self.site.transcripts else None

        def when_over(session: ElizaSession) -> None:
            self._conversations.remove(session)
            give_back()

        self._conversations.add(session := ElizaSession(conversation, workers, self.panel, kept, when_over))
        return session

    def check_dialling(self) -> Service:
        if self.site.service is None:
            raise NotInstalledError(f"There is no CTSS here, only the stand-alone ELIZA. {HOW_TO_INSTALL}")
        if not self.site.has_plain_lines:
            raise Error("This server offers ELIZA alone, and no plain line to CTSS.")
        return self.site.service

    def dial(self, workers: Workers) -> LineSession:
        session = LineSession(self.check_dialling(), workers, self.site.transcripts is not None)
        self._sessions[session.token] = session
        return session

    def _count(self) -> int:
        lines = sum(session.state is not State.CLOSED for session in self._sessions.values())
        return len(self._conversations) + lines

    def resume(self, token: str) -> LineSession | None:
        if token in self._sessions and (waiting := self._waiting.pop(token, None)):
            waiting.cancel()
        return self._sessions.get(token)

    def leave(self, session: LineSession) -> None:
        """Its page has gone, perhaps only to reload. Pages that come and go cannot fill memory with paper."""
        grace = GRACE if len(self._waiting) < self.site.conversations.most else 0

        async def wait_for_page() -> None:
            await asyncio.sleep(grace)
            await self.forget(session)
            del self._waiting[session.token]

        session.listener = None
        self._waiting[session.token] = asyncio.create_task(wait_for_page())

    async def forget(self, session: LineSession) -> None:
        session.listener = None
        self._sessions.pop(session.token, None)
        await session.end()

    async def close(self) -> None:
        for session in list(self._conversations):
            session.close()
        for token in self._sessions.keys() & self._waiting.keys():
            self._waiting.pop(token).cancel()
        ending = [*(session.end() for session in self._sessions.values()), *self._waiting.values()]
        await asyncio.gather(*ending, self.panel.close())
        self.threads.pool.shutdown(wait=False)
