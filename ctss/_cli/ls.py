"""`ctss ls`"""

import json
from dataclasses import asdict

import click

from .._system import System


@click.command()
@click.argument("user")
@click.option("--json", "as_json", is_flag=True, help="Print an object for each file.")
def ls(user: str, as_json: bool) -> None:
    """List USER's files: names, mode, length in words, and when last changed."""
    with System() as system:
        files = system.files(user)
    for file in files:
        modified = f"{file.modified:%Y-%m-%d %H:%M}" if file.modified else None
        if as_json:
            click.echo(json.dumps(asdict(file) | {"mode": f"{file.mode:03o}", "modified": modified}))
        else:
            about = f"link to {' '.join(file.link)}" if file.link else f"{file.words:7}  {modified or ''}"
            click.echo(f"{file.name1:6} {file.name2:6}  {file.mode:03o} {about}".rstrip())
