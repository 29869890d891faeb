"""The RUNCOM for a program that has none: compile every source, and load and save each main program."""

from collections.abc import Iterable
from contextlib import suppress

from .._disk.names import FileName
from .._errors import FileError
from .decks import MAIN, Deck, read_decks
from .program import MAKE, Commands
from .workspace import LIBRARIES, Workspace

STANDARD, SPECIAL = "TSLIB1", ("TSLIB2", "XLIBE", "PLIBE")  # the system's own; the first is always searched
_ROUTINES = "(SUBS)"  # no host file gets this name by being shortened
_A_COMMAND = 6  # names; RUNCOM reads only 72 columns
_FEW = 40  # entries; LOAD has room for these beside the standard library's


def compiling(modules: list[FileName]) -> Commands:
    return [[name.name2, name.name1, "(LIST)"] for name in modules]


def loading(workspace: Workspace, modules: list[FileName]) -> tuple[dict[FileName, Commands], Commands]:
    """The RUNCOMs, and their commands that follow the compiling, which has shown what each module calls."""
    present = workspace.directory()
    absolute = [name.name1 for name in modules if FileName(name.name1, "ABS") in present]
    objects = {n.name1: decks_of(workspace, n.name1) for n in modules if n.name1 not in absolute}
    routines = [name for name, decks in objects.items() if MAIN not in entries(decks)]
    commands = [
        ["COMBIN", "*", _ROUTINES, "BSS", *[_ROUTINES] * bool(start), *routines[start : start + _A_COMMAND]]
        for start in range(0, len(routines), _A_COMMAND)
    ] + [["LDABS", name, name] for name in absolute]
    runcoms, known = {MAKE: compiling(modules) + commands}, libraries(workspace)
    for main in (name for name in objects if name not in routines):
        parts = [deck for name in (main, *routines) for deck in objects[name]]
        needed = {name for part in parts for name in part.calls} - entries(parts)
        needed -= entries(known.get(STANDARD, []))
        searched = [
            word for name, decks in known.items() if entries(decks) & needed for word in ("(SYS)", name)
        ]
        # Only L has room for SLIP's names, and SAVE is sure to follow it only at a RUNCOM's start.
        loader = "L" if searched or len(entries(parts)) > _FEW else "LOAD"
        both = [[loader, main, *[_ROUTINES] * bool(routines), *searched], ["SAVE", main]]
        commands += both
        if loader == "L":
            inner = FileName(f"({len(runcoms)})", MAKE.name2)
            runcoms[inner], both = both, [["RUNCOM", inner.name1]]
        runcoms[MAKE] += both
    return runcoms, commands


def decks_of(workspace: Workspace, name: str, user: str | None = None) -> list[Deck]:
    return read_decks(name, workspace.read(FileName(name, "BSS"), user))


def entries(decks: Iterable[Deck]) -> set[str]:
    return {name for deck in decks for name in deck.entries}


def libraries(workspace: Workspace, left_out: Iterable[str] = SPECIAL) -> dict[str, list[Deck]]:
    """Those in the common files. One that is damaged need not stop a program that makes no use of it."""
    found = {}
    for name in sorted(workspace.directory(LIBRARIES)):
        with suppress(FileError):
            if name.name2 == "BSS" and name.name1 not in left_out:
                found[name.name1] = decks_of(workspace, name.name1, LIBRARIES)
    return found
