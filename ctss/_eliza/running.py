"""An ELIZA in the middle of a conversation. The host only types and reads: every reply is the guest's."""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Self

from emu7094 import CORE_B

from .._line import LoopingError, State, trim
from .._store import STORE, Resting
from .._supervisor.guest import Guest, run_until_input
from .cost import Cost
from .explain.inference import infer_clauses, infer_origin
from .record import Turn
from .selection import Selection
from .source_maps import source_map
from .template import READY, template_for

_AGAIN = "ELIZA has been started again, and has forgotten the conversation."
_OVERHEAD = 1000  # bytes of one that rests, beside its difference
_SHOWN_OF_A_LOOP = 2000  # characters


class RunningEliza:
    def __init__(
        self, selection: Selection, raw: bool, guest: Guest | None = None, last_reply: str = ""
    ) -> None:
        self._selection, self._program, self._raw = selection, selection.program, raw
        self.guest, self._last_reply = guest or template_for(selection).guest.fork(), last_reply

    def fork(self) -> Self:
        return type(self)(self._selection, self._raw, self.guest.fork(), self._last_reply)

    def rest(self) -> Resting | None:
        """As its difference from its template. It does not keep that in memory."""
        if not (template := STORE.get(self._selection)):
            return None
        difference, key_frame = template.key_frame.difference(self.guest), weakref.ref(template.key_frame)
        remake, last_reply = partial(RunningEliza, self._selection, self._raw), self._last_reply

        def restored() -> RunningEliza | None:
            return remake(frame.restored(difference), last_reply) if (frame := key_frame()) else None

        return Resting(len(difference) + _OVERHEAD, restored)

    def input_for(self, say: str, digits: bool = False) -> Turn:
        """A turn that is yet to be taken: what a person wrote, the lines to type for it, and any notice."""
        program, script = self._program, self._selection.script
        if self._raw:
            return Turn(say, "", typed=program.lines_as_given(say))
        lines, notice = program.lines_as_meant(say, script, self._last_reply, digits)
        spelled = bool(notice) and lines != program.lines_as_meant(say, script, self._last_reply, True)[0]
        return Turn(say, "", notice, typed=lines, spelled=spelled, digits=digits)

    def lines_of(self, turn: Turn) -> list[str]:
        """What was typed in a recorded turn. Records before format 3 do not hold it."""
        return (turn if turn.typed is not None else self.input_for(turn.say, turn.digits)).typed or []

    def take(self, turn: Turn) -> Turn:
        """Type a turn's lines, and give it with what came of them. After a crash, ELIZA is started again."""
        lines, script, before = self.lines_of(turn), self._selection.script, Cost.so_far(self.guest.machine)
        if not lines:
            return replace(turn, reply="", typed=lines)
        is_meant_to_end = self._program.is_meant_to_end(self._last_reply)
        printed, trouble = self._ask(lines)
        cost = Cost.so_far(self.guest.machine) - before
        if trouble:
            reply, self._last_reply = READY.sub("", printed), ""
            self.guest = template_for(self._selection).guest.fork()
        else:
            reply = self._last_reply = self._program.reply_in(printed)
        return Turn(
            turn.say,
            reply,
            joined(turn.notice, trouble, trouble and _AGAIN),
            crashed=bool(trouble) and not is_meant_to_end,
            ended=bool(script and script.ends_on(turn.say)),
            instructions=cost.instructions,
            seconds=cost.seconds,
            typed=lines,
            spelled=turn.spelled,
            digits=turn.digits,
        )

    def explained(self, turn: Turn, earlier: Sequence[Turn]) -> Turn:
        """The turn that was just taken, with its reasons."""
        if not turn.typed or turn.crashed or turn.reply != self._last_reply:
            return turn
        if why := self._program.explain(self.guest, self._selection.edition, turn.say, turn.reply):
            infer_clauses(why, turn.typed)
            infer_origin(why, turn.reply, earlier)
        heard = (line for each in chain(earlier, [turn]) for line in each.typed or [each.say])
        misfire = None if self._selection.change else self._program.misfire(turn.reply, why, heard)
        return replace(turn, why=vars(why) if why else None, misfire=misfire)

    @property
    def turn_count(self) -> int:
        """From 1 to 4, as the program has it. Raises LookupError if it has no such variable."""
        return self.guest.machine.core[self._turn_counter]

    @turn_count.setter
    def turn_count(self, count: int) -> None:
        """As if other turns had been taken. A conversation's record could not replay this."""
        self.guest.machine.core[self._turn_counter] = count

    @property
    def _turn_counter(self) -> int:
        edition, program = self._selection.edition, self._program
        main = source_map(edition, program.account, only_main=True).main
        return (CORE_B if edition else 0) + (main.variables if main else {})[program.turn_counter].address

    def _ask(self, lines: list[str]) -> tuple[str, str | None]:
        """What was printed, and what went wrong. One line at a time, lest CTSS take the rest for commands."""
        guest, program, printed = self.guest, self._program, ""
        last, blame = (
            guest.machine.instructions + program.most_work,
            self._selection.warning or program.blame(),
        )
        try:
            for part in _parts(lines):
                printed += self._type(part, last)
                if guest.state is not State.INPUT:
                    break
            else:
                printed += self._type([""], last) if program.wants_another_line(printed) else ""
        except LoopingError:
            printed = trim((printed + guest.read())[:_SHOWN_OF_A_LOOP]).rstrip()
            return printed, joined("ELIZA went into a loop.", blame)
        if guest.state is State.INPUT:
            return trim(printed), None
        if program.is_meant_to_end(self._last_reply):
            return trim(printed), "ELIZA has ended."
        return trim(printed), joined("ELIZA has stopped.", blame)

    def _type(self, lines: list[str], last: int) -> str:
        self.guest.send(*lines)
        run_until_input(self.guest, last - self.guest.machine.instructions)
        return self.guest.read()


def _parts(lines: list[str]) -> list[list[str]]:
    """The empty line that ends an input is harmless as a command, so it need not wait for the last line."""
    together = 2 if len(lines) > 1 and not lines[-1] else 1
    return [*([line] for line in lines[:-together]), lines[-together:]]


def joined(*sentences: str | None) -> str | None:
    return " ".join(filter(None, sentences)) or None
