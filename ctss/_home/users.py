"""Making, changing and removing accounts."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from .._disk import accounts, labels, sources
from .._disk.accounts import Account, is_ours
from .._disk.names import PROBLEM, Folder
from .._disk.orders import PORTER
from .._errors import AccountError
from . import provenance
from .installation import Installation

_FIRST_NUMBER = 10


def left_behind(system: Installation) -> dict[str, int]:
    """The removed accounts whose files were kept, and how many files each has."""
    used = {account.folder for account in system.accounts().values() if not is_ours(account.name)}
    return {
        folder.name: count
        for folder in system.look(system.files.folders).keys() - used
        if folder.problem == PROBLEM
        and not is_reserved(folder.name)
        and (count := len(system.directory(folder)))
    }


def is_reserved(name: str) -> bool:
    return is_ours(name) or bool(re.fullmatch(r"CMFL\d\d|VISITO", name))


def add(system: Installation, passwords: Mapping[str, str], privileges: int) -> int:
    """Returns how many files they have from removed accounts of the same names."""
    new = {accounts.checked_name(name): accounts.checked_password(word) for name, word in passwords.items()}
    with system.orders() as orders:
        known, folders = system.accounts(), system.look(system.files.folders)
        accounts.check_room(known, len(new))
        taken = {account.number for account in known.values()}
        numbers = (number for number in itertools.count(_FIRST_NUMBER) if number not in taken)
        inherited = 0
        for name, password in new.items():
            if name in known:
                raise AccountError(f"There is already an account {name}. Choose another name.")
            if is_reserved(name):
                raise AccountError(f"The name {name} is kept for the system. Choose another.")
            if (folder := Folder(PROBLEM, name)) in folders:
                inherited += len(system.directory(folder))
            else:
                orders.make_directory(folder)
            orders.set_quota(folder, accounts.DISK_QUOTA)
            known[name] = Account(name, next(numbers), password, name, privileges)
        system.write_accounts(orders, known)
    return inherited


def set_password(system: Installation, name: str, password: str) -> None:
    password = accounts.checked_password(password)
    with system.orders() as orders:
        account = system.account(name)
        system.write_accounts(orders, system.accounts() | {account.name: replace(account, password=password)})


def remove(system: Installation, name: str, delete_files: bool) -> int:
    """Returns how many files were left in its directory. They can be deleted by removing it again."""
    with system.orders() as orders:
        known = system.accounts()
        if name.upper() in left_behind(system).keys() - known.keys():
            folder = Folder(PROBLEM, name.upper())
            if not delete_files:
                raise AccountError(
                    f"{folder.name} is removed already. Add --delete-files to delete its files."
                )
        else:
            account = system.account(name)
            if is_ours(account.name) or account.problem != PROBLEM or account.home.startswith("CMFL"):
                raise AccountError(f"The system needs the account {account.name}, so it stays.")
            if account.name in system.logged_in():
                raise AccountError(f"{account.name} is logged in. Try again after the logout.")
            folder = known.pop(account.name).folder
            system.write_accounts(orders, known)
        files = system.directory(folder)
        shared = any(other.folder == folder and not is_ours(other.name) for other in known.values())
        own = sum(entry.target is None or entry.target[0] != PORTER for entry in files.values())
        if shared or (own and not delete_files):
            return own
        for entry in files.values():
            orders.delete(folder, entry)
        orders.remove_directory(folder)
    for label in (provenance.BUILDS, sources.LABEL):
        system.look(partial(labels.set_entry, system.disks, label, folder.name, None))
    return 0


def lock_down(system: Installation) -> list[str]:
    """Make the system fit for strangers, and return the accounts whose passwords were replaced.

    The shared accounts keep theirs, but lose the common files, for CTSS's commands are among them.
    """
    with system.orders() as orders:
        known, replaced = system.accounts(), []
        changed = dict(known)
        for name, account in known.items():
            if account.is_shared:
                changed[name] = replace(account, privileges=accounts.NONE)
            elif account.is_open_to_all:
                new = accounts.random_password() if account.is_privileged else accounts.easy_password()
                changed[name] = replace(account, password=new)
                replaced.append(name)
        if changed != known:
            system.write_accounts(orders, changed)
    return replaced
