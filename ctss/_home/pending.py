"""Directories that CTSS has changed only in core: noted with each save, and written out after a crash.

CTSS writes a file's records at once, but may keep its directory entry in core until the user logs out.
The label is JSON: a list of each such directory's two names and the words of all its entries.

Swap files are of no use after a crash, and a class's fill the drum. So a running CTSS's saves leave out
their tracks, and their entries are dropped before the salvager can follow them to whatever lay there before.
Each swap also frees tracks, which are left out too.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress

from emu7094 import Disks

from .._disk.filesystem import HEADER, MASTER, BrokenChainError, Entry, FileSystem, to_entries
from .._disk.layout import DATA, DISK_TRACKS, DRUM, DRUM_TRACKS, LOADER_TRACKS, UNITS, Place
from .._disk.names import SYSTEM, Folder
from .._errors import DiskError, FileError

LABEL = "pending"
_SWAP_FILE = "UDUMP."


def begin_save(files: FileSystem, is_free: Callable[[int, int, int], bool] | None) -> Callable[[], None]:
    """All that a start after a crash needs. `is_free` tells the tracks that swap files may have left."""
    swapped = _swap_tracks(files)
    if swapped and is_free:
        swapped.update(place for place in files.disks.written_tracks() if is_free(*place))
    # `write_out` drops the swap files' entries only if some directory is noted.
    _note(files, {*files.unwritten(), *([SYSTEM] if swapped else [])})
    return files.disks.begin_save(postpone=swapped)


def _swap_tracks(files: FileSystem) -> set[tuple[int, int, int]]:
    """Of the closed swap files whose records agree with their entries. Any doubtful track is saved."""
    tracks: set[tuple[int, int, int]] = set()
    with suppress(FileError):
        for name, entry in files.directory(SYSTEM).items():
            if name.name2 == _SWAP_FILE and entry.records and not entry.is_open:
                places = [place for place, _ in files.chain(entry.first)]
                if (len(places), places[-1]) == (entry.records, entry.last):
                    tracks.update((*UNITS[place.module], place.track) for place in places)
    return tracks


def _note(files: FileSystem, changed: set[Folder]) -> None:
    noted = []
    for folder in sorted(changed):
        with suppress(BrokenChainError):  # that is for the salvager
            if directory := files.folder(folder):
                entries = files.entries(directory.first, folder)
                noted.append([*folder, [word for entry in entries for word in entry.words]])
    files.disks.labels[LABEL] = json.dumps(noted)


def write_out(disks: Disks) -> None:
    """With CTSS stopped. The salvager must follow, to put lengths, quotas and the track tables right."""
    noted = json.loads(disks.labels.pop(LABEL, "[]"))
    directories = {Folder(problem, name): to_entries(words) for problem, name, words in noted}
    if not directories:
        return
    files = FileSystem(disks)
    try:
        folders = files.folders()
        directories.setdefault(SYSTEM, files.entries(folders[SYSTEM].first))
    except (BrokenChainError, KeyError):
        return  # the salvager has worse to mend first
    directories[SYSTEM] = [entry for entry in directories[SYSTEM] if entry.name.name2 != _SWAP_FILE]
    used = _used_tracks(files, directories)
    for folder in directories.keys() & folders.keys():
        if places := list(_places(files, folders[folder])):
            _, data = next(files.chain(places[0]))
            header = [*data[:HEADER], *[0] * (HEADER - len(data))]
            _write(disks, places, header + [w for entry in directories[folder] for w in entry.words], used)


def _places(files: FileSystem, entry: Entry) -> Iterator[Place]:
    """Of a file's records, as far as they are sound."""
    with suppress(BrokenChainError):
        yield from (place for place, _ in files.chain(entry.first) if entry.records)


def _used_tracks(files: FileSystem, directories: dict[Folder, list[Entry]]) -> set[tuple[int, int]]:
    entries = files.entries(MASTER)
    for folder, entry in files.folders().items():
        with suppress(BrokenChainError):
            entries += directories[folder] if folder in directories else files.entries(entry.first)
    return {(place.module, place.track) for entry in entries for place in _places(files, entry)}


def _write(disks: Disks, places: list[Place], words: list[int], used: set[tuple[int, int]]) -> None:
    parts = [words[start : start + DATA] for start in range(0, len(words), DATA)]
    while len(places) < len(parts):
        places.append(_next_place(places[-1], used))
    pointers = [0, *(place.pointer for place in places[: len(parts)]), 0]
    for n, part in enumerate(parts):
        count = len(part) if n == len(parts) - 1 else 0
        record = places[n].words(disks, changing=True)
        for position, word in enumerate([pointers[n], pointers[n + 2], count << 18 | n + 1, *part]):
            record[position] = word


def _next_place(last: Place, used: set[tuple[int, int]]) -> Place:
    """A track's second record, or a free track of the same module."""
    if last.module != DRUM and last.record == 0:
        return last._replace(record=1)
    for track in range(DRUM_TRACKS) if last.module == DRUM else range(LOADER_TRACKS, DISK_TRACKS):
        if (last.module, track) not in used:
            used.add((last.module, track))
            return Place(last.module, track, 0)
    raise DiskError("There is no room for a directory that CTSS had not yet written.")
