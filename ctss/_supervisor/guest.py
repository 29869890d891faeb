"""A program's machine, with one typewriter: a CTSS of its own, or a bare 7094."""

from typing import Protocol, Self

from emu7094 import Machine, Stop

from .._line import LoopingError, State


class Guest(Protocol):
    @property
    def machine(self) -> Machine: ...

    @property
    def state(self) -> State: ...

    def fork(self) -> Self: ...

    def send(self, *lines: str) -> None: ...

    def run(self, limit: int) -> Stop: ...

    def read(self) -> str: ...


def run_until_input(guest: Guest, most_work: int) -> None:
    """Run until the guest wants typing, or has stopped."""
    if guest.run(most_work) is Stop.LIMIT:
        raise LoopingError(f"The program was still busy after {most_work:,} instructions.")
