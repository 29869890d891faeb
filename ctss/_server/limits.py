"""How much of the server one address may have."""

import ipaddress
import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeVar

from .._errors import Error, FullError
from .._line import Line, Output, State
from . import log
from .addresses import Address

_Result = TypeVar("_Result")
Kind = Literal["lines", "conversations", "pages", "seconds"]
#: For other computers, unless they are set. Seconds are of the host's processor, in each minute.
DEFAULTS: dict[Kind, float] = {"lines": 12, "conversations": 200, "seconds": 20}
_SPARE_PAGES = 50  # beyond one for each line and conversation
_INSTRUCTIONS_A_SECOND = 2e8  # roughly; the shared CTSS has one thread, whose time cannot be told apart
_MOST_REMEMBERED = 10_000  # addresses, before those that have used nothing lately are forgotten


class Share:
    """What one address is using. For any thread."""

    def __init__(self, name: str, most: dict[Kind, float]) -> None:
        self.name, self._most, self._lock = name, most, threading.Lock()
        self._used = Counter[Kind]()
        self._owed, self._counted_at = 0.0, time.monotonic()

    @property
    def is_metered(self) -> bool:
        return "seconds" in self._most

    @property
    def is_unused(self) -> bool:
        return not self._used.total() and not self.charge(0)

    def take(self, kind: Kind) -> Callable[[], None]:
        """Gives the function that hands it back, which may be called twice."""
        with self._lock:
            if self._used[kind] >= self._most.get(kind, math.inf):
                log.refusal(self.name, f"its limit of {kind}")
                raise FullError(
                    f"Your address has reached its limit of {kind}, {self._most[kind]:g} at once. Close one, "
                    "or ask whoever runs this server to raise the limit."
                )
            self._used[kind] += 1
        held = [kind]

        def give_back() -> None:
            with self._lock:
                self._used.subtract(held)
                held.clear()

        return give_back

    def charge(self, seconds: float) -> float:
        """Returns what is owed. It is paid off at the allowed rate."""
        with self._lock:
            now, rate = time.monotonic(), self._most.get("seconds", 0) / 60
            self._owed = max(0, self._owed - (now - self._counted_at) * rate) + seconds * self.is_metered
            self._counted_at = now
            return self._owed

    def check_time(self) -> None:
        most = self._most.get("seconds", math.inf)
        if (excess := self.charge(0) - most) > 0:
            log.refusal(self.name, "its limit of processor time")
            raise FullError(
                "Your address has used its share of this server's processor. "
                f"Try again in {math.ceil(excess * 60 / most)} seconds."
            )

    def metered(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        self.check_time()
        began = time.thread_time()
        try:
            return work(*arguments)
        finally:
            self.charge(time.thread_time() - began)

    def dial(self, dial: Callable[[], Line]) -> Line:
        give_back = self.take("lines")
        try:
            self.check_time()
            with log.if_full(self.name):
                return _MeteredLine(dial(), self, give_back)
        except BaseException:
            give_back()
            raise


class _MeteredLine:
    """A program that is still running when its address has no time left is sent the quit signal."""

    def __init__(self, line: Line, share: Share, give_back: Callable[[], None]) -> None:
        self._line, self._share, self._give_back = line, share, give_back
        self._work = 0

    def send(self, *lines: str) -> None:
        self._share.metered(self._line.send, *lines)

    def send_at_once(self, line: str) -> bool:
        return self._share.metered(self._line.send_at_once, line)

    def when_news(self, notify: Callable[[], object]) -> bool:
        return self._line.when_news(notify)

    def read(self, timeout: float | None = None) -> Output:
        if not self._share.is_metered:
            return self._line.read(timeout)
        while True:
            output = self._line.read(1 if timeout is None else timeout)
            work, self._work = output.work - self._work * (output.work >= self._work), output.work
            self._share.charge(work / _INSTRUCTIONS_A_SECOND)
            if work and output.state is State.BUSY:
                try:
                    self._share.check_time()
                except FullError as error:
                    self._line.quit()
                    return replace(output, notice=f"Your program has been stopped. {error}")
            if output.is_news or timeout is not None:
                return output

    def interrupt(self) -> None:
        self._line.interrupt()

    def quit(self) -> None:
        self._line.quit()

    def close(self) -> None:
        self._give_back()
        with suppress(Error):
            self._line.close()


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
