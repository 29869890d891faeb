"""All that a client may ask of the system's owner, whether in the same process or through `rpc`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from emu7094 import Disks

from .._disk import check, text
from .._disk.accounts import Account
from .._disk.filesystem import Entry
from .._disk.masters import shown
from .._disk.names import FileName, Folder
from .._disk.orders import DRAFT, PORTER
from .._disk.sources import Source, read_source
from .._errors import FileError
from .._supervisor.lamps import Lamps, Reading
from . import catalog, master_copies, provenance, users
from .catalog import Catalog
from .console_session import ConsoleSession
from .installation import Installation
from .logins import CtssLine, Logins
from .storage import Storage


class Service:
    def __init__(self, system: Installation, storage: Storage | None = None) -> None:
        self._system, self._storage = system, storage
        self._logins = Logins(system)
        self._lamps = Lamps()
        self._catalog: tuple[object, Catalog] | None = None

    def start(self) -> None:
        """Boot now, rather than when it is first needed. Raises an error if CTSS has stopped."""
        self._system.thread.call(lambda: None)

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

    def is_line_marked(self, user: str, name: FileName) -> bool:
        """False if there is no such file."""
        try:
            return text.is_line_marked(self.read(user, name))
        except FileError:
            return False

    def write(
        self,
        user: str,
        files: Mapping[FileName, Sequence[int]],
        host_names: Mapping[FileName, str] | None = None,
    ) -> None:
        system = self._system
        account = system.account(user)
        with system.orders() as orders:
            directory = system.directory(account.folder)
            for name, words in files.items():
                orders.put(account.folder, directory, name, words)
        provenance.note_host_names(system, account.folder, files, host_names or {})
        master_copies.publish(system, account, list(files))

    def delete(self, user: str, names: Sequence[FileName]) -> None:
        folder = self._folder(user)
        with self._system.orders() as orders:
            for name, entry in self._system.directory(folder).items():
                if name in names:
                    orders.delete(folder, entry)

    def source(self, user: str, name: FileName) -> Source:
        folder = self._folder(user)
        return self._system.look(lambda: read_source(self._system.files, folder, name))

    def host_names(self, user: str) -> dict[FileName, str]:
        return provenance.host_names(self._system, self._folder(user))

    def last_build(self, account: str) -> provenance.Build | None:
        return provenance.last_build(self._system, account)

    def record_build(self, account: str, build: provenance.Build) -> None:
        provenance.record_build(self._system, account, build)

    def publish(self, user: str) -> None:
        account = self._system.account(user)
        master_copies.publish(self._system, account)
        provenance.record_program(self._system, account)

    def origin(self, account: str) -> provenance.Origin:
        """Of the program that visitors get as ELIZA or DOCTOR."""
        return provenance.origin(self._system, account)

    def master_copies(self) -> list[FileName]:
        """The programs and scripts that every visitor has."""
        return list(shown(self._system.disks))

    def catalog(self) -> Catalog:
        """It is read again only if CTSS has opened a file since, for every conversation starts by asking."""
        system = self._system
        calls = system.look(lambda: system.thread.ctss.kernel.directory_calls) if system.is_running else None
        key = calls, shown(system.disks), provenance.labels(system)
        if self._catalog is None or self._catalog[0] != key:
            self._catalog = key, catalog.read(system)
        return self._catalog[1]

    def read_master_copy(self, name: FileName) -> list[int]:
        return self._system.read(PORTER, name)

    # Accounts

    def accounts(self) -> dict[str, Account]:
        return self._system.accounts()

    def add_user(self, name: str, password: str, privileges: int) -> int:
        return users.add(self._system, name, password, privileges)

    def set_password(self, name: str, password: str) -> None:
        users.set_password(self._system, name, password)

    def remove_user(self, name: str, delete_files: bool) -> int:
        return users.remove(self._system, name, delete_files)

    def left_behind(self) -> dict[str, int]:
        return users.left_behind(self._system)

    def lock_down(self) -> list[str]:
        return users.lock_down(self._system)

    # Disks

    def labels(self) -> dict[str, str]:
        return self._system.look(lambda: dict(self._system.disks.labels))

    def set_label(self, name: str, text: str) -> None:
        self._system.look(lambda: self._system.disks.labels.update({name: text}))
        self._system.save()

    def check(self) -> list[str]:
        system = self._system
        return system.look(lambda: check.check(system.disks, system.files if system.is_running else None))

    def clean_disks(self) -> Disks:
        """A copy-on-write copy as they are now, for a CTSS of one's own. See `private`."""
        return self._system.clean_disks()

    def installed_disks(self) -> Disks | None:
        """The same of the disks as they were before anyone had used them, if those have been kept."""
        if not self._storage or not self._storage.as_installed.is_file():
            return None
        with self._storage.backup(self._storage.as_installed) as disks:
            return disks.fork()

    def copy_disks(self, path: Path) -> None:
        """To a new store. If CTSS is running, the copy is marked as needing the salvager."""
        system = self._system
        system.save()
        system.look(lambda: system.disks.copy_to(path))
