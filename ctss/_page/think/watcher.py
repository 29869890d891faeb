"""A page's requests to watch a turn.

Each says which turn and where in it, so any server that has the conversation can answer any of them. The
turn's machines are only a convenience: all pages share a few, and a page that finds its own gone takes the
turn again.
"""

from ..._eliza.conversation import Conversation
from ..._eliza.pool import Pool
from ..._errors import Error
from ..messages import Message
from .turn import MOVES, SECONDS_TO_MOVE, WatchedTurn
from .view import View, outline

_TURNS: Pool[WatchedTurn] = Pool(48)
_MISUNDERSTOOD = "The server did not understand the page's request. Reload the page."


def _number(value: object) -> int:
    if type(value) is not int:
        raise Error(_MISUNDERSTOOD)
    return value


class Watcher:
    """One page's. It has one turn at most, and answers one request at a time, in any thread."""

    def __init__(self) -> None:
        self._is_closed = False

    def answer(self, conversation: Conversation, request: Message) -> Message:
        place, files, move = request.get("place"), request.get("files", []), request.get("move")
        is_place = place is None or (isinstance(place, list) and len(place) == 2)
        if not is_place or not isinstance(files, list) or move not in (None, *MOVES):
            raise Error(_MISUNDERSTOOD)
        level = None if request.get("level") is None else _number(request["level"])
        watched = self._watched(conversation, _number(request.get("turn")))
        whole = outline(watched)
        with watched.within(SECONDS_TO_MOVE):
            watched.go_to(*map(_number, place or (whole["fault"] or 0, 0)))
            view = View(watched, level)
            if move:
                watched.move(move, view.level)
                view = View(watched, None)
            elif "changed" in request:
                watched.go_to_change(view.changes_of(str(request["changed"])))
                view = View(watched, None)
            return view.describe(files) | ({"outline": whole} if not place or request.get("outline") else {})

    def _watched(self, conversation: Conversation, number: int) -> WatchedTurn:
        turns = conversation.turns
        if not 1 <= number <= len(turns):
            raise Error("This conversation has no such turn. Choose a reply on the paper.")
        watched = _TURNS.get(self)
        if watched is None or watched.turn is not turns[number - 1]:
            watched = WatchedTurn(conversation, number, turns[number - 1])
            _TURNS.keep(self, watched)
            if self._is_closed:  # while this thread was at work
                _TURNS.take(self)
        return watched

    def close(self) -> None:
        self._is_closed = True
        _TURNS.take(self)
