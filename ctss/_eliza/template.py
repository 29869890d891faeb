"""A template is a machine on which an ELIZA has loaded a script and greeted. Conversations are its forks.

It is booted afresh, and never copied from the shared CTSS, so its core holds nobody's typing.
"""

import hashlib
import re
import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from emu7094 import Disks, text_to_words

from .._disk import text
from .._disk.filesystem import FileSystem
from .._disk.names import TAPE, FileName
from .._disk.orders import PORTER
from .._errors import ScriptError
from .._home.catalog import Catalog
from .._home.service import Service
from .._line import LoopingError, State, trim
from .._paths import data_folder
from .._supervisor import private
from . import template_cache
from .bare import BareEliza
from .cost import Cost
from .guest import Guest, run_until_input
from .original_core import InstalledDisks, Places
from .pool import Pool
from .published import PUBLISHED
from .selection import OWN_TAPE, ScriptChoice, Selection, select

if TYPE_CHECKING:
    from .._programs.maps.model import SourceMap

#: CTSS's line that a command has ended.
READY = re.compile(r"\n*^R \d*\.\d+\+\d*\.\d+\Z", re.MULTILINE)
_MOST_WORK = 300_000_000  # instructions to load a script; script 200 takes 17 million
_MACHINES: Pool[Guest] = Pool(32)
#: Gives the installed system for a moment, or None if there is no CTSS.
Connect = Callable[[], AbstractContextManager[Service | None]]


@dataclass(frozen=True)
class Opening:
    """How the program was started."""

    #: What CTSS printed ("system") and the host typed ("command"), in order.
    paper: list[tuple[str, str]]
    greeting: str
    cost: Cost
    program_digest: str


class Template:
    """For any thread. Its machine is made when first needed, and again if it has been dropped."""

    def __init__(
        self, selection: Selection, catalog: Catalog | None, disks: Disks | None, installed: InstalledDisks
    ) -> None:
        self._installed = installed
        self.selection, self.program = selection, selection.program
        #: Where the program came from, if it is not the kit's or ours.
        self.foreign = catalog.foreign.get(self.program.account) if catalog else None
        self._is_outdated = bool(disks and not self.foreign and _lacks_what_script_needs(selection, disks))
        if self._is_outdated:
            disks = None
        self.system = "ctss" if disks else "stand-alone"
        self._cards = selection.script.cards(self.program.version) if selection.script else []
        self.script_digest = (
            catalog.tapes[selection.tape]
            if catalog and not selection.script
            else hashlib.sha256("\n".join(self._cards).encode()).hexdigest()[:16]
        )
        self._catalog, self._disks, self._lock = catalog, disks, threading.Lock()
        self._opening: Opening | None = None

    @property
    def warning(self) -> str | None:
        """For any visitor, so it names no folder of this computer."""
        if self._is_outdated:
            return "The installed 1966 ELIZA is too old for this script, so it plays on a 7094 without CTSS."
        return (
            self.foreign
            and f"This is not {self.program.title}, but a program that has been put in its place."
        )

    @property
    def advice(self) -> str | None:
        """What the system's owner is told after the warning."""
        if self._is_outdated:
            return f'`ctss build "{data_folder("eliza_src")}" --user doctor` brings it up to date.'
        return self.foreign and f"It was {self.foreign}."

    @property
    def opening(self) -> Opening:
        if self._opening is None:
            self.load()
        assert self._opening
        return self._opening

    @property
    def script_text(self) -> str:
        """As it was given to the program."""
        if self.selection.script:
            return self.selection.script.source
        assert self._disks
        name = FileName(TAPE, str(self.selection.tape))
        with self._lock:
            return text.to_text(FileSystem(self._disks).read(PORTER, name)) or ""

    @cached_property
    def places(self) -> Places:
        """Found when the first reply is explained, so that the greeting does not wait for them."""
        digest = self.opening.program_digest
        with self._lock:
            return self.program.places(self._disks, digest, self._installed) if self._disks else {}

    @property
    def is_ready(self) -> bool:
        """Whether its machine and its places are at hand."""
        return "places" in vars(self) and _MACHINES.get(self) is not None

    def make_ready(self) -> None:
        """Do what its first reply would have to wait for: running a fork loads the translations."""
        if not self.is_ready:
            self.fork().machine.run(0)
            _ = self.places

    def source_map(self) -> "SourceMap":
        """Of the whole program. The first takes a second or so, for which no conversation waits."""
        from .source_maps import installed_map, stand_alone_map

        if not self._disks:
            return stand_alone_map()
        digest = self.opening.program_digest
        with self._lock:
            disks = self._disks.fork()
        return installed_map(disks, self.program.account, digest, self._installed)

    def fork(self) -> Guest:
        return self.load().fork()

    def load(self) -> Guest:
        """The machine itself, which must not be run."""
        with self._lock:
            if (guest := _MACHINES.get(self)) is None:
                guest, self._opening = self._load()
                _MACHINES.keep(self, guest)
            return guest

    def _load(self) -> tuple[Guest, Opening]:
        if not self._disks:
            return self._load_alone()
        load = partial(self._load_under_ctss, self._disks)
        if self.selection.script:  # a visitor's own text is never written to the host
            return load()
        return template_cache.loaded(self._disks, f"{self.program.account} {self.selection.tape}", load)

    def _load_alone(self) -> tuple[Guest, Opening]:
        guest = BareEliza(self._cards)
        return guest, Opening([], guest.greeting, Cost.so_far(guest.machine), guest.sources[:16])

    def _load_under_ctss(self, disks: Disks) -> tuple[Guest, Opening]:
        assert self._catalog
        program, own = self.program, self.selection.script
        files = {FileName(TAPE, str(OWN_TAPE)): text.to_cards(self._cards)} if own else {}
        guest = private.log_in(disks, datetime.now(), files=files)
        before, printed = Cost.so_far(guest.machine), guest.login_message
        paper = [("system", guest.dial_message), ("command", f"login {guest.account.name.lower()}")]
        for command in program.commands(self.selection.tape):
            paper += [("system", printed), ("command", command)]
            guest.send(command)
            with suppress(LoopingError):
                run_until_input(guest, _MOST_WORK)
            printed = guest.read()
            if guest.state is not State.INPUT:
                error = ScriptError(
                    f"The {program.version} ELIZA could not load the script {self.selection.script_name}. "
                    f"{self._cure} It printed:\n{READY.sub('', trim(printed))[:500]}"
                )
                if self.advice:
                    error.add_note(self.advice)
                raise error
        greeting = program.reply_in(trim(printed))
        paper.append(("system", printed.rpartition(greeting or "\n")[0]))
        cost = Cost.so_far(guest.machine) - before
        return guest, Opening(paper, greeting, cost, self._catalog.programs.get(program.account, ""))

    @property
    def _cure(self) -> str:
        return self.warning or "Run `ctss script check` on it, or try the other --version."


def _lacks_what_script_needs(selection: Selection, disks: Disks) -> bool:
    """The 1966 program that version 0.1.0 installed cannot be asked for a memory."""
    script, name = selection.own_script, FileName(PUBLISHED.account, "SAVED")
    if selection.program is not PUBLISHED or not (script and script.asks_for_memories):
        return False
    from .._scripts.translation import ASK_FOR_MEMORY

    return text_to_words(ASK_FOR_MEMORY)[0] not in FileSystem(disks).read(PORTER, name)


class Templates:
    """The templates of one installed system, or of none. They are made anew when its catalog changes."""

    def __init__(self, connect: Connect) -> None:
        self._connect, self._lock = connect, threading.Lock()
        self._catalog: Catalog | None = None
        self._disks: Disks | None = None
        self._known: WeakValueDictionary[Hashable, Template] = WeakValueDictionary()

    def get(self, version: int | str | None, script: ScriptChoice) -> Template:
        catalog, disks = self._look()
        selection = select(catalog, version, script)
        own = selection.own_script
        key = id(disks), selection.program, selection.script_name, own and own.source
        with self._lock:
            template = self._known.get(key) or Template(selection, catalog, disks, self._installed_disks)
            self._known[key] = template
        return template

    def _installed_disks(self) -> Disks | None:
        with self._connect() as service:
            return service.installed_disks() if service else None

    def _look(self) -> tuple[Catalog | None, Disks | None]:
        with self._connect() as service, self._lock:
            catalog = service.catalog() if service else None
            if catalog != self._catalog:
                self._disks, self._catalog = service.clean_disks() if service else None, catalog
            return self._catalog, self._disks
