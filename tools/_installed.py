"""The tools never touch the user's installed system."""

import shutil
from pathlib import Path

from ctss._disk.storage import Storage


def copy_of_system(scratch: str | Path, *left_out: str) -> Path:
    storage, home = Storage(), Path(scratch, "home")
    storage.require_installed()
    shutil.copytree(storage.home, home, ignore=shutil.ignore_patterns("kept", "owner.*", *left_out))
    return home
