"""One run of a program, which can be visited at any time. A time is a count of the machine's instructions.

A machine that is given the same typing does the same things. So an earlier time is reached by forking the
last checkpoint before it, and running that forward.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

from emu7094 import CORE_B, Stop

from .._errors import TimedOutError
from .._line import State
from .._store import Checkpoints
from .._supervisor.guest import Guest
from .._supervisor.private import PrivateCtss

MOST_CHECKPOINTS = 64
EVERYWHERE = range(CORE_B)
_SLICE = 400_000  # instructions between looks at what has been printed
_APART = 8_000_000  # instructions between checkpoints; so many may be run again to go back one statement
_A_STOP = 8000  # instructions that the machine could have run in the time that Python takes over a stop
_NEAR = 150_000  # instructions; going back leaves a checkpoint this near, for the next step back
_FIRST_SPAN, _TRACED_SPAN, _LONGEST_SPAN = 2000, 128_000, 16_000_000  # of a search backwards
_TRACED_AT_ONCE = 1000  # instructions; the machine remembers 1,024
_MOST_PRINTED = 100_000  # characters in one move
_WAITING_ALLOWED = 100  # instruction times for each instruction of a move's limit
Found = TypeVar("Found")


class Paused(KeyboardInterrupt):
    """Ends a move as Ctrl-C does."""


@dataclass
class Bounds:
    """What a run may take of the host. A server sets them lower."""

    checkpoints: int = MOST_CHECKPOINTS
    #: The instructions that may be run again to find the calls that led to a moment.
    look_back: int = 16_000_000
    #: The instructions that are left. Then whatever runs a machine raises TimedOutError; `seek` afresh.
    work: float = math.inf


@dataclass
class Moment:
    """A machine at some time in the run."""

    guest: Guest
    #: How many of the run's lines it has been given.
    typed: int = 0

    @property
    def time(self) -> int:
        return self.guest.machine.instructions

    @property
    def base(self) -> int:
        """Where the program's address 0 is in the machine's core."""
        return CORE_B if isinstance(self.guest, PrivateCtss) else 0

    @property
    def core(self) -> memoryview:
        return self.guest.machine.core[self.base : self.base + CORE_B]

    @property
    def address(self) -> int | None:
        """Of the program's next instruction. None while the supervisor is running."""
        address = self.guest.machine.place - self.base
        return address if address in EVERYWHERE and self.is_in_core else None

    @property
    def is_in_core(self) -> bool:
        return not isinstance(self.guest, PrivateCtss) or self.guest.is_in_core

    @property
    def is_waiting(self) -> bool:
        """For a line that the program, and not CTSS, will read."""
        return self.guest.state in (State.INPUT, State.PASSWORD)

    def fork(self) -> "Moment":
        return Moment(self.guest.fork(), self.typed)

    def stop_at(self, addresses: Collection[int], watched: Collection[int]) -> None:
        base = self.base
        self.guest.machine.set_breakpoints([base + address for address in addresses])
        self.guest.machine.set_watchpoints([base + address for address in watched])


#: Is asked at each breakpoint and watchpoint. Anything but None ends the search.
Test = Callable[[Moment, Stop], Found | None]


class Timeline:
    def __init__(self, guest: Guest, bounds: Bounds | None = None) -> None:
        """The run begins with this guest as it is, and takes it over."""
        self.now, self.bounds = Moment(guest), bounds or Bounds()
        self.start = self.now.time
        #: Each is typed when the program next waits for a line.
        self.lines: list[str] = []
        #: What the program has typed as `now` went forward, until it is taken.
        self.printed = ""
        #: Is given it as it comes, too.
        self.hear: Callable[[str], object] | None = None
        self.is_to_pause = False
        self._first, self._checkpoints = self.now.fork(), Checkpoints[Moment](self.bounds.checkpoints)
        self._sound_time = self.start  # where `now` last was between two runs of its machine

    def _run(self, moment: Moment, end: int) -> Stop:
        guest = moment.guest
        if self.is_to_pause:
            self.is_to_pause = False
            raise Paused
        if self.bounds.work < 0:
            raise TimedOutError(
                "That takes too long here, so it has been given up. `ctss debug` has no limit."
            )
        while True:
            began, stop = moment.time, guest.run(end - moment.time)
            self.bounds.work -= moment.time - began + _A_STOP
            if stop is not Stop.IDLE or not moment.is_waiting or moment.typed == len(self.lines):
                return stop
            if moment is self.now and moment.typed == len(self.lines) - 1:
                self._keep(moment)  # the move is soon over, and its calls are then found by looking back
            guest.send(self.lines[moment.typed])
            moment.typed += 1

    # Forwards

    def forward(
        self, addresses: Collection[int], watched: Collection[int], test: Test[Found], limit: int
    ) -> Found | Stop:
        """Move `now` on until the test gives something. Otherwise IDLE, HALT or LIMIT says why not."""
        now, machine = self.now, self.now.guest.machine
        start, last, printed = now.time, now.time + limit, 0
        last_clock = machine.clock + _WAITING_ALLOWED * limit  # a loop that only waits is not counted
        due = now.time + _APART
        now.stop_at(addresses, watched)
        while now.time < last and printed < _MOST_PRINTED and machine.clock < last_clock:
            stop = self._run(now, min(last, now.time + _SLICE))
            self._sound_time = now.time
            if text := now.guest.read():
                self.printed += text
                printed += len(text)
                if self.hear:
                    self.hear(text)
            if stop in (Stop.IDLE, Stop.HALT):
                return stop
            is_hit = stop is not Stop.LIMIT and now.time > start and now.is_in_core
            if is_hit and (found := test(now, stop)) is not None:
                return found
            if now.time > due:
                self._keep(now)
                due = now.time + _APART
        return Stop.LIMIT

    def recover(self) -> None:
        """After Ctrl-C, which may have left `now` in the middle of anything."""
        self.seek(self._sound_time)

    def forget_future(self) -> None:
        """Drop the lines that are yet to be typed, so that others can be."""
        del self.lines[self.now.typed :]
        self._checkpoints.forget_after(self.now.time - 1)

    # Checkpoints

    def _keep(self, moment: Moment) -> None:
        if moment.time - (self._checkpoints.latest(moment.time) or self.start) >= _NEAR // 2:
            self._checkpoints.keep_copy(moment.time, moment)

    def at(self, time: int) -> Moment:
        """A machine of the caller's own, at a time that the run has reached."""
        _, moment = self._checkpoints.copy(time) or (self.start, self._first.fork())
        while (left := time - moment.time) > 2 * _NEAR:  # checkpoints at halving distances
            if (
                self._run(moment, time - max(_NEAR, left // 2 if left > _LONGEST_SPAN else 0))
                is not Stop.LIMIT
            ):
                break
            moment.guest.read()
            self._keep(moment)
        self._run(moment, time)
        moment.guest.read()
        return moment

    def seek(self, time: int) -> None:
        self.now = self.at(time)
        self._sound_time = time

    # Backwards

    def _traced(self, begin: int, end: int) -> Iterator[list[int]]:
        """The place in core of every instruction between two times, some at a time."""
        moment = self.at(max(self.start, begin))
        moment.guest.machine.set_tracing(True)
        stop = Stop.LIMIT
        while moment.time < end and stop is Stop.LIMIT:
            stop = self._run(moment, min(end, moment.time + _TRACED_AT_ONCE))
            moment.guest.read()
            yield moment.guest.machine.read_trace()

    def counts(self) -> Counter[int]:
        """How often each instruction of the program's has run so far."""
        counts, base = Counter[int](), self.now.base
        for places in self._traced(self.start, self.now.time):
            counts.update(places)
        return Counter({place - base: times for place, times in counts.items() if place >= base})

    def recent(self, end: int, span: int) -> list[int]:
        """The addresses of the program's own instructions, among so many before a time."""
        base = self.now.base
        return [place - base for some in self._traced(end - span, end) for place in some if place >= base]

    def places(self, count: int) -> list[int]:
        """The places in core of the machine's last instructions, the supervisor's included."""
        return [place for some in self._traced(self.now.time - count, self.now.time) for place in some]

    def hits(
        self, begin: int, end: int, addresses: Collection[int], watched: Collection[int] = ()
    ) -> Iterator[tuple[Moment, Stop]]:
        """One machine, at each of its breakpoints and watchpoints between two times."""
        moment = self.at(begin)
        moment.stop_at(addresses, watched)
        while moment.time < end and (stop := self._run(moment, end)) in (Stop.BREAKPOINT, Stop.WATCHPOINT):
            if moment.is_in_core:
                yield moment, stop

    def _spans(self, end: int, since: int | None = None) -> Iterator[tuple[int, int]]:
        """Ever longer, going back. None reaches past a checkpoint, which is the cheapest place to begin."""
        span, since = _FIRST_SPAN, since or self.start
        while end > since:
            begin = max(since, end - span, self._checkpoints.latest(end - 1) or 0)
            yield begin, end
            end, span = begin, min(8 * span, _LONGEST_SPAN)

    def last(
        self,
        addresses: Collection[int],
        watched: Collection[int],
        test: Test[Found],
        before: int,
        since: int | None,
    ) -> tuple[int, Found] | None:
        """The last time before this at which the test gave something, and what."""
        for begin, end in self._spans(before, since) if addresses or watched else ():
            found = None
            for moment, stop in self.hits(begin, end, addresses, watched):
                if (result := test(moment, stop)) is not None:
                    found = moment.time, result
            if found:
                return found
        return None

    def last_visit(self, addresses: Collection[int], before: int) -> int | None:
        """When the program was last at any of these. A trace finds a near one sooner than stops do."""
        for begin, end in self._spans(before):
            wanted = addresses
            if end - begin <= _TRACED_SPAN:
                wanted = [address for address in self.recent(end, end - begin) if address in addresses][-1:]
            if wanted and (times := [moment.time for moment, _ in self.hits(begin, end, wanted)]):
                return times[-1]
        return None
