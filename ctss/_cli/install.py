"""`ctss install`"""

import sys

import click

from .._home.storage import Storage
from ._options import KIT_HELP


@click.command()
@click.option("--kit", required=True, metavar="KIT", help=KIT_HELP)
@click.option(
    "--replace", "--force", is_flag=True, help="Start afresh if CTSS is installed. The old disks are kept."
)
def install(kit: str, replace: bool) -> None:
    """Install CTSS on new disks, and build the kit's programs and ours."""
    from .._home.install.install import install

    storage = Storage()
    if storage.is_installed and not replace and sys.stdin.isatty():
        question = f"Set aside the CTSS in {storage.home}, with all users' files, and start afresh?"
        replace = click.confirm(question, abort=True, err=True)
    install(kit, storage, replace)
    click.echo(f"CTSS is installed in {storage.home}. Try `ctss eliza` or `ctss serve`.")
