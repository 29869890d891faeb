"""A conversation on a computer, where it can be timed, saved and pickled."""

import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from emu7094 import Disks

from .._arguments import checked
from .._eliza.conversations import _unpickle
from .._eliza.dialogue import Dialogue
from .._eliza.dialogues import MOST_CONVERSATIONS, Dialogues
from .._eliza.edition import Edition
from .._eliza.record import Record
from .._errors import FileError, TimedOutError
from .._paths import user_path
from .._saving import save
from .._session import TIMEOUT
from .._slices import Abandoned, Job, current_job, doing
from .computer import COMPUTER
from .opening import briefly
from .reader import Reader
from .storage import Storage

_AUTHENTIC_TIMEOUT = 1800.0  # seconds
#: Gives the installed system for a moment, or None if there is no CTSS.
Connect = Callable[[], AbstractContextManager[Reader | None]]


class _Deadline(Job):
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def pause(self) -> None:
        if time.monotonic() > self._end:
            raise Abandoned


def saved_form(record: Record) -> bytes:
    return json.dumps(record.to_json(), indent=2).encode() + b"\n"


def carries_on(record: Record, path: str | os.PathLike[str]) -> bool:
    """Whether the record has all that was said in a saved file, so that it may take the file's place."""

    def said(one: Record) -> list[object]:
        return [one.script_text, one.change, *((turn.say, turn.reply) for turn in one.turns)]

    with suppress(FileError, OSError):
        if (file := user_path(path)).is_file():
            earlier = said(Record.read(file))
            return earlier == said(record)[: len(earlier)]
    return False


class Conversation(Dialogue):
    """Get one from `System.eliza`; use it from one thread at a time."""

    _owner: "Conversations"
    _last_saved: Record | None = None  # it may have turns that were taken back since

    def __repr__(self) -> str:
        program, turns = f"account {self.account}" if self.account else self.version, len(self.record.turns)
        return f"<Conversation: {program}, script {self.script}, {turns} turn{'s' * (turns != 1)}>"

    def _repr_html_(self) -> str:
        from .._notebook import paper  # slow to import

        lines = [("note", repr(self)[1:-1]), ("plain", self.greeting)]
        for turn in self.record.turns:
            lines += [("typed", turn.say), ("plain", turn.reply), ("note", turn.notice or "")]
        return paper(lines)

    @checked
    def say(self, text: str, timeout: float | None = None, *, digits: bool = False) -> str:
        """Type one input, and return what ELIZA printed. Look at `notice` afterwards.

        The timeout is a minute by default, or half an hour at authentic speed.
        """
        began, authentic = time.monotonic(), self._owner.authentic
        timeout = timeout or (_AUTHENTIC_TIMEOUT if authentic else TIMEOUT)
        try:
            with doing(_Deadline(timeout)):
                turn = self.take_turn(text, digits)
        except Abandoned:
            raise TimedOutError(
                "ELIZA had not answered in time, so that turn was taken back. Allow more time."
            ) from None
        if turn and authentic:
            time.sleep(max(0, began + min(turn.seconds, timeout) - time.monotonic()))
            if turn.seconds > timeout:
                self.rewind()
                raise TimedOutError(
                    f"A real 7094 takes {turn.seconds:.3g} seconds over that, so the turn was taken back. "
                    "Allow more time."
                )
        return turn.reply if turn else ""

    @checked
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record as JSON, for `System.resume`. A file that held anything else is kept beside it."""
        is_own = any(carries_on(record, path) for record in (self.record, self._last_saved) if record)
        save(path, saved_form(self.record), keep=not is_own)
        self._last_saved = replace(self.record, turns=self.turns)

    def __reduce__(self) -> tuple[Callable[..., object], tuple[Any, ...]]:
        return _unpickle, (self.record.to_json(), str(self._owner.home), self._owner.authentic)


class Conversations(Dialogues[Conversation]):
    """Those of the system that is installed in a folder."""

    def __init__(
        self,
        home: Path | None = None,
        authentic: bool = False,
        most: int = MOST_CONVERSATIONS,
        service: Connect | None = None,
    ) -> None:
        """Without `service`, the system in `home` is held only for a moment, as each conversation starts."""
        super().__init__(Conversation, lambda: current_job().wait(self._look), most)
        self.authentic, self.home = authentic, Storage(home).home
        self._connect = service or (lambda: _connect_if_installed(Storage(self.home)))
        self._edition: Edition | None = None
        self._looking = threading.Lock()

    def _look(self) -> Edition | None:
        with self._connect() as service, self._looking:
            if service is None:
                return None
            catalog = service.catalog()
            if not self._edition or self._edition.catalog != catalog:
                (disks := service.clean_disks()).save()  # a fork saves to memory
                self._edition = Edition(
                    catalog, disks, lambda: current_job().wait(self._as_installed), COMPUTER
                )
            return self._edition

    def clean_disks(self, edition: Edition) -> Disks:
        with self._connect() as service:
            assert service  # there is an edition
            return service.clean_disks()

    def _as_installed(self) -> Disks | None:
        with self._connect() as service:
            return service.installed_disks() if service else None


def _connect_if_installed(storage: Storage) -> AbstractContextManager[Reader | None]:
    return briefly(storage) if storage.is_installed else nullcontext()


@cache
def _of_this_process(home: str, authentic: bool) -> Conversations:
    """On another computer, the system may be in another folder."""
    return Conversations(Path(home) if Storage(home).is_installed else None, authentic)


def unpickled(saved: object, home: str, authentic: bool) -> Conversation:
    """No machine is made until one is needed."""
    return Conversation(_of_this_process(home, authentic), Record.from_json(saved, "The pickle"), None)
