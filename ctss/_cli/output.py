"""`ctss output`"""

import itertools
import tempfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import click

from emu7094 import Tape

from .. import _durable as durable
from .._disk.accounts import Account, is_ours
from .._disk.filesystem import TEMPORARY, FileSystem
from .._disk.names import to_host_name
from .._errors import DiskError, FileError
from .._home.ownership import connect
from .._home.service import Service
from .._notices import progress, warn
from .._paths import for_shell
from .._saving import save
from .._supervisor import disk_editor
from .._supervisor.disk_editor import REQUESTS, Batch
from ._options import UserPath
from .tape import save_tape

_SUFFIXES = {"DPUNCH": "", "BPUNCH": ".cbn", "7PUNCH": ".7.cbn"}


@click.command()
@click.argument("names", metavar="[USER]...", nargs=-1)
@click.option("--to", "folder", type=UserPath(file_okay=False), default=".", help="By default, here.")
@click.option("--kit", metavar="KIT", help="Take the disk editor from this kit, if the system lacks it.")
def output(names: tuple[str, ...], folder: Path, kit: str | None) -> None:
    """Print and punch what each USER, or anyone, has asked for with RQUEST.

    Each user's pages and cards go in a new folder, such as guest-1. People who are logged in carry on.
    """
    with connect() as service, closing(service.wait_for_turn("output")):
        if kit:
            _take_disk_editor(service, kit)
        disks = service.clean_disks()
        waiting = [
            account for account in _accounts(service, names) if _is_waiting(FileSystem(disks), account)
        ]
        if not waiting:
            return warn("No requests are waiting. Under CTSS,  rquest print hello mad  makes one.")
        program, failed = service.disk_editor(), []
        for account in waiting:
            try:
                batch = disk_editor.serve(disks, program, account.folder, datetime.now())
            except (DiskError, FileError) as error:
                warn(f"{account.name}: {error}")
                failed.append(account.name)
            else:
                _finish(service, account, batch, folder)
    if failed:
        raise FileError(
            f"The requests of {', '.join(failed)} could not be served. Deleting {REQUESTS} cancels them."
        )


def _finish(service: Service, account: Account, batch: Batch, folder: Path) -> None:
    """The requests are cleared only once their results are safely on the host."""
    progress("\n".join(batch.log))
    for name in batch.documents:
        warn(f"The disk editor knows only capitals, and garbles {name}. Its text is in documents/.")
    for path in _deliver(batch, _new_folder(folder, account.home.lower())):
        click.echo(path)
    if kept := service.finish_requests(account.name, batch.requests, batch.deleted):
        user = account.name.lower()
        warn(f"What the requests deleted is kept. To have it back: ctss put {user} {for_shell(kept)}")


def _take_disk_editor(service: Service, source: str) -> None:
    from .._home.install.kit import Kit

    with tempfile.TemporaryDirectory() as scratch:
        service.keep_disk_editor(Kit.fetch(source, scratch).disk_editor.resolve())


def _accounts(service: Service, names: tuple[str, ...]) -> list[Account]:
    """One for each directory."""
    everyone = [account for account in service.accounts().values() if not is_ours(account.name)]
    chosen = [service.account(name) for name in names] or everyone
    return list({account.folder: account for account in chosen}.values())


def _is_waiting(files: FileSystem, account: Account) -> bool:
    """A temporary file of requests has been served, as under s709."""
    entry = files.directory(account.folder).get(REQUESTS) if files.folder(account.folder) else None
    return bool(entry and entry.length and not entry.mode & TEMPORARY)


def _new_folder(parent: Path, name: str) -> Path:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for number in itertools.count(1):
            with suppress(FileExistsError):
                (folder := parent / f"{name}-{number}").mkdir()
                break
        durable.sync(parent)
    except OSError as error:
        raise FileError(f"Cannot write in {parent}: {error.strerror}. Choose another place.") from None
    return folder


def _deliver(batch: Batch, folder: Path) -> list[Path]:
    files: dict[str, str | Tape] = {"printer.txt": batch.pages}
    files |= {f"cards/{to_host_name(d.name)}{_SUFFIXES[d.request]}": d.cards for d in batch.decks}
    files |= {f"documents/{to_host_name(name)}": content for name, content in batch.documents.items()}
    files |= {"carry.tap": batch.carry} if batch.carry else {}
    for name, content in files.items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        if isinstance(content, Tape):
            save_tape(content, path)
        else:
            save(path, content.encode())
    durable.sync(folder)
    return [folder / name for name in files]
