"""Runs an account's RUNCOM, and tells whether it did its work."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from .._disk import accounts, text
from .._disk.names import FileName
from .._errors import BuildError, FileError, TimedOutError
from .._home.service import Service
from .._home.users import is_ours
from .._line import State
from .._notices import warn
from .._session import Typist
from . import diagnosis
from .failures import COMPILE_ERROR, NO_SUCH_COMMAND, runcom_finished
from .folder import MAKE, runcom_commands

_TIMEOUT = 900  # seconds; the SLIP library takes four minutes at a real 7094's speed
_MOST_WORK = 5_000_000_000  # instructions; SLIP takes 63 million
_SUCCESS = re.compile(r"\$|LENGTH \d+\.|W +\d| +LENGTH +\d+$| *\w+ STARTED$")
Commands = list[list[str]]


def read_if_any(service: Service, user: str, name: FileName) -> list[int]:
    try:
        return service.read(user, name)
    except FileError:
        return []


def commands_of(
    service: Service, user: str, runcom: str = MAKE.name1, within: tuple[str, ...] = ()
) -> Commands:
    """Of a RUNCOM, and of those that it runs."""
    found = []
    lines = text.to_text(read_if_any(service, user, FileName(runcom[-6:], MAKE.name2))) or ""
    for words in runcom_commands(lines.splitlines()):
        found.append(words)
        if words[0] == "RUNCOM" and words[1:] and words[1] not in (runcom, *within):
            found += commands_of(service, user, words[1], (runcom, *within))
    return found


@contextmanager
def logged_in(service: Service, user: str, privileges: int = accounts.NONE) -> Iterator[Typist]:
    line = service.dial(True)
    typist = Typist(line)
    try:
        line.log_in_as(user, privileges)
        typist.expect_login(typist.wait())
        yield typist
    except TimedOutError:
        raise BuildError(
            f"{user}'s RUNCOM seems to loop. It last printed:\n{typist.printed[-800:]}"
        ) from None
    finally:
        typist.log_out()


def run(service: Service, user: str, runcom: str, privileges: int = accounts.NONE) -> str:
    tried: set[str] = set()
    while True:
        with logged_in(service, user, privileges) as typist:
            printed = typist.type(f"runcom {runcom}", timeout=_TIMEOUT, most_work=_MOST_WORK)
            if typist.state is not State.COMMAND:
                printed += "\n(It is waiting for someone to type.)"
        missing = NO_SUCH_COMMAND.search(printed)
        if not missing or missing[1] in tried or not _install_command(service, missing[1]):
            _check(service, user, runcom, printed)
            return printed
        tried.add(missing[1])


def _check(service: Service, user: str, runcom: str, printed: str) -> None:
    """RUNCOM carries on after a compile error."""
    lines = printed.splitlines()
    if error := COMPILE_ERROR.search(printed):
        if placed := diagnosis.explain(service, user, ["RUNCOM", runcom], printed):
            raise BuildError(f"{user} did not compile. Mend this and build again:\n{placed}\n{error[1]}")
        end = printed.count("\n", 0, error.end()) + 1
        start = next((n for n in range(end - 3, -1, -1) if _SUCCESS.match(lines[n])), 0)
        start += not lines[start].startswith("$")
        raise BuildError(
            f"{user} did not compile. Mend this and build again:\n" + "\n".join(lines[start:end])
        )
    if not runcom_finished(printed, runcom):
        said = lines[-12:]
        if "\n NEED " in printed:
            said.append("NEED names routines that are called, and that nothing loaded defines.")
        raise BuildError("\n".join([f"{user}'s RUNCOM stopped early. Mend this and build again:", *said]))


def _install_command(service: Service, command: str) -> bool:
    """Run the system's own RUNCOM for a command, if it has one."""
    for account in service.accounts().values():
        if not account.is_privileged or is_ours(account.name):
            continue
        for name in service.directory(account.name):
            commands = commands_of(service, account.name, name.name1) if name.name2 == MAKE.name2 else []
            if ["UPDATE", "2", command, "TSSDC."] in (words[:4] for words in commands):
                warn(f"The command {command} is missing; running {account.name}'s {name}, which installs it.")
                with logged_in(service, account.name) as typist:
                    printed = typist.type(f"runcom {name.name1}", timeout=_TIMEOUT, most_work=_MOST_WORK)
                _check(service, account.name, name.name1, printed)
                return True
    return False
