"""The part of the Service that a conversation needs. It changes nothing, and never boots CTSS."""

from emu7094 import Disks

from .._eliza.edition import Catalog
from . import catalog
from .installation import Installation
from .storage import Storage


class Reader:
    def __init__(self, system: Installation, storage: Storage | None = None) -> None:
        self._system, self._storage = system, storage
        self._catalog: tuple[object, Catalog] | None = None

    def catalog(self) -> Catalog:
        """It is read again only if CTSS has opened a file since, for every conversation starts by asking."""
        system = self._system
        calls = system.look(lambda: system.thread.ctss.kernel.directory_calls) if system.is_running else None
        key = calls, *map(system.disks.labels.get, catalog.LABELS)
        if self._catalog is None or self._catalog[0] != key:
            self._catalog = key, system.look(lambda: catalog.read(system.files))
        return self._catalog[1]

    def clean_disks(self) -> Disks:
        """A copy-on-write copy as they are now, for a CTSS of one's own. See `private`."""
        return self._system.clean_disks()

    def installed_disks(self) -> Disks | None:
        """The same of the disks as they were before anyone had used them, if those have been kept."""
        if not self._storage or not self._storage.as_installed.is_file():
            return None
        with self._storage.backup(self._storage.as_installed) as disks:
            return disks.fork()

    def saved_copy(self) -> Disks:
        """For a backup. If CTSS is running, the copy is marked as needing the salvager."""
        return self._system.saved_copy()
