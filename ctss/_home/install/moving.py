"""Bringing a system from s709, and taking one there."""

from contextlib import closing
from pathlib import Path

from emu7094 import MediaError

from ..._disk.layout import open_disks
from ..._errors import DiskError, Error
from ..._notices import progress
from ..._saving import PRIVATE, drafted
from .. import exchange
from ..reader import Reader
from ..storage import Storage
from .install import complete, keep_tapes, note_origin, put_in_place
from .kit import Kit


def back_up(reader: Reader, storage: Storage, path: Path, overwrite: bool) -> None:
    if path.parent == storage.home:
        raise Error(f"{storage.home} is the system's own folder. Put the copy elsewhere.")
    if path.exists() and not overwrite:
        raise Error(f"{path} is there already. Choose another name, or add --replace.")
    disks = reader.saved_copy()
    storage.pack_reels(disks)  # afterwards, so that no directory names a file that is not yet on its tape
    with drafted(path, PRIVATE) as draft:
        try:
            disks.copy_to(draft)
        except MediaError:
            raise DiskError(f"Cannot write {path}: its disk may be full. Choose another place.") from None


def export_disks(reader: Reader, folder: Path, overwrite: bool) -> None:
    """A running CTSS carries on, and a copy of it is shut down."""
    if not overwrite and (there := [name for name in exchange.NAMES if (folder / name).exists()]):
        raise Error(f"{folder} already has {there[0]}. Choose another folder, or add --replace.")
    exchange.write_s709(reader.clean_disks(), folder)


def import_disks(storage: Storage, folder: Path, kit: str | None) -> None:
    with storage.owned(), storage.scratch() as scratch:
        disks = open_disks(None)
        if kit:
            keep_tapes(storage, disks, Kit.fetch(kit, scratch))
        elif storage.is_installed:
            with closing(storage.open()) as installed:
                disks.labels["tapes"] = installed.labels["tapes"]
        else:
            raise Error(
                "Importing needs the kit's salvager and setup program. Add --kit KIT, or install first."
            )
        progress(f"Reading s709's disks in {folder}")
        exchange.read_s709(folder, disks)
        note_origin(disks, str(folder.resolve()))
        complete(storage, disks, [])
        put_in_place(storage, disks)
