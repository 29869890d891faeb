"""The server's log: a line for each start, stop, refusal and fault. It never holds what people typed."""

import logging
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from .._bucket import Bucket
from .._errors import FullError

_LOG = logging.getLogger("ctss")
_MOST_A_MINUTE = 100  # lines about visitors; a flood of them must not fill the disk


def line(kind: str, text: str) -> None:
    _LOG.info(
        "%s %s: %s", datetime.now().astimezone().isoformat(timespec="seconds"), kind, " ".join(text.split())
    )


class _Throttle:
    def __init__(self) -> None:
        self._bucket, self._left_out = Bucket(_MOST_A_MINUTE, _MOST_A_MINUTE / 60), 0

    def line(self, kind: str, text: str) -> None:
        if not self._bucket.take_in(1, time.monotonic()):
            self._left_out += 1
            return
        line(kind, text + (f" ({self._left_out} more were not logged)" if self._left_out else ""))
        self._left_out = 0


_VISITORS = _Throttle()


def refusal(address: object, reason: str) -> None:
    """`reason` must be our own words, for an error's message may quote the visitor."""
    _VISITORS.line("refusal", f"{address}: {reason}")


def fault(error: BaseException | None, doing: str) -> None:
    """The kind of error and its place, without its message."""
    frames = traceback.extract_tb(error.__traceback__) if error else []
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    _VISITORS.line("fault", f"{doing}: {type(error).__name__ if error else 'no more is known'}{place}")


@contextmanager
def if_full(address: object) -> Iterator[None]:
    try:
        yield
    except FullError:
        refusal(address, "the server is full")
        raise


class LibraryFaults(logging.Handler):
    """For aiohttp and asyncio, whose own messages run to many lines, and quote the request."""

    def emit(self, record: logging.LogRecord) -> None:
        fault(record.exc_info[1] if record.exc_info else None, record.name)
