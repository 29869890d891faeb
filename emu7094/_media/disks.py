"""The recording surfaces behind one 7631: tracks, and the format of each cylinder.

A track is its fields end to end: the home address HA2, then each record's one-word address and its data.
A format is the lengths of the records. A track that was never written is computed, so it takes no room.
"""

import copy
import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from .._errors import MediaError
from .._fields import Memo
from .._paths import host_path
from .at_hand import TracksAtHand
from .overlay import Overlay
from .store import Store, pack, unpack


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
    """Changes stay in memory until `save`, which writes them all in one transaction.

    What was saved is held in memory too, packed. That is replaced and never changed, so forks can share it.
    """

    def __init__(
        self, modules: Mapping[int, Module], path: str | Path | None = None, *, create: bool = False
    ) -> None:
        self.modules = dict(modules)
        self._store = Store(host_path(path), create) if path else None
        try:
            self._saved, self._saved_labels = self._store.read() if self._store else ({}, {})
        except MediaError:
            self.close()
            raise
        #: Text kept with the disks and saved with them.
        self.labels = dict(self._saved_labels)
        self._stored = self._saved  # what the store has, which lags behind during a save or after a failure
        self._refused = 0  # the tracks that the last save could not write
        self._changes = Overlay()
        self._postponed: set[int] = set()  # the changes that the last save left out; see `_still_postponed`
        self._at_hand = TracksAtHand()
        self._reformatted = min(self._saved, default=0) < 0

    def fork(self) -> Self:
        """Disks with the same words, unsaved changes included, that are only in memory."""
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = copy.copy(self)
        twin.modules, twin.labels = dict(self.modules), dict(self.labels)
        twin._store, twin._changes = None, copy.deepcopy(self._changes)
        twin._at_hand, twin._postponed = TracksAtHand(), set(self._still_postponed())
        self._at_hand.protect()
        return twin

    def track(self, module: int, access: int, track: int, *, changing: bool = False) -> "array[int]":
        """A copy of a track's words. With `changing`, the track itself, until the next save or fork."""
        place = block_of(module, access, track)
        return self._change(place) if changing else self._block(place)[:]

    def _change(self, place: int) -> "array[int]":
        self._at_hand.forget(place)
        self._postponed.discard(place)
        return self._changes.change(place, self._block)

    def _words(self, block: int, length: int, changing: bool) -> "array[int]":
        """A track for the 7631, made at least as long as its format says. It is not copied to be read."""
        words = self._change(block) if changing else self._block(block)
        if len(words) < length:
            words = words if changing else words[:]
            words.frombytes(bytes(8 * (length - len(words))))
        return words

    def _block(self, place: int) -> "array[int]":
        """A track or a format, which forks may share: do not change it."""
        if (words := self._changes.get(place)) is not None:
            return words
        if packed := self._saved.get(place):
            return unpack(packed)
        if place < 0:
            return array("q", self.modules[_split(~place)[0]].records)
        return self.blank_track(*_split(place))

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
        return (_split(place) for place in sorted(self._written) if place >= 0)

    def unsaved_tracks(self) -> Iterator[tuple[int, int, int]]:
        """Those of them that a save has yet to take."""
        return (_split(place) for place in sorted(self._changes.places) if place >= 0)

    def digest(self) -> str:
        """Of the tracks as they were last saved."""
        digest = hashlib.sha256()
        for place, packed in sorted(self._saved.items()):
            digest.update(b"%d %d %b" % (place, len(packed), packed))
        return digest.hexdigest()

    @property
    def _written(self) -> set[int]:
        return {*self._saved, *self._changes.places}

    def _same_as(self, other: "Disks") -> bool:
        def shapes(disks: Disks) -> dict[int, Module]:
            return {n: replace(module, blank=None) for n, module in disks.modules.items()}

        unequal = {place for place, _ in self._saved.items() ^ other._saved.items()}
        return shapes(self) == shapes(other) and all(
            self._block(place) == other._block(place)
            for place in {*unequal, *self._changes.places, *other._changes.places}
            if _split(max(place, ~place))[0] in self.modules
        )

    def _format_place(self, module: int, access: int, track: int) -> int:
        return ~block_of(module, access, track // self.modules[module].tracks_per_cylinder)

    def _format(self, module: int, access: int, track: int) -> tuple[int, ...]:
        if not self._reformatted:
            return self.modules[module].records
        return tuple(self._block(self._format_place(module, access, track)))

    def _set_format(self, module: int, access: int, track: int, records: tuple[int, ...]) -> None:
        if records != self._format(module, access, track):
            self._change(self._format_place(module, access, track))[:] = array("q", records)
            self._at_hand.forget_all()
            self._reformatted = True

    @property
    def unsaved(self) -> int:
        """How many tracks have changed since the last save."""
        return len(self._changes.places) - len(self._still_postponed()) + self._refused

    def _still_postponed(self) -> set[int]:
        """Those that have not changed again. They stay writable, for they are the busiest tracks."""
        if self._postponed:
            self._postponed -= self._at_hand.take_written()
        return self._postponed

    def save(self, *, postpone: Iterable[tuple[int, int, int]] = ()) -> None:
        """Changes to the tracks in `postpone` stay in memory, until a save does not name them."""
        self.begin_save(postpone=postpone)()

    def begin_save(self, *, postpone: Iterable[tuple[int, int, int]] = ()) -> Callable[[], None]:
        """Take the disks as they are now, and return the function that writes that to the store.

        Another thread may call it while the machine runs on. Let it end before beginning the next save.
        """
        changed = set(self._changes.places)
        postponed = changed & {block_of(*at) for at in postpone}
        packed = {place: pack(self._block(place)) for place in changed - postponed}
        self._saved, self._saved_labels = self._saved | packed, dict(self.labels)
        self._at_hand.protect(but_for=postponed)
        self._at_hand.take_written()
        self._changes.keep_only(postponed)
        self._postponed = postponed
        return partial(self._write, self._saved, self._saved_labels)

    def _write(self, saved: dict[int, bytes], labels: dict[str, str]) -> None:
        if self._store:
            blocks = {place: block for place, block in saved.items() if self._stored.get(place) is not block}
            try:
                self._store.save(blocks, labels)
            except MediaError:
                self._refused = len(blocks)
                raise
        self._stored, self._refused = saved, 0

    def compact(self) -> None:
        """Save, with every track packed as small as it will go. That takes a second, and saves an eighth."""
        self.save()
        self._saved = {place: pack(unpack(block), level=9) for place, block in self._saved.items()}
        self.save()

    def copy_to(self, path: str | Path) -> None:
        """Copy what has been saved to a new store. It comes from memory, even if this store refused it."""
        with closing(Store(None, create=True)) as store:
            store.save(self._saved, self._saved_labels)
            return store.copy_to(host_path(path))

    def close(self) -> None:
        """Close the store without saving."""
        if self._store:
            self._store.close()


def block_of(module: int, access: int, track: int) -> int:
    return module * 100_000 + access * 10_000 + track


def _split(place: int) -> tuple[int, int, int]:
    return place // 100_000, place // 10_000 % 10, place % 10_000
