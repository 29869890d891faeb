"""The tools never touch the user's installed system."""

import shutil
import tempfile
from pathlib import Path

from ctss._home.ownership import connect
from ctss._home.storage import Storage
from emu7094 import Disks


def copy_of_system(scratch: str | Path, *left_out: str) -> Path:
    storage, home = Storage(), Path(scratch, "home")
    storage.require_installed()
    shutil.copytree(storage.home, home, ignore=shutil.ignore_patterns("kept", "owner.*", *left_out))
    return home


def clean_disks() -> Disks:
    """The installed system's disks, in memory."""
    with tempfile.TemporaryDirectory() as scratch, connect(copy_of_system(scratch)) as service:
        return service.clean_disks()
