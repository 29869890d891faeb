"""`ctss tape`"""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import click

from emu7094 import Tape

from .._disk import setup_tape
from .._disk.names import FileName, Folder
from .._disk.orders import PORTER
from .._disk.setup_tape import Directory
from .._errors import FileError
from .._home import loading
from .._home.ownership import connect
from .._notices import progress
from .._saving import save
from ._options import UserPath
from .get import left_out, matching, parse_name
from .put import say_kept

_TAPE = click.argument("path", metavar="TAPE", type=UserPath(dir_okay=False))


@click.group()
def tape() -> None:
    """Read and write setup tapes, on which programs are published; and offer reels for MOUNT."""


@tape.command("list")
@_TAPE
def list_(path: Path) -> None:
    """List a setup tape's files: directory, names, and length in words."""
    for folder, directory in _read(path).items():
        for line in _described(directory) or ["(no files)"]:
            click.echo(f"{folder.problem:5} {folder.name:6}  {line}")


@tape.command()
@_TAPE
@click.option("--user", metavar="NAME", help="Put everything in this account, whichever the tape names.")
def load(path: Path, user: str | None) -> None:
    """Copy a setup tape's files into the accounts that it names. What they replace is kept."""
    contents = _read(path)
    with connect() as service:
        for account, directory in loading.plan(service, contents, user, str(path)).items():
            for kept in loading.load(service, account, directory):
                say_kept(account.name, kept)
            for line in _described(directory):
                click.echo(f"{account.name:6}  {line}")


@tape.command()
@_TAPE
@click.argument("user")
@click.argument("words", metavar="[NAME]...", nargs=-1)
def write(path: Path, user: str, words: tuple[str, ...]) -> None:
    """Write USER's files, or those named, as a setup tape.

    A NAME is `hello.mad`, `hello mad`, or a pattern in quotes, such as "*.mad".
    """
    with connect() as service:
        folder, present = service.account(user).folder, service.directory(user)
        directory = Directory()
        for name in _chosen(words, present, user) if words else sorted(present):
            target = present[name].target
            with left_out(unless=bool(words)):
                if target and target[0] != PORTER:
                    directory.links[name] = target
                elif words or not target:  # another system has no master copies to link to
                    directory.files[name] = service.read(user, name)
    if not (lines := _described(directory)):
        raise FileError(f"{user.upper()} has no files, so no tape was written.")
    save_tape(setup_tape.write(folder, directory.files, directory.links), path)
    progress("\n".join(lines))


@tape.command()
@click.argument("user")
@click.argument("reel")
@click.argument("path", metavar="[TAPE]", required=False, type=UserPath(dir_okay=False))
def offer(user: str, reel: str, path: Path | None) -> None:
    """Let USER mount a copy of TAPE, or a blank reel, under the name REEL."""
    content = Tape.read(path) if path else Tape()
    with connect() as service:
        service.offer_reel(user, reel, content)
    progress(f"{user.upper()} can now type  mount {reel.lower()} 1 ring")


@tape.command()
def reels() -> None:
    """List the reels that are on offer: directory, name, and the tape file."""
    with connect() as service:
        for name, path in service.reels().items():
            click.echo(f"{name.name1:6} {name.name2:6}  {path}")


@tape.command()
@click.argument("user")
@click.argument("reel")
def withdraw(user: str, reel: str) -> None:
    """Take a reel back from USER, and print where its tape file is kept."""
    with connect() as service:
        click.echo(service.withdraw_reel(user, reel))


def _read(path: Path) -> dict[Folder, Directory]:
    try:
        return setup_tape.read(Tape.read(path), str(path))
    except FileError:
        with suppress(FileError):  # a tape for SIMH has the codes of real tape
            return setup_tape.read(Tape.read(path, translate=True), str(path))
        raise


def save_tape(content: Tape, path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        content.write(draft := Path(scratch, "tape"))
        save(path, draft.read_bytes())


def _described(directory: Directory) -> list[str]:
    about = {name: f"{len(words):7}" for name, words in directory.files.items()}
    about |= {name: f"link to {there.name} {file}" for name, (there, file) in directory.links.items()}
    return [f"{name.name1:6} {name.name2:6}  {said}" for name, said in about.items()]


def _chosen(words: tuple[str, ...], present: Collection[FileName], user: str) -> list[FileName]:
    names = []
    while words:
        pattern, unused = parse_name(words[:2], present)
        if not (found := matching(pattern, present)):
            raise FileError(
                f"{user.upper()} has no file {pattern}. `ctss ls {user.lower()}` lists its files."
            )
        names += found
        words = words[1 if unused else 2 :]
    return names
