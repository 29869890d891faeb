"""Starts and resumes the conversations of one system, and counts them."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakSet

from emu7094 import Disks

from .._errors import HOW_TO_INSTALL, FullError, NotInstalledError, ReplayError, ScriptError
from .._store import MACHINE, STORE
from .._version import VERSION
from .built import built_edition
from .dialogue import Dialogue
from .edition import Edition
from .record import Record, Turn
from .selection import ScriptChoice, Selection, select, select_recorded
from .template import template_for

MOST_CONVERSATIONS = 10_000
_Kind = TypeVar("_Kind", bound=Dialogue)


class Dialogues(Generic[_Kind]):
    """For any thread."""

    def __init__(
        self, kind: type[_Kind], edition: Callable[[], Edition | None], most: int = MOST_CONVERSATIONS
    ) -> None:
        """`edition` gives the installed system as it is now, or None if there is no CTSS."""
        self._kind, self.edition, self.most = kind, edition, most
        self._open, self._lock = WeakSet[_Kind](), threading.Lock()

    def __len__(self) -> int:
        return len(self._open)

    def select(
        self, script: ScriptChoice = None, version: int | str | None = None, account: str | None = None
    ) -> Selection:
        return select(self.edition_of(account), version, script)

    def select_recorded(self, record: Record) -> Selection:
        return select_recorded(self._edition_for(record), record)

    def _edition_for(self, record: Record) -> Edition | None:
        if not record.change:
            return self.edition_of(record.account)
        from .workshop import workshop_of  # slow to import

        if (edition := self.edition()) is None:
            raise NotInstalledError(f"A changed ELIZA is compiled by CTSS. {HOW_TO_INSTALL}")
        return workshop_of(edition).edition(record.version, record.change)

    def edition_of(self, account: str | None) -> Edition | None:
        """The installed system, or the same with the ELIZA that was built in an account."""
        edition = self.edition()
        if account is None:
            return edition
        if edition is None:
            raise NotInstalledError(f"Accounts come with CTSS. {HOW_TO_INSTALL}")
        built = built_edition(edition, self.clean_disks(edition), account)
        return STORE.made((edition, account.upper(), repr(built.catalog)), lambda: built, 4 * MACHINE)

    def clean_disks(self, edition: Edition) -> Disks:
        """As they are now. An edition is not renewed when only an account's files change."""
        return edition.disks.fork()

    def check_ready(self) -> None:
        """Raise the error that a visitor who asked for nothing special would get."""
        self.check_room()
        template_for(self.select())

    def start(self, selection: Selection, raw: bool = False) -> _Kind:
        self.check_room()
        template, is_own = template_for(selection), selection.name is not None
        record = Record(
            selection.program.version,
            selection.script_name,
            "ctss" if selection.edition else "stand-alone",
            template.greeting,
            raw,
            script_text=selection.script_text if is_own else None,
            cards=list(selection.cards) if is_own else None,
            program_digest=template.program_digest,
            script_digest=selection.script_digest,
            release=VERSION,
            kit=selection.edition.catalog.kit if selection.edition else None,
            account=selection.account,
            change=selection.change,
        )
        return self.admit(record, selection)

    def resume(self, record: Record, script: ScriptChoice = None, accept_changes: bool = False) -> _Kind:
        """Carry on a saved conversation, with its own script unless another is given.

        One from before format 3 has no cards, and its script may be translated otherwise today. It then opens
        as it was, and the error is raised when it is spoken to.
        """
        if script is not None:
            return self.replay(
                select(self._edition_for(record), record.version, script), record, accept_changes
            )
        try:
            return self.replay(self.select_recorded(record), record, accept_changes)
        except (ReplayError, ScriptError):
            if accept_changes or record.cards is not None or record.script_text is None:
                raise
        return self.admit(record, None)

    def replay(
        self,
        selection: Selection,
        record: Record,
        accept_changes: bool,
        after_turn: Callable[[Turn], None] = lambda turn: None,
    ) -> _Kind:
        """Type a record's turns again. `after_turn` may raise an error, to bound the work.

        With `accept_changes`, what the person wrote is typed as it would be today, and today's replies stand.
        """
        dialogue = self.start(selection, record.raw)
        try:
            if not accept_changes and record.greeting not in ("", dialogue.greeting):
                said = f"said {record.greeting!r}, and it now says {dialogue.greeting!r}"
                raise ReplayError(f"At turn 0, as its greeting, ELIZA {said}.")
            for saved in record.turns:
                if accept_changes:
                    after_turn(dialogue.take_turn(saved.say, saved.digits) or saved)
                else:
                    after_turn(dialogue.retake(saved))
        except BaseException as error:
            dialogue.close()
            if isinstance(error, ReplayError):
                raise ReplayError(f"{error} {_cause(record, dialogue.record)}", error.turn) from None
            raise
        if record.cards and not selection.script:  # it cannot be read today, but it is still the author's
            dialogue.record.script_text = record.script_text
        return dialogue

    def admit(self, record: Record, selection: Selection | None) -> _Kind:
        with self._lock:
            self.check_room()
            self._open.add(dialogue := self._kind(self, record, selection))
        return dialogue

    def release(self, dialogue: _Kind) -> None:
        with self._lock:
            self._open.discard(dialogue)

    def check_room(self) -> None:
        if len(self._open) >= self.most:
            raise FullError(
                f"This system is full: its limit on conversations at once is {self.most:,}. "
                "Try again when one has ended."
            )


def _cause(saved: Record, now: Record) -> str:
    if saved.script_digest not in (None, now.script_digest) and saved.system == now.system:
        return "The script has changed since."
    if saved.program_digest not in (None, now.program_digest):
        return "The program has changed since."
    return "The program, the script or the record has changed since."
