"""Progress and warnings. The command line shows them; a program finds them in the `ctss` logger."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LOG = logging.getLogger("ctss")
progress = _LOG.info
warn = _LOG.warning
_IS_HEARD = ContextVar("is_heard", default=True)
_LOG.addFilter(lambda record: _IS_HEARD.get())


@contextmanager
def unheard() -> Iterator[None]:
    """For work on a visitor's text, which must not reach a server's log."""
    token = _IS_HEARD.set(False)
    try:
        yield
    finally:
        _IS_HEARD.reset(token)
