"""Long work is done in slices, and its host may do something else between any two.

The portable half calls `pause` between slices. By default that does nothing. A server gives other visitors
their turn there, and a timeout is raised there.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from emu7094 import Machine, Stop

if TYPE_CHECKING:
    from _thread import LockType

Result = TypeVar("Result")
SLICE = 400_000  # instructions, or about two milliseconds of the interpreter


class Abandoned(BaseException):
    """Raised by `pause`. It is no Error, so that nothing on the way takes it for a failure of its own."""


class Job:
    """Work that has its thread to itself. A host that shares the thread out overrides these."""

    def pause(self) -> None:
        """Between two slices. It may raise Abandoned."""

    def wait(self, work: Callable[[], Result]) -> Result:
        """Do something that mostly waits for another thread or process."""
        return work()

    def acquire(self, lock: "LockType") -> None:
        """Take a lock whose holder may be another job, and may have paused."""
        lock.acquire()


_ALONE = Job()
_CURRENT = ContextVar("job", default=_ALONE)
current_job = _CURRENT.get


@contextmanager
def doing(job: Job) -> Iterator[None]:
    token = _CURRENT.set(job)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def pause() -> None:
    current_job().pause()


def run(machine: Machine, limit: int, until: int | None = None) -> Stop:
    """As `Machine.run`, in slices."""
    last = machine.instructions + limit
    while True:
        pause()
        stop = machine.run(min(SLICE, last - machine.instructions), until=until)
        if stop is not Stop.LIMIT or machine.instructions >= last or (until and machine.clock >= until):
            return stop


def in_slices(items: Iterable[Result]) -> Iterator[Result]:
    """For a long loop that runs no machine."""
    for item in items:
        pause()
        yield item
