"""`ctss roster`"""

import re
import sys
from pathlib import Path

import click

from .._csv import Word, csv_heading, csv_row
from .._disk import transfer
from .._disk.names import FileName, to_host_name
from .._errors import Error, FileError
from .._home.ownership import connect
from .._home.roster.members import Member, enrol, members
from .._home.roster.spreadsheet import read_roster
from .._home.service import Service
from .._notices import progress, warn
from .._programs.folder import announce_short_names, names_under_ctss
from ._paths import UserPath
from .put import gather

_ROSTER = UserPath(exists=True, dir_okay=False)
_only = click.option(
    "--roster", "only", type=_ROSTER, help="Only the people in this file, if you have several classes."
)


@click.group()
def roster() -> None:
    """Make accounts for a class, hand files out, and collect work."""


@roster.command()
@click.argument("file", type=_ROSTER)
def add(file: Path) -> None:
    """Make an account for each person in FILE who has none, and print the table of all of them.

    FILE is CSV with a heading such as Name, or First name and Last name; or it is a plain list of names.
    """
    people = read_roster(file)
    with connect() as service:
        enrolled, made = enrol(service, people)
        _print_table(service, enrolled)
    progress(f"Accounts made: {made}. People who had one already: {len(enrolled) - made}.")


@roster.command("list")
@_only
def list_(only: Path | None) -> None:
    """Print the table of names, accounts and passwords, as CSV."""
    with connect() as service:
        _print_table(service, _chosen(service, only))


@roster.command()
@click.argument("files", metavar="FILE|FOLDER...", nargs=-1, required=True, type=UserPath(exists=True))
@click.option("--replace", is_flag=True, help="Write over a file that a student has changed.")
@_only
def give(files: tuple[Path, ...], replace: bool, only: Path | None) -> None:
    """Put files in everyone's account."""
    paths = names_under_ctss(gather(files))
    words = {
        n: transfer.from_host(transfer.read_host_file(p), n, str(p), None, False) for n, p in paths.items()
    }
    if not words:
        raise FileError(f"{files[0]} has no file that CTSS can take. Check the name.")
    announce_short_names(paths)
    failed = 0
    with connect() as service:
        for member in (chosen := _chosen(service, only)):
            try:
                if new := _to_give(service, member, words, replace):
                    service.write(member.account, new, {name: paths[name].name for name in new})
            except FileError as error:
                failed += 1
                warn(f"{member.account}: {error}")
    if failed:
        raise Error(
            f"{failed} of the {len(chosen)} accounts did not get the files. Mend that, and give them again."
        )
    click.echo(f"Gave {', '.join(map(str, words))} to {len(chosen)} accounts.")


@roster.command()
@click.argument("folder", type=UserPath(file_okay=False))
@click.option("--replace", is_flag=True, help="Write over different files that are in FOLDER.")
@_only
def collect(folder: Path, replace: bool, only: Path | None) -> None:
    """Copy everyone's files into FOLDER, with a folder for each person."""
    with connect() as service:
        work = {folder / _folder_name(member): _work(service, member) for member in _chosen(service, only)}
    files = {place / name: data for place, own in work.items() for name, data in own.items()}
    for path, data in files.items():
        if not replace and path.exists() and path.read_bytes() != data:
            raise FileError(f"{path} is there already, and differs. Choose another folder, or add --replace.")
    for place in work:
        place.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        path.write_bytes(data)
    click.echo(f"Collected {len(files)} files from {len(work)} accounts into {folder}.")


def _chosen(service: Service, only: Path | None) -> list[Member]:
    return members(service, read_roster(only) if only else None)


def _print_table(service: Service, listed: list[Member]) -> None:
    known = service.accounts()
    rows = [
        (Word(m.name), m.id, Word(m.account.lower()), Word(known[m.account].password.lower())) for m in listed
    ]
    table = csv_heading("name", "id", "account", "password") + "".join(csv_row(*row) for row in rows)
    click.echo(table.encode("utf-8" if sys.stdout.isatty() else "utf-8-sig"), nl=False)


def _to_give(
    service: Service, member: Member, words: dict[FileName, list[int]], replace: bool
) -> dict[FileName, list[int]]:
    present = service.directory(member.account)
    changed = [
        name for name in words if name in present and service.read(member.account, name) != words[name]
    ]
    if changed and not replace:
        warn(f"{member.account} keeps a different {', '.join(map(str, changed))}. --replace writes over it.")
    return {name: words[name] for name in words if name not in present or (replace and name in changed)}


def _folder_name(member: Member) -> str:
    name = re.sub(r"[^\w'-]+", " ", member.name).strip()[:60]
    return f"{name} ({member.account.lower()})".lstrip("- ")


def _work(service: Service, member: Member) -> dict[str, bytes]:
    """Without links, which are to other people's files."""
    files = {}
    for name, entry in service.directory(member.account).items():
        try:
            if not entry.target:
                content = transfer.to_host(service.read(member.account, name), name)
                files[to_host_name(name)] = content.encode() if isinstance(content, str) else content
        except FileError as error:
            warn(f"Left out of {member.account}'s: {error}")
    return files
