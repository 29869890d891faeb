"""What is in a kit: CTSS's distribution tapes, and perhaps program folders."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emu7094 import MediaError, Tape

from .._builder.folder import ProgramFolder, find_folders, walk
from .._errors import KitError

#: The stand-alone programs: disk set-up, the boot loader that it installs, file set-up and the salvager.
PROGRAM_TAPES = ("dsetup", "loader", "setup", "salv4")
#: The tapes of files, in the order that they must be loaded: com3 makes the directories.
FILE_TAPES = (
    *("com3", "com1", "com2", "com4", "com5", "lisp", "comlinks", "comdata", "quotas"),
    *("fibmon", "util", "cmfl01", "guest", "progs", "sysdev"),
)


@dataclass(frozen=True)
class Kit:
    root: Path
    paths: dict[str, Path]
    tapes: dict[str, Tape]
    programs: list[ProgramFolder]

    @classmethod
    def read(cls, root: Path, source: str) -> Self:
        wanted = (*PROGRAM_TAPES, *FILE_TAPES)
        found: dict[Path, dict[str, Path]] = {}
        for path in walk(root):
            if path.suffix.lower() == ".tap" and path.stem.lower() in wanted:
                found.setdefault(path.parent, {})[path.stem.lower()] = path
        if not found:
            raise KitError(
                f"{source} is not a CTSS kit: it has no distribution tapes, such as setup.tap and com1.tap. "
                "The README says where kits are published."
            )
        paths = max(found.values(), key=len)
        if missing := [f"{name}.tap" for name in wanted if name not in paths]:
            raise KitError(f"The kit {source} lacks {', '.join(missing)}. Get the whole kit again.")
        return cls(root, paths, {name: _read_tape(paths[name], root) for name in wanted}, find_folders(root))

    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file that is used."""
        used = [*self.paths.values(), *(path for program in self.programs for path in program.paths.values())]
        return {
            p.relative_to(self.root).as_posix(): hashlib.sha256(p.read_bytes()).hexdigest()
            for p in sorted(used)
        }


def _read_tape(path: Path, root: Path) -> Tape:
    try:
        tape = Tape.read(path)
    except MediaError as error:
        raise KitError(f"The kit's {path.relative_to(root)} is damaged. {error}") from None
    if not tape.records or tape.records[-1] is not None:
        raise KitError(
            f"The kit's {path.relative_to(root)} is cut short: no tape mark ends it. Get the kit again."
        )
    return tape
