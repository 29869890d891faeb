"""This computer, as the host of the portable half."""

from datetime import datetime
from pathlib import Path

from emu7094 import Cache

from .._host import Host

_CACHE = Cache(Path(__file__).parents[1])  # what is kept comes back only to the same ctss and emu7094
COMPUTER = Host(datetime.now, _CACHE.read, _CACHE.write)
