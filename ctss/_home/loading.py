"""Loads a setup tape while CTSS runs. The setup program itself would need the machine to itself."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from .._disk import accounts, transfer
from .._disk.accounts import Account, is_ours
from .._disk.names import PROBLEM, SYSTEM, FileName, Folder, file_name
from .._disk.setup_tape import Directory, Link
from .._errors import AccountError, FileError
from .._notices import warn
from . import users
from .building.workspace import AccountWorkspace
from .service import Service

_ACCOUNTING = "TIMACC"  # the second name of the system's files of accounts and limits


def plan(
    service: Service, tape: Mapping[Folder, Directory], user: str | None, source: str
) -> dict[Account, Directory]:
    """What each account is to get. Whatever can be refused is refused here, before anything changes."""
    known = [account for account in service.accounts().values() if not is_ours(account.name)]
    if user:
        owners = dict.fromkeys(tape, service.account(user))
    else:
        owners = {a.folder: a for a in sorted(known, key=lambda a: a.name == a.home) if a.folder in tape}
        _refuse_missing([folder for folder in tape if folder not in owners], source)
    planned: dict[Account, Directory] = {}
    for folder, directory in tape.items():
        account = owners[folder]
        own = planned.setdefault(account, Directory())
        for name in (*directory.files, *directory.links):
            file_name(*name)
            if name in own.files or name in own.links:
                raise FileError(f"{source} has a {name} for each of two directories. Load it without --user.")
            if account.folder == SYSTEM and name.name2 == _ACCOUNTING:
                warn(f"Left out: {name}, which would replace this system's accounts or limits.")
            elif name in directory.files:
                own.files[name] = directory.files[name]
            else:
                there, file = directory.links[name]
                file_name(*there), file_name(*file)  # they will be typed
                if (there, file.name2) == (SYSTEM, _ACCOUNTING) and not account.is_privileged:
                    warn(f"Left out: {name}, a link to this system's accounts.")
                else:
                    own.links[name] = owners[there].folder if there in owners else there, file
        transfer.check_total(own.files, f"What {source} has for {account.name}")
    if any(directory.sets_quota for directory in tape.values()):
        warn("The tape's quotas are left out: each account keeps its own.")
    return planned


def _refuse_missing(folders: list[Folder], source: str) -> None:
    if not folders:
        return
    can_be_made = all(f.problem == PROBLEM and not users.is_reserved(f.name) for f in folders)
    names = ", ".join(f.name if f.problem == PROBLEM else " ".join(f) for f in folders)
    commands = " and ".join(f"`ctss user add {folder.name.lower()}`" for folder in folders)
    raise AccountError(
        f"{source} is for {names}, and this system has no such account{'s' * (len(folders) > 1)}. "
        f"Nothing was loaded. {f'Run {commands}, or add' if can_be_made else 'Add'} --user NAME to load "
        "everything into one account."
    )


def load(service: Service, account: Account, directory: Directory) -> Iterator[Path]:
    """Gives each folder in which something that was replaced is kept."""
    user, present = account.name, service.directory(account.name)
    if directory.files and (kept := service.write(user, directory.files)):
        yield kept
    links = {n: link for n, link in directory.links.items() if n not in present or present[n].target != link}
    if kept := service.keep(user, [name for name in links.keys() & present if not present[name].target]):
        yield kept
    if links:
        service.delete(user, list(links))
        _link(service, user, links)


def _link(service: Service, user: str, links: Mapping[FileName, Link]) -> None:
    """With the LINK command, which asks a privileged user for no permit. The file agent cannot rename."""
    with AccountWorkspace(service, user, accounts.EVERYTHING) as workspace:
        for name, (there, file) in links.items():
            workspace.type(f"link {name} {there.problem} {there.name} {file}")
    if failed := sorted(links.keys() - service.directory(user)):
        raise FileError(
            f"The files are loaded, but CTSS would not make the links {', '.join(map(str, failed))}. "
            f"Check that the account {links[failed[0]][0].name} exists, and load the tape again."
        )
