"""All that a client may ask of the system's owner, whether in the same process or through `rpc`.

A method that changes anything returns only when the change would survive a power cut.
"""

import threading
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from emu7094 import Tape

from .._disk import check, sources, transfer
from .._disk.accounts import Account, is_ours
from .._disk.filesystem import LARGEST_QUOTA, TAPE_DEVICE, TEMPORARY, Entry
from .._disk.names import FileName, Folder, to_host_name
from .._disk.orders import DRAFT
from .._errors import FileError
from .._supervisor.disk_editor import REQUESTS
from .._supervisor.lamps import Lamps, Reading
from . import master_copies, provenance, users
from .console_session import ConsoleSession
from .installation import Installation
from .logins import CtssLine, Logins
from .reader import Reader
from .reels import Reels, reel_name
from .storage import DISK_EDITOR, Storage


class Turn:
    """The sole right to do some job, until it is closed or its process ends."""

    def __init__(self, lock: threading.Lock) -> None:
        lock.acquire()
        self.close = lock.release


class Service(Reader):
    def __init__(self, system: Installation, storage: Storage | None = None) -> None:
        super().__init__(system, storage)
        self._logins = Logins(system)
        self._lamps = Lamps()
        self._turns: dict[str, threading.Lock] = {}
        self._is_started = False

    def start(self) -> None:
        """Boot now, rather than when it is first needed. Raises an error if CTSS has stopped."""
        self._system.thread.call(lambda: None)
        if not self._is_started:
            self._is_started = True
            self._logins.clear_visitors()  # after a crash

    def check_saving(self) -> None:
        """Raises an error while the disks cannot be saved."""
        if self._system.is_running:
            self._system.thread.check_saving()

    def send_visitors_away(self) -> None:
        self._logins.send_visitors_away()

    def wait_for_turn(self, job: str) -> Turn:
        """For a job of several steps, which two commands must not do at once."""
        return Turn(self._turns.setdefault(job, threading.Lock()))

    def dial(self, for_owner: bool = False) -> CtssLine:
        return self._logins.dial(for_owner)

    def logged_in(self) -> list[str]:
        return self._system.logged_in()

    def lamps(self) -> Reading:
        """The operator's panel. The machine is sampled only for as long as someone keeps asking."""
        thread = self._system.thread
        return thread.call(lambda: self._lamps.read([thread.ctss.machine]))

    def console(self, user: str | None = None) -> ConsoleSession:
        name = self._system.account(user).name if user else None
        return ConsoleSession(self._system.thread, name)

    # Files

    def directory(self, user: str) -> dict[FileName, Entry]:
        files = self._system.directory(self._folder(user))
        return {name: entry for name, entry in files.items() if name != DRAFT}

    def _folder(self, user: str) -> Folder:
        return self._system.account(user).folder

    def read(self, user: str, name: FileName) -> list[int]:
        return self._system.read(self._folder(user), name)

    def read_if_any(self, user: str, name: FileName) -> list[int] | None:
        folder = self._folder(user)
        return self._system.look(lambda: self._system.files.read_if_any(folder, name))

    def write(
        self,
        user: str,
        files: Mapping[FileName, Sequence[int]],
        host_names: Mapping[FileName, str] | None = None,
        keep: bool = True,
    ) -> Path | None:
        """Returns the folder that has a copy of any different files that these replaced."""
        system = self._system
        account = system.account(user)
        with system.orders() as orders:
            directory = system.directory(account.folder)
            own = {name for name in files if name in directory and not directory[name].target}
            same = {name for name in own if self.read_if_any(user, name) == list(files[name])}
            kept = self.keep(user, own - same) if keep else None
            for name, words in files.items():
                if name not in same or directory[name].mode & TEMPORARY:
                    orders.put(account.folder, directory, name, words)
        on_host = {name: (host_names or {}).get(name, to_host_name(name)) for name in files}
        system.look(lambda: sources.note_host_names(system.disks, account.folder, on_host))
        master_copies.publish(system, account, list(files))
        system.save()
        return kept

    def keep(self, user: str, names: Collection[FileName]) -> Path | None:
        """Copy files to a new folder of the host's kept/, as `ctss put` takes them back."""
        files = {
            to_host_name(name): transfer.to_kept(words, name)
            for name in names
            if (words := self.read_if_any(user, name)) is not None
        }
        return self._storage.keep_files(user, files) if files and self._storage else None

    def delete(self, user: str, names: Sequence[FileName]) -> None:
        folder = self._folder(user)
        with self._system.orders() as orders:
            for name, entry in self._system.directory(folder).items():
                if name in names:
                    orders.delete(folder, entry)
        self._system.save()

    def source(self, user: str, name: FileName) -> sources.Source:
        folder = self._folder(user)
        return self._system.look(lambda: sources.read_source(self._system.files, folder, name))

    def host_names(self, user: str) -> dict[FileName, str]:
        """Only those that the name under CTSS does not give."""
        folder = self._folder(user)
        return self._system.look(lambda: sources.host_names(self._system.disks, folder))

    def last_build(self, account: str) -> provenance.Build | None:
        return self._system.look(lambda: provenance.last_build(self._system.disks, account))

    def record_build(self, account: str, build: provenance.Build) -> None:
        self._system.look(lambda: provenance.record_build(self._system.disks, account, build))
        self._system.save()

    def publish(self, user: str) -> None:
        account = self._system.account(user)
        master_copies.publish(self._system, account)
        self._system.look(lambda: provenance.record_program(self._system.files, account))
        self._system.save()

    # The operator's work

    @property
    def _home(self) -> Storage:
        assert self._storage  # a scratch system has no operator
        return self._storage

    @property
    def _rack(self) -> Reels:
        assert self._system.reels
        return self._system.reels

    def disk_editor(self) -> Tape:
        if not self._home.has_tape(self._system.disks, DISK_EDITOR):
            raise FileError(
                "Printing needs CTSS's disk editor, which was not kept when this system was installed. "
                "Add --kit KIT, just this once. The requests are still waiting."
            )
        return self._home.tape(self._system.disks, DISK_EDITOR)

    def keep_disk_editor(self, path: Path) -> None:
        Tape.read(path)
        self._system.look(lambda: self._home.keep_tape(self._system.disks, DISK_EDITOR, path))
        self._system.save()

    def finish_requests(
        self, user: str, served: list[int], deleted: Mapping[FileName, list[int]]
    ) -> Path | None:
        """Do what the disk editor did to its copy, but leave whatever the user has changed since.

        Returns the folder that has a copy of any files that were deleted.
        """
        system, folder = self._system, self._folder(user)
        with system.orders() as orders:
            files = system.directory(folder)
            closed = {name for name, entry in files.items() if not entry.is_open and not entry.target}
            gone = [name for name in closed & deleted.keys() if system.read(folder, name) == deleted[name]]
            kept = self.keep(user, gone)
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
        """By their directories and their own names."""
        return self._rack.offered()

    def offer_reel(self, user: str, reel: str, tape: Tape) -> None:
        if is_ours((account := self.account(user)).name):
            raise FileError(f"{account.name} is lent to one person after another. Choose another account.")
        with self._system.orders() as orders, self._home.explained():
            self._rack.offer(FileName(account.home, reel_name(reel)), tape)
            orders.set_quota(account.folder, LARGEST_QUOTA, TAPE_DEVICE)  # a reel's length is the limit
        self._system.save()

    def withdraw_reel(self, user: str, reel: str) -> Path:
        """Returns where the reel is kept."""
        return self._withdraw(FileName(self.account(user).home, reel.upper()))

    def _withdraw(self, name: FileName) -> Path:
        self._system.save()
        with self._home.explained():
            kept = self._home.new_kept(f"-{self._rack.path(name).name}")
            self._system.look(lambda: self._rack.withdraw(name, kept, self._system.has_mounted))
        return kept

    # Accounts

    def account(self, name: str) -> Account:
        return self._system.account(name)

    def accounts(self) -> dict[str, Account]:
        return self._system.accounts()

    def add_user(self, name: str, password: str, privileges: int) -> int:
        return self.add_users({name: password}, privileges)

    def add_users(self, passwords: Mapping[str, str], privileges: int) -> int:
        self._withdraw_orphans()  # a restore or a second install can leave some
        inherited = users.add(self._system, passwords, privileges) if passwords else 0
        self._system.save()
        return inherited

    def set_password(self, name: str, password: str) -> None:
        users.set_password(self._system, name, password)
        self._system.save()

    def remove_user(self, name: str, delete_files: bool) -> int:
        left = users.remove(self._system, name, delete_files)
        self._withdraw_orphans()
        self._system.save()
        return left

    def _withdraw_orphans(self) -> None:
        """The reels of a directory that is gone, or the next account of its name could mount them."""
        directories = {folder.name for folder in self._system.look(self._system.files.folders)}
        for reel in self.reels() if self._system.reels else ():
            if reel.name1 not in directories:
                self._withdraw(reel)

    def left_behind(self) -> dict[str, int]:
        return users.left_behind(self._system)

    def lock_down(self) -> list[str]:
        replaced = users.lock_down(self._system)
        self._system.save()
        return replaced

    # Disks

    def labels(self) -> dict[str, str]:
        return self._system.look(lambda: dict(self._system.disks.labels))

    def set_label(self, name: str, text: str) -> None:
        self._system.look(lambda: self._system.disks.labels.update({name: text}))
        self._system.save()

    def check(self) -> list[str]:
        system = self._system
        return system.look(lambda: check.check(system.disks, system.files if system.is_running else None))
