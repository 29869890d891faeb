"""The console's prompt, at a terminal or on a pipe."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from .._assembler.statements import LONGEST_LINE
from .._errors import Error
from .._text import piped_lines
from .commands.execution import WAITING
from .scripts import Interpreter
from .session import divide

_POLL_SECONDS = 0.05


class Shell:
    def __init__(
        self, perform: Callable[[str], Iterable[str]], symbols: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self._interpreter = Interpreter(perform)
        self._symbols = symbols
        self._failed = False

    def run(self, files: Iterable[str]) -> bool:
        """False if a command failed with nobody at a terminal to see it."""
        interpreter, at_terminal = self._interpreter, sys.stdin.isatty()
        for file in files:
            is_source = file.lower().endswith(".fap")
            self._show(interpreter.obey(f'load "{file}"') if is_source else interpreter.do(file), at_terminal)
            if interpreter.has_quit or (self._failed and not at_terminal):
                return not self._failed
        for line in self._typed() if at_terminal else _piped():
            self._show(interpreter.obey(line), at_terminal)
            if interpreter.has_quit:
                break
        return at_terminal or not self._failed

    def _typed(self) -> Iterator[str]:
        from .editing import typed_lines  # prompt_toolkit is slow to import

        click.echo("IBM 7094 console. `help` lists the commands; Ctrl-D leaves.", err=True)
        return typed_lines(self._symbols)

    def _show(self, output: Iterator[str], at_terminal: bool) -> None:
        try:
            for text in output:
                click.echo(text)
        except Error as error:
            click.echo(f"Error: {error}", err=True)
            self._failed = True
        except KeyboardInterrupt:
            if not at_terminal:
                raise


def _piped() -> Iterator[str]:
    for line in chain.from_iterable(piped_lines(sys.stdin.buffer)):
        if len(line) > LONGEST_LINE:
            raise Error(f"A line of the input has over {LONGEST_LINE:,} characters. Pipe in only commands.")
        yield line.strip()


def at_a_distance(execute: Callable[[str], str]) -> Callable[[str], Iterator[str]]:
    """Makes `go` wait for a stop, as it does when the console runs the machine itself."""

    def perform(line: str) -> Iterator[str]:
        text = execute(_with_full_path(line))
        if text.endswith(WAITING):
            yield text
            while not (text := execute("")):
                time.sleep(_POLL_SECONDS)
        if text:
            yield text

    return perform


def _with_full_path(line: str) -> str:
    """The console's process may be in another folder."""
    word, arguments = divide(line)
    if word.lower() not in ("save", "symbols") or not arguments:
        return line
    name, _, rest = arguments[1:].partition('"') if arguments[0] == '"' else arguments.partition(" ")
    return f'{word} "{Path(name).absolute()}" {rest}'
