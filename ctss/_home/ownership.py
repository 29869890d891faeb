"""Getting at an installed system: as its owner, or by joining the process that is."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from .._errors import DiskError, HungUpError
from .._notices import progress, warn
from . import rpc, upgrades
from .installation import Installation
from .recovery import open_sound
from .reels import Reels
from .service import Service
from .storage import RUNNING, Storage

_PATIENCE = 120  # seconds, for an owner that is compiling the processor or installing
_TO_SIGN = 1  # second, for a new owner to put its computer's name in place of a killed one's


class Ownership:
    service: Service
    is_owner: bool

    def __init__(self, storage: Storage, authentic: bool = False, briefly: bool = False) -> None:
        """An owner that is one only `briefly` cannot be joined, so it never has to stay for another."""
        storage.require_installed()
        self._storage, self._wait_for_others = storage, True
        self._closing = ExitStack()
        began = time.monotonic()
        while not storage.try_to_own():
            if link := rpc.join(storage.home):
                self._closing.callback(link.close)
                self.service, self.is_owner = link.service, False
                return
            if time.monotonic() > began + _TO_SIGN and storage.other_computer:
                raise storage.owned_elsewhere()
            if time.monotonic() > began + _PATIENCE:
                raise DiskError(
                    f"Another process holds the disks in {storage.home} and does not answer. End it."
                )
            time.sleep(0.05)
        with ExitStack() as stack:
            stack.callback(storage.disown)
            disks = open_sound(storage)
            stack.callback(disks.close)
            rpc.clear_up(storage.home)
            upgrades.upgrade(storage, disks)
            system = Installation(disks, authentic, reels=Reels(storage.reels))
            stack.callback(self._shut_down, system)
            self.service, self.is_owner = Service(system, self._storage), True
            stack.callback(self.service.send_visitors_away)
            upgrades.renew_our_program(system, self.service)
            if not briefly:
                with storage.explained():
                    server = rpc.Server(self.service, storage.home)
                stack.callback(server.close, self._others_are_on)
            self._closing = stack.pop_all()

    def _others_are_on(self) -> bool:
        if self._wait_for_others:
            warn("Other programs have joined this CTSS. Waiting for them to finish; Ctrl-C cuts them off.")
        return self._wait_for_others

    def _shut_down(self, system: Installation) -> None:
        system.stop()
        if system.is_running and RUNNING not in system.disks.labels:
            try:
                self._storage.keep(system.disks, self._storage.last_clean)
            except DiskError as error:
                warn(f"The disks are saved, but not their spare copy. {error}")

    def close(self, wait_for_others: bool = True) -> None:
        self._wait_for_others = wait_for_others
        self._closing.close()


@contextmanager
def connect(
    home: str | Path | None = None, authentic: bool = False, briefly: bool = False
) -> Iterator[Service]:
    """The installed system, for a front end. An owner that is interrupted does not wait for others."""
    ownership, wait_for_others = Ownership(Storage(home), authentic, briefly), False
    try:
        yield ownership.service
        wait_for_others = True
    except Exception:
        wait_for_others = True
        raise
    finally:
        ownership.close(wait_for_others)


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
                    ownership.close()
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
