"""The tape operator, who reads MOUNT's requests off the printer and answers them with the console's keys.

The messages and the keys are those of the supervisor's tape strategy module, TPSM.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from emu7094 import Machine, Tape

#: Gives the reel of this name that has been offered to this directory, if there is one.
Rack = Callable[[str, str], Tape | None]
_MOUNTED, _REFUSED = 0o40010, 0o40011  # settings of the keys
_KEYS_READ, _KEYS_UP = " KEYS READ.", " KEYS 000000000000"
#: With the banner, for which a user's own message has no room.
_REQUEST = re.compile(
    r"\*  TAPE OPERATOR  \*+\n \*+\n +PLEASE +(?P<dis>DIS)?MOUNT TAPE +ON +(?P<drive>[AB]\d) +FOR .{5} "
    r"(?P<directory>.{6}), +AUTHOR = (?P<author>\d+)\.\n"
    r" +HIS MESSAGE IS -\n(?P<message>(?:.*\n){1,2}?) +THANK YOU"
)
_REEL = re.compile(r"\s*MOUNT TAPE +(\S+) +WITH +(NO )?RING")
_LONGEST_REQUEST = 1000  # characters


def empty_rack(directory: str, reel: str) -> None:
    return None


class _Mounted(NamedTuple):
    name: str
    author: int
    reel: Tape
    copy: Tape | None  # what the drive has instead, if the reel has no ring


class TapeOperator:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.rack: Rack = empty_rack
        #: From setting the keys until CTSS has seen them cleared. It heeds no other setting meanwhile.
        self.is_at_keys = False
        self._heard = ""
        self._answer = 0  # still to be keyed in
        self._mounted: dict[str, _Mounted] = {}

    def has_mounted(self, reel: Tape) -> bool:
        return any(mounted.reel is reel for mounted in self._mounted.values())

    def attend(self, printed: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Gives what is to be told to users, by their programmer numbers."""
        machine = self._machine
        for line in printed:
            self._heard = f"{self._heard[-_LONGEST_REQUEST:]}{line}\n"
            if self.is_at_keys and line.startswith(_KEYS_READ):
                machine.keys = 0
            elif line.startswith(_KEYS_UP):
                self.is_at_keys = False
            elif request := _REQUEST.search(self._heard):
                self._heard = ""
                if refusal := self._serve(request):
                    yield int(request["author"]), refusal
        if self._answer and (machine.keys or not self.is_at_keys):
            machine.keys, self._answer, self.is_at_keys = self._answer, 0, True
        for name, author, reel, copy in self._mounted.values():
            if copy and copy.records != reel.records:
                copy.records[:] = reel.records
                yield author, f"Reel {name} has no ring, so nothing was written on it. Mount it with  ring."

    def _serve(self, request: re.Match[str]) -> str | None:
        drive = self._machine.tape(request["drive"])
        drive.mount(None)
        self._mounted.pop(request["drive"], None)
        if request["dis"]:
            return None
        drive.mount(Tape())  # if this is refused: UMOUNT would wait for ever for an empty drive
        self._answer, directory = _REFUSED, request["directory"].strip()
        if not (wanted := _REEL.match(request["message"])):
            return "The operator finds no reel's name in that request. Use the command  mount."
        if not (reel := self.rack(directory, name := wanted[1])):
            return (
                f"The operator has no reel {name} for {directory}. "
                "Whoever runs this system can offer one, with `ctss tape offer`. "
                "To free the unit, use  umount."
            )
        if self.has_mounted(reel):
            return f"Reel {name} is on another drive. Use  umount  first."
        copy = Tape(reel.records) if wanted[2] else None
        drive.mount(copy or reel, feet=2400)
        self._answer, self._mounted[request["drive"]] = (
            _MOUNTED,
            _Mounted(name, int(request["author"]), reel, copy),
        )
        return None
