"""`ctss build`"""

from pathlib import Path

import click

from .._home.building import build as builder
from .._home.ownership import connect
from .._home.service import Service
from .._notices import progress
from ._options import UserPath


@click.command()
@click.argument("program", required=False, type=UserPath())
@click.option("--user", help="The account to build in, in place of one named after PROGRAM.")
def build(program: Path | None, user: str | None) -> None:
    """Compile PROGRAM, MAD or FAP as a source, a folder or a printout, in an account of its own.

    A folder's make.runcom is obeyed. Without one, every source is compiled and each main program is saved.
    A folder of program folders is built in the right order. A new account's password is made up.

    With only --user, that account is built again from the files that it has.
    """
    if program is None and user is None:
        raise click.UsageError("Name a folder or a source to build.")
    with connect() as service:
        for account, printed in builder.build_all(service, program, user):
            _report(service, account, printed)


def _report(service: Service, account: str, printed: str) -> None:
    click.echo(printed)
    commands = [
        f'ctss run {account.lower()} "r {name.lower()}"' for name in builder.saved_programs(service, account)
    ]
    progress(
        f"Built in the account {account}." + (f" To run it: {' or '.join(commands)}" if commands else "")
    )
