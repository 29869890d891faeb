"""Keeps ELIZA safe from its visitors.

The file agent holds the master copy of each program and script. Visitors' accounts only link to those.
The accounts ELIZA and DOCTOR have their own copies, which are put right before the next login.
"""

from collections.abc import Sequence

from .._disk import labels
from .._disk.accounts import Account
from .._disk.filesystem import LINKABLE, PROTECTED, READ_ONLY
from .._disk.masters import ACCOUNTS, LABEL, shown
from .._disk.names import TAPE, FileName
from .._disk.orders import PORTER, FileOrders
from .installation import Installation


def has_master(account: str, name: FileName) -> bool:
    return account in ACCOUNTS and (name == (account, "SAVED") or name.name1 == TAPE)


def publish(system: Installation, account: Account, only: Sequence[FileName] | None = None) -> None:
    """Take the account's program and scripts, as they are now, for the master copies."""
    own = only or [name for name, entry in system.directory(account.folder).items() if not entry.target]
    names = [name for name in own if has_master(account.name, name)]
    if not names:
        return
    with system.orders() as orders:
        masters = system.directory(PORTER)
        for name in names:
            words = system.read(account.folder, name)
            if name not in masters or words != system.read(PORTER, name):
                orders.put(PORTER, masters, name, words)
                orders.set_mode(PORTER, name, READ_ONLY | PROTECTED | LINKABLE)

    def list_them() -> None:
        for name in names:
            labels.set_entry(system.disks, LABEL, str(name), account.name)

    system.look(list_them)  # as one job, so that no save has only some of them


def restore(system: Installation, orders: FileOrders, account: Account) -> None:
    """Bring back what a caller deleted. What one changed is kept, as ELIZA OLD or 200 OLD."""
    files = system.directory(account.folder)
    for name, owner in shown(system.disks).items():
        if owner != account.name or (name in files and files[name].is_open):
            continue
        master = system.read(PORTER, name)
        if name in files and not files[name].target:
            if system.read(account.folder, name) == master:
                continue
            del files[name]
            orders.rename(account.folder, files, name, FileName(name[name.name1 == TAPE], "OLD"))
        orders.put(account.folder, files, name, master)
