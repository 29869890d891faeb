"""The cache folder. A file is named by a digest of all that it was made from, and may be thrown away."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from ._paths import user_path


class CacheFile:
    def __init__(self, kind: str, key: bytes, most_kept: int) -> None:
        """Each `kind` has a folder, which keeps the newest files."""
        home = os.environ.get("EMU7094_CACHE") or platformdirs.user_cache_dir("emu7094", appauthor=False)
        self._key, self._most_kept = hashlib.sha256(key).digest(), most_kept
        self._path = user_path(home) / kind / self._key.hex()[:32]

    def _seal(self, data: bytes) -> bytes:
        return hashlib.sha256(self._key + data).digest()

    def read(self) -> bytes | None:
        """None if the file is missing or damaged, or has been put in another's place."""
        with suppress(OSError):
            data = self._path.read_bytes()
            if self._seal(data[32:]) == data[:32]:
                return data[32:]
        return None

    def write(self, data: bytes) -> None:
        folder = self._path.parent
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may hold words from the disks
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
                draft.write(self._seal(data) + data)
            Path(draft.name).replace(self._path)
            for old in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)[: -self._most_kept]:
                old.unlink()
