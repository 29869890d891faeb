"""The 7607 data channel, for tapes, cards and the printer.

A command has its operation in S, 1, 2, its count in 3-17, "read without storing" in 19, and an address.
Words move as soon as a command asks for them. Only the waits for the processor take time.
"""

from array import array

from .._cpu.state import ADDRESS, Cpu, Request
from .._devices.unit import Unit
from .._schedule import Schedule
from .channel import ADDRESS_AND_CORE, BIT_19, BURST, INDIRECT, Channel, advance

IOCD, TCH, IORP, IORT, IOCP, IOCT, IOSP, IOST = range(8)
#: How long the channel waits for RCH after a select, and for LCH after an IOxT.
GRACE = 100
_BINARY = 0o20  # in a tape's address


class DataChannel(Channel):
    def __init__(self, number: int, cpu: Cpu, core: memoryview, schedule: Schedule) -> None:
        super().__init__(number, cpu, core, schedule)
        self.units: dict[int, Unit] = {}
        self._unit: Unit | None = None  # the one selected
        self._writing = self._binary = self._started = self._awaiting_load = False
        self._record: array[int] | None = None
        self._position = 0
        self._operation = self._count = self._address = self._location = self._skipping = 0

    def select(self, request: Request, unit: int) -> bool:
        if self._unit:
            return False
        is_tape = unit & 0o740 == 0o200
        chosen = self.units.get(unit & ~_BINARY if is_tape else unit & ~0o3 | 1)
        if chosen is None or not chosen.ready:
            return super().select(request, unit)
        if request not in (Request.RDS, Request.WRS):
            if not chosen.move(request):
                self.cpu.beginning_of_tape |= self.bit
            return True
        self._unit, self._writing, self._binary = chosen, request == Request.WRS, bool(unit & _BINARY)
        self._started = False
        self.cpu.command_trap &= ~self.bit
        self.cpu.busy |= self.bit
        self.schedule.after(GRACE, self._time_out)
        return True

    def reset_and_load(self, place: int) -> bool:
        self._location = place
        self._fetch()
        if self._unit:
            self._resume()
        else:
            self.cpu.io_check = 1  # CTSS does this on purpose, to restore the registers
        return True

    def load(self, place: int) -> bool:
        if self._awaiting_load:
            return self.reset_and_load(place)
        return False if self._unit and self._started else super().load(place)

    def boot(self, unit: int) -> None:
        """The load keys: read three words into 0, and go on with the first of them as the command."""
        self.select(Request.RDS, unit)
        self._operation, self._count, self._address, self._location, self._skipping = IOCP, 3, 0, 0, 0
        if self._unit:
            self._resume()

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
        unit = self.units.get(0o361 if hub >= 0o360 else 0o341)
        return bool(unit and unit.sense(hub & 0o17))

    def reset(self) -> None:
        self._disconnect()
        super().reset()

    def _fetch(self) -> None:
        word = self.core[self._location]
        self._location = advance(self._location)
        self._operation, self._count, self._skipping = word >> 33, word >> 18 & ADDRESS, word & BIT_19
        self._address = word & ADDRESS_AND_CORE
        if word & INDIRECT:
            self._address = self.core[self._address] & ADDRESS_AND_CORE

    def _resume(self) -> None:
        self.schedule.cancel(self._time_out)
        self._started, self._awaiting_load = True, False
        for _ in range(BURST):
            if self._operation == TCH:
                self._location = self._address
            elif not (self._write() if self._writing else self._read()):
                self.cpu.end_of_file |= self.bit
                return self._disconnect()
            elif self._operation == IOCD:
                return self._disconnect()
            elif self._operation in (IORT, IOCT, IOST):
                self._awaiting_load = True
                return self.schedule.after(GRACE, self._time_out)
            self._fetch()
        return self.schedule.after(BURST, self._resume)

    def _read(self) -> bool:
        """Obey one command. False at the end of a file."""
        to_end_of_record = self._operation in (IORP, IORT)
        while self._count or to_end_of_record:
            if self._record is None and not self._next_record():
                return False
            assert self._record is not None
            words = self._record[self._position : self._position + self._count]
            if not self._skipping:
                self.to_core(self._address, words)
            self._moved(len(words))
            if self._count or to_end_of_record:
                self._record = None
                if self._operation not in (IOCD, IOCP, IOCT):
                    break
        return True

    def _next_record(self) -> bool:
        assert self._unit
        self._record, self._position = self._unit.read(), 0
        if self._record is not None and not self._unit.parity_agrees(self._binary):
            self.cpu.tape_check |= self.bit
        return self._record is not None

    def _write(self) -> bool:
        if self._record is None:
            self._record = array("q")
        self._record.frombytes(self.from_core(self._address, self._count).cast("B"))
        self._moved(self._count)
        if self._operation in (IORP, IORT):
            self._end_record()
        return True

    def _moved(self, words: int) -> None:
        self._position += words
        self._count -= words
        self._address = advance(self._address, words)

    def _end_record(self) -> None:
        if self._unit and self._writing and self._record is not None:
            self._unit.write(self._record, self._binary)
        self._record = None

    def _time_out(self) -> None:
        if self._awaiting_load:
            self.cpu.command_trap |= self.bit
        elif self._writing:
            self._record = array("q")  # the printer gives a blank line
        elif not self._next_record():
            self.cpu.end_of_file |= self.bit
        self._disconnect()

    def _disconnect(self) -> None:
        self._end_record()
        self.schedule.cancel(self._time_out)
        self.schedule.cancel(self._resume)
        self._unit, self._awaiting_load = None, False
        self.cpu.busy &= ~self.bit
