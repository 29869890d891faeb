"""The 7607 data channel, for tapes, cards and the printer.

A command has its operation in S, 1, 2, its count in 3-17, "read without storing" in 19, and an address.
The unit sets the pace: each word, and then the end of the record, comes when the unit says, and is dealt
with by the command then in the registers. An instant channel takes the same steps without the waits, and
is patient with the processor instead. IBM's diagnostics are the evidence for the finer points.
"""

from array import array
from dataclasses import replace
from enum import Enum, auto
from math import ceil
from typing import Annotated

from .._cpu.commands import ADDRESS_AND_CORE, BIT_19, BURST, INDIRECT, Place, advance
from .._cpu.state import ADDRESS, Cpu, Request
from .._cpu.table import CHANNELS
from .._devices.tape_drive import BINARY, TapeDrive
from .._devices.unit import Unit
from .._fields import COUNT, ONE_WORD, Count, Field, Flag, Real, member, named, number, optional, row
from .._schedule import Schedule
from .._state import part
from .channel import Channel

IOCD, TCH, IORP, IORT, IOCP, IOCT, IOSP, IOST = range(8)
READER, PUNCH, PRINTER, TAPE = 0o321, 0o341, 0o361, 0o200  # addresses; a tape's adds its number, 1-10
#: Instruction times that an instant channel waits for RCH after a select, and for LCH after an IOxT.
GRACE = 100
_LCH_WINDOW = 2  # with true timing: enough for an LCH that is already waiting
_BACKSPACE_START = 100  # instruction times; a guess above the 30 that CTSS's tape adapter, TPAP2H, needs
_DRIVES = range(TAPE + 1, TAPE + 11)
_OCTAL = Field("{:o}".format, lambda text: int(text, 8))
_NO_UNIT = Unit()
_TRANSFERS = (Request.RDS, Request.WRS)


def _unit_of(address: int) -> int:
    """Its key in `units`, without the bits for the mode."""
    return address & ~BINARY if address & 0o740 == TAPE else address & ~0o3 | 1


class _State(Enum):
    FREE = auto()
    UNIT_NOT_READY = auto()
    WRITING_MARK = auto()
    AWAITING_RCH = auto()
    OBEYING = auto()
    AWAITING_LCH = auto()
    DISCONNECTED = auto()  # but in operation until the unit reaches the end of its record


class DataChannel(Channel, kind="7607"):
    units: Annotated[dict[int, Unit], replace(named(_OCTAL, part(Unit)), unused=TapeDrive)]
    _state: Annotated[_State, member(_State)] = _State.FREE
    # The selection
    _selected: Annotated[int | None, optional(_OCTAL)] = None  # in `units`
    _unit_address: Annotated[int, number(0o777)] = 0  # as the instruction gave it, with the mode
    _request: Annotated[Request, member(Request)] = Request.NONE
    _queued: Annotated[tuple[Request, int] | None, optional(row(member(Request), number(0o777)))] = None
    _writing: Flag = False
    _record_passed: Flag = False
    _trap_due: Flag = False
    #: A drive that was told to backspace, and the time by the processor's clock at which it starts to move.
    _backspacing: Annotated[tuple[int, int] | None, optional(row(_OCTAL, COUNT))] = None
    # The record, while there is one
    _length: Annotated[int | None, optional(COUNT)] = None
    _position: Count = 0
    _first_word_us: Real = 0.0
    # The registers
    _operation: Annotated[int, number(7)] = 0
    _count: Annotated[int, number(ADDRESS)] = 0
    _address: Place = 0
    _location: Place = 0
    _skipping: Annotated[int, number(BIT_19)] = 0
    _data: Annotated[int | None, optional(ONE_WORD)] = None  # writing keeps one word ahead of the unit

    def _loaded(self) -> None:
        if not self.units.keys() >= {self._selected, self._backspacing and self._backspacing[0]} - {None}:
            raise ValueError("a unit is missing")

    def plug_in(self, number: int, cpu: Cpu, core: memoryview, schedule: Schedule) -> None:
        super().plug_in(number, cpu, core, schedule)
        self._unit = _NO_UNIT if self._selected is None else self.units[self._selected]
        for unit in self.units.values():
            unit._plug_in(self)

    def unit(self, address: int) -> Unit | None:
        """A drive is made when it is first wanted. Most never are, and each would slow every fork."""
        if address in _DRIVES and address not in self.units:
            self.attach(address, TapeDrive())
        return self.units.get(address)

    def attach(self, address: int, unit: Unit) -> None:
        self.units[address] = unit
        unit._plug_in(self)

    def describe(self) -> list[str]:
        lines = {
            address & 0o17: self.units[address]._describe() for address in _DRIVES if address in self.units
        }
        return [self._status(), *(f"{CHANNELS[self.number]}{n}  {line}" for n, line in lines.items() if line)]

    @property
    def obstacle(self) -> str | None:
        """What the channel is waiting for someone to attend to."""
        if self._state is not _State.UNIT_NOT_READY:
            return None
        if self._selected == READER:
            return "the card reader is empty"
        return f"tape {CHANNELS[self.number]}{self._unit_address & 0o17} is not ready"

    # What the processor asks

    def select(self, request: Request, unit: int) -> bool:
        if self._state is not _State.FREE:
            return self._queue(request, unit)
        address = _unit_of(unit)
        chosen = self.unit(address)
        transfers = request in _TRANSFERS
        if chosen is None or (transfers and not chosen.connect(unit, request == Request.WRS)):
            return super().select(request, unit)
        if transfers:
            self._operation = self._count = self._address = self._location = self._skipping = 0  # 9P01C
            self.cpu.command_trap &= ~self.bit | self.cpu.enabled  # 9IOTA: an enabled trap survives
        self._unit, self._selected, self._unit_address, self._request = chosen, address, unit, request
        self._state = _State.UNIT_NOT_READY
        self.cpu.busy |= self.bit
        self.signal(0)
        return True

    def _queue(self, request: Request, unit: int) -> bool:
        """The channel has room for one select that moves data and one that moves tape (Supnik's notes).

        Nothing is queued behind a card machine, the printer or the writing of a tape mark.
        """
        if (
            self._queued
            or (request in _TRANSFERS) == (self._request in _TRANSFERS)
            or self._selected not in _DRIVES
            or self._request == Request.WEF
        ):
            return False
        self._queued = request, unit
        return True

    def reset_and_load(self, place: int) -> bool:
        state = self._state
        connected = state is not _State.FREE and state is not _State.DISCONNECTED
        if connected and state in (_State.UNIT_NOT_READY, _State.WRITING_MARK):
            return False
        self._location = place
        self._fetch()
        if connected:
            self._obey()
        else:
            self.cpu.io_check = 1  # CTSS does this on purpose, to restore the registers
        return True

    def load(self, place: int) -> bool:
        if self._state is _State.AWAITING_LCH:
            return self.reset_and_load(place)
        return self._state in (_State.FREE, _State.DISCONNECTED) and super().load(place)

    def boot(self, unit: int) -> bool:
        """The load keys: read three words into 0, and go on with the first of them as the command."""
        self.select(Request.RDS, unit)
        if self._state is not _State.AWAITING_RCH:
            self._release()
            return False
        self._first_word_us = self.schedule.now_us - self._unit.word_us(2)  # the processor waits for them
        self._operation, self._count = IOCP, 3
        self._obey()
        return True

    def registers(self) -> int:
        return (
            self._operation << 33
            | (self._location & ADDRESS) << 18
            | self._skipping
            | self._address & ADDRESS
        )

    def diagnostic(self) -> int:
        return self._count << 18

    def sense(self, hub: int) -> bool:
        unit = self.units.get(PRINTER if hub >= 0o360 else PUNCH)
        return bool(unit and unit.sense(hub & 0o17))

    def reset(self) -> None:
        if self._length is not None:
            self._close_record()
        if self._backspacing and self.cpu.clock < self._backspacing[1]:
            self.units[self._backspacing[0]].cancel_backspace()  # CTSS's way to test that a drive is ready
        self._queued = self._backspacing = None
        self._release()
        super().reset()

    # Selection

    def signal(self, conditions: int) -> None:
        """Go on if the unit has become ready."""
        if self._state is not _State.UNIT_NOT_READY or not self._unit.ready:
            return
        self._backspacing = None
        if self._request in _TRANSFERS:
            self._state, self._writing = _State.AWAITING_RCH, self._request == Request.WRS
            self._first_word_us = self._unit.first_word_us(self.schedule.now_us)
            self._record_passed = False
            self._proceed()
        else:
            self._move_tape()

    def _move_tape(self) -> None:
        """The drive backspaces or rewinds by itself. Only a tape mark keeps the channel."""
        unit, marking = self._unit, self._request == Request.WEF
        unit.free_us = max(unit.free_us, self.schedule.now_us)
        if not unit.move(self._request, self._unit_address):
            self.cpu.beginning_of_tape |= self.bit
        elif self._request == Request.BSR and self._selected is not None:
            self._backspacing = self._selected, self.cpu.clock + _BACKSPACE_START
        if marking and unit.past_end:
            self.cpu.end_of_tape |= self.bit
        if marking and (delay := self._delay(unit.free_us)):
            self._state = _State.WRITING_MARK
            self.schedule.after(delay, self.number)
        else:
            self._release()

    def _release(self) -> None:
        self.schedule.cancel(self.number)
        self.cpu.busy &= ~self.bit
        self.cpu.command_trap |= self.bit * self._trap_due
        self._state, self._trap_due = _State.FREE, False
        if queued := self._queued:
            self._queued = None
            self.select(*queued)

    # Commands

    def _fetch(self) -> None:
        word = self.core[self._location]
        self._location = advance(self._location, 1)
        self._operation, self._count, self._skipping = word >> 33, word >> 18 & ADDRESS, word & BIT_19
        self._address, self._data = word & ADDRESS_AND_CORE, None
        if word & INDIRECT:
            self._address = self.core[self._address] & ADDRESS_AND_CORE

    def _obey(self) -> None:
        self._state = _State.OBEYING
        self._find_work()
        self._proceed()

    def _find_work(self, ended: bool = False) -> None:
        """Pass the command that has ended, and any that have nothing to wait for."""
        for _ in range(BURST):
            operation = self._operation
            if operation == TCH:
                self._location = self._address
            elif not ended and (self._count or self._data is not None or operation in (IORP, IORT)):
                return self._fill_data_register()
            elif operation not in (IORP, IOCP, IOSP):
                self._state = _State.DISCONNECTED if operation == IOCD else _State.AWAITING_LCH
                return None
            self._fetch()
            ended = False
        self._state, self.cpu.io_check = _State.DISCONNECTED, 1  # a loop: the unit's next word is missed
        return None

    def _fill_data_register(self) -> None:
        if self._writing and self._count and self._data is None:
            self._data = self.core[self._address]
            self._count_off(1)

    def _count_off(self, words: int) -> None:
        self._count -= words
        self._address = advance(self._address, words)

    # The unit's progress

    def _delay(self, time_us: float) -> int:
        """Instruction times from now."""
        instruction_us = self.schedule.instruction_us
        return max(0, ceil((time_us - self.schedule.now_us) / instruction_us)) if instruction_us else 0

    def _next_step_us(self) -> float:
        if self._length is None:
            return self._first_word_us
        if self._position < self._length:
            return self._first_word_us + self._unit.word_us(self._position)
        return self._first_word_us + self._unit.record_us(self._length)

    def _proceed(self) -> None:
        """Take the steps that are due, and ask to be woken for the next."""
        timed, delay = self.schedule.instruction_us, BURST
        for _ in range(BURST):
            state = self._state
            if state is _State.DISCONNECTED and self._length is None and self._record_passed:
                return self._release()
            if state is _State.AWAITING_LCH:
                delay = _LCH_WINDOW if timed else GRACE
                break
            if state is _State.AWAITING_RCH:
                delay = self._delay(self._first_word_us) if timed else GRACE
                break
            if timed and (wait := self._delay(self._next_step_us())):
                delay = wait
                break
            self._step()
        return self.schedule.after(delay, self.number)

    def wake(self) -> None:
        if self._state is _State.WRITING_MARK:
            return self._release()
        if self._state is not _State.OBEYING:
            self._trap_due |= self._state is _State.AWAITING_LCH
            self._state = _State.DISCONNECTED
        return self._proceed()

    def _step(self) -> None:
        if self._length is None:
            self._begin_record()
        elif self._position == self._length:
            self._end_record()
        elif self._state is _State.OBEYING and (self._count or self._data is not None):
            self._transmit(self._length - self._position)
        elif self._writing and self._unit.cuts_records:
            self._length = self._position
        else:
            self._position = self._length

    def _begin_record(self) -> None:
        cpu, unit = self.cpu, self._unit
        self._length, self._position = unit.begin() if unit.ready else None, 0
        if self._length is None:
            cpu.end_of_file |= self.bit * (not self._writing)
            cpu.io_check |= self._writing  # off the end of the reel
            self._state, self._record_passed = _State.DISCONNECTED, True
        elif unit.misread and self._state is _State.OBEYING:
            cpu.tape_check |= self.bit
            if cpu.enabled >> 18 & self.bit:  # 9IOTA: a check that may trap stops the transfer
                self._state = _State.DISCONNECTED

    def _transmit(self, room: int) -> None:
        """Move one word, or several while the processor is only waiting."""
        unit = self._unit
        words = min(room, self._count + (self._data is not None))
        if self.schedule.instruction_us:  # the last is kept back, so that the command ends on time
            words = max(1, words - 1) if self.cpu.waiting else 1
        if self._data is not None:
            unit.write(array("q", [self._data]))
            unit.write(self.from_core(self._address, words - 1))
            self._data = None
            self._count_off(words - 1)
        elif unit.echoes(self._position):
            words = 1
            unit.write(self.from_core(self._address, 1))
            self._count_off(1)
        else:
            arrived = unit.read(self._position, words)
            words = len(arrived)
            if not self._skipping:
                self.to_core(self._address, arrived)
            self._count_off(words)
        self._position += words
        if self.cpu.authentic:
            self.schedule.steal(words)
        if words < room or not self._count:
            self._find_work()

    def _end_record(self) -> None:
        self._close_record()
        self._first_word_us = self._unit.first_word_us(self.schedule.now_us)
        if self._state is _State.OBEYING:
            operation = self._operation  # 9B01A: on writing, IOSP and IOST heed only the count
            self._find_work(ended=operation in (IORP, IORT) or (operation >= IOSP and not self._writing))

    def _close_record(self) -> None:
        unit = self._unit
        unit.end()
        if self._writing and unit.past_end:
            self.cpu.end_of_tape |= self.bit
        unit.free_us = self._first_word_us + unit.rest_us(self._position)
        self._length, self._record_passed = None, True
