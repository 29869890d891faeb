"""`ctss script`: tools for people who write ELIZA scripts."""

import sys

import click

from .._scripts.problems import MAX_BYTES, FaultyScript, has_errors
from .._scripts.script import parse_script, read_file
from ._options import VERSIONS

_FILE = click.argument("file", type=click.Path(allow_dash=True))


@click.group()
def script() -> None:
    """Check and list ELIZA scripts and rule files."""


@script.command()
@_FILE
@click.option("--version", type=VERSIONS, help="Leave out warnings that concern only the other ELIZA.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def check(file: str, version: str | None, strict: bool) -> None:
    """Name the faults of FILE by line. Exits with 1 if it cannot be played.

    FILE may be the number of an installed script, such as 200, or - for standard input.
    """
    try:
        parsed = parse_script(_read(file), file)
        problems, needs_1966 = list(parsed.problems), parsed.translation.for_1965 is None
    except FaultyScript as failure:
        problems, needs_1966 = failure.problems, False
    if version or needs_1966:  # it is no fault of a script in another form that the 1965 program lacks PRE
        problems = [problem for problem in problems if problem.version in (None, int(version or 1966))]
    for problem in problems:
        click.echo(problem.describe(file))
    errors = sum(problem.severity == "error" for problem in problems)
    is_refused = errors and (version or has_errors(problems))
    only = " by the 1966 ELIZA only" if errors or (needs_1966 and not version) else ""
    verdict = "cannot be played" if is_refused else f"can be played{only}"
    click.echo(f"{file} {verdict}: {_count(errors, 'error')}, {_count(len(problems) - errors, 'warning')}.")
    if is_refused or (strict and problems):
        raise SystemExit(1)


@script.command()
@_FILE
@click.option("--version", type=VERSIONS, default="1966", show_default=True, help="The ELIZA to punch for.")
def cards(file: str, version: str) -> None:
    """Print FILE as the 7094 gets it; other forms come out as a script in brackets."""
    click.echo("\n".join(parse_script(_read(file), file).cards(int(version))))


def _read(file: str) -> bytes | str:
    if file.isascii() and file.isdecimal():  # as for `ctss eliza --script`; a file is ./200
        from .._home.conversation import Conversations  # slow to import

        return Conversations().select(int(file)).script_text
    return sys.stdin.buffer.read(MAX_BYTES + 1) if file == "-" else read_file(file)


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
