"""A conversation with either ELIZA, on a 7094 of its own. It knows no clock and no files.

The conversation is its record. Its machine is only a convenience: one that has been dropped, or taken
back, or left in another process, is made again by typing the record to a fork of the template.
"""

import itertools
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol, Self

from emu7094 import Machine

from .._errors import Error, HungUpError, ReplayError
from .._store import Checkpoints
from . import damage
from .original import MISFIRES
from .record import Record, Turn
from .running import RunningEliza, joined
from .selection import Selection
from .template import Template, template_for

_EVERY, _MOST_CHECKPOINTS = 8, 6  # turns between checkpoints; the present machine counts as one
_PHASES = itertools.cycle(range(_EVERY))  # so that a class in step does not make them all at once


class Owner(Protocol):
    """Whoever counts the open conversations, and knows the system that they run on."""

    def select_recorded(self, record: Record) -> Selection: ...

    def admit(self, record: Record, selection: Selection | None) -> Any: ...

    def release(self, dialogue: Any) -> None: ...


class Dialogue:
    """For one thread or job at a time."""

    def __init__(self, owner: Owner, record: Record, selection: Selection | None) -> None:
        """Without a selection, one is found for the record when the machine is first needed."""
        self._owner, self.record = owner, record
        if selection:
            self.selection = selection
        self._checkpoints = Checkpoints[RunningEliza](_MOST_CHECKPOINTS, RunningEliza.rest)
        self._phase = next(_PHASES)
        self._is_closed = False
        self.version, self.script = record.version, record.script
        self.system, self.greeting = record.system, record.greeting
        self.account = record.account
        self._show_last_turn()

    def _show_last_turn(self) -> None:
        last = self.record.turns[-1] if self.record.turns else Turn("", "")
        #: What the host changed, or what went wrong, in the last turn; or None.
        self.notice = last.notice
        #: True once the script has said goodbye, as a rule file does to "bye".
        self.ended = last.ended

    @cached_property
    def selection(self) -> Selection:
        return self._owner.select_recorded(self.record)

    @property
    def template(self) -> Template:
        return template_for(self.selection)

    @property
    def turns(self) -> list[Turn]:
        """Each turn so far."""
        return list(self.record.turns)

    @property
    def why(self) -> dict[str, Any] | None:
        """How the last reply was made, or None if that is not known, as after a crash."""
        return self.record.turns[-1].why if self.record.turns else None

    def take_turn(
        self, text: str, digits: bool = False, watch: Callable[[Machine], None] | None = None
    ) -> Turn | None:
        """None for a blank input that is never typed. If this fails, nothing has changed.

        With `digits`, numbers are not put into words. `watch` is shown the machine before it runs.
        """
        turns, eliza = self.record.turns, self._eliza_to_run()
        if watch:
            watch(eliza.guest.machine)
        turn = eliza.explained(eliza.take(eliza.input_for(text, digits)), turns)
        if not (turn.typed or text.strip()):
            self._checkpoints.keep(len(turns), eliza)
            self.notice = None
            return None
        return self._add(self._annotated(turn), eliza)

    def retake(self, saved: Turn) -> Turn:
        """Type the very lines of a recorded turn. Raises ReplayError if the reply differs."""
        turns, eliza = self.record.turns, self._eliza_to_run()
        turn = eliza.explained(_checked(len(turns) + 1, saved, eliza.take(saved)), turns)
        return self._add(replace(turn, notice=saved.notice, ended=saved.ended, cause=saved.cause), eliza)

    def _annotated(self, turn: Turn) -> Turn:
        """With what the person is told of a reply that no author meant."""
        turns, selection = [*self.record.turns, turn], self.selection
        if selection.origin:  # we know nothing of another program's bugs
            return turn
        if selection.program.minds_digits and (cause := damage.find_cause(turns, self.eliza_after)):
            return replace(turn, cause=cause, notice=joined(turn.notice, damage.note(turns, cause)))
        if turn.misfire and not self.record.raw:
            return replace(turn, notice=joined(turn.notice, MISFIRES[turn.misfire]))
        return turn

    def _add(self, turn: Turn, eliza: RunningEliza) -> Turn:
        self.record.turns.append(turn)
        self._checkpoints.keep(len(self.record.turns), eliza)
        self._show_last_turn()
        return turn

    def rewind(self, turns: int = 1) -> None:
        """Take turns back. ELIZA's memory and counters go back too."""
        self._check_open()
        turns, taken = operator.index(turns), len(self.record.turns)
        if not 0 <= turns <= taken:
            raise Error(f"Cannot take back {turns} turns: there have been {taken}. Give from 0 to {taken}.")
        del self.record.turns[taken - turns :]
        self._checkpoints.forget_after(taken - turns)
        self._show_last_turn()

    def fork(self) -> Self:
        """An independent conversation that goes on from here."""
        self._check_open()
        other: Self = self._owner.admit(replace(self.record, turns=self.turns), vars(self).get("selection"))
        if found := self._checkpoints.copy(len(self.record.turns)):
            other._checkpoints.keep(*found)
        return other

    def script_text(self) -> str:
        """The script as ELIZA now has it, with whatever it has been taught, as a file to play again."""
        selection, guest = self.selection, self.eliza_after(len(self.record.turns)).guest
        return selection.program.script_in(guest, selection.edition, self.greeting) or selection.script_text

    def close(self) -> None:
        """End the conversation, and free its machine. Its turns can still be read and saved."""
        self._is_closed = True
        self._checkpoints.forget_after(-1)
        self._owner.release(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._is_closed:
            raise HungUpError("This conversation is over. Start another.")

    # Machines

    def eliza_after(self, turns: int) -> RunningEliza:
        """A machine of the caller's own, as it was after that many turns."""
        taken, eliza = self._checkpoints.copy(turns) or (0, RunningEliza(self.selection, self.record.raw))
        for number, saved in enumerate(self.record.turns[taken:turns], taken + 1):
            _checked(number, saved, eliza.take(saved))
            if self._is_checkpoint(number) and turns - number <= 2 * _EVERY and not self._is_closed:
                self._checkpoints.keep_copy(number, eliza)
        return eliza

    def _eliza_to_run(self) -> RunningEliza:
        """The present machine, which is not kept while it runs: a turn may be cut short."""
        self._check_open()
        now = len(self.record.turns)
        if not (eliza := self._checkpoints.take(now)):
            return self.eliza_after(now)
        if self._is_checkpoint(now):
            self._checkpoints.keep_copy(now, eliza)
        return eliza

    def _is_checkpoint(self, turns: int) -> bool:
        """The template serves for the first few turns."""
        return turns >= _EVERY and (turns + self._phase) % _EVERY == 0


def _checked(number: int, saved: Turn, today: Turn) -> Turn:
    if today.reply != saved.reply:
        said = f"said {saved.reply!r}, and it now says {today.reply!r}"
        raise ReplayError(f"At turn {number}, to {saved.say!r}, ELIZA {said}.", number)
    return today
