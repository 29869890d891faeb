"""`ctss run`"""

import re

import click

from .._errors import Error, TimedOutError
from .._notices import warn
from .._session import check_typable, trim
from .._system import System

_NO_SUCH_COMMAND = re.compile(r"^ '\S+' NOT FOUND\.$", re.MULTILINE)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("user")
@click.argument("commands", metavar="COMMAND...", nargs=-1, required=True)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    help="Seconds for each.",
)
def run(user: str, commands: tuple[str, ...], timeout: float) -> None:
    """Run CTSS commands as USER, with no password.

    Each argument is one typed line, so quote it: ctss run guest "mad hello" "loadgo hello"
    """
    lines = [line for command in commands for line in command.splitlines() or [""]]
    for line in lines:
        check_typable(line)
    unknown = []
    with System() as system, system.login(user) as session:
        for line in lines:
            try:
                printed = session.run(line, timeout)
            except TimedOutError:
                click.echo(trim(session._typist.printed))
                raise Error(
                    f"{line!r} was still running after {timeout:g} seconds. Raise --timeout."
                ) from None
            if printed:
                click.echo(printed)
            unknown += [line] if _NO_SUCH_COMMAND.search(printed) else []
        if not session.at_command_level and lines[-1].strip().lower() != "logout":
            warn("The program wanted more typing, and was stopped. Give its input as further arguments.")
    if unknown:
        raise Error(
            f'CTSS did not know the command in {unknown[0]!r}. Quote each whole command, as in "mad hello".'
        )
