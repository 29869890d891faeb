"""The whole computer: processor, core, channels and the operator's keys, on one emulated clock."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import Enum
from typing import Any, Self, cast, overload

from ._channels.channel import Channel
from ._channels.ibm7289 import DrumChannel
from ._channels.ibm7607 import PRINTER, PUNCH, READER, TAPE, DataChannel
from ._channels.ibm7909 import ProgramChannel
from ._cpu.addressing import MULTIPLE_TAGS
from ._cpu.memory import FETCH, remap
from ._cpu.running import processor_runner
from ._cpu.state import AC_BITS, ADDRESS, CORE_B, MAGNITUDE, NEVER, TRACE_LENGTH, WATCHES, WORD, Cpu, Request
from ._cpu.table import CHANNELS
from ._cpu.timing import AUTHENTIC_TICK, INSTRUCTION_US
from ._cpu.traps import ENABLE_TIMER, TIMER, trap_is_waiting
from ._devices.chronolog import Chronolog
from ._devices.file_control import FileControl
from ._devices.tape_drive import BINARY, TapeDrive
from ._devices.transmission import TransmissionControl
from ._devices.unit_record import CardPunch, CardReader, Printer
from ._errors import Error
from ._fields import Memo
from ._media.disks import Disks
from ._schedule import Schedule
from ._state import differences

_LONGEST_CALL = 20_000_000  # instructions; Python sees Ctrl-C only between calls of compiled code
_SLOWEST_US = 50  # much slower, and a program could not keep up with a tape
_REQUESTS = list(Request)
_RCH, _LCH, _FINISH = Request.RCH.value, Request.LCH.value, Request.FINISH.value
_BREAKPOINT = Request.BREAKPOINT.value


class Stop(Enum):
    """Why `Machine.run` returned."""

    HALT = "halt"
    IDLE = "idle"  # the program is waiting, and no device is about to do anything
    LIMIT = "limit"
    BREAKPOINT = "breakpoint"
    WATCHPOINT = "watchpoint"


class _Register:
    """A field of the processor, kept within its width."""

    def __init__(self, largest: int) -> None:
        self._largest = largest

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, machine: None, owner: type) -> "_Register": ...
    @overload
    def __get__(self, machine: "Machine", owner: type) -> int: ...
    def __get__(self, machine: "Machine | None", owner: type) -> Any:
        return getattr(machine._cpu, self._name) if machine else self

    def __set__(self, machine: "Machine", value: int) -> None:
        if not 0 <= value <= self._largest:
            raise Error(
                f"{self._name} cannot hold {value:o}. Give a value from 0 to {self._largest:o} (octal)."
            )
        setattr(machine._cpu, self._name, value)


class Machine:
    """A 7094 as reset, with a card reader, a punch and a printer on channel A, and tapes on A and B.

    Time is counted in instruction times, so that a run can be repeated exactly. Not thread-safe.
    """

    ic = _Register(ADDRESS)
    ac = _Register(AC_BITS)  #: Q, P and 1-35
    ac_sign = _Register(1)
    mq = _Register(WORD)
    si = _Register(WORD)
    keys = _Register(WORD)

    def __init__(self) -> None:
        self._cpu = Cpu(merged_tags=MULTIPLE_TAGS, floating_trap=1, next_tick=NEVER, stopped_at=-1)
        self._schedule = Schedule()
        self._channels = [Channel() for _ in range(16)]
        #: How many instructions each channel has been given, with A first.
        self.channel_requests = [0] * 16
        self._wire()
        self.reader, self.punch, self.printer = CardReader(), CardPunch(), Printer()
        for address, unit in ((READER, self.reader), (PUNCH, self.punch), (PRINTER, self.printer)):
            self._data_channel("A").attach(address, unit)
        self._data_channel("B")

    def __repr__(self) -> str:
        where = f"at {self.place:05o}" if self.halted_at is None else f"halted at {self.halted_at:05o}"
        return f"<Machine: IBM 7094 {where}, after {self.instructions:,} instructions>"

    def _wire(self) -> None:
        """Make all that is not state."""
        #: The 36-bit words of core A, and from 100000 (octal) those of core B.
        self.core = memoryview(cast("bytes", self._cpu.core)).cast("B").cast("q")
        self._run: Callable[[], object] | None = None
        self._probes: dict[Callable[[], int | None], int] = {}  # and at what `instructions` each is due
        self._schedule.plug_in(self._cpu)
        for n, channel in enumerate(self._channels):
            self._plug_in(n, channel)

    # The machine as a value

    def fork(self) -> Self:
        """An independent machine in the same state, whose disks are only in memory."""
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__({name: copy.deepcopy(value, memo) for name, value in self.__getstate__().items()})
        memo[id(self.core)] = twin.core
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("core", "_run", "_probes")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self._wire()

    def differences(self, other: "Machine") -> list[str]:
        """The names of the parts of two machines' state that differ. None do if they are equal to the bit."""
        names = ["processor", "schedule", *CHANNELS]
        mine, theirs = ([m._cpu, m._schedule, *m._channels] for m in (self, other))
        return [name for trio in zip(mine, theirs, names, strict=False) for name in differences(*trio)]

    # Equipment

    def _plug_in(self, n: int, channel: Channel) -> None:
        self._channels[n] = channel
        channel.plug_in(n, self._cpu, self.core, self._schedule)

    def _replace_channels(self, channels: dict[int, Channel]) -> None:
        """With those of a snapshot."""
        self._channels = [channels.get(n, channel) for n, channel in enumerate(self._channels)]
        self._wire()
        if isinstance(first := self._channels[0], DataChannel):
            for name, address in (("reader", READER), ("punch", PUNCH), ("printer", PRINTER)):
                if type(first.units[address]) is not type(getattr(self, name)):
                    raise ValueError(f"unit {address:o} is of the wrong kind")
                setattr(self, name, first.units[address])

    def _obstacle(self) -> str | None:
        """A unit that a channel is waiting for, in words."""
        return next(filter(None, (c.obstacle for c in self._channels if isinstance(c, DataChannel))), None)

    def _data_channel(self, letter: str) -> DataChannel:
        n = _channel_number(letter)
        if type(self._channels[n]) is Channel:
            self._plug_in(n, DataChannel())
        channel = self._channels[n]
        if not isinstance(channel, DataChannel):
            raise Error(f"Channel {letter} is not a 7607, so it has no tapes. Use another channel.")
        return channel

    def tape(self, name: str) -> TapeDrive:
        """The drive with a name such as A1 or B10."""
        letter, unit = _tape_address(name)
        drive = self._data_channel(letter).unit(unit)
        if not isinstance(drive, TapeDrive):
            raise Error(f"{name} is the Chronolog clock. Use another drive.")
        return drive

    def add_chronolog(self, name: str, now: datetime) -> None:
        """Put the calendar clock in place of a tape drive, and set it."""
        letter, unit = _tape_address(name)
        self._data_channel(letter).attach(unit, Chronolog(now, self.ticks))

    def add_disks(self, channel: str, disks: Disks) -> None:
        """Make a channel a 7909 with a 7631 file control."""
        self._plug_in(_channel_number(channel), ProgramChannel(FileControl(disks)))

    def add_typewriters(self, channel: str) -> TransmissionControl:
        """Make a channel a 7909 with a 7750."""
        control = TransmissionControl()
        self._plug_in(_channel_number(channel), ProgramChannel(control))
        return control

    def add_drums(self, channel: str) -> None:
        """Make a channel a 7289 with its drums."""
        self._plug_in(_channel_number(channel), DrumChannel())

    def set_timer(self, period: int = AUTHENTIC_TICK) -> None:
        """Start the interval timer, with this many instruction times to the sixtieth of a second."""
        if period < 1:
            raise Error(f"The timer cannot tick every {period} instructions. Give a period of 1 or more.")
        self._cpu.tick_period, self._cpu.next_tick = period, self._cpu.clock + period

    def set_device_timing(self, instruction_us: float = INSTRUCTION_US) -> None:
        """Make tapes, cards and the printer take their true time, for instructions that take this long.

        With 0 they are instant, as in a new machine. Choose while the channels are at rest.
        """
        if instruction_us and not 1 <= instruction_us <= _SLOWEST_US:
            raise Error(
                f"An instruction cannot take {instruction_us} microseconds. Give 1 to {_SLOWEST_US}, or 0."
            )
        self._schedule.instruction_us = instruction_us
        for channel in self._channels:
            for unit in channel.units.values() if isinstance(channel, DataChannel) else ():
                unit.free_us = 0.0

    def set_authentic_timing(self) -> None:
        """From now on, make everything take as long on `clock` as it did on the real machine.

        The clock follows the memory cycles. The timer, if it is running, ticks 60 times a second of that
        time, and every device keeps its own pace. This may be called at any moment.
        """
        if not self._cpu.authentic:
            self._cpu.authentic = 1
            self.set_device_timing()
            if self._cpu.tick_period:
                self.set_timer()

    @property
    def has_authentic_timing(self) -> bool:
        return bool(self._cpu.authentic)

    # The operator's console

    @property
    def xr(self) -> Sequence[int]:
        """The index registers, by tag."""
        return tuple(self._cpu.xr[:])

    def set_switch(self, number: int, on: bool = True) -> None:
        if not 1 <= number <= 6:
            raise Error(f"There is no sense switch {number}. They are numbered 1 to 6.")
        self._cpu.switches = self._cpu.switches & ~(1 << number) | on << number

    @property
    def halted_at(self) -> int | None:
        """The address of the instruction that halted the machine, if it is halted."""
        return self._cpu.halted_at if self._cpu.halted else None

    @property
    def in_core_b(self) -> bool:
        """Whether instructions come from core B."""
        return bool(self._cpu.fetch_core)

    @property
    def user_mode(self) -> bool:
        """Whether protection is in force, as it is for a program under CTSS."""
        return bool(self._cpu.user_mode)

    @property
    def relocation(self) -> int:
        """What is being added to a program's addresses."""
        return self._cpu.relocation if self._cpu.relocating else 0

    @property
    def allowed_places(self) -> range:
        """The part of `core` that the running program may use: its own core, less what protection bars."""
        cpu = self._cpu
        first, last = (cpu.lowest, cpu.highest | 0o377) if cpu.user_mode else (0, ADDRESS)
        return range(cpu.data_core | first, (cpu.data_core | last) + 1)

    @property
    def place(self) -> int:
        """Where in `core` the next instruction is."""
        return self._place_of(self._cpu.resume_at if self._cpu.halted else self._cpu.ic)

    def _place_of(self, address: int) -> int:
        place = address + self._cpu.page[FETCH + (address >> 8)]
        return place if place >= 0 else self._cpu.fetch_core | address + self.relocation & ADDRESS

    def _check_place(self, place: int) -> int:
        if not 0 <= place < len(self.core):
            raise Error(f"There is no address {place:o}. Core ends at {len(self.core) - 1:o}.")
        return place

    def start(self, place: int | None = None) -> None:
        """Press Start. Or go to a place in `core`, taking instructions and data from that core."""
        cpu = self._cpu
        if place is not None:
            cpu.ic = self._check_place(place) & ADDRESS
            cpu.fetch_core = cpu.data_core = place & CORE_B
            cpu.user_mode = cpu.relocating = cpu.injecting = cpu.waiting = 0
            remap(cpu)
        elif cpu.halted:
            cpu.ic, cpu.waiting = cpu.resume_at, 0
        cpu.halted = cpu.undefined = 0

    def reset(self) -> None:
        """Press Reset: stop at 0, with the registers clear, the channels free and the modes as when new."""
        cpu = self._cpu
        self._reset_controls()
        cpu.ac = cpu.ac_sign = cpu.mq = cpu.ac_overflow = cpu.mq_overflow = cpu.divide_check = 0
        cpu.xr[:] = [0] * len(cpu.xr)
        self.start(0)
        cpu.halted, cpu.halted_at, cpu.resume_at = 1, 0, 0

    def _reset_controls(self) -> None:
        cpu = self._cpu
        cpu.merged_tags, cpu.floating_trap = MULTIPLE_TAGS, 1
        cpu.transfer_trap = cpu.select_trap = cpu.copy_trap = cpu.nullify = 0
        cpu.relocation_armed = cpu.protection_armed = 0
        cpu.injecting = cpu.enabled = cpu.inhibited = cpu.held = cpu.timer_trap = cpu.io_check = 0
        for channel in self._channels:
            channel.reset()

    def load_cards(self) -> None:
        """Press Load Cards."""
        self._load("A", READER, "The card reader has run out. Feed it a deck.")

    def load_tape(self, name: str = "A1") -> None:
        """Press Load Tape. The real key reads A1 only; another drive saves a card that calls it."""
        letter, unit = _tape_address(name)
        self._load(letter, unit + BINARY, f"There is no tape on {name}. Mount one.")

    def _load(self, letter: str, unit: int, if_not_ready: str) -> None:
        self._reset_controls()
        if not self._data_channel(letter).boot(unit):
            raise Error(if_not_ready)
        self.start(1)

    # Time

    @property
    def instructions(self) -> int:
        """How many have been executed. The turns of a loop that only waits are not."""
        return self._cpu.instructions

    @property
    def cycles(self) -> int:
        """The memory cycles that those instructions took."""
        return self._cpu.cycles

    @property
    def clock(self) -> int:
        """Instruction times since the machine was made, waiting included."""
        return self._cpu.clock

    @property
    def ticks(self) -> int:
        """How often the interval timer has ticked."""
        return self._cpu.ticks

    @property
    def next_timer_trap(self) -> int | None:
        """The `clock` at which the interval timer will overflow, if it is running."""
        cpu = self._cpu
        return cpu.next_tick + (~self.core[TIMER] & MAGNITUDE) * cpu.tick_period if cpu.tick_period else None

    def wants_trap(self, channel: str) -> bool:
        """Whether a channel has ended a command and the processor has not yet taken its trap."""
        return bool(self._cpu.command_trap >> _channel_number(channel) & 1)

    # Looking on. None of this is the machine's state, or changes what it does.

    def set_breakpoints(self, places: Iterable[int]) -> None:
        """Make `run` stop before the instructions at these places in `core`, and at no others."""
        chosen = {*map(self._check_place, places)}
        self._cpu.breakpoint_count = len(chosen)
        self._mark(self._cpu.breakpoints, chosen)

    def set_watchpoints(self, places: Iterable[int]) -> None:
        """Make `run` stop when one of these words has changed from what it holds now."""
        cpu, chosen = self._cpu, sorted({*map(self._check_place, places)})
        if len(chosen) > WATCHES:
            raise Error(f"At most {WATCHES} words can be watched. Give fewer than these {len(chosen)}.")
        cpu.watch_count = len(chosen)
        cpu.watched[: len(chosen)] = chosen
        cpu.watched_value[: len(chosen)] = [self.core[place] for place in chosen]
        self._mark(cpu.watchpoints, chosen)

    def set_tracing(self, on: bool) -> None:
        """Have the place of each instruction noted, for `read_trace`. The machine then runs more slowly."""
        cpu = self._cpu
        cpu.tracing, cpu.traced = on, 0
        cpu.debugging = bool(cpu.breakpoint_count or cpu.watch_count or on)

    def read_trace(self) -> list[int]:
        """The places in `core` of the instructions since the last call, oldest first: the last 1,024."""
        cpu = self._cpu
        count, cpu.traced = cpu.traced, 0
        entries = memoryview(cast("bytes", cpu.trace)).cast("B").cast("H")
        places = entries[:: len(entries) // TRACE_LENGTH]  # the low 16 bits of each entry
        if count <= TRACE_LENGTH:
            return places[:count].tolist()
        return places[count % TRACE_LENGTH :].tolist() + places[: count % TRACE_LENGTH].tolist()

    def _mark(self, bitmap: Any, places: Iterable[int]) -> None:
        cpu = self._cpu
        memoryview(bitmap).cast("B")[:] = bytes(8 * len(bitmap))
        bits = memoryview(bitmap).cast("B").cast("Q")
        for place in places:
            bits[place >> 6] |= 1 << (place & 63)
        cpu.debugging = bool(cpu.breakpoint_count or cpu.watch_count or cpu.tracing)

    @property
    def changed_place(self) -> int:
        """The word whose change last stopped the machine at a watchpoint."""
        return self._cpu.changed

    def probe(self, look: Callable[[], int | None]) -> None:
        """Call `look` as the machine runs. It returns how many instructions until the next, or None."""
        self._probes[look] = 0

    def _next_pause(self) -> int:
        """Call the probes that are due. Gives the `instructions` at which to come back to Python."""
        now, probes = self._cpu.instructions, self._probes
        if not probes:
            return now + _LONGEST_CALL
        for look in [look for look, due in probes.items() if due <= now]:
            if stride := look():
                probes[look] = now + stride
            else:
                del probes[look]
        return min([now + _LONGEST_CALL, *probes.values()])

    # Running

    def run(self, limit: int | None = None, *, until: int | None = None) -> Stop:
        """Run for at most `limit` instructions.

        With `until`, a wait is not a reason to stop: the machine runs until `clock` has that value.
        """
        try:
            return self._run_until(limit, until)
        finally:
            if any(served := self._cpu.served[:]):
                self._cpu.served[:] = [0] * len(served)
                for n, count in enumerate(served):
                    self.channel_requests[n] += count

    def _run_until(self, limit: int | None, until: int | None) -> Stop:
        cpu, schedule = self._cpu, self._schedule
        run = self._run = self._run or processor_runner(cpu)
        last = NEVER if limit is None else cpu.instructions + limit
        end = NEVER if until is None else until
        pause = self._next_pause()
        if cpu.halted:
            cpu.waiting = 1
        elif cpu.waiting and cpu.instructions < last and cpu.clock < end:
            self._try_again(run)
        cpu.limit = min(last, pause)
        while True:
            due = schedule.next_due
            cpu.deadline = due if due < end else end
            cpu.skip_waits = due != NEVER or (until is not None and not self._halted_for_good())
            run()
            if request := cpu.request:
                cpu.request = 0
                if request >= _BREAKPOINT:
                    return Stop[_REQUESTS[request].name]
                self._serve(request)
            elif cpu.clock >= due:
                schedule.wake_due(self._channels)
                cpu.waiting = cpu.halted
            elif last > cpu.instructions >= cpu.limit:
                cpu.limit = min(last, self._next_pause())
            elif cpu.halted and due == NEVER and not trap_is_waiting(cpu):
                return Stop.HALT
            elif cpu.instructions >= last or cpu.clock >= end:
                return Stop.LIMIT
            else:
                return Stop.IDLE

    def _try_again(self, run: Callable[[], object]) -> None:
        """The caller may have ended a wait. If not, this turn of it must leave no trace."""
        cpu = self._cpu
        ic, instructions, time = cpu.ic, cpu.instructions, (cpu.clock, cpu.clock_ns, cpu.cycles)
        next_tick, cpu.next_tick = cpu.next_tick, NEVER
        cpu.waiting, cpu.skip_waits, cpu.limit, cpu.deadline = 0, 0, instructions + 1, NEVER
        try:
            run()
        finally:
            cpu.next_tick = next_tick
        if 0 < (request := cpu.request) < _BREAKPOINT:
            cpu.request = 0
            self._serve(request)
        if cpu.ic == ic and not cpu.halted and (cpu.waiting or cpu.instructions == instructions):
            cpu.waiting, cpu.instructions, (cpu.clock, cpu.clock_ns, cpu.cycles) = 1, instructions, time

    def _halted_for_good(self) -> bool:
        cpu = self._cpu
        return bool(cpu.halted and (cpu.inhibited or not cpu.enabled & ENABLE_TIMER))

    def _serve(self, request: int) -> None:
        """Do for a channel what an instruction has asked."""
        cpu = self._cpu
        channel, address, done = self._channels[cpu.request_channel], cpu.request_address, True
        if request == _FINISH:
            channel.finish()
        elif request == _RCH:
            done = channel.reset_and_load(address)
        elif request == _LCH:
            done = channel.load(address)
        elif request == Request.SCH:
            self.core[address] = channel.registers()
        elif request == Request.SCD:
            self.core[address] = channel.diagnostic()
        elif request == Request.RESET:
            channel.reset()
        elif request == Request.SENSE:
            cpu.ic = cpu.ic + channel.sense(address) & ADDRESS
        else:
            done = channel.select(_REQUESTS[request], address)
        if done:
            self.channel_requests[cpu.request_channel] += 1
        else:  # the instruction is tried again when something has happened
            if cpu.instructions == cpu.trapped_at:
                cpu.injecting = 1  # it came from a trap's cell, and the counter has not passed it
            else:
                cpu.ic = cpu.ic - 1 & ADDRESS
            cpu.instructions -= 1
            cpu.waiting = cpu.held = 1  # no trap can break into it


def _channel_number(letter: str) -> int:
    if len(letter) != 1 or letter.upper() not in CHANNELS:
        raise Error(f"There is no channel {letter!r}. They are lettered A to H.")
    return CHANNELS.index(letter.upper())


def _tape_address(name: str) -> tuple[str, int]:
    match = re.fullmatch("([A-H])([1-9]|10)", name.upper())
    if not match:
        raise Error(f"There is no tape drive {name!r}. Give a channel and a number from 1 to 10, such as A1.")
    return match[1], TAPE + int(match[2])
