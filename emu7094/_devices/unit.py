"""What a 7607 asks of a unit. Units deal in whole records."""

from array import array

from .._cpu.state import Request


class Unit:
    @property
    def ready(self) -> bool:
        return True

    def read(self) -> "array[int] | None":
        """The next record, or None at the end of a file."""
        return None

    def parity_agrees(self, binary: bool) -> bool:
        """Whether the record just read was written in this mode."""
        return True

    def write(self, words: "array[int]", binary: bool) -> None:
        """Take one record."""

    def move(self, request: Request) -> bool:
        """Backspace, rewind and the like. False if the beginning of the tape was in the way."""
        return True

    def sense(self, hub: int) -> bool:
        """Pulse an exit hub of the control panel; hub 0 tests the entry hub."""
        return False
