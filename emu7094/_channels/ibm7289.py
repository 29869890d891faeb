"""The 7289 channel and its two drums, on which CTSS swaps core images.

After a select, RCH points at a word that gives the drum address, and 7607 commands follow that.
Unlike a 7607, it traps when an IOCD ends. No manual was at hand: this is what CTSS's drum routine expects.
"""

from .._cpu.state import ADDRESS, CORE_B, Cpu, Request
from .._schedule import Schedule
from .channel import ADDRESS_AND_CORE, BURST, Channel, advance
from .ibm7607 import IOCD, TCH

_FIELDS = 8  # logical drums 1-6 are real


class DrumChannel(Channel):
    def __init__(self, number: int, cpu: Cpu, core: memoryview, schedule: Schedule) -> None:
        super().__init__(number, cpu, core, schedule)
        self._fields: dict[int, memoryview] = {}
        self._selected: Request | None = None

    def select(self, request: Request, unit: int) -> bool:
        self._selected = request
        self.cpu.command_trap &= ~self.bit
        return True

    def reset_and_load(self, place: int) -> bool:
        if self._selected is None:
            return super().reset_and_load(place)
        word = self.core[place]
        field, position = self._field((word >> 30 & 3) * _FIELDS + (word >> 18 & 7)), word & ADDRESS
        place = advance(place)
        for _ in range(BURST):
            command, place = self.core[place], advance(place)
            operation, address = command >> 33, command & ADDRESS_AND_CORE
            if operation == TCH:
                place = address
                continue
            count = min(command >> 18 & ADDRESS, CORE_B - position)
            if self._selected == Request.WRS:
                field[position : position + count] = self.from_core(address, count)
            else:
                self.to_core(address, field[position : position + count])
            position += count
            if operation == IOCD:
                break
        self._selected = None
        self.cpu.command_trap |= self.bit
        return True

    def _field(self, number: int) -> memoryview:
        if number not in self._fields:
            self._fields[number] = memoryview(bytearray(8 * CORE_B)).cast("q")
        return self._fields[number]

    def reset(self) -> None:
        self._selected = None
        super().reset()
