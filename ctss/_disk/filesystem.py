"""Reads CTSS's file system from the disks. While CTSS runs, only it changes a directory or allots a track.

A file is a chain of records. A directory is a file of three header words and then seven-word entries.
"""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from emu7094 import Disks

from .._errors import FileError
from .layout import DATA, DRUM, Place
from .names import FileName, Folder, to_name

# Modes
TEMPORARY, READ_ONLY, PRIVATE, LINKABLE, PROTECTED = 0o1, 0o4, 0o20, 0o40, 0o100
DRUM_DEVICE, DISK_DEVICE, TAPE_DEVICE = 1, 2, 3
LARGEST_QUOTA = 32_000  # records; nearly all that its field holds
MASTER = Place(DRUM, 0, 0)  # the first record of the master file directory
OWN_FILES = "(FILE)"  # the second name of the master directory and of the track usage tables

HEADER, _ENTRY = 3, 7
_FIELD = 0o77777
_DEEPEST_LINK = 3


class BrokenChainError(FileError):
    """The records of a file do not follow one another."""


@dataclass(frozen=True)
class Entry:
    """A file, or a link to one, as its directory has it."""

    words: tuple[int, ...]

    @property
    def name(self) -> FileName:
        return FileName(to_name(self.words[0]), to_name(self.words[1]))

    @property
    def mode(self) -> int:
        return self.words[4] >> 28

    @property
    def device(self) -> int:
        """1 for the drum, 2 for the disks, 3 for tape; 0 marks a link."""
        return self.words[4] >> 15 & 7

    @property
    def target(self) -> tuple[Folder, FileName] | None:
        problem, folder, _, name1, name2 = self.words[2:]
        if self.device:
            return None
        return Folder(to_name(problem), to_name(folder)), FileName(to_name(name1), to_name(name2))

    @property
    def is_open(self) -> bool:
        return bool(self.device and self.words[4] >> 18 & 0o1777)

    @property
    def is_being_written(self) -> bool:
        return bool(self.device and self.words[4] >> 18 & 0o1000)

    @property
    def records(self) -> int:
        return self.words[5] >> 18 & _FIELD if self.device else 0

    @property
    def length(self) -> int:
        return (self.records - 1) * DATA + (self.words[5] & _FIELD) if self.records else 0

    @property
    def first(self) -> Place:
        return Place.from_entry(self.words[6] & 0o777777)

    @property
    def last(self) -> Place:
        return Place.from_entry(self.words[6] >> 18)

    @property
    def modified(self) -> datetime | None:
        """CTSS keeps two digits of the year. It dates from 1961, so 60 and less are this century's."""
        year, month, day = self.words[2] >> 27, self.words[2] >> 23 & 0o17, self.words[2] >> 18 & 0o37
        try:
            date = datetime(year + (1900 if year > 60 else 2000), month, day)
        except ValueError:
            return None
        return date + timedelta(seconds=self.words[2] & 0o777777) if self.device else None


def to_entries(words: Sequence[int]) -> list[Entry]:
    """An entry with no name is free."""
    starts = range(0, len(words) - _ENTRY + 1, _ENTRY)
    return [Entry(tuple(words[n : n + _ENTRY])) for n in starts if words[n] or words[n + 1]]


@dataclass
class Unwritten:
    """What the supervisor has changed in a directory, so far only in core. It may stay there for hours."""

    #: From its buffer: the directory's length, and the words that belong at `start`.
    length: int | None = None
    start: int = 0
    words: list[int] = field(default_factory=list)
    #: From its cache, which is newer: each changed entry, and where it starts. A new one is past the end.
    entries: list[tuple[int, list[int]]] = field(default_factory=list)


class FileSystem:
    def __init__(self, disks: Disks) -> None:
        self.disks = disks
        #: Replaced while CTSS runs, so that directories are seen as it sees them.
        self.unwritten: Callable[[], Mapping[Folder, Unwritten]] = dict

    def chain(self, first: Place) -> Iterator[tuple[Place, memoryview]]:
        """Each record's place, and the data words that are in use."""
        place, previous, number = first, None, 1
        while True:
            record = place.words(self.disks) if place.exists else None
            back = Place.from_pointer(record[0]) if record and record[0] else None
            if record is None or back != previous or record[2] & _FIELD != number:
                raise BrokenChainError(
                    f"record {number}, at module {place.module} track {place.track}, is astray"
                )
            if not record[1]:
                yield place, record[3 : 3 + (record[2] >> 18 & _FIELD)]
                return
            yield place, record[3:]
            place, previous, number = Place.from_pointer(record[1]), place, number + 1

    def image(self, first: Place) -> bytes:
        """A file's words, at eight bytes each."""
        return b"".join(data for _, data in self.chain(first))

    def contents(self, first: Place) -> list[int]:
        return array("q", self.image(first)).tolist()

    def chain_so_far(self, first: Place, folder: Folder | None) -> Iterator[tuple[Place, memoryview]]:
        """As `chain`, but a folder's may end early: its last record can be in the supervisor's buffer."""
        try:
            yield from self.chain(first)
        except BrokenChainError:
            if self._held(folder).length is None:
                raise

    def _held(self, folder: Folder | None) -> Unwritten:
        return (folder and self.unwritten().get(folder)) or Unwritten()

    def entries(self, first: Place, folder: Folder | None = None) -> list[Entry]:
        """Follows the chain, because a directory's length in the master directory lags behind."""
        held = self._held(folder)
        words = [word for _, data in self.chain_so_far(first, folder) for word in data.tolist()]
        words[held.start : held.start + len(held.words)] = held.words
        words = words[: held.length]
        words += [0] * (HEADER - len(words))  # a new directory has only the quotas that were set
        for start, entry in sorted(held.entries):
            words[start : start + _ENTRY] = entry
        return to_entries(words[HEADER:])

    def folders(self) -> dict[Folder, Entry]:
        named = ((entry.name, entry) for entry in self.entries(MASTER))
        return {Folder(*name): entry for name, entry in named if name.name2 != OWN_FILES}

    def folder(self, folder: Folder) -> Entry | None:
        """One of `folders`, found by searching, since there may be thousands."""
        master, wanted = self.image(MASTER), array("q", folder.words).tobytes()
        at = master.find(wanted)
        while at >= 0 and at % (8 * _ENTRY) != 8 * HEADER:
            at = master.find(wanted, at + 1)
        return Entry(tuple(array("q", master[at : at + 8 * _ENTRY]))) if at >= 0 else None

    def _existing(self, folder: Folder) -> Entry:
        if entry := self.folder(folder):
            return entry
        raise FileError(f"There is no directory {' '.join(folder)}. `ctss user list` shows the accounts.")

    def directory(self, folder: Folder) -> dict[FileName, Entry]:
        entry = self._existing(folder)
        return {file.name: file for file in self.entries(entry.first, folder)} if entry.records else {}

    def quota(self, folder: Folder) -> int:
        """The records of disk that a directory may have."""
        _, header = next(self.chain(self._existing(folder).first))
        return header[1] & _FIELD

    def find(self, folder: Folder, name: FileName) -> Entry:
        """The file itself, through any links."""
        for _ in range(_DEEPEST_LINK):
            entry = self.directory(folder).get(name)
            if entry is None:
                break
            if entry.target is None:
                return entry
            folder, name = entry.target
        raise FileError(f"{folder.name} has no file {name}. `ctss ls {folder.name.lower()}` lists its files.")

    def read(self, folder: Folder, name: FileName) -> list[int]:
        entry = self.find(folder, name)
        if entry.is_being_written:
            raise FileError(f"{name} is being written. Try again when the program that has it open ends.")
        if entry.device == TAPE_DEVICE:
            raise FileError(f"{name} is on tape, not on the disks. Move it to the disks under CTSS first.")
        try:
            return self.contents(entry.first)[: entry.length] if entry.records else []
        except BrokenChainError as error:
            raise FileError(f"{name} is damaged: {error}. Run `ctss disk check`.") from None

    def read_if_any(self, folder: Folder, name: FileName) -> list[int] | None:
        with suppress(FileError):
            return self.read(folder, name)
        return None

    def overwrite(self, folder: Folder, name: FileName, words: Sequence[int]) -> None:
        """Change the first data words of a file where they lie. No pointer or table changes."""
        self.overwrite_chain(self.find(folder, name).first, words)

    def overwrite_chain(self, first: Place, words: Sequence[int]) -> None:
        for start, (place, _) in zip(range(0, len(words), DATA), self.chain(first), strict=False):
            record = place.words(self.disks, changing=True)
            for n, word in enumerate(words[start : start + DATA], 3):
                record[n] = word
