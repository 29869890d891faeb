"""The changes to disks or drums, as numbered blocks of words that forks share until one of them writes."""

import threading
from array import array
from collections.abc import Callable, Set

from .._fields import Memo

_FORKING = threading.Lock()  # several threads may fork one idle machine


class Overlay:
    def __init__(self) -> None:
        self._frozen: dict[int, array[int]] = {}  # shared with forks, so neither it nor its blocks change
        self._own: dict[int, array[int]] = {}
        self._newer: set[int] = set()  # own blocks that may differ from the frozen ones

    @property
    def places(self) -> Set[int]:
        return self._own.keys() | self._frozen.keys() if self._frozen else self._own.keys()

    def get(self, place: int) -> "array[int] | None":
        """A block to read, if it has been changed."""
        words = self._own.get(place)
        return self._frozen.get(place) if words is None else words

    def change(self, place: int, beneath: Callable[[int], "array[int]"]) -> "array[int]":
        """A block to write in, until the next fork. `beneath` gives one that has not been changed."""
        words = self._own.get(place)
        if words is None:
            frozen = self._frozen.get(place)
            words = self._own[place] = (beneath(place) if frozen is None else frozen)[:]
        self._newer.add(place)
        return words

    def keep_only(self, places: Set[int]) -> None:
        self._frozen = {place: self._frozen[place] for place in places & self._frozen.keys()}
        self._own = {place: self._own[place] for place in places & self._own.keys()}
        self._newer &= places

    def __deepcopy__(self, memo: Memo) -> "Overlay":
        twin = Overlay()
        with _FORKING:
            if self._newer:
                self._frozen = self._frozen | {place: self._own[place][:] for place in self._newer}
                self._newer = set()
            twin._frozen = self._frozen
        return twin
