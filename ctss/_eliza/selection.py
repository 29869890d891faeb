"""Which ELIZA is to play which script."""

import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from .._errors import NotInstalledError, ScriptError
from .._home.catalog import Catalog
from .._home.storage import HOW_TO_INSTALL
from .._paths import data_folder
from .original import ORIGINAL
from .program import Program
from .published import PUBLISHED

if TYPE_CHECKING:  # an installed script needs no reader, and starts sooner without
    from .._scripts import Script

PROGRAMS = {program.version: program for program in (ORIGINAL, PUBLISHED)}
OUR_SCRIPT = PUBLISHED.default_tape
#: The tape that a script from the host is put on, in the visitor's own directory.
OWN_TAPE = 999
_ONE_RULE = re.compile(r"s/.*/.*/[gi]*")
ScriptChoice: TypeAlias = "int | str | os.PathLike[str] | Script | None"


@dataclass(frozen=True)
class Selection:
    program: Program
    tape: int
    script: "Script | None"  # None for a tape that is on the disks

    @property
    def own_script(self) -> "Script | None":
        return self.script if self.tape == OWN_TAPE else None

    @property
    def script_name(self) -> int | str:
        return self.own_script.name if self.own_script else self.tape


@cache
def our_script() -> "Script":
    from .._scripts import read_script

    return read_script(data_folder("eliza_src") / f"tape.{OUR_SCRIPT}")


def tapes(catalog: Catalog | None) -> list[int]:
    return list(catalog.tapes) if catalog else [OUR_SCRIPT]


def versions(catalog: Catalog | None) -> list[int]:
    return list(PROGRAMS) if catalog and ORIGINAL.account in catalog.programs else [PUBLISHED.version]


def select(catalog: Catalog | None, version: int | str | None, choice: ScriptChoice) -> Selection:
    """With no catalog there is no CTSS, and only the stand-alone ELIZA.

    Unless a version is named, a script of one's own goes to the 1966 program, which obeys all of it.
    """
    if str(version) not in ("None", *map(str, PROGRAMS)):
        raise ScriptError(f"There is no ELIZA of {version}. Choose {' or '.join(map(str, PROGRAMS))}.")
    script = _read(choice)
    meant_for = None if isinstance(script, int | None) else PUBLISHED.version
    program = PROGRAMS[int(version or meant_for or versions(catalog)[0])]
    if program.version not in versions(catalog):
        raise NotInstalledError(f"{program.title} comes with Team ELIZA's kit. {HOW_TO_INSTALL}")
    if not isinstance(script, int | None):
        return Selection(program, OWN_TAPE, script)
    tape = program.default_tape if script is None else script
    if tape not in (known := tapes(catalog)):
        hint = "" if catalog else f" Scripts 100 and 200 come with the kit: {HOW_TO_INSTALL}"
        raise ScriptError(
            f"There is no script {tape}. Choose from {', '.join(map(str, known))}, or name a file.{hint}"
        )
    return Selection(program, tape, None if catalog else our_script())


def _read(choice: ScriptChoice) -> "Script | int | None":
    if not isinstance(choice, str | os.PathLike):
        return choice
    if isinstance(choice, str) and choice.removeprefix("-").isdecimal():
        return int(choice)
    from .._scripts import parse_script, read_script

    if isinstance(choice, str) and _is_text(choice):
        return parse_script(choice, "script")
    return read_script(Path(choice))


def _is_text(choice: str) -> bool:
    """Whether it is a script itself, and not a file's name."""
    looks_like_script = (
        "\n" in choice or choice.lstrip().startswith("(") or _ONE_RULE.fullmatch(choice) or "=>" in choice
    )
    return bool(looks_like_script) and not os.path.isfile(choice)  # noqa: PTH113 (Path raises for a long name)
