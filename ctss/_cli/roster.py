"""`ctss roster`"""

import re
import sys
from collections import Counter
from pathlib import Path

import click

from .._csv import Word, csv_heading, csv_row
from .._disk import transfer
from .._disk.names import FileName, to_host_name
from .._errors import Error, FileError
from .._home.ownership import connect
from .._home.roster.matching import Member
from .._home.roster.members import enrol, members
from .._home.roster.spreadsheet import read_roster
from .._home.service import Service
from .._notices import progress, warn
from .._programs.folder import announce_short_names, names_under_ctss
from .._saving import PRIVATE, save
from ._options import UserPath
from .get import write_files
from .put import gather, read_files, write

_ROSTER = UserPath(exists=True, dir_okay=False)
_only = click.option(
    "--roster", "only", type=_ROSTER, help="Only the people in this file, if you have several classes."
)
_output = click.option(
    "--output",
    "-o",
    type=UserPath(dir_okay=False),
    help="Write the table to this file, for only you to read.",
)


@click.group()
def roster() -> None:
    """Make accounts for a class, hand files out, and collect work."""


@roster.command()
@click.argument("file", type=_ROSTER)
@_output
def add(file: Path, output: Path | None) -> None:
    """Make an account for each person in FILE who has none, and print the table of all of them.

    FILE is CSV with a heading such as Name, or First name and Last name; or it is a plain list of names.
    """
    people = read_roster(file)
    with connect() as service:
        enrolled, made = enrol(service, people, file.name)
        _print_table(service, enrolled, output)
    progress(f"Accounts made: {made}. People who had one already: {len(enrolled) - made}.")


@roster.command("list")
@_only
@_output
def list_(only: Path | None, output: Path | None) -> None:
    """Print the table of names, accounts and passwords, as CSV."""
    with connect() as service:
        _print_table(service, _chosen(service, only), output)


@roster.command()
@click.argument("files", metavar="FILE|FOLDER...", nargs=-1, required=True, type=UserPath(exists=True))
@click.option("--replace", is_flag=True, help="Write over a file that a student has changed, keeping a copy.")
@_only
def give(files: tuple[Path, ...], replace: bool, only: Path | None) -> None:
    """Put files in everyone's account."""
    paths = names_under_ctss(gather(files))
    words = read_files(paths, files[0], required=paths.values())
    announce_short_names(paths)
    failed, holders = 0, Counter[FileName]()
    with connect() as service:
        for member in (chosen := _chosen(service, only)):
            _refuse_collisions(service, member, paths)
        for member in chosen:
            try:
                holders.update(_give(service, member, words, paths, replace))
            except FileError as error:
                failed += 1
                warn(f"{member.account}: {error}")
    for name in words:
        of_all = f" of the {len(chosen)}" * (holders[name] < len(chosen))
        click.echo(f"Gave {name} to {holders[name]}{of_all} accounts.")
    if failed:
        raise Error(
            f"{failed} of the {len(chosen)} accounts did not get the files. Mend that, and give them again."
        )


@roster.command()
@click.argument("folder", type=UserPath(file_okay=False))
@click.option("--replace", is_flag=True, help="Write over different files in FOLDER, keeping copies.")
@_only
def collect(folder: Path, replace: bool, only: Path | None) -> None:
    """Copy everyone's files into FOLDER, with a folder for each person."""
    with connect() as service:
        work = {folder / _folder_name(member): _work(service, member) for member in _chosen(service, only)}
    files = {place / name: data for place, own in work.items() for name, data in own.items()}
    write_files(files, replace)
    for place in work:
        place.mkdir(parents=True, exist_ok=True)
    click.echo(f"Collected {len(files)} files from {len(work)} accounts into {folder}.")


def _chosen(service: Service, only: Path | None) -> list[Member]:
    return members(service, read_roster(only), only.name) if only else members(service)


def _print_table(service: Service, listed: list[Member], output: Path | None) -> None:
    known = service.accounts()
    rows = [
        (Word(m.name), m.id, Word(m.account.lower()), Word(known[m.account].password.lower())) for m in listed
    ]
    table = csv_heading("name", "id", "account", "password") + "".join(csv_row(*row) for row in rows)
    if output:
        return save(output, table.encode("utf-8-sig"), PRIVATE)
    click.echo(table.encode("utf-8" if sys.stdout.isatty() else "utf-8-sig"), nl=False)


def _refuse_collisions(service: Service, member: Member, paths: dict[FileName, Path]) -> None:
    for name, earlier in service.host_names(member.account).items():
        is_other = name in paths and Path(earlier).name.lower() != paths[name].name.lower()
        if is_other and name in service.directory(member.account):
            raise FileError(
                f"{paths[name].name} would be {name} under CTSS, which is already {member.name}'s {earlier}. "
                "Nothing was given. Rename it, so that it differs in its first six letters."
            )


def _give(
    service: Service,
    member: Member,
    words: dict[FileName, list[int]],
    paths: dict[FileName, Path],
    replace: bool,
) -> list[FileName]:
    """Returns those of the files that the member now has."""
    present = service.directory(member.account)
    changed = [
        name for name in words if name in present and service.read(member.account, name) != words[name]
    ]
    if changed and not replace:
        warn(f"{member.account} keeps a different {', '.join(map(str, changed))}, which may be their work.")
    if new := {name: words[name] for name in words if name not in present or (replace and name in changed)}:
        write(service, member.account, new, paths)
    return [name for name in words if replace or name not in changed]


def _folder_name(member: Member) -> str:
    name = re.sub(r"[^\w'-]+", " ", member.name).strip()[:60]
    return f"{name} ({member.account.lower()})".lstrip("- ")


def _work(service: Service, member: Member) -> dict[str, bytes]:
    """Without links, which are to other people's files."""
    files = {}
    for name, entry in service.directory(member.account).items():
        try:
            if not entry.target:
                files[to_host_name(name)] = transfer.to_bytes(service.read(member.account, name), name)
        except FileError as error:
            warn(f"Left out of {member.account}'s: {error}")
    return files
