"""A template is a machine on which an ELIZA has loaded a script and greeted. Conversations are its forks.

It is booted afresh, and never copied from the shared CTSS, so its core holds nobody's typing.
"""

import io
import pickle
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from emu7094 import Disks, KeyFrame

from .._disk import text
from .._disk.names import TAPE, FileName
from .._errors import ScriptError
from .._line import LoopingError, State, trim
from .._store import MACHINE, STORE
from .._supervisor import private
from .._supervisor.guest import Guest, run_until_input
from .bare import BareEliza
from .cost import Cost
from .edition import Edition
from .selection import Selection

#: CTSS's line that a command has ended.
READY = re.compile(r"\n*^R \d*\.\d+\+\d*\.\d+\Z", re.MULTILINE)
_MOST_WORK = 300_000_000  # instructions to load a script; script 200 takes 17 million


@dataclass(frozen=True)
class Template:
    #: It is only forked, and never run.
    guest: Guest
    #: What CTSS printed ("system") and the host typed ("command"), in order.
    paper: list[tuple[str, str]]
    greeting: str
    #: Of starting the program and loading the script.
    cost: Cost
    program_digest: str
    #: Of the guest, for conversations that rest.
    key_frame: KeyFrame[Guest]


def template_for(selection: Selection) -> Template:
    return STORE.made(selection, partial(_find, selection), 6 * MACHINE)  # with its tracks and its key frame


def _find(selection: Selection) -> Template:
    if not (edition := selection.edition):
        return on_bare_machine(selection)
    if selection.cards or edition.built:  # a person's own work is never written to the host
        return under_ctss(selection, edition)
    key = f"template {edition.disks.digest()} {selection.program.account} {selection.tape}"
    if kept := edition.host.read_cache(key):
        return unpacked(kept, edition.disks)
    edition.host.write_cache(key, packed(template := under_ctss(selection, edition)))
    return template


def on_bare_machine(selection: Selection) -> Template:
    guest = BareEliza(selection.cards)
    return Template(
        guest, [], guest.greeting, Cost.so_far(guest.machine), guest.sources[:16], KeyFrame(guest)
    )


def under_ctss(selection: Selection, edition: Edition) -> Template:
    program, cards = selection.program, selection.cards
    files = {**(edition.built.files if edition.built else {})}
    files |= {FileName(TAPE, str(selection.tape)): text.to_cards(cards)} if cards else {}
    guest = private.log_in(edition.disks, edition.host.now(), files=files)
    before, printed = Cost.so_far(guest.machine), guest.login_message
    paper = [("system", guest.dial_message), ("command", f"login {guest.account.name.lower()}")]
    for command in program.commands(selection.tape):
        paper += [("system", printed), ("command", command)]
        guest.send(command)
        with suppress(LoopingError):
            run_until_input(guest, _MOST_WORK)
        printed = guest.read()
        if guest.state is not State.INPUT:
            cure = selection.warning or "Run `ctss script check` on it, or try the other --version."
            error = ScriptError(
                f"The {program.version} ELIZA could not load the script {selection.script_name}. "
                f"{cure} It printed:\n{READY.sub('', trim(printed))[:500]}"
            )
            if selection.origin and not edition.built:
                error.add_note(f"It was {selection.origin}.")
            raise error
    greeting = program.reply_in(trim(printed))
    paper.append(("system", printed.rpartition(greeting or "\n")[0]))
    cost = Cost.so_far(guest.machine) - before
    digest = edition.catalog.programs.get(program.account, "")
    return Template(guest, paper, greeting, cost, digest, KeyFrame(guest))


def packed(template: Template) -> bytes:
    """A pickle. Of the disks it has only the tracks that have changed since the machine was booted."""

    class Packer(pickle.Pickler):
        def reducer_override(self, part: object) -> Any:
            if isinstance(part, Disks):
                return _disks_with, ({place: part.track(*place) for place in part.unsaved_tracks()},)
            return NotImplemented

    Packer(file := io.BytesIO()).dump(template)
    return file.getvalue()


def unpacked(data: bytes, booted_from: Disks) -> Template:
    class Unpacker(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return partial(found, booted_from=booted_from) if found is _disks_with else found

    template: Template = Unpacker(io.BytesIO(data)).load()
    return template


def _disks_with(tracks: dict[tuple[int, int, int], Any], booted_from: Disks) -> Disks:
    disks = booted_from.fork()
    for place, words in tracks.items():
        disks.track(*place, changing=True)[:] = words
    return disks
