"""How much of the server one address may have."""

import ipaddress
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from .._bucket import Bucket
from .._errors import FullError
from . import log
from .addresses import Address

Kind = Literal["lines", "conversations", "pages", "seconds"]
#: For other computers, unless they are set. Seconds are of the host's processor, in each minute.
DEFAULTS: dict[Kind, float] = {"lines": 12, "conversations": 200, "seconds": 20}
_SPARE_PAGES = 50  # beyond one for each line and conversation
_MOST_REMEMBERED = 10_000  # addresses, before those that have used nothing lately are forgotten


class Share:
    """What one address is using."""

    def __init__(self, name: str, most: dict[Kind, float]) -> None:
        self.name, self._most, self._used = name, most, Counter[Kind]()
        self._seconds = Bucket(most["seconds"], most["seconds"] / 60) if "seconds" in most else None

    @property
    def is_unused(self) -> bool:
        self.charge(0)
        return not self._used.total() and not (self._seconds and self._seconds.level)

    @contextmanager
    def holding(self, kind: Kind) -> Iterator[None]:
        if self._used[kind] >= self._most.get(kind, math.inf):
            log.refusal(self.name, f"its limit of {kind}")
            raise FullError(
                f"Your address has reached its limit of {kind}, {self._most[kind]:g} at once. Close one, "
                "or ask whoever runs this server to raise the limit."
            )
        self._used[kind] += 1
        try:
            yield
        finally:
            self._used[kind] -= 1

    def charge(self, seconds: float) -> float:
        """For the processor's time. Gives the seconds until the address may have more."""
        return self._seconds.add(seconds, time.monotonic()) if self._seconds else 0

    def check_time(self) -> None:
        if wait := self.charge(0):
            log.refusal(self.name, "its limit of processor time")
            raise FullError(
                "Your address has used its share of this server's processor. "
                f"Try again in {math.ceil(wait)} seconds."
            )


class Limits:
    """For the event loop's thread. A limit that is not set does not apply to this computer itself."""

    def __init__(self, chosen: dict[Kind, float] | None = None) -> None:
        self._chosen = chosen or {}
        self._shares: dict[str, Share] = {}
        self._tidy_at = _MOST_REMEMBERED

    def share_of(self, address: Address | None) -> Share:
        """One IPv6 network of 64 bits is one subscriber."""
        name = str(address)
        if address and address.version == 6 and not address.is_loopback:
            name = str(ipaddress.ip_network((address, 64), strict=False))
        if name not in self._shares:
            if len(self._shares) >= self._tidy_at:
                self._shares = {name: share for name, share in self._shares.items() if not share.is_unused}
                self._tidy_at = len(self._shares) + _MOST_REMEMBERED
            most = ({} if address and address.is_loopback else DEFAULTS) | self._chosen
            most["pages"] = most.get("conversations", math.inf) + _SPARE_PAGES
            self._shares[name] = Share(name, most)
        return self._shares[name]
