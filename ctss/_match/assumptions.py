"""Puts the unseen things that a trial needed into as few sentences as will hold them."""

from collections.abc import Sequence
from dataclasses import dataclass

from .shapes import MEMORY, NONE
from .trial import Shift


@dataclass(frozen=True)
class Assumption:
    #: "began-earlier" or "missing-turns".
    kind: str
    #: What is assumed came after this turn, or at the start if it is 0, and before the next.
    after: int
    before: int
    text: str
    #: The turns whose differences it explains.
    explains: list[int]


def fewest(shifts: Sequence[Shift]) -> list[Assumption]:
    """Shifts that could all have happened at one place are one gap in the transcript.

    Taking each time the earliest place by which one must have happened leaves the fewest gaps.
    """
    left, gaps = sorted(shifts, key=lambda shift: shift.until), []
    while left:
        gap = [shift for shift in left if shift.since < left[0].until]
        gaps.append(_described(gap))
        left = [shift for shift in left if shift not in gap]
    return gaps


def _described(gap: Sequence[Shift]) -> Assumption:
    after, before = max(shift.since for shift in gap), min(shift.until for shift in gap)
    uses = [shift for shift in gap if shift.key]
    counted = sum(shift.count for shift in gap if shift.key is None) % 4
    least = sum(shift.count for shift in uses)
    least += (counted - least) % 4 if len(uses) < len(gap) else 0
    turns = "A turn is" if least == 1 else f"At least {least} turns are"
    if after:
        where = f"between turns {after} and {before}"
    else:
        where = "at the start" if before == 1 else f"before turn {before}"
    text = f"{turns} missing {where}" + (", so the conversation may have begun earlier" if not after else "")
    effects = [*map(_effect, uses), *(["the count of turns had moved on"] if len(uses) < len(gap) else [])]
    kind = "missing-turns" if after else "began-earlier"
    return Assumption(kind, after, before, f"{text}: {'; '.join(effects)}.", sorted({s.until for s in gap}))


def _effect(shift: Shift) -> str:
    if shift.key == MEMORY:
        return f"{shift.count} {'memory' if shift.count == 1 else 'memories'} had already come back"
    rule = "the rule for no keyword" if shift.key == NONE else f"a rule of {shift.key}"
    return f"{rule} had been used {'once' if shift.count == 1 else f'{shift.count} times'} more"
