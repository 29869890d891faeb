"""What the portable half is handed by its host, which is a computer or a browser."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Host:
    #: Local time, to which a new machine's calendar is set.
    now: Callable[[], datetime]
    #: A cache, which may forget anything. A key names all that its data is made from, but for our own code.
    read_cache: Callable[[str], bytes | None]
    write_cache: Callable[[str, bytes], object]
