"""`ctss get`"""

from pathlib import Path

import click

from .._errors import FileError
from .._system import System


@click.command()
@click.argument("user")
@click.argument("name1")
@click.argument("name2")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--binary", is_flag=True, help="Word for word, even if it is text.")
def get(user: str, name1: str, name2: str, file: Path | None, binary: bool) -> None:
    """Copy USER's file NAME1 NAME2 to FILE, or print it.

    A file that is not text comes out as its words in octal, which `ctss put` takes back exactly.
    """
    with System() as system:
        content = system.get(user, name1, name2, binary=binary)
    if file is None or file == Path("-"):
        return click.echo(content, nl=False)
    try:
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise FileError(f"Cannot write {file}: {error.strerror}. Choose another place.") from None
