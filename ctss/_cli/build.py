"""`ctss build`"""

from pathlib import Path

import click

from .._home.building import build as builder
from .._home.building import libraries
from .._home.ownership import connect
from .._home.service import Service
from .._notices import progress
from .._programs.folder import ProgramFolder, find_folders, in_build_order
from ._paths import UserPath


@click.command()
@click.argument("program", required=False, type=UserPath())
@click.option("--user", help="The account to build in, in place of one named after PROGRAM.")
def build(program: Path | None, user: str | None) -> None:
    """Compile PROGRAM, a MAD or FAP source or a folder of them, in an account of its own.

    A folder's make.runcom is obeyed. Without one, every source is compiled and each main program is saved.
    A folder of program folders is built in the right order. A new account's password is made up.

    With only --user, that account is built again from the files that it has.
    """
    if program is None and user is None:
        raise click.UsageError("Name a folder or a source to build.")
    folders = find_folders(program) if program and not user else []
    if program and not folders:
        folders = [ProgramFolder.read(program, user)]
    folders, built = in_build_order(folders), []
    with connect() as service:
        before = libraries.digests(service)
        try:
            for folder in folders:
                _report(service, folder.account, builder.build(service, folder))
                built.append(folder.account)
            if user and not folders:
                _report(service, user.upper(), builder.build_again(service, user.upper()))
                built.append(user.upper())
        finally:
            libraries.warn_of_stale_programs(service, before, built)


def _report(service: Service, account: str, printed: str) -> None:
    click.echo(printed)
    commands = [
        f'ctss run {account.lower()} "r {name.lower()}"' for name in builder.saved_programs(service, account)
    ]
    progress(
        f"Built in the account {account}." + (f" To run it: {' or '.join(commands)}" if commands else "")
    )
