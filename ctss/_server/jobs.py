"""Runs the portable half's work in the event loop, a slice at a time, shared fairly among addresses.

Each job is a greenlet, which is switched away from where the work pauses. So there is no thread to hand a
turn to, and the portable half is written as plain functions.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakKeyDictionary

from greenlet import getcurrent, greenlet

from .._slices import Abandoned, Job, Result, doing
from .limits import Share

if TYPE_CHECKING:
    from _thread import LockType

_SLICE = 0.001  # seconds
_NEW = 0.008  # seconds for which a job counts as new; an ordinary reply takes less
_LOCK_LOOK = 0.005  # seconds between tries of a lock


class _Lane:
    """Gives out one slice for each round of the event loop, to each address in turn."""

    def __init__(self) -> None:
        self._lock, self._locks = asyncio.Lock(), WeakKeyDictionary[Share, asyncio.Lock]()

    @asynccontextmanager
    async def turn(self, share: Share) -> AsyncIterator[None]:
        async with self._locks.setdefault(share, asyncio.Lock()), self._lock:
            await asyncio.sleep(0)  # sockets are read and written here
            yield


class _Sliced(Job):
    def __init__(self, work: Callable[[], object]) -> None:
        self._work, self._loop = work, getcurrent()
        self.greenlet = greenlet(self._do)
        self.used = self.slice_ends = 0.0

    def _do(self) -> object:
        with doing(self):
            return self._work()

    def pause(self) -> None:
        if time.perf_counter() > self.slice_ends and self._is_current:
            self._loop.switch(None)

    def wait(self, work: Callable[[], Result]) -> Result:
        if not self._is_current:
            return work()
        self._loop.switch(done := asyncio.ensure_future(asyncio.to_thread(work)))
        return done.result()

    def acquire(self, lock: "LockType") -> None:
        while not lock.acquire(blocking=not self._is_current):
            self._loop.switch(asyncio.ensure_future(asyncio.sleep(_LOCK_LOOK)))

    @property
    def _is_current(self) -> bool:
        """The tasks and threads that a job starts inherit it with their context."""
        return getcurrent() is self.greenlet


class Jobs:
    """New jobs have a lane to themselves, so long ones delay a reply by a few slices at most."""

    def __init__(self) -> None:
        self._new, self._long = _Lane(), _Lane()

    async def run(self, share: Share, work: Callable[[], Result], is_free: bool = False) -> Result:
        """Unless it `is_free`, raises FullError when the address has used its processor time."""
        job = _Sliced(work)
        try:
            while True:
                is_new = job.used < _NEW
                async with (self._new if is_new else self._long).turn(share):
                    if not is_free:
                        share.check_time()
                    outcome = self._slice(job, share, _NEW - job.used if is_new else _SLICE)
                if job.greenlet.dead:
                    return cast("Result", outcome)
                if outcome:
                    await asyncio.wait([outcome])
        finally:
            while job.greenlet:
                with suppress(Abandoned):
                    job.greenlet.throw(Abandoned)

    def _slice(self, job: _Sliced, share: Share, seconds: float) -> Any:
        """The job's result, or a future that it waits for, or None."""
        began = time.perf_counter()
        job.slice_ends = began + seconds
        try:
            return job.greenlet.switch()
        finally:
            job.used += (spent := time.perf_counter() - began)
            share.charge(spent)
