"""Starts and resumes the conversations of one system, and counts them."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

from .._errors import FullError, ReplayError, ScriptError
from .._home.ownership import connect
from .._home.service import Service
from .._home.storage import Storage
from .conversation import Conversation, changed
from .record import Record, Turn
from .running import RunningEliza
from .selection import ScriptChoice
from .template import Connect, Template, Templates

MOST_CONVERSATIONS = 2000


class Conversations:
    """For any thread."""

    def __init__(
        self,
        home: Path | None = None,
        authentic: bool = False,
        most: int = MOST_CONVERSATIONS,
        service: Connect | None = None,
    ) -> None:
        """Without `service`, the system in `home` is held only for a moment, as each conversation starts."""
        self.authentic, self.most, self._home = authentic, most, Storage(home).home
        self._templates = Templates(service or partial(_connect_if_installed, self._home))
        self._open, self._lock = WeakSet[Conversation](), threading.Lock()

    def __len__(self) -> int:
        return len(self._open)

    def start(
        self, script: ScriptChoice = None, version: int | None = None, raw: bool = False, wait: bool = False
    ) -> Conversation:
        """With `wait`, at authentic speed it takes as long as loading the script took."""
        began = time.monotonic()
        conversation = self._start(self._templates.get(version, script), raw)
        if wait and self.authentic:
            time.sleep(max(0, began + conversation._template.opening.cost.seconds - time.monotonic()))
        return conversation

    def check(self, script: ScriptChoice, version: int | None) -> None:
        """Raise the error that `start` would, if the program cannot load the script."""
        self._templates.get(version, script).load()

    def check_ready(self) -> None:
        """Raise the error that a visitor who asked for nothing special would get."""
        self.check_room()
        self.check(None, None)

    def _start(self, template: Template, raw: bool) -> Conversation:
        self.check_room()
        selection, opening = template.selection, template.opening
        record = Record(
            selection.program.version,
            selection.script_name,
            template.system,
            opening.greeting,
            raw,
            selection.own_script.source if selection.own_script else None,
            opening.program_digest,
            template.script_digest,
        )
        conversation = self.admit(record, template)
        conversation._checkpoints.put_back(0, RunningEliza(template, raw))
        return conversation

    def resume(
        self,
        record: Record,
        script: ScriptChoice = None,
        accept_changes: bool = False,
        after_turn: Callable[[Turn], None] = lambda turn: None,
    ) -> Conversation:
        """Type the record again, at full speed. `after_turn` may raise an error, to bound the work."""
        conversation = self._start(self.template_for(record, script), record.raw)
        try:
            if not accept_changes and record.greeting not in ("", conversation.greeting):
                raise changed(0, Turn("", record.greeting), conversation.greeting)
            for number, saved in enumerate(record.turns, 1):
                turn = conversation._take_turn(saved.say) or Turn(saved.say, "")
                if not accept_changes and turn.reply != saved.reply:
                    raise changed(number, saved, turn.reply)
                after_turn(turn)
        except BaseException as error:
            conversation.close()
            if isinstance(error, ReplayError):
                raise ReplayError(f"{error} {_cause(record, conversation._record)}", error.turn) from None
            raise
        return conversation

    def script_text(self, tape: int) -> str:
        """One of the numbered scripts, as it is installed."""
        return self._templates.get(None, tape).script_text

    def template_for(self, record: Record, script: ScriptChoice = None) -> Template:
        if script is None and record.script_text is not None:
            from .._scripts import parse_script

            script = parse_script(record.script_text, str(record.script))
        if script is None and isinstance(record.script, str):
            raise ScriptError(
                f"That conversation used the script {record.script!r}, which was not saved with it. "
                "Give the script too, as with --script FILE."
            )
        return self._templates.get(record.version, record.script if script is None else script)

    def admit(self, record: Record, template: Template | None) -> Conversation:
        with self._lock:
            self.check_room()
            conversation = Conversation(self, record, template)
            self._open.add(conversation)
        return conversation

    def release(self, conversation: Conversation) -> None:
        with self._lock:
            self._open.discard(conversation)

    def check_room(self) -> None:
        if len(self._open) >= self.most:
            raise FullError(
                f"This system is full: its limit on conversations at once is {self.most:,}. "
                "Try again when one has ended."
            )

    def pickled(self, record: Record) -> tuple[Callable[..., Conversation], tuple[Any, ...]]:
        return _unpickle, (record.to_json(), str(self._home), self.authentic)


def _cause(saved: Record, now: Record) -> str:
    if saved.script_digest not in (None, now.script_digest) and saved.system == now.system:
        return "The script has changed since."
    if saved.program_digest not in (None, now.program_digest):
        return "The program has changed since."
    return "The program, the script or the record has changed since."


def _connect_if_installed(home: Path) -> AbstractContextManager[Service | None]:
    return connect(home, briefly=True) if Storage(home).is_installed else nullcontext()


@cache
def _of_this_process(home: str, authentic: bool) -> Conversations:
    """On another computer, the system may be in another folder."""
    return Conversations(Path(home) if Storage(home).is_installed else None, authentic)


def _unpickle(saved: object, home: str, authentic: bool) -> Conversation:
    """Pickles name this function, so it must stay where it is. No machine is made until one is needed."""
    return Conversation(_of_this_process(home, authentic), Record.from_json(saved, "The pickle"), None)
