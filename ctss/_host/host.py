"""All that a client may ask of the system's owner, whether in the same process or through `_link`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .._disk import check
from .._disk.accounts import Account
from .._disk.filesystem import Entry
from .._disk.names import FileName
from . import exhibits, users
from .desk import Desk
from .installation import Installation
from .panel import Lamps, Reading
from .porter import PORTER
from .reception import CtssLine, Reception


class Host:
    def __init__(self, system: Installation) -> None:
        self._system = system
        self._reception = Reception(system)
        self._lamps = Lamps()

    def start(self) -> None:
        """Boot now, rather than when it is first needed. Raises an error if CTSS has stopped."""
        self._system.runner.call(lambda: None)

    def dial(self, for_owner: bool = False) -> CtssLine:
        return self._reception.dial(for_owner)

    def logged_in(self) -> list[str]:
        return self._system.logged_in()

    def lamps(self) -> Reading:
        """The operator's panel. The machine is sampled only for as long as someone keeps asking."""
        runner = self._system.runner
        return runner.call(lambda: self._lamps.read([runner.machine]))

    def console(self, user: str | None = None) -> Desk:
        name = self._system.account(user).name if user else None
        return Desk(self._system.runner, name)

    # Files

    def directory(self, user: str) -> dict[FileName, Entry]:
        return self._system.directory(self._system.account(user).folder)

    def read(self, user: str, name: FileName) -> list[int]:
        return self._system.read(self._system.account(user).folder, name)

    def write(self, user: str, files: Mapping[FileName, Sequence[int]]) -> None:
        system = self._system
        account = system.account(user)
        with system.errand() as errand:
            directory = system.directory(account.folder)
            for name, words in files.items():
                errand.put(account.folder, directory, name, words)
        exhibits.publish(system, account, list(files))

    def publish(self, user: str) -> None:
        exhibits.publish(self._system, self._system.account(user))

    def exhibits(self) -> list[FileName]:
        """The programs and scripts that every visitor has."""
        return list(exhibits.shown(self._system))

    def read_exhibit(self, name: FileName) -> list[int]:
        return self._system.read(PORTER, name)

    # Accounts

    def accounts(self) -> dict[str, Account]:
        return self._system.accounts()

    def add_user(self, name: str, password: str, privileges: int) -> None:
        users.add(self._system, name, password, privileges)

    def set_password(self, name: str, password: str) -> None:
        users.set_password(self._system, name, password)

    def remove_user(self, name: str, delete_files: bool) -> int:
        return users.remove(self._system, name, delete_files)

    def lock_down(self) -> list[str]:
        return users.lock_down(self._system)

    # Disks

    def labels(self) -> dict[str, str]:
        return self._system.look(lambda: dict(self._system.disks.labels))

    def check(self) -> list[str]:
        system = self._system
        return system.look(lambda: check.check(system.disks, system.files if system.is_running else None))

    def copy_disks(self, path: Path) -> None:
        """To a new store. If CTSS is running, the copy is marked as needing the salvager."""
        system = self._system
        system.save()
        system.look(lambda: system.disks.copy_to(path))
