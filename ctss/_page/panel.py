"""The operator's panel that all pages see. It shows a conversation's machine, or else the shared CTSS."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from emu7094 import Machine

from .._errors import Error
from .._home.service import Service
from .._supervisor.lamps import Lamps, Reading
from .messages import PanelEvent

Listener = Callable[[PanelEvent], None]
_FRAME = 0.2  # seconds between readings
_FRAMES_A_ROLL_CALL = 5
_MOST_A_FRAME = 40  # pages; a larger crowd takes turns, or the lamps would cost more than the replies


class Panel:
    """One reading serves every page, and none is taken while nobody looks."""

    def __init__(self, service: Service | None, count_sessions: Callable[[], int]) -> None:
        self._service, self._count_sessions = service, count_sessions
        self._watchers: dict[Listener, None] = {}  # whoever has waited longest is first
        self._task: asyncio.Task[None] | None = None
        self._lamps, self._instructions = Lamps(), 0  # of the conversations
        self._sampled: Machine | None = None

    def show(self, watcher: Listener, on: bool) -> None:
        if not on:
            return self._watchers.pop(watcher, None)
        self._watchers[watcher] = None
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._show())

    def watch(self, machine: Machine) -> None:
        """In any thread: a machine is about to take a turn. Sampling slows it, so one a frame is enough."""
        if self._watchers and self._sampled is None:
            self._sampled = machine
            self._lamps.watch(machine)

    def count(self, instructions: int) -> None:
        self._instructions += instructions

    async def close(self) -> None:
        self._watchers.clear()
        if self._task:
            await self._task

    async def _show(self) -> None:
        frame = users = 0
        with suppress(Error):  # CTSS has stopped, and each session says so
            while self._watchers:
                if self._service and frame % _FRAMES_A_ROLL_CALL == 0:
                    users = len(await asyncio.to_thread(self._service.logged_in))
                shared = await asyncio.to_thread(self._service.lamps) if self._service else Reading()
                message = self._reading(shared, users)
                for watcher in list(islice(self._watchers, _MOST_A_FRAME)):
                    self._watchers[watcher] = self._watchers.pop(watcher)
                    watcher(message)
                frame += 1
                await asyncio.sleep(_FRAME)

    def _reading(self, shared: Reading, users: int) -> PanelEvent:
        sampled, self._sampled = self._sampled, None
        own = self._lamps.read([sampled] if sampled else [])
        self._lamps.forget()
        return {
            "event": "panel",
            "lamps": shared.lamps if users and not sampled else own.lamps,
            "instructions": shared.instructions + self._instructions,
            "seconds": own.seconds,
            "visits": self._count_sessions(),
            "users": users,
        }
