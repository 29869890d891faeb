"""`ctss run`"""

import click

from .._errors import Error, HungUpError, TimedOutError
from .._findings import errors, with_excerpts
from .._home.building.workspace import AccountWorkspace
from .._home.ownership import connect
from .._home.service import Service
from .._line import State, check_typable, trim
from .._notices import warn
from .._programs import diagnosis
from .._programs.failures import COMPILE_ERROR, NO_SUCH_COMMAND, failure, runcom_finished
from .._programs.workspace import program_in
from .._session import Typist
from ._options import speed_option

_WAITING = "The program wanted more typing, and was stopped. Give its input as further arguments."


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("user")
@click.argument("commands", metavar="COMMAND...", nargs=-1, required=True)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    help="Seconds for each.  [default: 60, or 1800 at authentic speed]",
)
@click.option("--check", is_flag=True, help="Stop at the first command that fails, or that is left waiting.")
@speed_option
def run(user: str, commands: tuple[str, ...], timeout: float | None, check: bool, speed: str) -> None:
    """Run CTSS commands as USER, with no password.

    Each argument is one typed line, so quote it: ctss run guest "mad hello" "loadgo hello"

    The status is 1 if a command fails.
    """
    lines = [line for command in commands for line in command.splitlines() or [""]]
    for line in lines:
        check_typable(line)
    timeout = timeout or (1800 if speed == "authentic" else 60)
    with connect(authentic=speed == "authentic") as service:
        call = service.dial(True)
        typist = Typist(call)
        try:
            typist.wait()
            if user.lower() == "visitor":
                user = call.log_in_visitor({})
            else:
                call.log_in_as(user)
            typist.expect_login(typist.wait())
            _type_all(service, user, typist, lines, timeout, check)
        finally:
            typist.log_out()


def _type_all(
    service: Service, user: str, typist: Typist, lines: list[str], timeout: float, check: bool
) -> None:
    failures, command, so_far = {}, "", ""
    for line in lines:
        if typist.state is State.COMMAND:
            command, so_far = line, ""
        printed = _type(typist, line, timeout)
        words, so_far = command.upper().split() or [""], f"{so_far}\n{printed}".lstrip("\n")
        if COMPILE_ERROR.search(printed):
            _place_errors(AccountWorkspace(service, user), words)
        if NO_SUCH_COMMAND.search(printed) and words[0] != "RUNCOM":
            failures[command] = (
                f'CTSS did not know the command in {line!r}. Quote each whole command, as in "mad hello".'
            )
        elif sign := _failure(words, so_far, typist.state):
            failures[command] = f"{command!r} failed: {sign}"
        if failures and check:
            break
    if typist.state not in (State.COMMAND, State.CLOSED) and not failures:
        if check:
            raise Error(_WAITING)
        warn(_WAITING)
    if failures:
        raise Error("\n".join(failures.values()))


def _place_errors(workspace: AccountWorkspace, command: list[str]) -> None:
    program = program_in(workspace)
    commands = program.commands_of(command[1]) if command[0] == "RUNCOM" and command[1:] else [command]
    if found := errors(diagnosis.of_commands(workspace, program, commands)):
        warn(with_excerpts(found))


def _type(typist: Typist, line: str, timeout: float) -> str:
    if typist.state is State.CLOSED:
        raise HungUpError(f"CTSS had hung up before {line!r}. Put `logout` last, or leave it out.")
    try:
        printed = typist.type(line, timeout=timeout)
    except TimedOutError:
        click.echo(trim(typist.printed))
        raise Error(f"{line!r} was still running after {timeout:g} seconds. Raise --timeout.") from None
    if printed:
        click.echo(printed)
    return printed


def _failure(command: list[str], printed: str, state: State) -> str | None:
    is_over = command[0] == "RUNCOM" and command[1:] and state is State.COMMAND
    stopped = is_over and not runcom_finished(printed, command[1][-6:])
    return failure(command, printed) or ("it stopped before its end" if stopped else None)
