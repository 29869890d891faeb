"""The operator's work on the stored system: the rack of reels, and finishing the disk editor's job."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from emu7094 import Tape

from .._disk.accounts import Account
from .._disk.filesystem import TAPE_DEVICE
from .._disk.names import FileName
from .._errors import FileError
from .._supervisor.disk_editor import REQUESTS
from . import users
from .installation import Installation
from .reels import reel_name
from .storage import DISK_EDITOR, Storage

_TAPE_QUOTA = 32_000  # records, nearly all that its field holds: a reel's length is the limit


class Operating:
    """As in `Service`, a change returns only when it would survive a power cut."""

    def __init__(self, system: Installation, storage: Storage | None) -> None:
        assert storage  # a scratch system has no operator
        assert system.reels
        self._system, self._storage, self._reels = system, storage, system.reels

    def disk_editor(self) -> Tape:
        if not self._storage.has_tape(self._system.disks, DISK_EDITOR):
            raise FileError(
                "Printing needs CTSS's disk editor, which was not kept when this system was installed. "
                "Add --kit KIT, just this once. The requests are still waiting."
            )
        return self._storage.tape(self._system.disks, DISK_EDITOR)

    def keep_disk_editor(self, path: Path) -> None:
        Tape.read(path)
        self._system.look(lambda: self._storage.keep_tape(self._system.disks, DISK_EDITOR, path))
        self._system.save()

    def finish_requests(
        self,
        account: Account,
        served: list[int],
        deleted: Mapping[FileName, list[int]],
        keep: Callable[[Collection[FileName]], Path | None],
    ) -> Path | None:
        """Do what the disk editor did to its copy, but leave whatever the user has changed since."""
        system, folder = self._system, account.folder
        with system.orders() as orders:
            files = system.directory(folder)
            closed = {name for name, entry in files.items() if not entry.is_open and not entry.target}
            gone = [name for name in closed & deleted.keys() if system.read(folder, name) == deleted[name]]
            kept = keep(gone)
            for name in gone:
                orders.delete(folder, files[name])
            queued = system.read(folder, REQUESTS) if REQUESTS in files else []
            if queued == served:
                orders.delete(folder, files[REQUESTS])
            elif queued[: len(served)] == served:
                orders.put(folder, files, REQUESTS, queued[len(served) :])
        system.save()
        return kept

    def reels(self) -> dict[FileName, Path]:
        return self._reels.offered()

    def offer(self, account: Account, reel: str, tape: Tape) -> None:
        if users.is_ours(account.name):
            raise FileError(f"{account.name} is lent to one person after another. Choose another account.")
        with self._system.orders() as orders, self._storage.explained():
            self._reels.offer(FileName(account.home, reel_name(reel)), tape)
            orders.set_quota(account.folder, _TAPE_QUOTA, TAPE_DEVICE)
        self._system.save()

    def withdraw(self, name: FileName) -> Path:
        """Returns where the reel is kept."""
        system = self._system
        system.save()
        with self._storage.explained():
            kept = self._storage.new_kept(f"-{self._reels.path(name).name}")
            system.look(lambda: self._reels.withdraw(name, kept, system.has_mounted))
        return kept

    def withdraw_orphans(self) -> None:
        """The reels of a directory that is gone, or the next account of its name could mount them."""
        names = {folder.name for folder in self._system.look(self._system.files.folders)}
        for name in self.reels():
            if name.name1 not in names:
                self.withdraw(name)
