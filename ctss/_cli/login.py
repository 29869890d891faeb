"""`ctss login`"""

import signal
from contextlib import suppress

import click

from .._errors import Error, HungUpError
from .._home.ownership import connect
from .._letters import plain
from .._line import Line, State, check_typable
from .._notices import progress, warn
from .._session import Typist
from ._typing import QUIT, Keys

#: Windows has no quit signal, but its Ctrl-Break reaches a busy program in the same way.
_QUIT_SIGNAL, _QUIT_KEY = ("SIGQUIT", "Ctrl-\\") if hasattr(signal, "SIGQUIT") else ("SIGBREAK", "Ctrl-Break")


@click.command()
@click.argument("user", required=False)
def login(user: str | None) -> None:
    """A CTSS typewriter in this terminal. With USER, it starts by typing `login USER`."""
    with connect() as service:
        line, keys = service.dial(True), Keys()
        if keys.interactive:
            progress(
                "# rubs out a character; @ and ? wipe out the line. "
                f"Ctrl-C interrupts, {_QUIT_KEY} quits, Ctrl-D leaves.\n"
                "CTSS has no help command. The manual's docs/programming.md lists its commands."
            )
        signal.signal(getattr(signal, _QUIT_SIGNAL), _raise_quit)
        typist = Typist(line)
        try:
            _converse(typist, keys, [f"login {user}"] if user else [])
        finally:
            typist.log_out()


class _QuitSignal(KeyboardInterrupt):
    pass


def _raise_quit(*_: object) -> None:
    raise _QuitSignal


def _converse(typist: Typist, keys: Keys, first: list[str]) -> None:
    line = typist.line
    while True:
        try:
            typist.state = _copy_output(line)
            if typist.state is State.CLOSED:
                return
            if (typed := _fit_line(keys, first, secret=typist.state is State.PASSWORD)) is None:
                return
            with suppress(HungUpError):
                line.send(typed)
        except _QuitSignal:
            line.quit()
        except KeyboardInterrupt:
            if not keys.interactive:
                raise
            line.interrupt()


def _copy_output(line: Line) -> State:
    while True:
        output = line.read(0.1)
        click.echo(output.text, nl=False)
        for note in filter(None, (output.notice, output.refusal)):
            warn(f"[{note}]")
        if output.state is not State.BUSY:
            return output.state


def _fit_line(keys: Keys, first: list[str], secret: bool) -> str | None:
    """The next that a typewriter can type, or None at the end of the input."""
    while (typed := first.pop() if first else keys.line(secret=secret)) is not None:
        if typed == QUIT:
            raise _QuitSignal
        try:
            check_typable(typed := "\t".join(map(plain, typed.split("\t"))))
        except Error as error:
            warn(f"[That line was not sent. {error}]")
        else:
            break
    return typed
