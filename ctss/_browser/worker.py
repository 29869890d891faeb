"""What static/worker.js starts. It hands the machine its core, and the page's room its host."""

import ctypes
import json
from collections.abc import Callable
from datetime import datetime

import emu7094

from .._eliza.edition import Catalog, Edition
from .._host import Host
from .._store import STORE
from .parts import CORE, DISKS, Parts, of_cache
from .room import BrowserRoom, opened

_BUDGET = 60_000_000  # bytes of machines and maps; a school's tablet has little memory


def start(
    settings: str, parts: Parts, post: Callable[[str], object], save: Callable[[bytes], object]
) -> BrowserRoom:
    site, edition = json.loads(settings), None
    emu7094.use_core(ctypes.CDLL(parts.as_file(CORE)))
    STORE.start_afresh(_BUDGET)
    if catalog := site["catalog"]:
        catalog["tapes"] = {int(number): digest for number, digest in catalog["tapes"].items()}
        host = Host(datetime.now, lambda key: parts.read_if_any(of_cache(key)), lambda key, data: None)
        disks = opened(parts.read(DISKS))
        edition = Edition(Catalog(**catalog), disks, lambda: disks, host)
    return BrowserRoom(edition, site["kiosk"], site["authentic"], post, save)
