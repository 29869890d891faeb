"""Writing to the host so that a power cut leaves the old file or the new one, whole."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the medium."""
    is_folder = path.is_dir()
    if is_folder and sys.platform == "win32":  # which cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # there fsync stops at the drive's own cache
            import fcntl

            with suppress(OSError):  # network volumes refuse it
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def rename(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
    sync(path.parent)
