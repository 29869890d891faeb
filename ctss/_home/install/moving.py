"""Bringing a system from s709, and taking one there."""

import json
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from ... import _durable as durable
from ..._disk.layout import open_disks
from ..._errors import DiskError, Error
from ..._notices import progress
from .. import exchange
from ..recovery import salvage
from ..service import Service
from ..storage import RUNNING, Storage
from .fetch import fetch
from .install import complete, keep_tapes, put_in_place
from .kit import Kit


def back_up(service: Service, storage: Storage, path: Path, overwrite: bool) -> None:
    if path.parent == storage.home:
        raise Error(f"{storage.home} is the system's own folder. Put the copy elsewhere.")
    if path.exists() and not overwrite:
        raise Error(f"{path} is there already. Choose another name, or add --replace.")
    try:
        with tempfile.TemporaryDirectory(prefix=".ctss-", dir=path.parent) as scratch:
            service.copy_disks(draft := Path(scratch, "disks.sqlite"))
            draft.chmod(0o600)
            durable.rename(draft, path)
    except OSError as error:
        raise DiskError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def export_disks(service: Service, storage: Storage, folder: Path, overwrite: bool) -> None:
    """A running CTSS carries on: the copy is taken between instructions, and then salvaged."""
    if not overwrite and (there := [name for name in exchange.NAMES if (folder / name).exists()]):
        raise Error(f"{folder} already has {there[0]}. Choose another folder, or add --replace.")
    with tempfile.TemporaryDirectory(prefix="ctss-") as scratch:
        service.copy_disks(copy := Path(scratch, "disks.sqlite"))
        with closing(open_disks(copy)) as disks:
            if RUNNING in disks.labels:
                salvage(storage, disks)
            exchange.write_s709(disks, folder)


def import_disks(storage: Storage, folder: Path, kit: str | None) -> None:
    with storage.owned(), tempfile.TemporaryDirectory(prefix="ctss-kit-") as scratch:
        disks = open_disks(None)
        if kit:
            keep_tapes(storage, disks, Kit.read(fetch(kit, Path(scratch))[0], kit))
        elif storage.is_installed:
            with closing(storage.open()) as installed:
                disks.labels["tapes"] = installed.labels["tapes"]
        else:
            raise Error(
                "Importing needs the kit's salvager and setup program. Add --kit KIT, or install first."
            )
        progress(f"Reading s709's disks in {folder}")
        exchange.read_s709(folder, disks)
        record = {"source": str(folder.resolve()), "installed": datetime.now().isoformat(timespec="seconds")}
        disks.labels["kit"] = json.dumps(record)
        complete(storage, disks, [])
        put_in_place(storage, disks)
