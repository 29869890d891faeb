"""What MIT's staff did by hand. It is done as callers come and go, so that it never needs a timer."""

from collections.abc import Container

from .._disk.accounts import RECORD_WORDS, Account
from .._disk.filesystem import TEMPORARY
from .._disk.names import SYSTEM, FileName, to_name
from .._disk.orders import FileOrders
from . import master_copies
from .installation import Installation

_TIME_USED = FileName("TIMUSD", "TIMACC")
_SHIFTS = range(18, 23)  # the words of a record that hold processor seconds
_FORGIVEN_AFTER = 3600  # seconds; CTSS adds them up for ever, and locks out a user who reaches the quota
_REPORT, _OLD_REPORT = FileName("REPORT", "TIMACC"), FileName("REPORT", "OLD")
_NO_QUOTA = 32_000  # records; nearly all that its field holds
_LONGEST_REPORT = 100  # records: about 1,500 visits


def trim_accounting(system: Installation, orders: FileOrders) -> None:
    files = system.directory(SYSTEM)
    if _REPORT in files and files[_REPORT].records > _LONGEST_REPORT and not files[_REPORT].is_open:
        orders.rename(SYSTEM, files, _REPORT, _OLD_REPORT)
    used = system.look(lambda: system.files.contents(system.files.find(SYSTEM, _TIME_USED).first))
    spent = [
        start + shift for start in range(0, len(used) - RECORD_WORDS + 1, RECORD_WORDS) for shift in _SHIFTS
    ]
    if any((seconds := to_name(used[n])).isdigit() and int(seconds) > _FORGIVEN_AFTER for n in spent):
        for n in spent:
            used[n] = 0
        orders.rewrite(SYSTEM, files[_TIME_USED], used)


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


def make_permanent(system: Installation, orders: FileOrders, account: Account) -> list[FileName]:
    """Over its quota, an account's edited file is left temporary, and CTSS deletes that once it is read."""
    names = [
        name
        for name, entry in system.directory(account.folder).items()
        if entry.mode == TEMPORARY
        and not (entry.is_open or name.name1.startswith("(") or name.name2 == "SAVED")
    ]
    if names:
        quota = system.look(lambda: system.files.quota(account.folder))
        orders.set_quota(account.folder, _NO_QUOTA)
        for name in names:
            orders.set_mode(account.folder, name, 0)
        orders.set_quota(account.folder, quota)
    return names


def restore_from_masters(system: Installation, orders: FileOrders) -> None:
    known, busy = system.accounts(), system.logged_in()
    occupied = {known[name].folder for name in busy if name in known}
    for account in _shared(system):
        if account.name in master_copies.ACCOUNTS and account.folder not in occupied:
            master_copies.restore(system, orders, account)
