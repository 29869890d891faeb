"""The one store of machines and maps in memory. Whoever finds theirs gone makes it again."""

import threading
import weakref
from bisect import bisect_right, insort
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from operator import itemgetter
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from ._slices import current_job

_Value = TypeVar("_Value")
#: The bytes that a fork takes: two cores, its devices, and the tracks that it has changed.
MACHINE = 750_000
BUDGET = 1_000_000_000


class Store:
    """For any thread. Over its budget of bytes, it drops whatever has gone unused for longest."""

    def __init__(self, budget: int) -> None:
        self._lock = threading.Lock()
        self._making = weakref.WeakValueDictionary[Hashable, Any]()
        self._unwanted = deque[Hashable]()
        self.start_afresh(budget)

    def start_afresh(self, budget: int) -> None:
        self._kept = LRUCache[Hashable, tuple[Any, int]](budget, itemgetter(1))

    @property
    def used(self) -> float:
        with self._lock:
            self._drop_unwanted()
            return self._kept.currsize

    def keep(self, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            self._drop_unwanted()
            self._kept[key] = value, size

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._kept.get(key, [None])[0]

    def take(self, key: Hashable) -> Any:
        with self._lock:
            return self._kept.pop(key, [None])[0]

    def made(self, key: Hashable, make: Callable[[], _Value], size: int) -> _Value:
        """What is kept, or else what `make` gives. A class that asks all at once makes one."""
        value: _Value | None = self.get(key)
        if value is None:
            with self._lock:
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
            self._kept.pop(self._unwanted.popleft(), None)


STORE = Store(BUDGET)


class Checkpoints(Generic[_Value]):
    """Machines from one run, each known by its time: a count of turns or of instructions."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._owner = owner = object()
        self._times = times = list[int]()
        weakref.finalize(self, lambda: STORE.discard((owner, time) for time in times))

    def __len__(self) -> int:
        return len(self._times)

    def keep(self, time: int, machine: _Value) -> None:
        """When there are too many, they are thinned so that the gaps widen with distance from this one."""
        times = self._times
        if time not in times:
            insort(times, time)
        STORE.keep((self._owner, time), machine, MACHINE)
        if len(times) > self._most:
            inner = range(1, len(times) - 1)
            self.take(
                times[min(inner, key=lambda n: (times[n + 1] - times[n - 1]) / (abs(times[n] - time) + 1))]
            )

    def latest(self, time: int) -> tuple[int, _Value] | None:
        """The last that is not past this time. Fork it, or `take` it, before it is run."""
        for earlier in reversed(self._times[: bisect_right(self._times, time)]):
            if (machine := STORE.get((self._owner, earlier))) is not None:
                return earlier, machine
            self._times.remove(earlier)
        return None

    def take(self, time: int) -> None:
        self._times.remove(time)
        STORE.take((self._owner, time))

    def forget_after(self, time: int) -> None:
        for later in self._times[bisect_right(self._times, time) :]:
            self.take(later)
