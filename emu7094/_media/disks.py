"""The recording surfaces behind one 7631: tracks, and the format of each cylinder.

A track is its fields end to end: the home address HA2, then each record's one-word address and its data.
A format is the lengths of the records. A track that was never written is computed, so it takes no room.
"""

from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from .store import Store

_CACHED_TRACKS = 2500  # about 19 MB


@dataclass(frozen=True)
class Module:
    """A 1302 disk or a 7320 drum. It comes formatted as `records`; `blank` fills in a track's addresses."""

    accesses: int
    tracks: int
    tracks_per_cylinder: int
    format_gap: int  # the characters by which a field is longer on the format track
    records: tuple[int, ...] = ()
    blank: Callable[[int, int], list[int]] | None = None  # (access, track) to HA2 and the record addresses

    @classmethod
    def ibm_1302(
        cls, records: tuple[int, ...] = (), blank: Callable[[int, int], list[int]] | None = None
    ) -> Self:
        return cls(2, 10_000, 40, 7, records, blank)

    @classmethod
    def ibm_7320(
        cls, records: tuple[int, ...] = (), blank: Callable[[int, int], list[int]] | None = None
    ) -> Self:
        return cls(1, 400, 400, 4, records, blank)


class Disks:
    """Changes stay in memory until `save`, which writes them all in one transaction."""

    def __init__(
        self, modules: Mapping[int, Module], path: Path | None = None, *, create: bool = False
    ) -> None:
        self.modules = dict(modules)
        self._store = Store(path, create)
        #: Text kept with the disks and saved with them.
        self.labels = self._store.labels()
        self._written = self._store.places()
        self._reformatted = min(self._written, default=0) < 0
        self._cache: dict[int, array[int]] = {}
        self._changed: set[int] = set()

    def track(self, module: int, access: int, track: int, *, changing: bool = False) -> "array[int]":
        """The words of a track. Say `changing` to write in them."""
        place = _place(module, access, track)
        words = self._cache.get(place)
        if words is None:
            stored = self._store.get(place) if place in self._written else None
            if len(self._cache) > _CACHED_TRACKS + len(self._changed):
                self._cache = {place: self._cache[place] for place in self._changed}
            words = self._cache[place] = self.blank_track(module, access, track) if stored is None else stored
        if changing:
            self._changed.add(place)
            self._written.add(place)
        return words

    def blank_track(self, module: int, access: int, track: int) -> "array[int]":
        """The track as it was delivered."""
        kind = self.modules[module]
        home, *addresses = kind.blank(access, track) if kind.blank else [0] * (len(kind.records) + 1)
        words = array("q", [home])
        for address, length in zip(addresses, kind.records, strict=True):
            words.append(address)
            words.frombytes(bytes(8 * length))
        return words

    def written_tracks(self) -> Iterator[tuple[int, int, int]]:
        """The module, access and number of each track that has been written."""
        for place in sorted(self._written):
            if place >= 0:
                yield place // 100_000, place // 10_000 % 10, place % 10_000

    def _format_place(self, module: int, access: int, track: int) -> int:
        return ~_place(module, access, track // self.modules[module].tracks_per_cylinder)

    def _format(self, module: int, access: int, track: int) -> tuple[int, ...]:
        if not self._reformatted or (place := self._format_place(module, access, track)) not in self._written:
            return self.modules[module].records
        if place not in self._cache:
            self._cache[place] = self._store.get(place) or array("q")
        return tuple(self._cache[place])

    def _set_format(self, module: int, access: int, track: int, records: tuple[int, ...]) -> None:
        if records != self._format(module, access, track):
            place = self._format_place(module, access, track)
            self._cache[place], self._reformatted = array("q", records), True
            self._changed.add(place)
            self._written.add(place)

    @property
    def unsaved(self) -> int:
        """How many tracks have changed since they were saved."""
        return len(self._changed)

    def save(self) -> None:
        self._store.save({place: self._cache[place] for place in self._changed}, self.labels)
        self._changed.clear()

    def copy_to(self, path: Path) -> None:
        """Copy what has been saved to a new store."""
        self._store.copy_to(path)

    def close(self) -> None:
        """Close the store without saving."""
        self._store.close()


def _place(module: int, access: int, track: int) -> int:
    return module * 100_000 + access * 10_000 + track
