"""Moves through a program's run in either direction, by its source. It knows no command words."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import Literal, TypeVar

from emu7094 import Stop

from .._programs.maps.model import SourceMap
from .._supervisor.guest import Guest
from .expressions import Expression
from .stack import RETURN_SKIP, Frame, Unwinder, after_arguments, is_call, is_supervisor_call
from .timeline import EVERYWHERE, Bounds, Moment, Timeline
from .values import Plain, RefusedError, Scope, Value, unknown

Reason = Literal["step", "breakpoint", "watchpoint", "input", "crash", "exit", "start", "limit"]
_Result = TypeVar("_Result")
_TRACED_SPANS = 20_000, 400_000, 8_000_000  # instructions
MOST_WATCHED = 256  # words
_TO_A_STATEMENT = 200_000  # instructions allowed for reaching one, after a stop in the middle of another
#: The supervisor may find a fault while it serves a call, which is then the program's last instruction.
_COMPLAINT = re.compile(r"^ ?(PROGRAM STOP|PROTECTION MODE VIOLATION) AT \d", re.MULTILINE)


@dataclass
class Point:
    """A breakpoint, or a watchpoint if it has a `value`, which is what it watches."""

    number: int
    name: str
    addresses: Collection[int]
    condition: Expression | None
    value: Value | None = None
    #: An address in the routine whose names the condition uses.
    scope: int = 0


@dataclass(frozen=True)
class Change:
    address: int
    old: Value
    new: Value
    #: The innermost routine with source that was running.
    by: Frame


@dataclass(frozen=True)
class Event:
    """Why a move ended."""

    reason: Reason
    point: Point | None = None
    change: Change | None = None


@dataclass
class Profile:
    #: Instructions run, by address.
    counts: Counter[int]
    in_supervisor: int


class Engine:
    """Starts from any guest, which it takes over: one that is about to run, or one that waits for a line.

    A time is a count of the machine's instructions. Only `pause` may be called from another thread.
    """

    def __init__(self, guest: Guest, source_map: SourceMap, bounds: Bounds | None = None) -> None:
        self.map, self._timeline = source_map, Timeline(guest, bounds)
        self._points: dict[int, Point] = {}
        #: The most instructions in one move forwards.
        self.limit = 2_000_000_000
        self._numbers, self._is_moving = count(1), False
        self._complained_at: int | None = None
        self._frames: tuple[int, list[Frame]] | None = None

    def fork(self) -> "Engine":
        """Another, whose run begins here."""
        return Engine(self.guest(), self.map)

    def guest(self) -> Guest:
        """A copy of the machine as it is now."""
        return self._timeline.now.guest.fork()

    def allow(self, work: float) -> None:
        """After so many more instructions, with all that are run again, a move raises TimedOutError."""
        self._timeline.bounds.work = work

    def pause(self) -> None:
        """End the move that is under way, as Ctrl-C does."""
        self._timeline.is_to_pause = self._is_moving

    # What it prints and reads

    def listen(self, hear: Callable[[str], object]) -> None:
        """Be given the program's printing as it comes."""
        self._timeline.hear = hear

    @property
    def printed(self) -> str:
        """In moves forwards, since it was last taken."""
        return self._timeline.printed

    def take_printed(self) -> str:
        printed, self._timeline.printed = self.printed, ""
        return printed

    def type(self, line: str) -> None:
        self._timeline.lines.append(line)

    @property
    def typed(self) -> tuple[list[str], list[str]]:
        """The lines that the program has read, and those that are queued."""
        lines, read = self._timeline.lines, self._timeline.now.typed
        return lines[:read], lines[read:]

    def forget_queued(self) -> None:
        self._timeline.forget_future()

    # Where it is

    @property
    def address(self) -> int | None:
        """Of the program's next instruction. None while the supervisor is running."""
        return self._timeline.now.address

    def own_core(self) -> memoryview:
        """A copy of core that is blank wherever the program itself is not allowed."""
        now = self._timeline.now
        core, allowed = memoryview(bytearray(now.core.nbytes)).cast("q"), now.guest.machine.allowed_places
        if now.address is not None and allowed.start >= now.base:
            own = slice(allowed.start - now.base, allowed.stop - now.base)
            core[own] = now.core[own]
        return core

    @property
    def time(self) -> int:
        return self._timeline.now.time

    @property
    def frames(self) -> list[Frame]:
        """Innermost first. While the supervisor runs, they are as at the program's last instruction."""
        if not self._frames or self._frames[0] != self.time:
            self._frames = self.time, self._frames_at(self._timeline.now)
        return self._frames[1]

    def _frames_at(self, moment: Moment) -> list[Frame]:
        return Unwinder(self.map, self._timeline, moment).frames()

    @property
    def source_level(self) -> int:
        """Of the innermost frame that has source."""
        return _source_level(self.frames)

    def scope(self, level: int = 0) -> Scope:
        frames = self.frames[level:]
        address = frames[0].address if frames else 0
        return Scope(self.map, self._timeline.now, address, lambda: frames, self.registers)

    def variables(self, level: int = 0) -> dict[str, Plain | list[Plain]]:
        """A frame's own, as plain data. An argument that this call was not given is left out."""
        scope, found = self.scope(level), dict[str, Plain | list[Plain]]()
        for name in scope.local_names():
            with suppress(RefusedError):
                values = [*map(scope.plain, scope.elements(scope.value(scope.variable(name))))]
                found[name] = values if len(values) > 1 else values[0]
        return found

    def registers(self) -> dict[str, int]:
        """The program's, and never the supervisor's."""
        moment = self._timeline.now
        if moment.address is None and (time := self._timeline.last_visit(EVERYWHERE, self.time)) is not None:
            moment = self._timeline.at(time)
        return _registers(moment)

    # Breakpoints and watchpoints

    @property
    def points(self) -> list[Point]:
        return list(self._points.values())

    def remove_points(self, numbers: Collection[int]) -> None:
        if missing := set(numbers) - self._points.keys():
            raise RefusedError(
                f"There is no breakpoint or watchpoint {min(missing)}. `info break` lists them."
            )
        for number in set(numbers):
            del self._points[number]

    def add_breakpoint(
        self, name: str, addresses: Collection[int], condition: Expression | None = None
    ) -> Point:
        return self._add(Point(0, name, addresses, condition))

    def add_watchpoint(self, watched: Expression, level: int, condition: Expression | None = None) -> Point:
        return self._add(self._watchpoint(watched, level, condition))

    def _watchpoint(self, watched: Expression, level: int, condition: Expression | None) -> Point:
        value = watched.evaluate(self.scope(level))
        if not value.addresses:
            raise RefusedError(
                f"{watched.text} is not a word of core. Watch a variable, or an element of one."
            )
        if len({*value.addresses, *self._watched(self.points)}) > MOST_WATCHED:
            raise RefusedError(
                f"At most {MOST_WATCHED} words can be watched. Watch fewer, such as A(1)...A(9)."
            )
        scope = self.frames[level].address if self.frames else 0
        return Point(0, watched.text, value.addresses, condition, value, scope)

    def _add(self, point: Point) -> Point:
        known = self.scope().names()
        for name in point.condition.names if point.condition else ():
            if name not in known:
                raise unknown("variable", name, known)
        point.number = next(self._numbers)
        self._points[point.number] = point
        return point

    @staticmethod
    def _watched(points: Collection[Point]) -> set[int]:
        return {address for point in points if point.value for address in point.addresses}

    @staticmethod
    def _breakpoints(points: Collection[Point]) -> set[int]:
        return {address for point in points if not point.value for address in point.addresses}

    def _point_hit(self, points: Collection[Point], moment: Moment, stop: Stop) -> tuple[Point, int] | None:
        """The point that the machine has stopped for, if its condition holds, and which of its addresses."""
        is_watch, machine = stop is Stop.WATCHPOINT, moment.guest.machine
        address = (machine.changed_place or 0 if is_watch else machine.place) - moment.base
        for point in points:
            if bool(point.value) == is_watch and address in point.addresses:
                if not point.condition:
                    return point, address
                frames, registers = cache(partial(self._frames_at, moment)), partial(_registers, moment)
                scope = Scope(self.map, moment, point.scope if is_watch else address, frames, registers)
                try:
                    if point.condition.evaluate(scope).number:
                        return point, address
                except RefusedError:  # as gdb does, stop where the condition cannot be worked out
                    return point, address
        return None

    def _change(self, point: Point, address: int, time: int) -> tuple[Change, list[Frame]]:
        """`time` is just after the store."""
        assert point.value
        before, mode = self._timeline.at(time - 1), point.value.mode
        old, new = Value(mode, before.core[address]), Value(mode, self._timeline.at(time).core[address])
        frames = self._frames_at(before)
        return Change(address, old, new, frames[_source_level(frames)]), frames[_source_level(frames) :]

    # Forwards

    def step(self) -> Event:
        """To the next statement, in whatever routine. With no source at all, to the next instruction."""
        return self.resume(self.map.starts or EVERYWHERE)

    def step_instruction(self) -> Event:
        return self.resume(EVERYWHERE)

    def next(self, level: int = 0) -> Event:
        """To the next statement of a frame's routine, or of one that called it."""
        frames = self.frames[level:]
        if not frames or not frames[0].module or not frames[0].statement:
            return self.step()
        core, statement = self._timeline.now.core, frames[0].statement
        goals = self._after_return(frames[1:]) & self.map.starts
        if frames[0].module.language == "FAP" and any(map(is_call, core[frames[0].address : statement.end])):
            after = range(statement.end, after_arguments(core, statement.end - 1) + RETURN_SKIP)
            goals |= self.map.starts.intersection(after)
        else:
            goals |= frames[0].module.starts
        return self.resume(goals, len(frames))

    def finish(self, level: int = 0) -> Event:
        """Until a frame's routine has returned, which may be to the middle of a statement."""
        callers = self.frames[level + 1 :]
        if not callers:
            raise RefusedError("This is the outermost routine, so it returns to nobody. Use `continue`.")
        return self.resume(self._after_return(callers), len(callers))

    def _after_return(self, callers: Sequence[Frame]) -> set[int]:
        """Where these may go on. A MAD routine may be left for any label that it was given."""
        goals: set[int] = set()
        for frame in callers:
            after = after_arguments(self._timeline.now.core, frame.address)
            if frame.module and frame.module.language == "MAD":
                goals |= {after, *frame.module.starts}
            else:
                goals.update(EVERYWHERE[frame.address + 1 : after + RETURN_SKIP])  # a TIX may be no argument
        return goals

    def resume(self, goals: Collection[int] = (), depth: int | None = None) -> Event:
        """Until a point is hit, or one of these addresses is reached with at most `depth` frames."""
        points = self.points

        def test(moment: Moment, stop: Stop) -> tuple[Point | None, int] | None:
            if hit := self._point_hit(points, moment, stop):
                return hit
            is_there = stop is Stop.BREAKPOINT and moment.address in goals
            return (None, 0) if is_there and (depth is None or len(self.frames) <= depth) else None

        addresses = {*goals, *self._breakpoints(points)}
        move = partial(self._timeline.forward, addresses, self._watched(points), test, self.limit)
        found = self._guarded(move) or Stop.LIMIT
        if isinstance(found, Stop):
            return self._ended(found)
        point, address = found
        if not point or not point.value:
            return Event("breakpoint" if point else "step", point)
        change, _ = self._change(point, address, self.time)
        if goals is not EVERYWHERE:
            self._on_to_a_statement(self._watched(points))
        return Event("watchpoint", point, change)

    def _on_to_a_statement(self, watched: Collection[int] = ()) -> None:
        """But not past another change, which would go unreported."""
        timeline = self._timeline
        if timeline.now.address not in self.map.starts:
            found = timeline.forward(self.map.starts, watched, lambda _, stop: stop, _TO_A_STATEMENT)
            if found is Stop.WATCHPOINT:
                timeline.seek(self.time - 1)

    def _ended(self, stop: Stop) -> Event:
        now = self._timeline.now
        if stop is Stop.LIMIT:
            self._on_to_a_statement()
            return Event("limit")
        if stop is Stop.IDLE and now.is_waiting:
            return Event("input")
        is_asked_for = self.frames and is_supervisor_call(now.core[self.frames[0].address])
        if _COMPLAINT.search(self._timeline.printed[-300:]):
            self._complained_at = self.time
        return Event("exit" if is_asked_for and self._complained_at != self.time else "crash")

    # Backwards

    def reverse_resume(self) -> Event:
        return self._back_to(())

    def back(self) -> Event:
        """To the beginning of the last statement that began, in whatever routine."""
        return self._back_to(self.map.starts or EVERYWHERE)

    def back_instruction(self) -> Event:
        return self._back_to(EVERYWHERE)

    def back_over(self, level: int = 0) -> Event:
        """To the last statement of a frame's own routine, or of one that called it."""
        frames = self.frames[level:]
        starts = {start for frame in frames if frame.module for start in frame.module.starts}
        return self._back_to(starts, len(frames)) if starts else self.back()

    def back_out(self, level: int = 0) -> Event:
        """To the statement that called a frame's routine."""
        callers = self.frames[level + 1 :]
        if not callers:
            raise RefusedError("This is the outermost routine, so nothing called it. Use `reverse-continue`.")
        return self._back_to(_beginnings(callers[0]), len(callers))

    def last_change(self, watched: Expression, level: int = 0, condition: Expression | None = None) -> Event:
        """To the statement that last changed a variable, past any breakpoints. It stays put if none did."""
        point = self._watchpoint(watched, level, condition)
        return self._guarded(partial(self._backward, [point], None, must_find=True)) or Event("limit")

    def _back_to(self, goals: Collection[int], depth: int | None = None) -> Event:
        def move() -> Event:
            return self._backward(self.points, self._last_at(goals, depth, self.time) if goals else None)

        return self._guarded(move) or Event("limit")

    def _guarded(self, move: Callable[[], _Result]) -> _Result | None:
        """None if it was paused."""
        try:
            try:
                self._is_moving = True
                return move()
            finally:
                self._is_moving = self._timeline.is_to_pause = False
        except KeyboardInterrupt:
            self._timeline.recover()
            return None

    def _last_at(self, goals: Collection[int], depth: int | None, before: int) -> int | None:
        while (time := self._timeline.last_visit(goals, before)) is not None:
            if depth is None or len(self._frames_at(self._timeline.at(time))) <= depth:
                break
            before = time
        return time

    def _backward(self, points: list[Point], goal: int | None, must_find: bool = False) -> Event:
        """To the last of these points to be hit, or else to the time `goal`, or else to the start."""
        timeline, test = self._timeline, partial(self._point_hit, points)
        found = timeline.last(self._breakpoints(points), self._watched(points), test, self.time, goal)
        if not found:
            if must_find:
                raise RefusedError(f"{points[0].name} has not changed since the start.")
            timeline.seek(timeline.start if goal is None else goal)
            return Event("start" if goal is None else "step")
        time, (point, address) = found
        if not point.value:
            timeline.seek(time)
            return Event("breakpoint", point)
        change, frames = self._change(point, address, time)
        began = self._last_at(_beginnings(frames[0]), len(frames), time)
        timeline.seek(timeline.start if began is None else began)
        return Event("watchpoint", point, change)

    # The run as a whole

    def seek(self, time: int) -> None:
        """To a time that the run has reached, or to the program's last instruction before it."""
        self._timeline.seek(time)
        if self.address is None and (earlier := self.last_time_at(EVERYWHERE, time)) is not None:
            self._timeline.seek(earlier)

    def last_time_at(self, addresses: Collection[int], before: int) -> int | None:
        return self._timeline.last_visit(addresses, before)

    def trace(self, count: int, among: Collection[int] = EVERYWHERE) -> list[int]:
        """The last of these addresses that the program was at, oldest first."""
        for span in _TRACED_SPANS:
            recent = [address for address in self._timeline.recent(self.time, span) if address in among]
            if len(recent) >= count or self.time - span <= self._timeline.start:
                break
        return recent[-count:]

    def machine_trace(self, count: int) -> list[tuple[int, int]]:
        """The machine's last addresses, each with its word. Those below zero are the supervisor's."""
        now = self._timeline.now
        return [(place - now.base, now.guest.machine.core[place]) for place in self._timeline.places(count)]

    def profile(self) -> Profile:
        """From the start until now."""
        counts = self._timeline.counts()
        return Profile(counts, self.time - self._timeline.start - counts.total())


def _source_level(frames: Sequence[Frame]) -> int:
    return next((level for level, frame in enumerate(frames) if frame.statement), 0)


def _beginnings(frame: Frame) -> Collection[int]:
    return frame.statement.starts if frame.statement and frame.statement.starts else [frame.address]


def _registers(moment: Moment) -> dict[str, int]:
    """AC is the accumulator as STO would store it, and LAC as SLW would."""
    machine = moment.guest.machine
    words = {"AC": machine.ac_sign << 35 | machine.ac % 2**35, "LAC": machine.ac % 2**36, "MQ": machine.mq}
    return words | {"SI": machine.si, "IC": machine.ic} | {f"XR{n}": machine.xr[n] for n in range(1, 8)}
