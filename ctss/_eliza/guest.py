"""The machine that an ELIZA runs on: a CTSS of its own, or a bare 7094."""

import math
import time
from typing import Protocol, Self

from emu7094 import Machine, Stop

from .._errors import TimedOutError
from .._line import LoopingError, State

_SLICE = 2_000_000  # instructions between looks at the deadline


class Guest(Protocol):
    @property
    def machine(self) -> Machine: ...

    @property
    def state(self) -> State: ...

    def fork(self) -> Self: ...

    def send(self, *lines: str) -> None: ...

    def run(self, limit: int) -> Stop: ...

    def read(self) -> str: ...


def run_until_input(guest: Guest, most_work: int, deadline: float = math.inf) -> None:
    """Run until the guest wants typing, or has stopped. `deadline` is by `time.monotonic`."""
    last = guest.machine.instructions + most_work
    while guest.run(min(_SLICE, last - guest.machine.instructions)) is Stop.LIMIT:
        if guest.machine.instructions >= last:
            raise LoopingError(f"ELIZA was still busy after {most_work:,} instructions.")
        if time.monotonic() > deadline:
            raise TimedOutError(
                "ELIZA had not answered in time, so that turn was taken back. Allow more time."
            )
