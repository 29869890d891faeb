"""Disks in the form that Dave Pitts's s709 keeps them: five files, with a byte for each character.

A file has a 16-byte header, and then a slot for each track, with one for the format before each cylinder.
The format slot has two bits for each character of a track. The swap drums hold nothing that lasts.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from emu7094 import Disks, Record

from .. import _durable as durable
from .._disk.layout import DISK_FORMAT, DISK_TRACKS, DRUM, DRUM_FORMAT, DRUM_TRACKS, UNITS, addresses
from .._errors import DiskError
from .._saving import PRIVATE

_HEADER = struct.Struct(">IIHHI")  # cylinders, slots in each, accesses, modules, bytes in a slot
_DATA, _ADDRESS, _HOME_ADDRESS, _END = range(4)
_SWAP_DRUMS, _SWAP_HEADER = ("DRUM2.BIN", "DRUM3.BIN"), (6, 16, 1, 1, 12288)


@dataclass(frozen=True)
class _Container:
    name: str
    header: tuple[int, int, int, int, int]
    modules: range  # CTSS's
    tracks: int
    records: tuple[int, ...]

    @property
    def slot(self) -> int:
        return self.header[4]

    @property
    def size(self) -> int:
        return _HEADER.size + len(self.modules) * self.header[0] * self.header[1] * self.slot

    def slots(self) -> Iterator[tuple[int, int, int] | None]:
        """The 7631's module, access and track for each, or None for a format."""
        for module in self.modules:
            for track in range(self.tracks):
                if track % (self.header[1] - 1) == 0:
                    yield None
                yield *UNITS[module], track

    def format(self) -> bytes:
        kinds = [_HOME_ADDRESS] * 6
        for length in self.records:
            kinds += [_ADDRESS] * 6 + [_DATA] * 6 * length
        kinds += [_END] * 4
        return bytes(
            sum(kind << 2 * n for n, kind in enumerate(kinds[at : at + 4])) for at in range(0, len(kinds), 4)
        )

    def blank(self, unit: int, access: int, track: int) -> bytes:
        """Much quicker than unpacking the whole of a blank track."""
        fields = Record.from_words(addresses(unit, access, track)).characters
        records = (fields[6 * n : 6 * n + 6] + bytes(6 * length) for n, length in enumerate(self.records, 1))
        return fields[:6] + b"".join(records)


_CONTAINERS = (
    _Container("DISK1.BIN", (250, 41, 2, 2, 5902), range(4), DISK_TRACKS, DISK_FORMAT),
    _Container("DISK2.BIN", (250, 41, 2, 2, 5902), range(4, DRUM), DISK_TRACKS, DISK_FORMAT),
    _Container("DRUM1.BIN", (1, 401, 1, 1, 2836), range(DRUM, DRUM + 1), DRUM_TRACKS, DRUM_FORMAT),
)
NAMES = (*(container.name for container in _CONTAINERS), *_SWAP_DRUMS)


def write_s709(disks: Disks, folder: Path) -> None:
    """No file takes its name until all are whole."""
    written = set(disks.written_tracks())
    drafts = {name: folder / f"{name}.part" for name in NAMES}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for draft in drafts.values():
            draft.touch(PRIVATE)  # they hold the passwords
        for container in _CONTAINERS:
            with drafts[container.name].open("wb") as file:
                file.write(_HEADER.pack(*container.header))
                track_format = container.format()
                for place in container.slots():
                    if place in written:
                        slot = Record.from_words(disks.track(*place)).characters
                    else:
                        slot = container.blank(*place) if place else track_format
                    file.write(slot.ljust(container.slot, b"\0"))
        for name in _SWAP_DRUMS:
            drafts[name].write_bytes(_HEADER.pack(*_SWAP_HEADER) + bytes(6 * 6 * 0o100000))
        for name, draft in drafts.items():
            durable.rename(draft, folder / name)
    except OSError as error:
        raise DiskError(f"Cannot write in {folder}: {error.strerror}. The disks need 487 MB there.") from None
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()


def read_s709(folder: Path, disks: Disks) -> None:
    folder = folder / "dasd" if (folder / "dasd").is_dir() else folder
    for container in _CONTAINERS:
        path = folder / container.name
        try:
            with path.open("rb") as file:
                if file.read(_HEADER.size) != _HEADER.pack(*container.header):
                    raise DiskError(f"{path} is not one of s709's CTSS disks. Name the kit's dasd folder.")
                if path.stat().st_size < container.size:
                    raise DiskError(
                        f"{path} is cut short: it should have {container.size:,} bytes. Copy it again."
                    )
                for place in container.slots():
                    slot = file.read(container.slot)
                    if place and not slot.startswith(blank := container.blank(*place)):
                        _fill(disks, place, slot[: len(blank)], blank, path)
        except OSError as error:
            raise DiskError(
                f"Cannot read {path}: {error.strerror}. Name the folder with s709's disks."
            ) from None


def _fill(disks: Disks, place: tuple[int, int, int], slot: bytes, blank: bytes, path: Path) -> None:
    if slot[:12] != blank[:12] and place[:2] != (0, 0):  # the boot loader's cylinder may differ
        raise DiskError(f"{path} is not formatted for CTSS at track {place[2]}. Format it under s709 first.")
    track = disks.track(*place, changing=True)
    for n, word in enumerate(Record(slot, binary=True).words):
        track[n] = word
