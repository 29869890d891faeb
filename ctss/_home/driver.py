"""What keeps a CTSS running: a thread for the shared system, or the caller itself for a private one."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from .._line import Line
from .._supervisor.lines import Call
from .._supervisor.running import RunningCtss

Result = TypeVar("Result")


class DrivenLine(Line, Protocol):
    call: Call


class Driver(Protocol):
    ctss: RunningCtss

    def call(self, job: Callable[[], Result]) -> Result:
        """Do a job at a moment when the supervisor is settled."""

    def dial(self, limit: int) -> DrivenLine:
        """A new line, unless `limit` of them are in use."""

    def save(self) -> None:
        """Write the disks to their store."""
