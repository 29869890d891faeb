"""Getting at an installed system: as its owner, or by joining the process that is."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, cast

from .._errors import HungUpError
from .._notices import progress
from . import rpc
from .opening import own_or_join
from .service import Service
from .storage import Storage


class Ownership:
    """As a context, it gives the Service. An owner that is interrupted there does not wait for others."""

    def __init__(self, storage: Storage, authentic: bool) -> None:
        self._server: rpc.Server | None = None
        with ExitStack() as stack:
            system = stack.enter_context(own_or_join(storage, authentic))
            if isinstance(system, rpc.Link):
                self.service = system.service
            else:
                self.service = Service(system, storage)
                stack.callback(self.service.send_visitors_away)
                with storage.explained():
                    self._server = stack.enter_context(closing(rpc.Server(self.service, storage.home)))
            self._closing = stack.pop_all()

    @property
    def is_owner(self) -> bool:
        return self._server is not None

    def close(self, wait_for_others: bool) -> None:
        with self._closing:
            if self._server and wait_for_others:
                self._server.wait_for_clients()

    def __enter__(self) -> Service:
        return self.service

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        self.close(wait_for_others=kind is None or issubclass(kind, Exception))


def connect(home: str | Path | None = None, authentic: bool = False) -> Ownership:
    """The installed system, for a front end's `with` block."""
    return Ownership(Storage(home), authentic)


class _Successor:
    """Stands for a Service. If the process that was joined ends, it joins the next owner, or becomes it."""

    def __init__(self, storage: Storage, authentic: bool) -> None:
        self._storage, self._authentic, self._lock = storage, authentic, threading.Lock()
        self.ownership = Ownership(storage, authentic)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            ownership = self.ownership
            try:
                return getattr(ownership.service, method)(*arguments)
            except HungUpError:
                if ownership.is_owner:
                    raise
            with self._lock:
                if self.ownership is ownership:
                    ownership.close(wait_for_others=False)
                    self.ownership = Ownership(self._storage, self._authentic)
            return getattr(self.ownership.service, method)(*arguments)

        return call


@contextmanager
def lasting_service(storage: Storage, authentic: bool) -> Iterator[Service]:
    """For a server, which outlives any process that it has joined, and waits for none that have joined it."""
    successor = _Successor(storage, authentic)
    try:
        yield cast("Service", successor)
    finally:
        successor.ownership.close(wait_for_others=False)
    progress("CTSS has been shut down." if successor.ownership.is_owner else "Stopped serving.")
