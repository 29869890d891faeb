"""A turn that is taken again on a machine of its own, and can be visited anywhere between its two ends."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..._debugger.engine import Engine, Event, Reason
from ..._debugger.expressions import Expression
from ..._debugger.reading import Reading
from ..._debugger.timeline import EVERYWHERE, Bounds
from ..._debugger.values import RefusedError
from ..._eliza.dialogue import Dialogue
from ..._eliza.narration.narrator import Narrator, Scene, Stage
from ..._eliza.narration.original import OriginalNarrator
from ..._eliza.narration.published import PublishedNarrator
from ..._eliza.source_maps import source_map
from ..._errors import Error

MOST_INSTRUCTIONS = 200_000_000  # of a turn; the 1966 program gives up a loop within this
WORK_TO_OPEN, WORK_TO_MOVE = 1_200_000_000, 400_000_000  # instructions, with all that are run again
_CHECKPOINTS, _LOOK_BACK = 6, 64_000
_MOST_VISITS = 250  # to a statement, after which the narrator hears of no more
_SLICES = 24  # the scenes of a turn that nothing can be told of
_NARRATORS: dict[int, type[Narrator]] = {1965: OriginalNarrator, 1966: PublishedNarrator}
_ENDINGS: dict[Reason, str] = {
    "input": "It waits for your next line.",
    "exit": "Here the program ends.",
    "crash": "Here the program crashes.",
    "limit": "It is still going after {count:,} instructions, and is followed no further.",
}
#: Each is given the level of the frame that the visitor is looking at.
MOVES: dict[str, Callable[[Engine, int], Event]] = {
    "step": lambda engine, _: engine.step(),
    "back": lambda engine, _: engine.back(),
    "over": Engine.next,
    "back-over": Engine.back_over,
    "out": Engine.finish,
    "instruction": lambda engine, _: engine.step_instruction(),
    "back-instruction": lambda engine, _: engine.back_instruction(),
}


class WatchedTurn:
    """For one request at a time. It is always at an instruction of the program's, never the supervisor's."""

    def __init__(self, dialogue: Dialogue, number: int) -> None:
        """`number` counts from 1."""
        self.turn, self.selection = dialogue.record.turns[number - 1], dialogue.selection
        program_map = source_map(self.selection.edition, self.selection.program.account)
        eliza = dialogue.eliza_after(number - 1)
        self.engine = Engine(eliza.guest, program_map, Bounds(_CHECKPOINTS, _LOOK_BACK))
        self.narrator = _NARRATORS[dialogue.version](program_map)
        for line in eliza.lines_of(self.turn):
            self.engine.type(line)
        with self.within(WORK_TO_OPEN):
            self._follow()

    @property
    def scenes(self) -> list[Scene]:
        return self.narrator.scenes

    @contextmanager
    def within(self, work: int) -> Iterator[None]:
        self.engine.allow(work)
        try:
            yield
        finally:
            self.engine.take_printed()

    def reading(self) -> Reading:
        return Reading(self.engine.map, self.engine.own_core(), self.engine.time)

    # Taking the turn again

    def _follow(self) -> None:
        engine, program = self.engine, self.selection.program
        last = engine.time + min(program.most_work, MOST_INSTRUCTIONS)
        in_mad = {
            start for module in engine.map.modules if module.language == "MAD" for start in module.starts
        }
        engine.limit = last - engine.time
        if engine.resume(in_mad or EVERYWHERE).reason != "step":
            raise Error("ELIZA's program did nothing in that turn, so there is nothing to watch.")
        text = "You have pressed Return. ELIZA reads your line, a character at a time."
        self.narrator.tell(self.reading(), Stage.SCAN, text)
        reason = self._run(last)
        if reason == "input" and program.wants_another_line(engine.printed):
            engine.type("")
            reason = self._run(last)
        if reason != "input" or self.scenes[-1].kind != "end":
            self._end(reason)

    def _run(self, last: int) -> Reason:
        engine, visits, marked = self.engine, Counter[int](), set(self.narrator.tellings)
        point = engine.add_breakpoint("scenes", marked)
        while True:
            engine.limit = last - engine.time
            if (event := engine.resume()).reason != "breakpoint":
                engine.remove_points([point.number])
                return event.reason
            address = engine.address or 0
            self.narrator.reach(address, self.reading())
            visits[address] += 1
            if visits[address] == _MOST_VISITS:
                marked.remove(address)

    def _end(self, reason: Reason) -> None:
        engine, begin = self.engine, self.scenes[0].time
        end = self.engine.time
        if engine.address is None or reason != "limit":
            end = engine.last_time_at(EVERYWHERE, end) or begin
        if len(self.scenes) == 1:
            places = self.engine.map.starts or EVERYWHERE
            times = {
                engine.last_time_at(places, begin + (end - begin) * n // _SLICES) for n in range(1, _SLICES)
            }
            for time in sorted(time for time in times if time and time > begin):
                text = f"It has run {time - begin:,} instructions of this turn."
                self.scenes.append(Scene(time, Stage.SCAN, text))
        text = _ENDINGS[reason].format(count=end - begin)
        if reason == "crash" and "PROTECTION MODE VIOLATION" in engine.printed:
            text += " It has reached outside its own part of the machine, so CTSS stops it."
        end = max(end, self.scenes[-1].time)
        self.scenes.append(Scene(end, self.narrator.stage, text, "fault" if self.turn.crashed else "end"))

    # Moving

    @property
    def place(self) -> tuple[int, int]:
        """A scene, and the instructions since. Unlike a time, this means the same on any server."""
        scene = bisect_right(self.scenes, self.engine.time, key=lambda scene: scene.time) - 1
        return scene, self.engine.time - self.scenes[scene].time

    def go_to(self, scene: int, offset: int) -> None:
        time = self.scenes[min(max(scene, 0), len(self.scenes) - 1)].time + max(offset, 0)
        self.engine.seek(min(time, self.scenes[-1].time))
        self._settle()

    def move(self, name: str, level: int) -> None:
        self.engine.limit = self.scenes[-1].time - self.engine.time
        MOVES[name](self.engine, level)
        self._settle()

    def go_to_change(self, watched: Expression) -> None:
        """To just before the statement that last changed it."""
        try:
            self.engine.last_change(watched)
        except RefusedError:
            raise RefusedError(f"{watched.text} has not changed so far in this turn.") from None
        self._settle()

    def _settle(self) -> None:
        begin, end = self.scenes[0].time, self.scenes[-1].time
        if self.engine.address is None or not begin <= self.engine.time <= end:
            self.engine.seek(min(max(self.engine.time, begin), end))
