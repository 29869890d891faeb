"""`ctss get`"""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

import click

from .._disk import transfer
from .._disk.names import FileName, file_name, from_host_name, to_host_name
from .._errors import FileError
from .._home.ownership import connect
from .._notices import progress, warn
from .._saving import save


@click.command()
@click.argument("user")
@click.argument("words", metavar="NAME [FILE|FOLDER]", nargs=-1, required=True)
@click.option("--binary", is_flag=True, help="Word for word, even if it is text.")
@click.option(
    "--replace", "--force", is_flag=True, help="Write over different files in FOLDER, keeping copies."
)
def get(user: str, words: tuple[str, ...], binary: bool, replace: bool) -> None:
    """Print USER's file NAME, or copy it to FILE or into FOLDER.

    NAME is `hello.mad` or `hello mad`. With * or ? in it, in quotes, every file that matches is copied
    into FOLDER, or into the current one.

    A file that is not text comes out as its words in octal, which `ctss put` takes back exactly.
    """
    with connect() as service:
        present = service.directory(user)
        pattern, place = parse_name(words, present)
        names = matching(pattern, present) if _is_wild(pattern) else [pattern]
        contents = {}
        for name in names:
            with left_out(unless=len(names) == 1):
                contents[name] = transfer.to_host(service.read(user, name), name, binary)
    if not contents:
        raise FileError(
            f"{user.upper()} has no file like {pattern}. `ctss ls {user.lower()}` lists its files."
        )
    if place == "-" or (place is None and not _is_wild(pattern)):
        for content in contents.values():
            click.echo(content, nl=False)
        return
    data = {name: c.encode() if isinstance(c, str) else c for name, c in contents.items()}
    path = Path(os.path.expanduser(place or "."))  # noqa: PTH111
    try:
        if _is_wild(pattern) or path.is_dir() or (place or "").endswith(("/", os.sep)):
            write_files(files := {path / to_host_name(name): data[name] for name in data}, replace)
            progress("\n".join(f"Wrote {file}" for file in files))
        else:
            save(path, data[pattern])
    except OSError as error:
        raise FileError(
            f"Cannot write {error.filename or path}: {error.strerror}. Choose another place."
        ) from None


@contextmanager
def left_out(unless: bool) -> Iterator[None]:
    """Carry on without a file that cannot be copied, unless it was asked for by name."""
    try:
        yield
    except FileError as error:
        if unless:
            raise
        warn(f"Left out: {error}")


def _is_wild(pattern: tuple[str, ...]) -> bool:
    return any(mark in part for part in pattern for mark in "*?")


def matching(pattern: FileName, present: Collection[FileName]) -> list[FileName]:
    return sorted(name for name in present if all(map(fnmatchcase, name, pattern)))


def parse_name(words: tuple[str, ...], present: Collection[FileName]) -> tuple[FileName, str | None]:
    """A CTSS name may have a full stop of its own, so two words that name a file are taken to."""
    if len(words) > 3:
        raise click.UsageError(
            "Give one name. Put a name with * in quotes, so that the shell leaves it alone."
        )
    first, *rest = words
    two = FileName(first.upper(), rest[0].upper()) if rest else None
    is_whole = "." in first.strip(".") or (_is_wild((first,)) and not _names_a_kind(rest, present))
    if two and (len(words) == 3 or not is_whole or matching(two, present)):
        return two if _is_wild(two) else file_name(*two), rest[1] if rest[1:] else None
    place = rest[0] if rest else None
    if _is_wild((first,)):
        stem, _, suffix = (first if "." in first else f"{first}.*").upper().rpartition(".")
        return FileName(".TAPE." if stem == "TAPE" else stem, suffix), place
    return from_host_name(first), place


def _names_a_kind(words: list[str], present: Collection[FileName]) -> bool:
    """As `mad` does in `squ* mad`, where `out` in `squ* out` is a folder."""
    return bool(words) and bool(matching(FileName("*", words[0].upper()), present))


def write_files(files: dict[Path, bytes], replace: bool) -> None:
    for path, data in files.items():
        if not replace and path.exists() and path.read_bytes() != data:
            raise FileError(f"{path} is there already, and differs. Choose another folder, or add --replace.")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, data)
