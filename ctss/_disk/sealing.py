"""Copies of the disks that may be handed to a stranger."""

from collections.abc import Iterator
from dataclasses import replace

from emu7094 import Disks

from .._slices import pause
from . import accounts
from .filesystem import MASTER, OWN_FILES, TAPE_DEVICE, FileSystem
from .layout import DISK_TRACKS, DRUM, LOADER_TRACKS, Place, open_disks
from .names import SYSTEM
from .orders import MAILBOX, MAILBOX_WORDS, PORTER

_FREE_TRACKS = 100  # on each of the eight modules; a track takes 8 KB of the host's memory


def _records(files: FileSystem) -> Iterator[tuple[Place, memoryview]]:
    for directory in files.entries(MASTER):
        is_folder = directory.records and directory.name.name2 != OWN_FILES
        for entry in [directory, *(files.entries(directory.first) if is_folder else [])]:
            if entry.records and entry.device != TAPE_DEVICE:
                yield from files.chain(entry.first)


def only_files(disks: Disks) -> Disks:
    """A copy without the freed tracks, the unused ends of records, or the file agent's last orders."""
    files, copy = FileSystem(disks), open_disks(None)
    files.overwrite(PORTER, MAILBOX, [0] * MAILBOX_WORDS)
    for track in range(LOADER_TRACKS):
        copy.track(0, 0, track, changing=True)[:] = disks.track(0, 0, track)
    for place, data in _records(files):
        pause()
        used = 3 + len(data)  # two pointers and a count come first
        place.words(copy, changing=True)[:used] = place.words(disks)[:used]
    copy.labels = dict(disks.labels)
    return copy


def sealed(as_installed: Disks) -> Disks:
    """For a stranger's program: every password is a new one, good nowhere else, and there is little room."""
    files = FileSystem(as_installed.fork())
    known = accounts.read(files).values()
    renewed = [replace(account, password=accounts.random_password()) for account in known]
    files.overwrite(SYSTEM, accounts.ACCOUNTS, accounts.to_words(renewed))
    _leave_little_room(files)
    (disks := only_files(files.disks)).save()
    return disks


def _leave_little_room(files: FileSystem) -> None:
    """No quota counts temporary files. The table has a bit for each track, 1 if it is free."""
    [table] = (entry for entry in files.entries(MASTER) if entry.name == ("DISKUT", OWN_FILES))
    bits = "".join(f"{word:036b}" for word in files.contents(table.first))
    modules = [bits[n * DISK_TRACKS : (n + 1) * DISK_TRACKS] for n in range(DRUM)]
    kept = [module[::-1].replace("1", "0", module.count("1") - _FREE_TRACKS)[::-1] for module in modules]
    bits = "".join(kept) + bits[DRUM * DISK_TRACKS :]
    files.overwrite_chain(table.first, [int(bits[n : n + 36], 2) for n in range(0, len(bits), 36)])
