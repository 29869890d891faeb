"""What all of a server's pages share: their plain lines, and the readings of the panel."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from .._bucket import Bucket
from .._errors import HOW_TO_INSTALL, Error, NotInstalledError
from .._home.service import Service
from .._line import State
from .._page.line_session import CHARACTERS_A_SECOND, LineSession
from .._page.messages import IDLE, PanelEvent
from .._page.panel import FRAME, Panel
from .._supervisor.lamps import Reading
from .limits import Share
from .lines import dialled
from .site import Site
from .transcripts import NOTICE_FOR_A_LINE

Watcher = Callable[[PanelEvent], None]
GRACE = 60.0  # seconds for which a plain line waits for its page to come back
_FRAMES_A_ROLL_CALL = 5
_MOST_A_FRAME = 40  # pages; a larger crowd takes turns, or the lamps would cost more than the replies


class Hall:
    def __init__(self, site: Site) -> None:
        self.site, self.panel = site, Panel()
        #: By their tokens.
        self.lines: dict[str, LineSession] = {}
        self._watchers: dict[Watcher, None] = {}  # whoever has waited longest is first
        self._tasks: set[asyncio.Task[None]] = set()

    def _start(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    # Plain lines

    def dial(self, share: Share) -> LineSession:
        if self.site.service is None:
            raise NotInstalledError(f"There is no CTSS here, only the stand-alone ELIZA. {HOW_TO_INSTALL}")
        if not self.site.has_plain_lines:
            raise Error("This server offers ELIZA alone, and no plain line to CTSS.")
        stirred = asyncio.Event()
        session = LineSession(stirred.set)
        self.lines[session.token] = session
        self._start(asyncio.create_task(self._keep(session, stirred, self.site.service, share)))
        return session

    async def _keep(
        self, session: LineSession, stirred: asyncio.Event, service: Service, share: Share
    ) -> None:
        """Until the visitor hangs up, falls silent or stays away. The paper outlasts a closed line."""
        serving = asyncio.create_task(self._serve(session, service, share))
        try:
            while session.listener or (
                session.state is not State.CLOSED and len(self.lines) < self.site.conversations.most
            ):
                stirred.clear()
                await asyncio.wait_for(stirred.wait(), IDLE if session.listener else GRACE)
        except TimeoutError:
            if session.state is not State.CLOSED:
                session.mark(
                    "notice", f"Nothing was typed for {IDLE // 60} minutes, so the line has been freed."
                )
        finally:
            serving.cancel()
            await asyncio.wait([serving])
            del self.lines[session.token]

    async def _serve(self, session: LineSession, service: Service, share: Share) -> None:
        printing = Bucket(0, CHARACTERS_A_SECOND)
        try:
            async with dialled(partial(asyncio.to_thread, service.dial), share) as line:
                session.connect(line)
                session.mark("notice", NOTICE_FOR_A_LINE if self.site.transcripts else "")
                while session.state is not State.CLOSED:
                    session.hear(output := await line.news())
                    await asyncio.sleep(printing.add(len(output.text), time.monotonic()))
        except Error as error:
            session.mark("fault", str(error))
        finally:
            session.set(State.CLOSED)

    # The panel

    def show_panel(self, watcher: Watcher, on: bool) -> None:
        if not on:
            return self._watchers.pop(watcher, None)
        self._watchers[watcher] = None
        if not self.panel.is_watched:
            self.panel.is_watched = True
            self._start(asyncio.create_task(self._show()))

    async def _show(self) -> None:
        service, frame, users = self.site.service, 0, 0
        with suppress(Error):  # CTSS has stopped, and each session says so
            while self._watchers:
                if service and frame % _FRAMES_A_ROLL_CALL == 0:
                    users = len(await asyncio.to_thread(service.logged_in))
                shared = await asyncio.to_thread(service.lamps) if service else Reading()
                lines = sum(session.state is not State.CLOSED for session in self.lines.values())
                message = self.panel.read(shared, users, len(self.site.conversations) + lines)
                for watcher in list(islice(self._watchers, _MOST_A_FRAME)):
                    self._watchers[watcher] = self._watchers.pop(watcher)
                    watcher(message)
                frame += 1
                await asyncio.sleep(FRAME)
        self.panel.is_watched = False
