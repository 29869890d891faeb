"""A conversation with either ELIZA, on a 7094 of its own.

The conversation is its record. Its machine is only a convenience: one that has been dropped, or taken
back, or left in another process, is made again by typing the record to a fork of the template.
"""

import json
import math
import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from .._errors import Error, HungUpError, ReplayError, TimedOutError
from .._saving import save_text
from .._session import TIMEOUT
from .checkpoints import Checkpoints
from .record import Record, Turn
from .running import RunningEliza
from .template import Template

if TYPE_CHECKING:
    from emu7094 import Machine

    from .conversations import Conversations

_AUTHENTIC_TIMEOUT = 1800.0  # seconds


class Conversation:
    """Get one from `System.eliza`; use it from one thread at a time."""

    def __init__(self, owner: "Conversations", record: Record, template: Template | None) -> None:
        """Without a template, one is found for the record when the machine is first needed."""
        self._owner, self._record, self._found = owner, record, template
        self._checkpoints = Checkpoints()
        self._is_closed = False
        #: 1965 for Weizenbaum's program, 1966 for ours.
        self.version = record.version
        #: The script's number, or its file's name.
        self.script = record.script
        #: "ctss" or "stand-alone".
        self.system = record.system
        #: What ELIZA printed first.
        self.greeting = record.greeting
        self._show_last_turn()

    def _show_last_turn(self) -> None:
        last = self._record.turns[-1] if self._record.turns else Turn("", "")
        #: What the host changed, or what went wrong, in the last turn; or None.
        self.notice = last.notice
        #: True once the script has said goodbye, as a rule file does to "bye".
        self.ended = last.ended

    @property
    def turns(self) -> list[Turn]:
        """Each turn so far."""
        return list(self._record.turns)

    @property
    def why(self) -> dict[str, Any] | None:
        """How the last reply was made, or None if that is not known, as after a crash."""
        return self._record.turns[-1].why if self._record.turns else None

    def say(self, text: str, timeout: float | None = None) -> str:
        """Type one input, and return what ELIZA printed. Look at `notice` afterwards.

        The timeout is a minute by default, or half an hour at authentic speed.
        """
        began, authentic = time.monotonic(), self._owner.authentic
        timeout = timeout or (_AUTHENTIC_TIMEOUT if authentic else TIMEOUT)
        turn = self._take_turn(text, began + timeout)
        if turn and authentic:
            time.sleep(max(0, began + min(turn.seconds, timeout) - time.monotonic()))
            if turn.seconds > timeout:
                self.rewind()
                raise TimedOutError(
                    f"A real 7094 takes {turn.seconds:.3g} seconds over that, so the turn was taken back. "
                    "Allow more time."
                )
        return turn.reply if turn else ""

    def rewind(self, turns: int = 1) -> None:
        """Take turns back. ELIZA's memory and counters go back too."""
        self._check_open()
        taken = len(self._record.turns)
        if not 0 <= turns <= taken:
            raise Error(f"Cannot take back {turns} turns: there have been {taken}. Give from 0 to {taken}.")
        del self._record.turns[taken - turns :]
        self._checkpoints.forget_after(taken - turns)
        self._show_last_turn()

    def fork(self) -> "Conversation":
        """An independent conversation that goes on from here."""
        self._check_open()
        other = self._owner.admit(replace(self._record, turns=self.turns), self._found)
        if found := self._checkpoints.copy(len(self._record.turns)):
            other._checkpoints.put_back(*found)
        return other

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record as JSON, for `System.resume`."""
        save_text(path, json.dumps(self._record.to_json(), indent=2) + "\n")

    def script_text(self) -> str:
        """The script as ELIZA now has it, with whatever it has been taught, as a file to play again."""
        template, guest = self._template, self._eliza_after(len(self._record.turns)).guest
        return template.program.script_in(guest, template.places, self.greeting) or template.script_text

    def close(self) -> None:
        """End the conversation, and free its machine. Its turns can still be read and saved."""
        self._is_closed = True
        self._checkpoints.clear()
        self._owner.release(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[..., "Conversation"], tuple[Any, ...]]:
        return self._owner.pickled(self._record)

    def _check_open(self) -> None:
        if self._is_closed:
            raise HungUpError("This conversation is over. Start another.")

    @property
    def _template(self) -> Template:
        self._found = self._found or self._owner.template_for(self._record)
        return self._found

    @property
    def _is_ready(self) -> bool:
        """Whether a turn can be taken with nothing to load, map or replay first."""
        return bool(self._found and self._found.is_ready and self._checkpoints.is_at(len(self._record.turns)))

    def _take_turn(
        self,
        text: str,
        deadline: float = math.inf,
        watch: Callable[["Machine"], None] | None = None,
        keeps_checkpoint: bool = True,
    ) -> Turn | None:
        """At full speed. None for a blank input that is never typed. If this fails, nothing has changed."""
        self._check_open()
        turns = self._record.turns
        eliza = self._replay(self._checkpoints.take(len(turns)), len(turns))
        if keeps_checkpoint:
            self._checkpoints.passing(len(turns), eliza, len(turns))
        if watch:
            watch(eliza.guest.machine)
        turn = eliza.take_turn(text, deadline)
        if turn.instructions or text.strip():
            turns.append(eliza.explained(turn, turns))
        self._checkpoints.put_back(len(turns), eliza)
        self._show_last_turn()
        if not (turn.instructions or text.strip()):
            self.notice = None
            return None
        return turns[-1]

    def _eliza_after(self, turns: int) -> RunningEliza:
        """A machine of the caller's own, as it was after that many turns."""
        return self._replay(self._checkpoints.copy(turns), turns)

    def _replay(self, start: tuple[int, RunningEliza] | None, goal: int) -> RunningEliza:
        taken, eliza = start or (0, RunningEliza(self._template, self._record.raw))
        for number, turn in enumerate(self._record.turns[taken:goal], taken):
            if goal == len(self._record.turns):
                self._checkpoints.passing(number, eliza, goal)
            if (reply := eliza.take_turn(turn.say).reply) != turn.reply:
                raise changed(number + 1, turn, reply)
        return eliza


def changed(number: int, saved: Turn, reply: str) -> ReplayError:
    """Turn 0 is the greeting."""
    where = f"At turn {number}, to {saved.say!r}, ELIZA" if number else "At turn 0, as its greeting, ELIZA"
    return ReplayError(f"{where} said {saved.reply!r}, and it now says {reply!r}.", number)
