"""What is in a kit: CTSS's distribution tapes, and perhaps program folders."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from emu7094 import MediaError, Tape, decode_text, words_to_text

from ..._errors import KitError
from ..._paths import user_path
from ..._programs.folder import ProgramFolder, find_folders, walk
from ..provenance import KIT
from ..storage import DISK_EDITOR
from .fetch import fetch

#: The stand-alone programs: disk set-up, the boot loader that it installs, file set-up and the salvager.
PROGRAM_TAPES = ("dsetup", "loader", "setup", "salv4")
#: The tapes of files, in the order that they must be loaded: com3 makes the directories.
FILE_TAPES = (
    *("com3", "com1", "com2", "com4", "com5", "lisp", "comlinks", "comdata", "quotas"),
    *("fibmon", "util", "cmfl01", "guest", "progs", "sysdev"),
)
#: The label that keeps `licences`, as JSON, for a published site to carry.
LICENCES = "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LICENCE_SECTION = re.compile(r"^#+ [^\n]*licen[cs].*?(?=^#|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Kit:
    root: Path
    paths: dict[str, Path]
    tapes: dict[str, Tape]
    programs: list[ProgramFolder]
    #: If it came from git.
    commit: str = ""

    @classmethod
    def fetch(cls, source: str, scratch: str) -> Self:
        """The kit that the user named. It is unpacked in the folder `scratch`, if need be."""
        root, commit = fetch(source, Path(scratch))
        return replace(cls.read(root, source), commit=commit)

    @classmethod
    def read(cls, root: Path, source: str) -> Self:
        root, wanted = user_path(root), (*PROGRAM_TAPES, *FILE_TAPES)
        found: dict[Path, dict[str, Path]] = {}
        for path in walk(root):
            if path.suffix.lower() == ".tap" and (name := _as_published(path).stem.lower()) in wanted:
                found.setdefault(path.parent, {})[name] = path
        if not found:
            raise KitError(
                f"{source} is not a CTSS kit: it has no distribution tapes, such as setup.tap and com1.tap. "
                "The README says where kits are published."
            )
        paths = max(found.values(), key=len)
        if missing := [f"{name}.tap" for name in wanted if name not in paths]:
            if missing == ["sysdev.tap"] and not _mentions(_read_tape(paths["quotas"], root), "SYSDEV"):
                raise KitError(
                    f"{source} is an older release of the kit, 1.0.7 or before, which has no sysdev.tap. "
                    "Release 1.0.8 or later is needed: Team ELIZA's kit has had it since 1 February 2025."
                )
            cure = "Get the whole kit again."
            if all(re.fullmatch(r"com\d\.tap", name) for name in missing):
                cure += " Windows 10 cannot unpack files of such names: there, name the archive or the URL."
            raise KitError(f"The kit {source} lacks {', '.join(missing)}. {cure}")
        programs = [replace(program, origin=KIT) for program in find_folders(root)]
        return cls(root, paths, {name: _read_tape(paths[name], root) for name in wanted}, programs)

    @property
    def disk_editor(self) -> Path:
        """Where its tape should be. A system does without it until someone asks for printing."""
        return self.paths["setup"].with_name(f"{DISK_EDITOR}.tap")

    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file that is used."""
        used = [*self.paths.values(), *(path for program in self.programs for path in program.paths)]
        return {
            _as_published(p).relative_to(self.root).as_posix(): hashlib.sha256(p.read_bytes()).hexdigest()
            for p in sorted(used)
        }


def licences(root: Path) -> dict[str, str]:
    """A kit's licence files, and its READMEs' sections on licences, by their paths."""
    found = {}
    for path in sorted(walk(root)):
        if (is_readme := path.stem.upper() == "README") or _LICENCE_FILE.match(path.name):
            text = decode_text(path.read_bytes())
            found[path.relative_to(root).as_posix()] = (
                "".join(_LICENCE_SECTION.findall(text)) if is_readme else text
            )
    return {name: text for name, text in found.items() if text}


def _as_published(path: Path) -> Path:
    """Without the _ that keeps com1.tap from being a serial port."""
    return path.with_name(path.name.removeprefix("_")) if path.suffix.lower() == ".tap" else path


def _mentions(tape: Tape, account: str) -> bool:
    return any(record and account in words_to_text(record.words) for record in tape.records)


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
