"""The files of a site that Python reads in the browser. Each is stored compressed by gzip.

static/worker.js imports this first, since any other module may need a part of Python's library.
"""

import json
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Protocol

from .._digests import digest
from .._errors import Error

CORE, DISKS = "core", "disks"
_GZIP = 31  # in zlib's terms


def of_cache(key: str) -> str:
    """The name of a template or a source map, which is made at publishing."""
    return f"{key.partition(' ')[0]}-{digest(key.encode())}"


class Bytes(Protocol):
    """JavaScript's."""

    def to_bytes(self) -> bytes: ...


class Parts:
    def __init__(self, fetch: Callable[[str], Bytes | None], late: str) -> None:
        """`late` is JSON: for each module that Python starts without, the part whose zip file has it."""
        self._fetch, self._homes, self._library = fetch, json.loads(late), cache(self.as_file)
        sys.meta_path.append(self)

    def read_if_any(self, name: str) -> bytes | None:
        return zlib.decompress(part.to_bytes(), _GZIP) if (part := self._fetch(name)) else None

    def read(self, name: str) -> bytes:
        if (data := self.read_if_any(name)) is None:
            raise Error("A part of this site could not be fetched. Check the network, and reload the page.")
        return data

    def as_file(self, name: str) -> str:
        (path := Path(tempfile.mkdtemp(), name)).write_bytes(self.read(name))
        return str(path)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """Python asks this for a module that it has not found."""
        if name not in self._homes:
            return None
        return PathFinder.find_spec(name, [f"{self._library(self._homes[name])}/{name.rpartition('.')[0]}"])
