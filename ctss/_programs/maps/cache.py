"""Finished maps, kept in the cache folder."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..._cache import CacheFile

_KEPT = 64
Value = TypeVar("Value")


@cache
def _own_digest() -> bytes:
    """So that no map outlives the code that made it."""
    here = Path(__file__).parent
    paths = [
        *sorted(here.glob("*.py")),
        *(here.parent / name for name in ("decks.py", "mad.py")),
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def cached(key: str, make: Callable[[], str], read: Callable[[str], Value]) -> Value:
    """`make` gives text, and `read` turns that into what is wanted."""
    file = CacheFile("maps", _own_digest() + key.encode(), _KEPT)
    if (kept := file.read()) is None:
        file.write(kept := make().encode())
    return read(kept.decode())
