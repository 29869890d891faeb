"""Which ELIZA is to play which script."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from .._digests import digest
from .._disk import text
from .._disk.filesystem import FileSystem
from .._disk.names import TAPE
from .._disk.orders import PORTER
from .._errors import HOW_TO_INSTALL, NotInstalledError, ScriptError
from .._paths import data_folder
from .change import Change
from .edition import Catalog, Edition
from .original import ORIGINAL
from .program import Program
from .published import PUBLISHED
from .record import Record

if TYPE_CHECKING:  # an installed script needs no reader, and starts sooner without
    from .._scripts.script import Script

PROGRAMS = {program.version: program for program in (ORIGINAL, PUBLISHED)}
OUR_SCRIPT = PUBLISHED.default_tape
#: The tape that a script from the host is put on, in the visitor's own directory.
OWN_TAPE = 999
_ONE_RULE = re.compile(r"s/.*/.*/[gi]*")
ScriptChoice: TypeAlias = "int | str | os.PathLike[str] | Script | None"


@dataclass(frozen=True)
class Selection:
    """Equal selections make equal templates."""

    #: None for a bare 7094.
    edition: Edition | None
    program: Program
    tape: int
    #: What the program reads, unless the tape is on the disks.
    cards: tuple[str, ...] = ()
    #: What those were made from, if it can be read.
    script: "Script | None" = field(default=None, compare=False)
    #: The name of a script of one's own.
    name: str | None = field(default=None, compare=False)

    @property
    def script_name(self) -> int | str:
        return self.tape if self.name is None else self.name

    @property
    def script_text(self) -> str:
        """As its author wrote it, or else as the program reads it."""
        if self.script:
            return self.script.source
        if self.cards or not self.edition:
            return "".join(f"{card}\n" for card in self.cards)
        files, own = FileSystem(self.edition.disks), self.edition.built.files if self.edition.built else {}
        tapes = (
            name for name in [*own, *files.directory(PORTER)] if name.name1 == TAPE and name.name2.isdigit()
        )
        name = next(name for name in tapes if int(name.name2) == self.tape)
        return text.to_text(own[name] if name in own else files.read(PORTER, name)) or ""

    @property
    def script_digest(self) -> str:
        if self.edition and not self.cards:
            return self.edition.catalog.tapes[self.tape]
        return digest("\n".join(self.cards).encode())

    @property
    def account(self) -> str | None:
        """In which the program was built, if it is not an installed one."""
        return self.edition.built.account if self.edition and self.edition.built and not self.change else None

    @property
    def change(self) -> Change | None:
        return self.edition.built.change if self.edition and self.edition.built else None

    @property
    def origin(self) -> str | None:
        """Where the program came from, if it is not the kit's or ours. Only the system's owner is told."""
        return self.edition.catalog.foreign.get(self.program.account) if self.edition else None

    @property
    def warning(self) -> str | None:
        """For any visitor, so it names no folder of this computer."""
        other = (
            f"the program that was {self.origin}"
            if self.account or self.change
            else "a program that has been put in its place"
        )
        return self.origin and f"This is not {self.program.title}, but {other}."


@cache
def our_script() -> "Script":
    from .._scripts.script import read_script

    return read_script(data_folder("eliza_src") / f"tape.{OUR_SCRIPT}")


def tapes(catalog: Catalog | None) -> list[int]:
    return list(catalog.tapes) if catalog else [OUR_SCRIPT]


def versions(catalog: Catalog | None) -> list[int]:
    return [v for v, one in PROGRAMS.items() if catalog and one.account in catalog.programs] or [
        PUBLISHED.version
    ]


def select(edition: Edition | None, version: int | str | None, choice: ScriptChoice) -> Selection:
    """Unless a version is named, a script of one's own goes to the 1966 program, which obeys all of it."""
    catalog, script = edition.catalog if edition else None, read_choice(choice)
    if edition and edition.built and str(version) not in ("None", str(only := versions(catalog)[0])):
        raise ScriptError(
            f"The program in {edition.built.account} is of the {only} kind. Leave the version out."
        )
    if not isinstance(script, int | None):
        program = program_of(catalog, version or versions(catalog)[-1])
        return Selection(
            edition, program, OWN_TAPE, tuple(script.cards(program.version)), script, script.name
        )
    program = program_of(catalog, version or versions(catalog)[0])
    tape = program.default_tape if script is None else script
    if tape not in (known := tapes(catalog)):
        hint = "" if catalog else f" Scripts 100 and 200 come with the kit: {HOW_TO_INSTALL}"
        raise ScriptError(
            f"There is no script {tape}. Choose from {', '.join(map(str, known))}, or name a file.{hint}"
        )
    return Selection(edition, program, tape) if edition else _stand_alone()


@cache
def _stand_alone() -> Selection:
    return Selection(None, PUBLISHED, OUR_SCRIPT, tuple(our_script().cards(PUBLISHED.version)), our_script())


def select_recorded(edition: Edition | None, record: Record) -> Selection:
    """A script of one's own is played from the record's cards, however it would be translated today."""
    if isinstance(record.script, int):
        return select(edition, record.version, record.script)
    if record.script_text is None:
        raise ScriptError(
            f"That conversation used the script {record.script!r}, which was not saved with it. "
            "Give the script too, as with --script FILE."
        )
    from .._scripts.script import parse_script

    if record.cards is None:
        return select(edition, record.version, parse_script(record.script_text, record.script))
    program, script = program_of(edition.catalog if edition else None, record.version), None
    with suppress(ScriptError):
        script = parse_script(record.script_text, record.script)
    return Selection(edition, program, OWN_TAPE, tuple(record.cards), script, record.script)


def program_of(catalog: Catalog | None, version: int | str) -> Program:
    if str(version) not in map(str, PROGRAMS):
        raise ScriptError(f"There is no ELIZA of {version}. Choose {' or '.join(map(str, PROGRAMS))}.")
    if (program := PROGRAMS[int(version)]).version not in versions(catalog):
        raise NotInstalledError(f"{program.title} comes with Team ELIZA's kit. {HOW_TO_INSTALL}")
    return program


def read_choice(choice: ScriptChoice) -> "Script | int | None":
    if not isinstance(choice, str | os.PathLike):
        return choice
    if isinstance(choice, str) and choice.removeprefix("-").isdecimal():
        return int(choice)
    from .._scripts.script import parse_script, read_script

    if isinstance(choice, str) and _is_text(choice):
        return parse_script(choice, "script")
    return read_script(Path(choice))


def _is_text(choice: str) -> bool:
    """Whether it is a script itself, and not a file's name."""
    looks_like_script = (
        "\n" in choice or choice.lstrip().startswith("(") or _ONE_RULE.fullmatch(choice) or "=>" in choice
    )
    return bool(looks_like_script) and not os.path.isfile(choice)  # noqa: PTH113 (Path raises for a long name)
