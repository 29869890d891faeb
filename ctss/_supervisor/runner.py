"""The thread that runs CTSS. Nothing else touches the machine: other threads hand it jobs."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime, timedelta
from typing import Any, Protocol, TypeVar

from emu7094 import Disks, MediaError, Pacer, Stop

from .._disk.storage import RUNNING
from .._errors import DiskError, FullError, HungUpError
from .._notices import warn
from .operator import Operator
from .switchboard import Call, Switchboard

_Result = TypeVar("_Result")
_SAVE_WHEN_IDLE, _SAVE_AT_LATEST = 0.1, 0.5  # seconds after a track changes
_DIALLING_TRIES = 300
_CONSOLE_LINES = 200
_EPOCH = datetime(1970, 1, 1)


class Debugger(Protocol):
    @property
    def paused(self) -> bool: ...

    def notify(self, stop: Stop) -> None: ...

    def release(self) -> None: ...


class Runner:
    def __init__(
        self, disks: Disks, authentic: bool = False, now: Callable[[], datetime] = datetime.now
    ) -> None:
        """Boot CTSS. `now` is local time, so that CTSS follows the changes to and from summer time."""
        self._booted_at = now().replace(microsecond=0)
        self._operator = Operator(disks, self._booted_at)
        self.machine, self._disks = self._operator.machine, disks
        self._pacer = Pacer(self.machine, lambda: (now() - _EPOCH).total_seconds())
        disks.labels[RUNNING] = "yes"
        disks.save()
        self.kernel = self._operator.boot()
        if authentic:
            self._pacer.slow_down()
        else:
            self.kernel.shorten_quantum()
        self.switchboard = Switchboard(self._operator.typewriters, self.kernel, self.wake)
        #: The last lines on the operator's printer.
        self.console: deque[str] = deque(maxlen=_CONSOLE_LINES)
        #: Called in the machine's thread after each slice of instructions, with why it ended.
        self.observers: list[Callable[[Stop], None]] = []
        #: While an operator's console has paused it, the machine stands still, but jobs are done.
        self.debugger: Debugger | None = None
        self._year, self._authentic = self._booted_at.year, authentic
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._accepting = threading.Lock()
        self._failure: str | None = None
        self._stopping = self._cannot_save = False
        self._changed_at: float | None = None
        self._thread = threading.Thread(target=self._main, name="7094", daemon=True)
        self._thread.start()

    @property
    def now(self) -> datetime:
        """The time by CTSS's clock."""
        return self._booted_at + timedelta(seconds=self.machine.ticks / 60)

    def wake(self) -> None:
        self._jobs.put(None)

    def call(self, job: Callable[[], _Result]) -> _Result:
        """Do a job in the machine's thread, at a moment when the supervisor is settled or paused."""
        future: Future[_Result] = Future()
        with self._accepting:
            if self._failure:
                raise HungUpError(self._failure)
            self._jobs.put((job, future))
        return future.result()

    def dial(self, limit: int) -> Call:
        for _ in range(_DIALLING_TRIES):
            if call := self.call(lambda: self.switchboard.dial(limit)):
                return call
            time.sleep(0.01)
        raise FullError("CTSS is still logging out the last callers. Try again in a moment.")

    def stop(self) -> None:
        """Shut CTSS down, and save the disks as clean."""
        self._stopping = True
        self.wake()
        self._thread.join()
        if RUNNING in self._disks.labels:
            raise DiskError(f"{self._failure} The next start will check the disks.")

    def _main(self) -> None:
        failure = "CTSS has been shut down."
        try:
            while not self._stopping:
                self._do_jobs(None if self.debugger and self.debugger.paused else self._step())
            self._shut_down()
        except (DiskError, MediaError) as error:
            failure = str(error)
        except BaseException:
            failure = "The emulator failed; please report the traceback that it printed."
            raise
        finally:
            with self._accepting:
                self._failure = failure
            self.switchboard.hang_up_all()
            while not self._jobs.empty():
                if job := self._jobs.get():
                    job[1].set_exception(HungUpError(failure))

    def _do_jobs(self, rest: float | None) -> None:
        """Rest until a job comes. One job at a time, for the last may have left the supervisor unsettled."""
        try:
            job = self._jobs.get(rest != 0, rest)
            while job is None:
                job = self._jobs.get_nowait()
        except queue.Empty:
            return
        try:
            job[1].set_result(job[0]())
        except Exception as error:
            job[1].set_exception(error)

    def _step(self) -> float:
        """Run for a moment, and return for how many seconds there is nothing to do."""
        machine, kernel = self.machine, self.kernel
        before = machine.instructions
        stop, rest = self._pacer.step()
        for observer in self.observers:
            observer(stop)
        stop = self._settle(stop)
        if stop not in (Stop.IDLE, Stop.LIMIT):
            return self._stand_still(stop)
        if machine.printer.lines:
            self.console.extend(machine.printer.lines)
            machine.printer.lines.clear()
        if (now := self.now).year != self._year and now.second:
            kernel.start_year(now)
            self._year = now.year
        if not self._authentic:
            kernel.age_directory_cache()
        stirred = self.switchboard.serve(machine.instructions - before, machine.ticks) | kernel.wake()
        self._save(stop is Stop.IDLE and not stirred)
        if stirred:
            return 0
        return rest if self._changed_at is None else min(rest, _SAVE_WHEN_IDLE)

    def _settle(self, stop: Stop) -> Stop:
        for _ in range(50_000):
            if stop not in (Stop.IDLE, Stop.LIMIT) or self.kernel.settled:
                return stop
            self.kernel.end_midnight_loop()
            stop = self.machine.run(2000)
        raise DiskError(f"CTSS is stuck at {self.machine.ic:05o}.")

    def _stand_still(self, stop: Stop) -> float:
        if stop is Stop.HALT:
            last = "\n".join([*self.console, *self.machine.printer.lines][-5:])
            raise DiskError(f"CTSS halted at {self.machine.halted_at:05o}. Its printer said:\n{last}\n")
        if self.debugger:
            self.debugger.notify(stop)
        return 0

    def _save(self, idle: bool) -> None:
        """Best when idle, for then no file is half changed."""
        if not self._disks.unsaved:
            return
        now = time.monotonic()
        self._changed_at = self._changed_at or now
        if now - self._changed_at < (_SAVE_WHEN_IDLE if idle else _SAVE_AT_LATEST):
            return
        try:
            self._disks.save()
            self._changed_at, self._cannot_save = None, False
        except MediaError as error:
            if not self._cannot_save:
                warn(f"{error} CTSS goes on from memory, and will save as soon as it can.")
            self._changed_at, self._cannot_save = now + 1, True

    def _shut_down(self) -> None:
        if self.debugger:
            self.debugger.release()
        self.switchboard.hang_up_all()
        self._operator.shut_down()
        del self._disks.labels[RUNNING]
        try:
            self._disks.save()
        except MediaError:
            self._disks.labels[RUNNING] = "yes"
            raise
