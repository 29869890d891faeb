"""A page's requests to watch a turn.

Each says which turn and where in it, so any server that has the conversation can answer any of them. The
turn's machines are only a convenience: a page that finds its own gone takes the turn again.
"""

from functools import partial

from ..._eliza.dialogue import Dialogue
from ..._errors import Error
from ..._store import MACHINE, STORE
from ..messages import MISUNDERSTOOD, Message, Think
from .turn import MOVES, WORK_TO_MOVE, WatchedTurn
from .view import View, drawings, outline


class Watcher:
    """One conversation's. It has one turn at most."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue, self._number = dialogue, 0

    def answer(self, request: Think) -> Message:
        place, move = request.get("place"), request.get("move")
        if (place is not None and len(place) != 2) or move not in (None, *MOVES):
            raise Error(MISUNDERSTOOD)
        watched = self._watched(request["turn"])
        whole = outline(watched)
        with watched.within(WORK_TO_MOVE):
            watched.go_to(*(place or (whole["fault"] or 0, 0)))
            view = View(watched.engine, request.get("level"))
            if move:
                watched.move(move, view.level)
                view = View(watched.engine, None)
            elif "changed" in request:
                watched.go_to_change(view.changes_of(request["changed"]))
                view = View(watched.engine, None)
            described = view.describe(request.get("files", []))
            described |= {"place": watched.place, "lists": drawings(watched)}
            return described | ({"outline": whole} if not place or request.get("outline") else {})

    def _watched(self, number: int) -> WatchedTurn:
        if not 1 <= number <= len(self._dialogue.record.turns):
            raise Error("This conversation has no such turn. Choose a reply on the paper.")
        if number != self._number:
            self.close()
            self._number = number
        return STORE.made(self, partial(WatchedTurn, self._dialogue, number), 2 * MACHINE)

    def close(self) -> None:
        STORE.take(self)
