"""`ctss disk`"""

import json
from pathlib import Path

import click

from .._errors import DiskError
from .._home import upgrades
from .._home.opening import briefly
from .._home.ownership import connect
from .._home.storage import Storage
from .._paths import for_shell, user_path
from ._options import UserPath

_FOLDER = click.argument("folder", type=UserPath(file_okay=False))


@click.group()
def disk() -> None:
    """Check the disks, go back to earlier ones, or exchange them with s709."""


@disk.command()
def check() -> None:
    """Follow every file's records, and compare them with the directories and the free-track tables."""
    with connect() as service:
        problems = service.check()
    click.echo("\n".join(problems) or "The disks are sound.")
    if problems:
        raise DiskError("The disks are damaged. `ctss disk salvage` runs CTSS's salvager on them.")


@disk.command()
def salvage() -> None:
    """Mend the disks with CTSS's own salvager. They are kept as they were, too."""
    from .._home import recovery
    from .._home.install.install import put_in_place

    storage = Storage()
    storage.require_installed()
    with storage.owned():
        put_in_place(storage, recovery.salvaged_copy(storage))
    click.echo("The disks are sound.")


@disk.command()
def info() -> None:
    """Print, as JSON, where the system is, which kit it came from, and each kit file's SHA-256."""
    with connect() as service:
        kit = json.loads(service.labels()["kit"])
    click.echo(json.dumps({"home": str(Storage().home)} | kit, indent=2))


@disk.command()
@click.argument("file", required=False, type=UserPath(dir_okay=False))
@click.option("--as-installed", is_flag=True, help="Go back to the disks before anyone had used them.")
def restore(file: Path | None, as_installed: bool) -> None:
    """Go back to the last clean disks, or to those in FILE. The present ones are kept."""
    if file and as_installed:
        raise click.UsageError("Give FILE or --as-installed, not both.")
    storage = Storage()
    storage.require_installed()
    with storage.owned():
        upgrades.before_going_back(storage)
        kept = storage.restore(storage.as_installed if as_installed else file)
    click.echo("Restored." + (f" The disks that were in use are kept as {for_shell(kept)}." if kept else ""))


@disk.command()
@click.argument("file", type=UserPath(dir_okay=False))
@click.option("--replace", "--force", is_flag=True, help="Write over FILE if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Copy the disks and reels to FILE, for `ctss disk restore FILE`. CTSS may be running."""
    from .._home.install.moving import back_up

    with briefly(storage := Storage()) as reader:  # which writes nothing, so the system's disk may be full
        back_up(reader, storage, user_path(file), replace)
    click.echo(f"Wrote the disks to {file}. They hold the passwords in clear.")


@disk.command()
@_FOLDER
@click.option("--replace", "--force", is_flag=True, help="Write over disks that are already in FOLDER.")
def export(folder: Path, replace: bool) -> None:
    """Write the disks to FOLDER as s709's five files (487 MB)."""
    from .._home.install.moving import export_disks

    with connect() as service:
        export_disks(service, folder, replace)
    click.echo(f"Wrote s709's disks to {folder}.")


@disk.command("import")
@_FOLDER
@click.option("--kit", metavar="KIT", help="Needed only if nothing is installed yet.")
def import_(folder: Path, kit: str | None) -> None:
    """Use the system on s709's disks in FOLDER. The present disks are kept, and FOLDER is not changed."""
    from .._home.install.moving import import_disks

    import_disks(Storage(), folder, kit)
    click.echo(f"Imported the system in {folder}.")
