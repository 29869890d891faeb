"""Gives a transcript's lines to one ELIZA, and finds the fewest assumptions under which its replies agree.

Three things that a transcript may not show can change a reply: how often a rule has been used, the count of
turns from one to four, and the memories that are waiting. At a difference, the 7094 is taken back one turn,
the count is set, and the line is typed again until the rule or the memories have come round. If that gives
the transcript's reply, the trial goes on from there, so one difference does not spoil the later turns.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal

from .._eliza.record import Turn
from .._eliza.running import RunningEliza
from .._eliza.selection import Selection
from .._errors import Error
from .._scripts.model import Dictionary
from .._slices import in_slices
from .shapes import BUILT_IN, MEMORY, NONE, Shape, Shapes, letters_apart, squeezed
from .transcript import Exchange

Kind = Literal["same", "other-reply", "near-miss", "other-rule", "impossible"]
_TYPABLE = re.compile(r"[A-Za-z0-9 .,'?!-]*[A-Za-z0-9.,'?!]")
_MOST_REPEATS = 16
_MOST_WORK = 2_000_000_000  # instructions for a candidate
_RECALL, _QUIET = 4, 1  # counts at which a memory comes back, and does not


@dataclass(frozen=True)
class Shift:
    """Something unseen, which came after turn `since` and before turn `until`. Turn 0 is the start."""

    since: int
    until: int
    #: A keyword, NONE or MEMORY; or None for the count of turns.
    key: str | None
    #: Uses of its rule, memories that had gone, or turns.
    count: int
    pattern: str = ""


@dataclass
class Outcome:
    """Of one turn."""

    kind: Kind
    #: As the 7094 answered, under the assumptions so far.
    turn: Turn
    #: As it answered under one more, if that gave the transcript's reply.
    mended: Turn | None = None
    #: The script's reply that the transcript's has the shape of, if the 7094 could not be brought to give it.
    shape: Shape | None = None
    shifts: list[Shift] = field(default_factory=list)
    #: The turn whose unexplained reply had left this one's rule out of step.
    follows: int | None = None


class Trial:
    def __init__(
        self, selection: Selection, script: Dictionary | None, exchanges: Sequence[Exchange]
    ) -> None:
        self._selection, self._exchanges, self._shapes = selection, exchanges, Shapes(script)
        self._work = 0
        self._eliza = RunningEliza(selection, raw=False)
        #: With no assumptions at all.
        self.as_typed = list[Turn]()
        for exchange in exchanges:
            self.as_typed.append(self._explained(self._eliza, exchange.say, self.as_typed))
        self._fitting = list(self._fit())
        self.outcomes = list[Outcome]()
        self._last_seen: dict[object, int] = {}  # the turn that last bore out each rule, or the count
        self._unsure: dict[object, int] = {}  # rules that the unexplained reply of that turn may have used
        self._eliza, self._has_strayed = RunningEliza(selection, raw=False), False
        for number in range(1, len(exchanges) + 1):
            self.outcomes.append(self._take(number))

    def _fit(self) -> Iterator[list[Shape]]:
        before = set[str]()
        for exchange in in_slices(self._exchanges):
            yield self._shapes.fitting(exchange.reply, heard := self._shapes.heard(exchange.say), before)
            before |= heard

    def _type(self, eliza: RunningEliza, say: str) -> Turn:
        """As it stands, if it can be. A line is cleaned only if a 7094 lacks its marks, or it is too long."""
        turn, script = eliza.input_for(say, digits=True), self._selection.script
        if _TYPABLE.fullmatch(say) and not (turn.notice or (script and script.from_rules)):
            turn = replace(turn, typed=self._selection.program.lines_of(re.sub("[?!]+", ".", say)))
        turn = eliza.take(turn)
        self._work += turn.instructions
        if self._work > _MOST_WORK:
            raise Error("It loops or works too long on these lines.")
        return turn

    def _explained(self, eliza: RunningEliza, say: str, earlier: Sequence[Turn]) -> Turn:
        return eliza.explained(self._type(eliza, say), earlier)

    def _take(self, number: int) -> Outcome:
        exchange, turn = self._exchanges[number - 1], self.as_typed[number - 1]
        wanted, earlier = squeezed(exchange.reply), [one.mended or one.turn for one in self.outcomes]
        if not self._has_strayed and squeezed(turn.reply) == wanted:
            self._bear_out(number, turn)
            return Outcome("same", turn)
        if not self._has_strayed:  # until now the first run has served
            for taken in earlier:
                self._eliza.take(taken)
            self._has_strayed = True
        before, turn = self._eliza.fork(), self._explained(self._eliza, exchange.say, earlier)
        if squeezed(turn.reply) == wanted:
            self._bear_out(number, turn)
            return Outcome("same", turn)
        if outcome := self._mend(number, before, turn, earlier):
            return outcome
        if turn.crashed:
            self._eliza = before
        return self._unexplained(number, before, turn)

    def _bear_out(self, number: int, turn: Turn) -> None:
        self._last_seen[_rule(turn)] = number
        self._unsure.pop(_rule(turn), None)
        if _why(turn)["source"] in (MEMORY, BUILT_IN):
            self._last_seen[None] = number

    # Assumptions

    def _mend(self, number: int, before: RunningEliza, turn: Turn, earlier: Sequence[Turn]) -> Outcome | None:
        exchange = self._exchanges[number - 1]
        try:
            count = before.turn_count % 4 + 1
        except LookupError:  # a program of someone's own, which counts otherwise
            return None
        for assumed, held in self._counts_to_try(number, turn, count):
            eliza, seen = before.fork(), set[str]()
            for repeats in range(_MOST_REPEATS):
                eliza.turn_count = held - 1
                again = self._type(eliza, exchange.say)
                if squeezed(again.reply) == squeezed(exchange.reply):
                    again = eliza.explained(again, [] if repeats else earlier)
                    self._eliza, eliza.turn_count = eliza, assumed
                    return self._mended(number, turn, again, (assumed - count) % 4, repeats)
                if again.crashed or again.reply in seen:
                    break
                seen.add(again.reply)
        return None

    def _counts_to_try(self, number: int, turn: Turn, count: int) -> list[tuple[int, int]]:
        """Each count that this turn may have had, with the one to hold while the line is typed again."""
        why, keys = _why(turn), {shape.key for shape in self._fitting[number - 1]}
        if why["source"] == BUILT_IN:
            return [(other, other) for other in range(1, 5) if other != count and BUILT_IN in keys]
        if not _is_keywordless(turn):
            is_possible = keys & {*why["keys"]} or (keys and any(map(self._shapes.hands_on, why["keys"])))
            return [(count, count)] if is_possible else []
        later = self._likeliest_count(number) if why["source"] == MEMORY else count
        return [(_RECALL, _RECALL)] * (MEMORY in keys) + [(later, _QUIET)] * (NONE in keys)

    def _likeliest_count(self, number: int) -> int:
        """No memory came back here. Which count has them come back where the transcript next shows them?"""

        def agreeing(assumed: int) -> int:
            later = [n for n in range(number, len(self.as_typed)) if _is_keywordless(self.as_typed[n])]
            recalls = {n: any(shape.key == MEMORY for shape in self._fitting[n]) for n in later}
            due = {n: (assumed + n + 1 - number) % 4 == 0 for n in later}
            return sum(1 for _ in takewhile(lambda n: due[n] or not recalls[n], later))

        return max((1, 2, 3), key=agreeing)

    def _mended(self, number: int, turn: Turn, again: Turn, turns: int, repeats: int) -> Outcome:
        rule, shifts = _rule(again), self._move_count(number, turns)
        follows = self._unsure.get(rule) or self._unsure.get(_rule(turn))
        if repeats and not follows:
            shifts.append(Shift(self._last_seen.get(rule, 0), number, rule[0], repeats, rule[1]))
        self._bear_out(number, again)
        if shifts:
            return Outcome("other-reply", turn, again, shifts=shifts)
        return Outcome("same", again, follows=follows)

    def _move_count(self, number: int, turns: int) -> list[Shift]:
        """Assume that so many unseen turns had moved the count on by this one."""
        if not turns:
            return []
        since, self._last_seen[None] = self._last_seen.get(None, 0), number
        return [Shift(since, number, None, turns)]

    # What no assumption explains

    def _unexplained(self, number: int, before: RunningEliza, turn: Turn) -> Outcome:
        wanted, fitting = self._exchanges[number - 1].reply, self._fitting[number - 1]
        apart, template = letters_apart(wanted, turn.reply), squeezed(_why(turn)["template"])
        shape = next(iter(fitting), None)
        is_own = any(squeezed(one.template) == template and one.size for one in fitting)
        is_near = apart <= max(3, len(squeezed(wanted)) // 6) and 2 * apart < len(squeezed(wanted))
        if is_near and (apart <= 2 or is_own or not shape):
            self._bear_out(number, turn)
            return Outcome("near-miss", turn)
        if shape and shape.key == MEMORY and _is_keywordless(turn):
            return self._unseen_memory(number, before, turn, shape)
        rules = [_rule(turn), *((one.key, squeezed(one.pattern)) for one in fitting)]
        self._unsure.update(dict.fromkeys(rules, number))
        if is_own:  # the same reply with other words in it, so the line itself may be miscopied
            return Outcome("near-miss", turn)
        return Outcome("other-rule" if shape else "impossible", turn, shape=shape)

    def _unseen_memory(self, number: int, before: RunningEliza, turn: Turn, shape: Shape) -> Outcome:
        """It is of a line that the transcript lacks, so it used nothing that this ELIZA holds."""
        shifts = self._move_count(number, (_RECALL - 1 - before.turn_count) % 4)
        self._eliza, before.turn_count, self._last_seen[None] = before, _RECALL, number
        self._unsure[MEMORY, ""] = number
        return Outcome("other-rule", turn, shape=shape, shifts=shifts)


def _why(turn: Turn) -> dict[str, Any]:
    """The reasons for its reply, or blank ones."""
    return turn.why or {"source": "", "keys": [], "pattern": [], "template": ""}


def _is_keywordless(turn: Turn) -> bool:
    why = _why(turn)
    return why["keys"] in ([], [NONE]) and why["source"] not in ("", BUILT_IN)


def _rule(turn: Turn) -> tuple[str, str]:
    """Its keyword and its pattern."""
    why = _why(turn)
    if why["source"] == MEMORY:
        return MEMORY, ""
    return NONE if why["source"] == NONE else (why["keys"] or [""])[-1], squeezed("".join(why["pattern"]))
