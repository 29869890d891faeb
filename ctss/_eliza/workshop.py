"""Builds anyone's program, or their change to an ELIZA, on disks that hold nothing of anyone else's."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property, partial

from emu7094 import Disks

from .._digests import digest
from .._disk import accounts
from .._disk.filesystem import FileSystem
from .._disk.masters import shown
from .._disk.names import TAPE, FileName, to_host_name
from .._disk.orders import PORTER
from .._disk.sealing import sealed
from .._disk.sources import LANGUAGES, READ_COLUMNS
from .._errors import BuildError, NotInstalledError
from .._host import Host
from .._notices import unheard
from .._programs import steps
from .._programs.failures import LOADERS
from .._programs.program import MAKE, Program
from .._programs.workspace import PrivateWorkspace, program_in
from .._store import MACHINE, STORE
from .._supervisor import private
from .change import Change, changed_lines
from .edition import Built, Edition
from .original import ORIGINAL
from .selection import program_of

_GUEST, _SLIP = "GUEST", "SLIP"  # the accounts for a program that is no ELIZA, and of the 1965 library
_WITH_MAIN = "(MAIN)"  # no host file gets this name
_MOST_WORK = 300_000_000  # instructions for a command; compiling all of SLIP takes 63 million
_SIZE = 8 * MACHINE
_COMPILING = re.compile(r" *(MAD|FAP) +\S+ *")


@dataclass(frozen=True)
class Product:
    """What a build has left."""

    disks: Disks
    account: str
    #: The first name of its SAVED file.
    name: str
    printed: str


@dataclass(frozen=True)
class _Start:
    """An account as it was installed."""

    workspace: PrivateWorkspace
    program: Program
    #: Each source's cards, by its name on a computer, without their numbers. The library's come last.
    sources: dict[str, list[str]]
    library: list[str]


def workshop_of(installed: Edition) -> "Workshop":
    return STORE.made((Workshop, installed), partial(Workshop, installed), _SIZE)


class Workshop:
    """`version` is the ELIZA that is changed, or None for a program of one's own."""

    def __init__(self, installed: Edition) -> None:
        if not (disks := installed.as_installed()):
            raise NotInstalledError(
                "The workshop needs the disks as they were installed, and this system has not kept them. "
                "Its owner can run `ctss install --kit KIT` with a new CTSS_HOME."
            )
        self._installed, self._disks = installed, sealed(disks)
        #: A person's own work is never written to the host.
        self.host = Host(installed.host.now, lambda key: None, lambda key, data: None)

    def start(self, version: int | None) -> _Start:
        account = program_of(self._installed.catalog, version).account if version else _GUEST
        return STORE.made((self, account), partial(self._start, account), _SIZE)

    def _start(self, account: str) -> _Start:
        workspace = self._logged_in(account)
        if account == _GUEST:
            workspace.change({}, workspace.directory())
        program = program_in(workspace)
        own, library = _cards(program, list(program.texts)), {}
        if account == ORIGINAL.account:
            slip = program_in(self._logged_in(_SLIP))
            combined = {word for words in slip.commands if words[0] == "COMBIN" for word in words}
            library = _cards(slip, [name for name in slip.modules if name.name1 in combined])
        names = sorted(library.keys() - own.keys())
        return _Start(workspace, program, own | {name: library[name] for name in names}, names)

    def _logged_in(self, account: str) -> PrivateWorkspace:
        return PrivateWorkspace(private.log_in(self._disks, self.host.now(), account), _MOST_WORK)

    def program(self, version: int | None, change: Change) -> Program:
        start = self.start(version)
        lines = changed_lines(start.sources, change)
        new = Program.of({name: "\n".join(own) for name, own in lines.items()}).texts
        kept = {name: text for name, text in start.program.texts.items() if to_host_name(name) not in change}
        return _with_all_loaded(Program(kept | new), list(new)) if version else Program(new)

    def build(self, version: int | None, change: Change) -> Product:
        """Only what has been changed is compiled."""
        key = self, version, json.dumps(change, sort_keys=True)
        return STORE.made(key, partial(self._build, version, change), _SIZE)

    @unheard()
    def _build(self, version: int | None, change: Change) -> Product:
        program, start = self.program(version, change), self.start(version)
        workspace, before = start.workspace.scratch(), start.workspace.directory()
        gone = [name for name in before if name.name2 == "SAVED" or change.get(to_host_name(name), 1) is None]
        workspace.change({}, gone + [FileName(name.name1, "BSS") for name in gone if name.name2 != "SAVED"])
        printed = steps.build(workspace, program)
        account = workspace.ctss.account.name
        saved = sorted(name.name1 for name in workspace.directory() if name.name2 == "SAVED")
        if not saved:
            raise BuildError("There is no main program to run. In MAD, one ends with END OF PROGRAM.")
        workspace.ctss.ctss.shut_down()
        (disks := workspace.ctss.files.disks).save()  # a fork saves to memory
        return Product(disks, account, account if account in saved else saved[0], printed)

    def edition(self, version: int, change: Change) -> Edition:
        """The installed scripts, with the changed ELIZA in the place of the programs."""
        key = self, Edition, version, json.dumps(change, sort_keys=True)
        return STORE.made(key, lambda: self._edition(self.build(version, change), change), _SIZE)

    def _edition(self, product: Product, change: Change) -> Edition:
        account, files = product.account, FileSystem(product.disks)
        saved = files.read(accounts.read(files)[account].folder, FileName(product.name, "SAVED"))
        origin = f"made from it by changing {', '.join(sorted(change))}"
        catalog = replace(
            self._installed.catalog, programs={account: digest(saved)}, foreign={account: origin}
        )
        built = Built(account, product.name, {FileName(account, "SAVED"): saved, **self._later_tapes}, change)
        return Edition(catalog, product.disks, lambda: None, self.host, built)

    @cached_property
    def _later_tapes(self) -> dict[FileName, list[int]]:
        """Those that visitors are given now, and that were not installed so."""
        now, then = (
            {name: FileSystem(disks).read(PORTER, name) for name in shown(disks) if name.name1 == TAPE}
            for disks in (self._installed.disks, self._disks)
        )
        return {name: words for name, words in now.items() if then.get(name) != words}


def _cards(program: Program, names: list[FileName]) -> dict[str, list[str]]:
    return {
        to_host_name(name): [card[:READ_COLUMNS].rstrip() for card in program.cards(name)] for name in names
    }


def _with_all_loaded(program: Program, changed: list[FileName]) -> Program:
    """A source that the RUNCOM does not name is loaded with the main program, and so before any library.

    Listings are asked for too, or the source map would have to compile everything again.
    """
    if MAKE not in program.texts:
        return program
    named = {*program.inserted, *program.modules}
    more = [name for name in changed if name.name2 in LANGUAGES and name not in named]
    lines = []
    for card in program.cards(MAKE):
        card = card[:READ_COLUMNS].rstrip()
        loader, main, *rest = [*card.split(), "", ""]
        if more and loader in LOADERS and main:
            lines += [f"{name.name2} {name.name1} (LIST)" for name in more]
            for name in more:
                lines.append(f"COMBIN * {_WITH_MAIN} BSS {main} {name.name1}")
                main = _WITH_MAIN
            card, more = " ".join([loader, main, *rest]).rstrip(), []
        lines.append(f"{card} (LIST)" if _COMPILING.fullmatch(card) else card)
    return Program(program.texts | {MAKE: replace(program.texts[MAKE], lines=lines)})
