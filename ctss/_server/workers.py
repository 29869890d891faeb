"""The threads in which sessions wait for CTSS, and in which conversations' machines run."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from .._supervisor.lines import PUBLIC_LINES
from .limits import Share

_Result = TypeVar("_Result")
_AT_ONCE = 2
_BRIEF = 0.02  # seconds; several times an ordinary reply
_AT_ONCE_FOR_AN_ADDRESS = 4  # for it is charged only when a job ends


class Threads:
    """The whole server's."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(4 * PUBLIC_LINES, "web")  # a plain line reads, types and signals
        self.event_loop, self.brief_jobs = asyncio.Lock(), 0
        self.processors = asyncio.Semaphore(_AT_ONCE)
        self.jobs_of: WeakKeyDictionary[Share, asyncio.Semaphore] = WeakKeyDictionary()


class Workers:
    """The threads, as one address may use them."""

    def __init__(self, threads: Threads, share: Share) -> None:
        self._threads, self.share = threads, share
        self._jobs = threads.jobs_of.setdefault(share, asyncio.Semaphore(_AT_ONCE_FOR_AN_ADDRESS))

    def wait(self, work: Callable[..., _Result], *arguments: Any) -> asyncio.Future[_Result]:
        """For work that mostly waits."""
        return asyncio.get_running_loop().run_in_executor(self._threads.pool, work, *arguments)

    async def compute(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """Jobs queue, for many at once would only fight over Python's lock. A long one holds nobody up.

        Raises FullError if the address has used its processor time.
        """
        async with self._jobs if self.share.is_metered else nullcontext():
            async with self._threads.processors:
                job: asyncio.Future[_Result] = self.wait(self.share.metered, work, *arguments)
                await asyncio.wait([job], timeout=_BRIEF)
            return await job

    async def compute_briefly(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """As `compute`, but in the event loop. To hand a turn to a thread costs half as much again."""
        self._threads.brief_jobs += 1
        try:
            async with self._threads.event_loop:
                await asyncio.sleep(0)  # so that each job's messages are sent before the next job
                return self.share.metered(work, *arguments)
        finally:
            self._threads.brief_jobs -= 1

    @property
    def are_others_waiting(self) -> bool:
        """Asked by a brief job."""
        return self._threads.brief_jobs > 1
