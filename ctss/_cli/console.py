"""`ctss console`"""

from contextlib import closing

import click

from emu7094 import Console

from .._home.ownership import connect


@click.command()
@click.argument("files", nargs=-1)
@click.option("--user", metavar="NAME", help="Let breakpoints in core B stop only this user's programs.")
def console(files: tuple[str, ...], user: str | None) -> None:
    """The operator's console and debugger, on the running CTSS.

    CTSS runs while you type, until `stop` or a breakpoint stops it for every user. Each of FILES is a
    file of commands to obey first. The command `help` lists them.
    """
    with connect() as service, closing(service.console(user)) as session:
        succeeded = Console.prompt(session.execute, files)
    if not succeeded:
        raise SystemExit(1)
