"""What static/worker.js imports first. It hands the machine its core, and the page's room its host."""

import ctypes
import json
import sys
import tempfile
import zlib
from collections.abc import Callable
from datetime import datetime
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import emu7094

from .._eliza.edition import Catalog, Edition
from .._errors import Error
from .._host import Host
from .._store import STORE
from . import parts
from .room import BrowserRoom, Bytes, opened

_GZIP = 31  # in zlib's terms
_BUDGET = 60_000_000  # bytes of machines and maps; a school's tablet has little memory


def start(
    settings: str,
    fetch: Callable[[str], Bytes | None],
    post: Callable[[str], object],
    save: Callable[..., object],
) -> BrowserRoom:
    """`fetch` gives a part of the site, if there is such a part and it can be had."""

    def read(name: str) -> bytes | None:
        return zlib.decompress(part.to_bytes(), _GZIP) if (part := fetch(name)) else None

    site = json.loads(settings)
    sys.meta_path.append(_LateModules(site["late"], read))
    _use_core(_as_file(read(parts.CORE)))
    STORE.start_afresh(_BUDGET)
    edition = None
    if catalog := site["catalog"]:
        catalog["tapes"] = {int(number): digest for number, digest in catalog["tapes"].items()}
        host = Host(datetime.now, lambda key: read(parts.of_cache(key)), lambda key, data: None)
        disks = opened(read(parts.DISKS) or b"")
        edition = Edition(Catalog(**catalog), disks, lambda: disks, host)
    return BrowserRoom(edition, site["kiosk"], site["authentic"], post, save)


def _as_file(data: bytes | None) -> str:
    if data is None:
        raise Error("A part of this site could not be fetched. Check the network, and reload the page.")
    (path := Path(tempfile.mkdtemp(), "part")).write_bytes(data)
    return str(path)


def _use_core(path: str) -> None:
    """WebAssembly refuses a call whose types are not exact."""
    core = ctypes.CDLL(path)
    core.run_7094.argtypes, core.run_7094.restype = [ctypes.c_void_p], ctypes.c_void_p
    core.run_7909.argtypes, core.run_7909.restype = [ctypes.c_void_p] * 2, ctypes.c_int64
    emu7094.use_core(core.run_7094, core.run_7909)


class _LateModules:
    """Fetches a part of the site, which is a zip file, when one of its modules is first imported."""

    def __init__(self, homes: dict[str, str], read: Callable[[str], bytes | None]) -> None:
        self._homes, self._file_of = homes, cache(lambda part: _as_file(read(part)))

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._homes:
            return None
        return PathFinder.find_spec(name, [f"{self._file_of(self._homes[name])}/{name.rpartition('.')[0]}"])
