"""Opens an installed system's disks. `ownership` adds the whole Service, which is slow to import."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from .._errors import DiskError
from .._notices import warn
from . import upgrades
from .installation import Installation
from .reader import Reader
from .recovery import open_sound
from .reels import Reels
from .storage import RUNNING, Storage

if TYPE_CHECKING:
    from .rpc import Link

_PATIENCE = 120  # seconds, for an owner that is compiling the processor or installing
_TO_SIGN = 1  # second, for a new owner to put its computer's name in place of a killed one's


@contextmanager
def own_or_join(storage: Storage, authentic: bool = False) -> Iterator["Installation | Link"]:
    """The system, sound and up to date; or if another process owns it, a link to that one."""
    storage.require_installed()
    began = time.monotonic()
    while not storage.try_to_own():
        from . import rpc  # slow to import

        if link := rpc.join(storage.home):
            with closing(link):
                yield link
            return
        if time.monotonic() > began + _TO_SIGN:
            storage.refuse_other_computer()
        if time.monotonic() > began + _PATIENCE:
            raise DiskError(f"Another process holds the disks in {storage.home} and does not answer. End it.")
        time.sleep(0.05)
    with ExitStack() as stack:
        stack.callback(storage.disown)
        disks = stack.enter_context(closing(open_sound(storage)))
        upgrades.upgrade(storage, disks)
        system = Installation(disks, authentic, reels=Reels(storage.reels))
        stack.callback(_shut_down, storage, system)
        upgrades.renew_our_program(storage, system)
        yield system


def _shut_down(storage: Storage, system: Installation) -> None:
    system.stop()
    if system.is_running and RUNNING not in system.disks.labels:
        try:
            storage.keep(system.disks, storage.last_clean)
        except DiskError as error:
            warn(f"The disks are saved, but not their spare copy. {error}")


@contextmanager
def briefly(storage: Storage) -> Iterator[Reader]:
    """For a moment's reading. Nobody can join this process, so it never has to stay for another."""
    with own_or_join(storage) as system:
        yield Reader(system, storage) if isinstance(system, Installation) else system.service
