"""The reels that the owner has offered to accounts, for MOUNT. Each is a tape file in the system's reels/.

What a guest types is only ever looked for among the names that are there.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from emu7094 import MediaError, Record, Tape

from .. import _durable as durable
from .._disk.names import FileName, from_host_name, to_host_name
from .._errors import FileError
from .._notices import warn
from .._saving import PRIVATE, drafted


def reel_name(name: str) -> str:
    if not re.fullmatch("[A-Za-z0-9]{1,6}", name):
        raise FileError(f"{name!r} cannot be a reel's name. Give one to six letters or digits.")
    return name.upper()


def _write_tape(tape: Tape, path: Path) -> None:
    with drafted(path, PRIVATE) as draft:
        tape.write(draft)


class Reels:
    """For the machine's thread, while there is one. A reel's name is a directory's and its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        #: Those that have been mounted, and what their files hold.
        self._in_use: dict[Path, Tape] = {}
        self._saved: dict[Path, list[Record | None]] = {}

    def offered(self) -> dict[FileName, Path]:
        return {from_host_name(path.stem): path for path in sorted(self._folder.glob("[!.]*.*.tap"))}

    def path(self, name: FileName) -> Path:
        if path := self.offered().get(name):
            return path
        raise FileError(
            f"{name.name1} has no reel {name.name2}. `ctss tape reels` lists those that there are."
        )

    def offer(self, name: FileName, tape: Tape) -> None:
        if name in self.offered():
            raise FileError(
                f"{name.name1} has a reel {name.name2} already. Choose another name, or withdraw that one."
            )
        self._folder.mkdir(mode=0o700, exist_ok=True)
        durable.sync(self._folder.parent)
        _write_tape(tape, self._folder / f"{to_host_name(name)}.tap")

    def withdraw(self, name: FileName, kept: Path, is_mounted: Callable[[Tape], bool]) -> None:
        path = self.path(name)
        if (tape := self._in_use.get(path)) and (is_mounted(tape) or tape.records != self._saved[path]):
            raise FileError(f"Reel {name.name2} is mounted. Try again when its user has unmounted it.")
        durable.rename(path, kept)
        durable.sync(self._folder)
        self._in_use.pop(path, None)

    def fetch(self, directory: str, reel: str) -> Tape | None:
        with suppress(FileError):
            path = self.path(FileName(directory, reel))
            try:
                if path not in self._in_use:
                    self._in_use[path] = tape = Tape.read(path)
                    self._saved[path] = list(tape.records)
                return self._in_use[path]
            except MediaError as error:
                warn(str(error))
        return None

    def unsaved(self) -> dict[Path, Tape]:
        return {path: tape for path, tape in self._in_use.items() if tape.records != self._saved[path]}

    def begin_save(self) -> Callable[[], None]:
        """Take the reels as they are. What is returned writes them, in any thread."""
        taken = {path: Tape(tape.records) for path, tape in self.unsaved().items()}

        def write() -> None:
            for path, tape in taken.items():
                try:
                    _write_tape(tape, path)
                except FileError as error:
                    raise MediaError(str(error)) from None
                self._saved[path] = tape.records

        return write
