"""A copy of core B as one caller's program last had it.

Once a program waits for typing, CTSS may swap it out at any moment, so the copy is made while it runs.
"""

from .._line import State
from .._supervisor.runner import Runner
from .._supervisor.switchboard import Call

_CORE_B = 0o100000
# In instructions. Printing a line takes several times the first, and any reply several times the second.
_WHILE_IN_CORE, _OTHERWISE = 1500, 5000


class Portrait:
    def __init__(self, runner: Runner, call: Call) -> None:
        self._runner, self._call = runner, call
        self._core, self._is_wanted = b"", False

    def begin(self) -> None:
        self._core, self._is_wanted = b"", True
        self._runner.call(lambda: self._runner.machine.probe(self._look))

    def finish(self) -> bytes:
        """Eight bytes to the word, as in `Machine.core`; empty if the program has not run."""
        core, self._core, self._is_wanted = self._core, b"", False
        return core

    def _look(self) -> int | None:
        if not self._is_wanted or self._call.state is State.CLOSED:
            return None
        machine, kernel = self._runner.machine, self._runner.kernel
        if kernel.user_in_core != kernel.user_on(self._call.typewriter.number):
            return _OTHERWISE
        if machine.in_core_b:
            self._core = machine.core[_CORE_B:].tobytes()
        return _WHILE_IN_CORE
