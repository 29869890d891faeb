"""The RUNCOM for a program that has none: compile every source, and load and save each main program."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from .._disk import text
from .._disk.names import FileName
from .._disk.sources import LANGUAGES
from .._errors import BuildError, FileError
from .._home.service import Service
from .decks import MAIN, Deck, read_decks
from .folder import MAKE, inserted_files

LIBRARIES = "CMFL04"  # the account whose files a loader finds by (SYS)
_STANDARD, _SPECIAL = "TSLIB1", ("TSLIB2", "XLIBE", "PLIBE")  # the system's own; the first is always searched
_ROUTINES = "(SUBS)"  # no host file gets this name by being shortened
_A_COMMAND = 7  # names; a RUNCOM's card has room for no more


def modules(files: Mapping[FileName, list[int]]) -> list[FileName]:
    """The sources that are compiled: those that no other inserts."""
    sources = [name for name in files if name.name2 in LANGUAGES]
    inserted = {file for name in sources for file in inserted_files(name, text.from_cards(files[name]))}
    compiled = [name for name in sources if name not in inserted]
    for name in compiled:
        if name.name2 == "FAP" and FileName(name.name1, "MAD") in compiled:
            raise BuildError(
                f"{name} and {name.name1} MAD would both compile to {name.name1} BSS. Rename one."
            )
    return compiled


def compiling(names: list[FileName]) -> list[str]:
    return [f"{name.name2} {name.name1} (LIST)" for name in names]


def runcoms(service: Service, user: str, names: list[FileName]) -> dict[FileName, list[str]]:
    """Once the modules have been compiled, since that shows what they call."""
    objects = {name.name1: _decks(service, user, name.name1) for name in names}
    routines = [name for name, decks in objects.items() if MAIN not in _entries(decks)]
    make = compiling(names)
    for start in range(0, len(routines), _A_COMMAND):
        so_far = [_ROUTINES] * bool(start)
        make.append(" ".join(["COMBIN *", _ROUTINES, "BSS", *so_far, *routines[start : start + _A_COMMAND]]))
    libraries, written = _libraries(service), {MAKE: make}
    for main in (name for name in objects if name not in routines):
        parts = [deck for name in (main, *routines) for deck in objects[name]]
        needed = {name for part in parts for name in part.calls} - _entries(parts)
        needed -= libraries.get(_STANDARD, set())
        searched = [f"(SYS) {name}" for name, entries in libraries.items() if entries & needed]
        words = " ".join([main, *[_ROUTINES] * bool(routines), *searched])
        if (
            searched
        ):  # only L has room for SLIP's names, and SAVE is sure to follow it only at a RUNCOM's start
            loader = FileName(f"({len(written)})", MAKE.name2)
            written[loader] = [f"L {words}", f"SAVE {main}"]
            make.append(f"RUNCOM {loader.name1}")
        else:
            make += [f"LOAD {words}", f"SAVE {main}"]
    return written


def _decks(service: Service, user: str, name: str) -> list[Deck]:
    return read_decks(name, service.read(user, FileName(name, "BSS")))


def _entries(decks: Iterable[Deck]) -> set[str]:
    return {name for deck in decks for name in deck.entries}


def _libraries(service: Service) -> dict[str, set[str]]:
    """The entries of each. One that is damaged need not stop a program that makes no use of it."""
    found = {}
    for name in sorted(service.directory(LIBRARIES)):
        with suppress(FileError):
            if name.name2 == "BSS" and name.name1 not in _SPECIAL:
                found[name.name1] = _entries(_decks(service, LIBRARIES, name.name1))
    return found
