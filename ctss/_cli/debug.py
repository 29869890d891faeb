"""`ctss debug`"""

import json
import sys
from itertools import chain

import click

from emu7094 import piped_lines

from .._debugger.commands import Commands
from .._debugger.session import start
from .._home.computer import COMPUTER
from .._home.opening import briefly
from .._home.storage import Storage


@click.command()
@click.argument("user")
@click.argument("program")
@click.argument("arguments", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each command.")
def debug(user: str, program: str, arguments: tuple[str, ...], as_json: bool) -> None:
    """Debug USER's PROGRAM SAVED by its MAD or FAP source, forwards and backwards.

    It runs on a copy of the system, so it stops nobody and changes no file. The commands are gdb's, and
    `help` lists them. They may be piped in, one to a line.
    """
    with briefly(Storage()) as service:
        disks = service.clean_disks()
    commands = Commands(start(disks, user, program, COMPUTER, arguments))
    if sys.stdin.isatty() and not as_json:
        from ._debugging import converse  # prompt_toolkit is slow to import

        converse(commands)
    elif not _obey_input(commands, as_json):
        raise SystemExit(1)


def _obey_input(commands: Commands, as_json: bool) -> bool:
    """False if a command was refused. In JSON, a refusal is a result like any other."""
    succeeded = True
    for shown in [] if as_json else commands.position():
        click.echo(str(shown))
    for line in filter(str.strip, chain.from_iterable(piped_lines(sys.stdin.buffer))):
        reply = commands.perform(line)
        if as_json:
            click.echo(json.dumps(reply.keys))
        elif "error" in reply.keys:
            click.echo(f"Error: {reply.keys['error']}", err=True)
            succeeded = False
        elif reply.lines:
            click.echo("\n".join(map(str, reply.lines)))
        if commands.has_quit:
            break
    return succeeded
