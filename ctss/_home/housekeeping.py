"""What MIT's staff did by hand. It is done as callers come and go, so that it never needs a timer."""

from collections.abc import Container

from .._disk.accounts import Account
from .._disk.filesystem import TEMPORARY
from .._disk.masters import ACCOUNTS
from .._disk.orders import FileOrders
from . import master_copies
from .installation import Installation


def _shared(system: Installation) -> list[Account]:
    return [a for a in system.accounts().values() if a.is_shared]


def forget_cut_off_programs(system: Installation, orders: FileOrders, names: Container[str]) -> None:
    """CTSS saves the program of a user who is cut off, and offers it to whoever logs in there next."""
    for account in _shared(system):
        if account.name in names:
            for name, entry in system.directory(account.folder).items():
                is_program = name == (f"{account.number}L", "SAVED") and entry.mode & TEMPORARY
                is_editors_draft = name.name1.startswith("(INP") and name.name2 == str(account.number)
                if is_program or is_editors_draft:
                    orders.delete(account.folder, entry)


def restore_from_masters(system: Installation, orders: FileOrders) -> None:
    known, busy = system.accounts(), system.logged_in()
    occupied = {known[name].folder for name in busy if name in known}
    for account in _shared(system):
        if account.name in ACCOUNTS and account.folder not in occupied:
            master_copies.restore(system, orders, account)
