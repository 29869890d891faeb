"""The one store of machines and maps in memory. Whoever finds theirs gone makes it again."""

import threading
import weakref
from bisect import bisect_right, insort
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from operator import itemgetter
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from cachetools import LRUCache

from ._slices import current_job

#: The bytes that a fork takes: two cores, its devices, and the tracks that it has changed.
MACHINE = 650_000
BUDGET = 450_000_000
_FOR_MACHINES = 0.14  # of the budget: enough for a class and its checkpoints


class Forkable(Protocol):
    def fork(self) -> Self: ...


_Value = TypeVar("_Value")
_Machine = TypeVar("_Machine", bound=Forkable)


class Resting(NamedTuple):
    """A machine in little memory."""

    size: int
    #: Gives a new one each time, or None if it no longer can.
    fork: Callable[[], Any]


Rest = Callable[[Any], Resting | None]


class Store:
    """For any thread. Over its budget of bytes, it drops whatever has gone unused for longest.

    Machines have a part of the budget to themselves. One that is dropped from there may rest in the other.
    """

    def __init__(self, budget: int) -> None:
        self.lock = threading.RLock()
        self._making = weakref.WeakValueDictionary[Hashable, Any]()
        self._unwanted = deque[Hashable]()
        self.start_afresh(budget)

    def start_afresh(self, budget: int) -> None:
        self._machines = LRUCache[Hashable, tuple[Any, Rest]](max(1, _FOR_MACHINES * budget // MACHINE))
        self._kept = LRUCache[Hashable, tuple[Any, int]]((1 - _FOR_MACHINES) * budget, itemgetter(1))

    @property
    def used(self) -> float:
        with self.lock:
            self._drop_unwanted()
            return self._kept.currsize + len(self._machines) * MACHINE

    def keep(self, key: Hashable, value: object, size: int) -> None:
        with self.lock:
            self._drop_unwanted()
            self._kept[key] = value, size

    def keep_machine(self, key: Hashable, machine: object, rest: Rest) -> None:
        with self.lock:
            self._drop_unwanted()
            self.take(key)
            if len(self._machines) >= self._machines.maxsize:
                oldest, (its_machine, its_rest) = self._machines.popitem()
                if resting := its_rest(its_machine):
                    self.keep(oldest, resting, resting.size)
            self._machines[key] = machine, rest

    def get(self, key: Hashable) -> Any:
        with self.lock:
            return (self._machines.get(key) or self._kept.get(key) or [None])[0]

    def take(self, key: Hashable) -> Any:
        with self.lock:
            return (self._machines.pop(key, None) or self._kept.pop(key, None) or [None])[0]

    def made(self, key: Hashable, make: Callable[[], _Value], size: int) -> _Value:
        """What is kept, or else what `make` gives. A class that asks all at once makes one."""
        value: _Value | None = self.get(key)
        if value is None:
            with self.lock:
                making = self._making.setdefault(key, threading.Lock())
            current_job().acquire(making)
            try:
                if (value := self.get(key)) is None:
                    self.keep(key, value := make(), size)
            finally:
                making.release()
        return value

    def discard(self, keys: Iterable[Hashable]) -> None:
        """For a finalizer, which may run in the middle of any other method. The keys must not come back."""
        self._unwanted.extend(keys)

    def _drop_unwanted(self) -> None:
        while self._unwanted:
            self.take(self._unwanted.popleft())


STORE = Store(BUDGET)


class Checkpoints(Generic[_Machine]):
    """Machines from one run, each known by its time: a count of turns or of instructions."""

    def __init__(self, most: int, rest: Rest = lambda machine: None) -> None:
        self._most, self._rest = most, rest
        self._owner = owner = object()
        self._times = times = list[int]()
        weakref.finalize(self, lambda: STORE.discard((owner, time) for time in times))

    def __len__(self) -> int:
        return len(self._times)

    def keep(self, time: int, machine: _Machine) -> None:
        """Take the machine itself, which is soon wanted again."""
        STORE.keep_machine((self._owner, time), machine, self._rest)
        self._add(time)

    def keep_copy(self, time: int, machine: _Machine) -> None:
        if resting := self._rest(machine):
            STORE.keep((self._owner, time), resting, resting.size)
            self._add(time)
        else:
            self.keep(time, machine.fork())

    def _add(self, time: int) -> None:
        """When there are too many, they are thinned so that the gaps widen with distance from this one."""
        times = self._times
        if time not in times:
            insort(times, time)
        if len(times) > self._most:
            inner = range(1, len(times) - 1)
            self._drop(
                times[min(inner, key=lambda n: (times[n + 1] - times[n - 1]) / (abs(times[n] - time) + 1))]
            )

    def latest(self, time: int) -> int | None:
        """The time of the last one that is not past this."""
        while before := bisect_right(self._times, time):
            if STORE.get((self._owner, self._times[before - 1])) is not None:
                return self._times[before - 1]
            del self._times[before - 1]
        return None

    def copy(self, time: int) -> tuple[int, _Machine] | None:
        """The last one that is not past this time, and its own time."""
        with STORE.lock:  # or another thread might put it to rest meanwhile
            while (earlier := self.latest(time)) is not None:
                if machine := STORE.get((self._owner, earlier)).fork():
                    return earlier, machine
                self._drop(earlier)
        return None

    def take(self, time: int) -> _Machine | None:
        """The one of this very time, which is no longer kept."""
        kept = self._drop(time) if time in self._times else None
        machine: _Machine | None = kept.fork() if isinstance(kept, Resting) else kept
        return machine

    def forget_after(self, time: int) -> None:
        for later in self._times[bisect_right(self._times, time) :]:
            self._drop(later)

    def _drop(self, time: int) -> Any:
        self._times.remove(time)
        return STORE.take((self._owner, time))
