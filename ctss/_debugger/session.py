"""Starts a SAVED program on a CTSS of its own, and gives the debugger for it."""

import threading
from collections.abc import Sequence
from typing import Any, Self

from emu7094 import CORE_B, Disks, Stop

from .._arguments import checked
from .._disk.names import file_name
from .._errors import Error, FileError
from .._host import Host
from .._line import trim
from .._notebook import paper
from .._notices import warn
from .._programs.maps.mapping import map_program
from .._supervisor import private
from .commands import Commands
from .engine import Engine
from .locations import first_statement
from .timeline import EVERYWHERE

_MOST_WORK = 100_000_000  # instructions to load a program


def start(disks: Disks, user: str, program: str, host: Host, arguments: Sequence[str] = ()) -> Engine:
    """Stopped before the first statement of an account's PROGRAM SAVED."""
    name = file_name(program.upper().removesuffix(".SAVED").removesuffix(" SAVED"), "SAVED")
    if not all(argument.isascii() and argument.isprintable() for argument in arguments):
        raise Error("A program's arguments can have only ordinary letters, digits and punctuation.")
    source_map = map_program(disks, user, name.name1, host)
    for warning in source_map.warnings:
        warn(warning)
    guest, main = private.log_in(disks, host.now(), user), source_map.main
    first = [first_statement(main, next(iter(main.entries.values())))] if main else EVERYWHERE
    guest.machine.set_breakpoints(CORE_B + address for address in first)
    guest.send(" ".join(["r", name.name1, *arguments]).lower())
    stop = guest.run(_MOST_WORK)
    printed = guest.read()
    if stop is not Stop.BREAKPOINT:
        raise FileError(f"{name} did not reach its first statement. Load and save it again.\n{trim(printed)}")
    return Engine(guest, source_map)


class Debugger:
    """A program that is stopped on a machine of its own. `System.debug` makes one."""

    def __init__(self, engine: Engine) -> None:
        self._commands: Commands | None = Commands(engine)
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        place = self._commands.position()[:1] if self._commands else ["closed"]
        return f"<Debugger: {place[0] if place else 'not started'}>"

    def _repr_html_(self) -> str:
        lines = self._commands.surroundings() if self._commands else []
        marked = (("current" if getattr(line, "is_current", False) else "plain", str(line)) for line in lines)
        return paper([("note", repr(self)[1:-1]), *marked])

    @checked
    def execute(self, line: str) -> dict[str, Any]:
        """Obey a command. Gives what `ctss debug --json` prints, with `error` if it was refused."""
        with self._lock:
            if self._commands is None:
                raise Error("This debugger is closed. Open another with System.debug.")
            return self._commands.perform(line).keys

    def pause(self) -> None:
        """From another thread: end the command that is running, as Ctrl-C does."""
        if commands := self._commands:
            commands.engine.pause()

    def close(self) -> None:
        self._commands = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
