"""Saves the disks of a running CTSS to the host. For the machine's thread, with the kernel settled."""

import math
import time

from emu7094 import MediaError

from .._notices import warn
from .._supervisor.running import RunningCtss
from . import pending
from .storage import RUNNING

_WHEN_IDLE, _AT_LATEST = 0.1, 0.5  # seconds of idleness, and seconds after a change


class Saver:
    def __init__(self, ctss: RunningCtss) -> None:
        files, kernel = ctss.files, ctss.kernel
        self._files, self._disks, self._kernel = files, files.disks, kernel
        self._machine, self._calls_saved = ctss.machine, kernel.directory_calls
        self._due_at = self._due_if_idle_at = math.inf
        self._is_failing = False

    def look(self, idle: bool) -> float:
        """Save if it is time, which is best when idle. Returns the seconds until it should look again."""
        if self._due_at == math.inf and not self._has_changes():
            return math.inf
        now = time.monotonic()
        self._due_at = min(self._due_at, now + _AT_LATEST)
        is_quiet = idle and not self._is_failing
        self._due_if_idle_at = min(self._due_if_idle_at, now + _WHEN_IDLE) if is_quiet else math.inf
        if (wait := min(self._due_at, self._due_if_idle_at) - now) > 0:
            return wait
        try:
            self.save()
        except MediaError as error:
            if not self._is_failing:
                warn(f"{error} CTSS goes on from memory, and will save as soon as it can.")
            self._due_at, self._is_failing = math.inf, True
        return _AT_LATEST

    def _has_changes(self) -> bool:
        return self._calls_saved != self._kernel.directory_calls or self._disks.unsaved > 0

    def save(self) -> None:
        # When the disks take time, a file's tracks may be free while it is still being deleted.
        pending.save(self._files, None if self._machine.has_authentic_timing else self._kernel.is_free)
        self._calls_saved, self._is_failing = self._kernel.directory_calls, False
        self._due_at = self._due_if_idle_at = math.inf

    def save_as_clean(self) -> None:
        """After CTSS has shut down."""
        labels = self._disks.labels
        self._disks.labels = {name: labels[name] for name in labels.keys() - {RUNNING, pending.LABEL}}
        try:
            self._disks.save()
        except MediaError:
            self._disks.labels = labels
            raise
