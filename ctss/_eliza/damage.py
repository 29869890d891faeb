"""Finds the line whose number has damaged the 1965 program's lists. The harm may show many turns later.

It is found by trial on the 7094: the turns are typed again with letters for their digits, going further back
each time, until the trouble is gone.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from .._scripts.numerals import has_number
from .record import Turn
from .running import RunningEliza

_MOST_TRIALS, _FURTHEST = 12, 200  # lines with numbers, and turns


def find_cause(turns: Sequence[Turn], eliza_after: Callable[[int], RunningEliza]) -> int | None:
    """The latest turn, from 1, to before which one must go back for the last to come out sound."""

    def with_letters_from(first: int) -> Turn:
        eliza, trial = eliza_after(first - 1), list(turns[: first - 1])
        for turn in turns[first - 1 :]:
            trial.append(eliza.take(_without_digits(turn) if _has_number(turn) else turn))
        return eliza.explained(trial[-1], trial[:-1])

    last, now = turns[-1], len(turns)
    if not _is_troubled(last):  # but a small number can drop out of a reply without a trace
        is_lost = _has_number(last) and with_letters_from(now).reply != _lettered(last.reply)
        return now if is_lost else None
    earlier = takewhile(lambda n: not turns[n - 1].crashed, range(now - 1, max(0, now - _FURTHEST), -1))
    suspects = islice((n for n in [now, *earlier] if _has_number(turns[n - 1])), _MOST_TRIALS)
    return next((n for n in suspects if not _is_troubled(with_letters_from(n))), None)


def _is_troubled(turn: Turn) -> bool:
    """Whether a reply is missing, garbled, or not accounted for by core."""
    if not (turn.reply and turn.why):
        return bool(turn.typed)
    return turn.why["garbled"] or turn.misfire == "number"


def _has_number(turn: Turn) -> bool:
    """In a lesson, whose lists have brackets, numbers are meant."""
    text = " ".join(turn.typed or [turn.say])
    return has_number(text) and not text.lstrip().upper().startswith(("*", "("))


def _without_digits(turn: Turn) -> Turn:
    return replace(turn, typed=list(map(_lettered, turn.typed or [turn.say, ""])))


def _lettered(text: str) -> str:
    return re.sub(r"\d", "X", text)


def note(turns: Sequence[Turn], cause: int) -> str:
    if cause == len(turns):
        return "The number in this line has upset the 1965 program, which cannot handle one. Spell it out."
    return (
        f"The cause is the number in turn {cause}, “{turns[cause - 1].say}”, which the 1965 program cannot "
        "handle. Go back to before that turn, and spell it out."
    )
