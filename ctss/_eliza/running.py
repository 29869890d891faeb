"""An ELIZA in the middle of a conversation. The host only types and reads: every reply is the guest's."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Self

from .._line import LoopingError, State, trim
from .cost import Cost
from .explain.inference import with_clauses, with_origin
from .guest import Guest, run_until_input
from .original import MISFIRES
from .record import Turn
from .template import READY, Template

_AGAIN = "ELIZA has been started again, and has forgotten the conversation."
_SHOWN_OF_A_LOOP = 2000  # characters


class RunningEliza:
    def __init__(
        self, template: Template, raw: bool, guest: Guest | None = None, last_reply: str = ""
    ) -> None:
        self._template, self._program, self._raw = template, template.program, raw
        self.guest, self.last_reply = guest or template.fork(), last_reply
        self._last_lines: list[str] = []

    def fork(self) -> Self:
        return type(self)(self._template, self._raw, self.guest.fork(), self.last_reply)

    def lines_for(self, typed: str) -> tuple[list[str], str | None]:
        """The lines that an input is typed as, and a notice if something was left out."""
        if self._raw:
            return self._program.lines_as_given(typed), None
        return self._program.lines_as_meant(typed, self._template.selection.script, self.last_reply)

    def take_turn(self, typed: str, deadline: float = math.inf) -> Turn:
        """After a crash, the machine is a new fork of the template."""
        lines, notice = self.lines_for(typed)
        if not lines:
            return Turn(typed, "", notice)
        script, before = self._template.selection.script, Cost.so_far(self.guest.machine)
        self._last_lines = lines
        is_meant_to_end = self._program.is_meant_to_end(self.last_reply)
        printed, trouble = self._ask(lines, deadline)
        cost = Cost.so_far(self.guest.machine) - before
        if trouble:
            reply, notice = READY.sub("", printed), _joined(notice, trouble, _AGAIN)
            self.guest, self.last_reply = self._template.fork(), ""
        else:
            reply = self.last_reply = self._program.reply_in(printed)
        return Turn(
            typed,
            reply,
            notice,
            crashed=bool(trouble) and not is_meant_to_end,
            ended=bool(script and script.ends_on(typed)),
            instructions=cost.instructions,
            seconds=cost.seconds,
        )

    def explained(self, turn: Turn, earlier: Sequence[Turn]) -> Turn:
        """The turn that was just taken, with its reasons."""
        if not turn.instructions or turn.reply != self.last_reply:
            return turn
        why = self._program.explain(self.guest, self._template.places, turn.say, turn.reply)
        why = why and with_origin(with_clauses(why, self._last_lines), turn.reply, earlier)
        misfire = self._program.misfire(turn.reply, why, (each.say for each in chain(earlier, [turn])))
        is_told = misfire and not self._raw and not self._template.foreign
        notice = _joined(turn.notice, MISFIRES[misfire]) if misfire and is_told else turn.notice
        return replace(turn, why=vars(why) if why else None, misfire=misfire, notice=notice)

    def _ask(self, lines: list[str], deadline: float) -> tuple[str, str | None]:
        """What was printed, and what went wrong. One line at a time, lest CTSS take the rest for commands."""
        guest, program, printed = self.guest, self._program, ""
        last = guest.machine.instructions + program.most_work
        try:
            for part in _parts(lines):
                printed += self._type(part, last, deadline)
                if guest.state is not State.INPUT:
                    break
            else:
                printed += self._type([""], last, deadline) if program.wants_another_line(printed) else ""
        except LoopingError:
            printed = trim((printed + guest.read())[:_SHOWN_OF_A_LOOP]).rstrip()
            return printed, _joined("ELIZA went into a loop.", self._blame(lines))
        if guest.state is State.INPUT:
            return trim(printed), None
        if program.is_meant_to_end(self.last_reply):
            return trim(printed), "ELIZA has ended."
        return trim(printed), _joined("ELIZA has stopped.", self._blame(lines))

    def _type(self, lines: list[str], last: int, deadline: float) -> str:
        self.guest.send(*lines)
        run_until_input(self.guest, last - self.guest.machine.instructions, deadline)
        return self.guest.read()

    def _blame(self, lines: list[str]) -> str:
        return self._template.warning or self._program.blame(lines)


def _parts(lines: list[str]) -> list[list[str]]:
    """The empty line that ends an input is harmless as a command, so it need not wait for the last line."""
    together = 2 if len(lines) > 1 and not lines[-1] else 1
    return [*([line] for line in lines[:-together]), lines[-together:]]


def _joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))
