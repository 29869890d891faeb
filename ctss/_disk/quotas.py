"""Keeps CTSS's quotas of time and of records from locking a user out, or from losing a file."""

from collections.abc import Sequence

from .accounts import RECORD_WORDS, Account
from .filesystem import LARGEST_QUOTA, TEMPORARY, FileSystem
from .names import SYSTEM, FileName, to_name
from .orders import FileOrders

LEFT_TEMPORARY = "QUOTA EXHAUSTED"  # the editors' words, as they file
_TIME_USED = FileName("TIMUSD", "TIMACC")
_SHIFTS = range(18, 23)  # the words of a record that hold processor seconds
_FORGIVEN_AFTER = 3600  # seconds; CTSS adds them up for ever, and locks out a user who reaches the quota
_REPORT, _OLD_REPORT = FileName("REPORT", "TIMACC"), FileName("REPORT", "OLD")
_LONGEST_REPORT = 100  # records: about 1,500 visits


def trim_accounting(system: FileSystem, orders: FileOrders) -> None:
    files = system.directory(SYSTEM)
    if _REPORT in files and files[_REPORT].records > _LONGEST_REPORT and not files[_REPORT].is_open:
        orders.rename(SYSTEM, files, _REPORT, _OLD_REPORT)
    used = system.contents(system.find(SYSTEM, _TIME_USED).first)
    spent = [
        start + shift for start in range(0, len(used) - RECORD_WORDS + 1, RECORD_WORDS) for shift in _SHIFTS
    ]
    if any((seconds := to_name(used[n])).isdigit() and int(seconds) > _FORGIVEN_AFTER for n in spent):
        for n in spent:
            used[n] = 0
        orders.rewrite(SYSTEM, files[_TIME_USED], used)


def make_permanent(system: FileSystem, orders: FileOrders, account: Account) -> list[FileName]:
    """Over its quota, an account's edited file is left temporary, and CTSS deletes that once it is read."""
    names = [
        name
        for name, entry in system.directory(account.folder).items()
        if entry.mode == TEMPORARY
        and not (entry.is_open or name.name1.startswith("(") or name.name2 == "SAVED")
    ]
    if names:
        quota = system.quota(account.folder)
        orders.set_quota(account.folder, LARGEST_QUOTA)
        for name in names:
            orders.set_mode(account.folder, name, 0)
        orders.set_quota(account.folder, quota)
    return names


def notice_of(made_permanent: Sequence[FileName]) -> str:
    return (
        f"This account is over its quota. CTSS would delete {', '.join(map(str, made_permanent))} once read, "
        "so it has been made permanent. Delete files that you do not need."
    )
