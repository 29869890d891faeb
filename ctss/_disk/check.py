"""Checks a file system against itself, without changing it."""

from emu7094 import Disks

from .filesystem import MASTER, OWN_FILES, TAPE_DEVICE, BrokenChainError, Entry, FileSystem
from .layout import DISK_TRACKS, DRUM, DRUM_TRACKS, LOADER_TRACKS, Place
from .names import Folder


def check(disks: Disks, running: FileSystem | None = None) -> list[str]:
    """What is wrong. While CTSS is `running`, files may be open and its tables of free tracks are in core."""
    checker = _Checker(running or FileSystem(disks), bool(running))
    try:
        checker.walk()
    except BrokenChainError as error:
        checker.problems.append(f"The master directory or a track table is broken: {error}.")
    return checker.problems


class _Checker:
    def __init__(self, files: FileSystem, running: bool) -> None:
        self.problems: list[str] = []
        self._files, self._running = files, running
        self._owners = {(0, track): "the boot loader" for track in range(LOADER_TRACKS)}

    def walk(self) -> None:
        master = self._files.entries(MASTER)
        for entry in master:
            is_folder = entry.name.name2 != OWN_FILES
            if entry.records and self._claim(entry, str(entry.name), is_folder) and is_folder:
                for file in self._files.entries(entry.first, Folder(*entry.name)):
                    self._check_file(file, f"{file.name} in {entry.name.name2}")
        tables = {entry.name.name1: entry for entry in master if entry.name.name2 == OWN_FILES}
        if not {"DISKUT", "DRUMUT"} <= tables.keys():
            self.problems.append("The master directory has no tables of free tracks.")
        elif not self._running:
            self._check_table(tables["DISKUT"], range(DRUM), DISK_TRACKS)
            self._check_table(tables["DRUMUT"], range(DRUM, DRUM + 1), DRUM_TRACKS)

    def _check_file(self, entry: Entry, name: str) -> None:
        if entry.is_open and not self._running:
            self.problems.append(f"{name} is still marked as open.")
        if entry.records and entry.device != TAPE_DEVICE and not (self._running and entry.is_being_written):
            self._claim(entry, name, False)

    def _claim(self, entry: Entry, name: str, is_folder: bool) -> bool:
        """Note the tracks that a file uses. False if its chain is broken."""
        places: list[Place] = []
        length = 0
        chain = self._files.chain_so_far(entry.first, Folder(*entry.name) if is_folder else None)
        try:
            for place, data in chain:
                places.append(place)
                length += len(data)
        except BrokenChainError as error:
            self.problems.append(f"{name} is broken: {error}.")
            return False
        lags = is_folder or entry.name.name2 == OWN_FILES
        if not lags and (length, places[-1]) != (entry.length, entry.last):
            self.problems.append(f"{name} has {length} words, and its directory says {entry.length}.")
        for track in dict.fromkeys(place[:2] for place in places):
            if (owner := self._owners.setdefault(track, name)) != name:
                self.problems.append(f"{name} shares module {track[0]} track {track[1]} with {owner}.")
        return True

    def _check_table(self, table: Entry, modules: range, tracks: int) -> None:
        """A bit for each track, 1 if it is free."""
        bits = "".join(f"{word:036b}" for word in self._files.contents(table.first))[: len(modules) * tracks]
        taken = {(modules[n // tracks], n % tracks) for n, bit in enumerate(bits) if bit == "0"}
        used = {track for track in self._owners if track[0] in modules}
        for module, track in sorted(used - taken):
            self.problems.append(
                f"{self._owners[module, track]} uses module {module} track {track}, marked free."
            )
        if lost := taken - used:
            self.problems.append(f"{len(lost)} tracks are marked as in use and belong to no file.")
