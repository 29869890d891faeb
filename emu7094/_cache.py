"""The cache on disk, for whatever is slow to make and can be made again."""

import hashlib
import os
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from ._paths import cache_home, host_path

MOST_BYTES = 128 << 20  # for every version of every program together
_LEAST_CHARGE = 64 << 10  # for a file, so that they are never too many to list quickly
_LABEL = re.compile(r"[0-9a-z-]{0,48}")  # as much of a key as suits a file's name on every system
_SEAL_BYTES = 32


class Cache:
    """Bytes kept by key, and given back only to the very code that kept them.

    That code is emu7094 and every file in `packages`. A cache that is damaged, or cannot be written,
    only misses.
    """

    def __init__(self, *packages: str | os.PathLike[str]) -> None:
        self._packages = [Path(__file__).parent, *map(host_path, packages)]

    def read(self, key: str) -> bytes | None:
        """What was last written under this key, if it is still there and whole."""
        file = self._file(key)
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= MOST_BYTES:
                sealed = file.read_bytes()
                if self._seal(key, data := sealed[_SEAL_BYTES:]) == sealed[:_SEAL_BYTES]:
                    with suppress(OSError):
                        os.utime(file)
                    return data
        return None

    def write(self, key: str, data: bytes) -> None:
        """Keep the data, and drop what has gone longest unused if the cache is over its budget."""
        if _SEAL_BYTES + len(data) > MOST_BYTES:
            return
        file = self._file(key)
        with suppress(OSError):
            file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold words from disks
            file.parent.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile(prefix=".", dir=file.parent, delete=False) as draft:
                draft.write(self._seal(key, data) + data)
            Path(draft.name).replace(file)
        _prune(file.parent.parent)

    @cached_property
    def _fingerprint(self) -> str:
        """Python's version counts too, for pickle's and marshal's sake."""
        parts = [sys.implementation.cache_tag, *map(_digest_of_folder, self._packages), self._suits()]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]

    def _suits(self) -> str:
        """Whatever else the contents depend on."""
        return ""

    @property
    def _folder(self) -> Path:
        return cache_home() / "made" / self._fingerprint

    def _file(self, key: str) -> Path:
        label = _LABEL.match(key)
        assert label
        return self._folder / f"{label[0]}_{self._seal(key, b'').hex()[:24]}"

    def _seal(self, key: str, data: bytes) -> bytes:
        """LLVM or pickle would crash on a file that is damaged, or that has been put in another's place."""
        return hashlib.sha256(ascii((self._fingerprint, key)).encode() + data).digest()


@cache
def _digest_of_folder(folder: Path) -> str:
    """Of the name and contents of every file in it, but for Python's own bytecode."""
    digest, root = hashlib.sha256(), str(folder)
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            # An editor's lock is a link to nowhere. Path would take twice as long, at every start.
            with suppress(FileNotFoundError), open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                data = file.read()
                digest.update(ascii((parent.removeprefix(root), name, len(data))).encode() + data)
    return digest.hexdigest()


def _prune(home: Path) -> None:
    """Other processes may be writing and pruning meanwhile, so any file may be gone at any moment."""
    files, total = [], 0
    for parent, _, names in os.walk(home):
        for name in names:
            with suppress(OSError):
                status = (file := Path(parent, name)).stat()
                files.append((status.st_mtime_ns, status.st_size, file))
    for _, size, file in sorted(files, reverse=True):
        total += max(size, _LEAST_CHARGE)
        if total > MOST_BYTES:
            with suppress(OSError):
                file.unlink()
                file.parent.rmdir()  # if that was its last
