"""A whole run of a program from the workshop, with its paper, in the source debugger.

Each request says what has been typed and how far the run has come, so any server can answer it.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from emu7094 import Stop

from ..._debugger.engine import Engine, Event
from ..._debugger.locations import addresses
from ..._debugger.session import start
from ..._debugger.timeline import Bounds, Moment
from ..._debugger.values import RefusedError
from ..._eliza.published import PUBLISHED
from ..._eliza.workshop import Product
from ..._errors import Error
from ..._host import Host
from ..._letters import plain
from ..._line import check_typable
from ..._notices import unheard
from ..._store import Checkpoints
from ..messages import LONGEST_INPUT, MISUNDERSTOOD, Mark, Message, Run
from .turn import MOVES, WORK_TO_OPEN
from .view import View

MOST_INSTRUCTIONS = 1_000_000_000  # of a run; a real 7094 took an hour over them
_A_MOVE, _APART = 40_000_000, 4_000_000  # instructions; the page asks again until it is paused
_CHECKPOINTS, _LOOK_BACK = 6, 1_000_000
_MOST_LINES, _MOST_BREAKPOINTS, _MOST_MARKS, _LONGEST_MARK, _MOST_VARIABLES = 500, 50, 60, 8000, 24
_MOVES: dict[str, Callable[[Engine, int], Event]] = MOVES | {
    "continue": lambda engine, _: engine.resume(),
    "back-continue": lambda engine, _: engine.reverse_resume(),
}


@dataclass
class _Printing:
    """A second machine, which follows the debugger's, so that going back takes print off the paper."""

    moment: Moment
    marks: list[Mark] = field(default_factory=list)

    def fork(self) -> "_Printing":
        return _Printing(self.moment.fork(), list(self.marks))

    def run(self, lines: list[str], end: int) -> None:
        moment, guest = self.moment, self.moment.guest
        while True:
            stop = guest.run(end - moment.time)
            self._mark("printed", guest.read().replace("\r", ""))
            if stop is not Stop.IDLE or not moment.is_waiting or moment.typed == len(lines):
                return
            guest.send(lines[moment.typed])
            self._mark("typed", f"{lines[moment.typed]}\n")
            moment.typed += 1

    def _mark(self, kind: str, text: str) -> None:
        if self.marks and self.marks[-1]["kind"] == kind:
            text = self.marks.pop()["text"] + text
        if text:
            self.marks = [*self.marks[-_MOST_MARKS:], {"kind": kind, "text": text[-_LONGEST_MARK:]}]


class WatchedRun:
    @unheard()
    def __init__(self, product: Product, host: Host) -> None:
        arguments = [str(PUBLISHED.default_tape)] * (product.account == PUBLISHED.account)
        begun = start(product.disks, product.account, product.name, host, arguments)
        self._engine = Engine(begun.guest(), begun.map, Bounds(_CHECKPOINTS, _LOOK_BACK))
        self._start, self._first = begun.time, _Printing(Moment(begun.guest()))
        self._printings = Checkpoints[_Printing](_CHECKPOINTS)
        self._lines: list[str] = []

    def answer(self, request: Run) -> Message:
        engine, move, lines = self._engine, request.get("move"), list(map(plain, request["lines"]))
        if move not in (None, *_MOVES) or not 0 <= request["at"] <= MOST_INSTRUCTIONS + _A_MOVE:
            raise Error(MISUNDERSTOOD)
        engine.allow(WORK_TO_OPEN)
        self._type(lines)
        time, reason = self._start + request["at"], None
        engine.seek(time)
        view = View(engine, request.get("level"), _MOST_VARIABLES)
        breakpoints = self._set_breakpoints(request["breakpoints"][:_MOST_BREAKPOINTS])
        if move or "changed" in request:
            engine.limit = _A_MOVE
            if move:
                reason = _MOVES[move](engine, view.level).reason
            else:
                reason = engine.last_change(view.changes_of(request["changed"])).reason
            if (time := engine.time) - self._start > MOST_INSTRUCTIONS:
                raise Error("That is as long as a program may run in the page. `ctss run` has no limit.")
            engine.take_printed()
            if engine.address is None:  # the program is shown at its last instruction
                engine.seek(time)
            view = View(engine, None, _MOST_VARIABLES)
        printing = self._printing_at(time)
        return view.describe(request.get("files", [])) | {
            "at": time - self._start,
            "reason": reason,
            "paper": printing.marks,
            "read": printing.moment.typed,
            "breakpoints": breakpoints,
        }

    def _type(self, lines: list[str]) -> None:
        """If another line takes the place of one that was typed, the run begins again."""
        if len(lines) > _MOST_LINES or any(len(line) > LONGEST_INPUT for line in lines):
            raise Error("That is more typing than a run in the page takes. Start it again.")
        for line in lines:
            check_typable(line)
        if lines[: len(self._lines)] != self._lines:
            self._engine.seek(self._start)
            self._engine.forget_queued()
            self._printings.forget_after(-1)
            self._lines = []
        for line in lines[len(self._lines) :]:
            self._engine.type(line)
        self._lines = lines

    def _set_breakpoints(self, wanted: list[str]) -> list[str]:
        """Gives where they stand: one on a line with no code moves to the next that has some."""
        engine, found = self._engine, set[int]()
        for place in wanted:
            with suppress(RefusedError):
                found |= addresses(engine.map, place, 0)
        engine.remove_points([point.number for point in engine.points])
        engine.add_breakpoint("the page's", found)
        return sorted({f"{at.file}:{at.line}" for at in map(engine.map.statement_at, found) if at})

    def _printing_at(self, time: int) -> _Printing:
        since, printing = self._printings.copy(time) or (self._start, self._first.fork())
        printing.run(self._lines, time)
        if time - since > _APART:
            self._printings.keep(printing.moment.time, printing.fork())
        return printing
