"""`ctss put`"""

from collections.abc import Callable, Container, Iterator
from pathlib import Path

import click

from .._disk import transfer
from .._disk.names import FileName, file_name, from_host_name, is_shortened
from .._errors import FileError
from .._home.ownership import connect
from .._home.service import Service
from .._notices import warn
from .._paths import for_shell
from .._programs.folder import announce_short_names, names_under_ctss, walk
from ._options import UserPath
from .get import left_out


@click.command()
@click.argument("user")
@click.argument("files", metavar="FILE|FOLDER...", nargs=-1, required=True, type=UserPath())
@click.option("--as", "names", nargs=2, metavar="NAME1 NAME2", help="The name under CTSS, for one FILE.")
@click.option(
    "--cards", "kind", flag_value="cards", help="As card images, for EDC: the default for new text."
)
@click.option(
    "--lines", "kind", flag_value="lines", help="As line-marked text, for EDL; lines may be longer."
)
@click.option("--typset", "kind", flag_value="typset", help="In both cases, for TYPSET and RUNOFF.")
@click.option("--ascii", "kind", flag_value="ascii", help="In both cases, for QED.")
@click.option("--binary", "kind", flag_value="binary", help="Byte for byte, even if it is text.")
def put(
    user: str, files: tuple[Path, ...], names: tuple[str, str] | None, kind: transfer.Kind | None
) -> None:
    """Copy files, or all beneath a folder, into USER's directory.

    hello.mad becomes HELLO MAD, and tape.100 becomes .TAPE. 100. A longer name is cut to six characters.
    Text takes the form of the file that it replaces, and a (MEMO) is in both cases.
    """
    if names and (len(files) > 1 or files[0].is_dir()):
        raise click.UsageError("--as names one file. Put them one at a time.")
    paths = {file_name(*names): files[0]} if names else names_under_ctss(gather(files))
    with connect() as service:
        present = service.directory(user)
        words = read_files(paths, files[0], files, kind, lambda name: service.read_if_any(user, name))
        if not names:
            _refuse_collisions(service, user, {name: paths[name] for name in words.keys() & present})
            announce_short_names({name: paths[name] for name in words})
        write(service, user, words, paths)
    for name in words:
        click.echo(f"{name}: {len(words[name])} words")


def read_files(
    paths: dict[FileName, Path],
    top: Path,
    required: Container[Path],
    kind: transfer.Kind | None = None,
    old: Callable[[FileName], list[int] | None] = lambda name: None,
) -> dict[FileName, list[int]]:
    """The words of each that CTSS can take. `top` is for messages; `old` gives the file to be replaced."""
    words = {}
    for name, path in paths.items():
        with left_out(unless=path in required):
            data = transfer.read_host_file(path)
            words[name] = transfer.from_host(data, name, str(path), kind, old(name) or ())
        transfer.check_total(words, str(top))
    if not words:
        raise FileError(f"{top} has no file that CTSS can take. Check the name.")
    return words


def write(service: Service, user: str, words: dict[FileName, list[int]], paths: dict[FileName, Path]) -> None:
    if kept := service.write(user, words, {name: paths[name].name for name in words}):
        say_kept(user, kept)


def say_kept(user: str, kept: Path) -> None:
    back = f"ctss put {user.lower()} {for_shell(kept)}"
    warn(f"What this replaced in {user.upper()} is kept. To go back to it: {back}")


def gather(given: tuple[Path, ...]) -> Iterator[Path]:
    """A file that was named must have a name that will do. One in a folder is left out if it has not."""
    for top in given:
        for path in walk(top) if top.is_dir() else [top]:
            try:
                from_host_name(path.name)
            except FileError as error:
                if path == top:
                    raise FileError(f"{error} Rename it, or use --as NAME1 NAME2.") from None
                warn(f"Left out: {error}")
            else:
                yield path


def _refuse_collisions(service: Service, user: str, replacing: dict[FileName, Path]) -> None:
    known = service.host_names(user)
    for name, path in replacing.items():
        if is_shortened(path.name) and Path(known.get(name, "")).name.lower() != path.name.lower():
            raise FileError(
                f"{path.name} would be {name} under CTSS, and {user.upper()} has another file of that name. "
                f"Choose a name with --as NAME1 NAME2, or replace that file with --as {str(name).lower()}."
            )
