"""The host's cache on disk. What is kept in it comes back only to the same ctss and emu7094."""

from pathlib import Path

from emu7094 import Cache

CACHE = Cache(Path(__file__).parent)


class CacheFile:
    """One key of `CACHE`."""

    def __init__(self, kind: str, key: bytes, most_kept: int) -> None:
        self._key = f"{kind} {key.hex()}"

    def read(self) -> bytes | None:
        return CACHE.read(self._key)

    def write(self, data: bytes) -> None:
        CACHE.write(self._key, data)
