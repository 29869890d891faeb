"""Saves the disks of a running CTSS to the host.

The machine's thread takes the disks as they are, with the kernel settled, and a thread of the saver's own
writes and syncs that. Whoever asks for a save meanwhile shares the next one.
"""

import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from emu7094 import MediaError

from .._errors import DiskError
from .._notices import progress, warn
from .._supervisor.running import RunningCtss
from . import pending
from .reels import Reels
from .storage import RUNNING

#: Done when a save has ended. Its result is None, or why the save failed.
Saving = Future[str | None]
_Write = Callable[[], None]
_WHEN_IDLE, _AT_LATEST = 0.1, 0.5  # seconds of idleness, and seconds after a change
_IN_MEMORY = (
    "CTSS has the latest changes only in memory, and loses them if it stops before they can be saved. "
    "Make room, or copy them to another disk with `ctss disk backup FILE`."
)


class Saver:
    """For the machine's thread."""

    def __init__(self, ctss: RunningCtss, reels: Reels | None, after_each: Callable[[], None]) -> None:
        """`after_each` is called in the saver's thread."""
        self._ctss, self._disks, self._kernel = ctss, ctss.files.disks, ctss.kernel
        self._reels = reels
        self._calls, self._taken = self._kernel.directory_calls, self._in_core()
        self._due_at = self._due_if_idle_at = math.inf
        self._last, self._next, self._is_asked = Saving(), Saving(), False
        self._last.set_result(None)
        #: Why the last save failed, if it did. For any thread.
        self.failure: str | None = None
        self._writes: queue.SimpleQueue[tuple[list[_Write], Saving] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write, args=(after_each,), name="saver", daemon=True)
        self._thread.start()

    def ask(self) -> Saving:
        """The save that will hold everything as it is now."""
        self._is_asked = self._is_asked or self._has_changes()
        return self._next if self._is_asked else self._last

    def look(self, idle: bool, is_bad_moment: bool = False) -> float:
        """Begin a save if it is time. Returns the seconds until it should look again."""
        if self._due_at == math.inf and not (self._is_asked or self._has_changes()):
            return math.inf
        now = time.monotonic()
        self._due_at = min(self._due_at, now + _AT_LATEST)
        is_quiet = idle and not self.failure
        self._due_if_idle_at = min(self._due_if_idle_at, now + _WHEN_IDLE) if is_quiet else math.inf
        soonest = now if self._is_asked else self._due_if_idle_at
        if (wait := min(self._due_at, math.inf if is_bad_moment else soonest) - now) > 0:
            return wait
        if self._last.done():
            writes = [*self._begin_saving_reels(), begin_save(self._ctss)]
            self._calls, self._taken = self._kernel.directory_calls, self._in_core()
            self._due_at = self._due_if_idle_at = math.inf
            self._last, self._next, self._is_asked = self._next, Saving(), False
            self._writes.put((writes, self._last))
        return _AT_LATEST

    def _begin_saving_reels(self) -> list[_Write]:
        """They go first, so that no directory names a file that is not yet on its tape."""
        return [self._reels.begin_save()] if self._reels else []

    def _in_core(self) -> tuple[object, dict[str, str]]:
        return self._kernel.unwritten(), dict(self._disks.labels)

    def _has_changes(self) -> bool:
        if self.failure or self._disks.unsaved or self._disks.labels != self._taken[1]:
            return True
        if self._reels and self._reels.unsaved():
            return True
        if self._calls != self._kernel.directory_calls and self._kernel.unwritten() != self._taken[0]:
            return True
        self._calls = self._kernel.directory_calls
        return False

    def _write(self, after_each: Callable[[], None]) -> None:
        while job := self._writes.get():
            writes, saving = job
            try:
                for write in writes:
                    write()
            except MediaError as error:
                if not self.failure:
                    warn(f"{error} {_IN_MEMORY}")
                self.failure = f"{error} {_IN_MEMORY}"
            else:
                if self.failure:
                    progress("The disks are being saved again, and nothing was lost.")
                self.failure = None
            saving.set_result(self.failure)
            after_each()

    def save_as_clean(self) -> None:
        """After CTSS has shut down. Raises an error only if changes are lost that someone waited for."""
        self._finish_writing()
        labels = self._disks.labels
        self._disks.labels = {name: labels[name] for name in labels.keys() - {RUNNING, pending.LABEL}}
        try:
            for write in self._begin_saving_reels():
                write()
            self._disks.save()
        except MediaError as error:
            self._disks.labels = labels
            if self.failure or self._is_asked:
                raise DiskError(f"{error} The changes since then are lost.") from None
            warn(f"{error} Nothing was lost, but the next start will have to check the disks.")
        self._next.set_result(None)

    def close(self, failure: str) -> None:
        """Whoever still waits is told of the failure."""
        self._finish_writing()
        if not self._next.done():
            self._next.set_result(failure)

    def _finish_writing(self) -> None:
        self._writes.put(None)
        self._thread.join()


def begin_save(ctss: RunningCtss) -> Callable[[], None]:
    """See `Disks.begin_save`."""
    # When the disks take time, a file's tracks may be free while it is still being deleted.
    return pending.begin_save(ctss.files, None if ctss.machine.has_authentic_timing else ctss.kernel.is_free)
