"""The thread that runs the shared CTSS by the wall clock. Other threads hand it jobs."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from emu7094 import Disks, MediaError, Stop

from .._errors import DiskError, FullError, HungUpError
from .._line import Output, State
from .._supervisor.lines import Call, Lines
from .._supervisor.running import UNDISTURBED, RunningCtss
from .reels import Reels
from .saver import Saver, Saving
from .storage import RUNNING

Result = TypeVar("Result")
_DIALLING_TRIES = 300
_MOST_UNREAD = 16_384  # characters
_UNSAVED = (
    "Not saved: the computer that runs CTSS cannot write to its disk, which may be full. "
    "Your latest changes are lost if CTSS stops before that is put right. Tell whoever runs it."
)


class Debugger(Protocol):
    @property
    def paused(self) -> bool: ...

    def notify(self, stop: Stop) -> None: ...

    def release(self) -> None: ...


class SharedLine:
    """A call, for any thread. The machine's thread holds `lock` while it attends to the lines.

    The end of a command is held back until the disks have been saved, except from the file agent.
    """

    def __init__(self, call: Call, lock: threading.Lock, wake: Callable[[], None], is_agent: bool) -> None:
        self.is_agent = is_agent
        self._saving: Saving | None = None
        self._seen: tuple[int, State] | None = None
        self.call, self.news, self._wake = call, threading.Condition(lock), wake
        self._notify: Callable[[], object] | None = None

    def send(self, *lines: str) -> None:
        self._do(lambda: self.call.send(*lines))

    def count_chores(self, change: int) -> None:
        self._do(lambda: self.call.count_chores(change))

    def when_news(self, notify: Callable[[], object]) -> None:
        with self.news:
            self._notify = notify
            self.tell_any_news()

    def hold_for_saving(self, lines: Lines, saver: Saver) -> None:
        """With the lock held, and the kernel settled."""
        call = self.call
        if call.has_news and not self.is_agent and self._seen != (call.characters, call.state):
            self._seen = call.characters, call.state
            if lines.has_no_command(call):
                self._saving = saver.ask()

    def _has_news(self) -> bool:
        return self.call.has_news and (self._saving is None or self._saving.done())

    def tell_any_news(self) -> None:
        """With the lock held."""
        if self._has_news():
            self.news.notify_all()
            notify, self._notify = self._notify, None
            if notify:
                notify()

    def read(self, timeout: float | None = None) -> Output:
        with self.news:
            if not self.news.wait_for(self._has_news, timeout) and self.call.has_news:
                return Output("", State.BUSY, self.call.work, is_news=False)
            output = self.call.read()
            if self._saving and self._saving.done() and output.state is not State.BUSY:
                saving, self._saving = self._saving, None
                output = replace(output, refusal=DiskError(_UNSAVED)) if saving.result() else output
        if self.call.is_held:
            self._wake()
        return output

    def interrupt(self) -> None:
        self._do(self.call.interrupt)

    def quit(self) -> None:
        self._do(self.call.quit)

    def close(self) -> None:
        self._do(self.call.close)

    def _do(self, action: Callable[[], None]) -> None:
        with self.news:
            action()
            self.tell_any_news()
        self._wake()


class MachineThread:
    def __init__(self, disks: Disks, now: Callable[[], datetime]) -> None:
        self.ctss = RunningCtss(disks, now())
        self._pacer = self.ctss.pacer(now)
        #: While an operator's console has paused it, the machine stands still, but jobs are done.
        self.debugger: Debugger | None = None
        self._lines, self._lines_lock = WeakSet[SharedLine](), threading.Lock()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._accepting = threading.Lock()
        self._rest = 0.0  # seconds for which the pacer has nothing to do
        self._failure: str | None = None
        self._stopping = self._is_shut_down = False
        self._thread = threading.Thread(target=self._main, name="7094", daemon=True)

    def start(self, authentic: bool = False, reels: Reels | None = None) -> None:
        """Boot CTSS, and keep it running."""
        disks = self.ctss.files.disks
        disks.labels[RUNNING] = "yes"
        disks.save()
        self.ctss.boot(authentic)
        if reels:  # through a function, which a fork does not copy
            self.ctss.tapes.rack = lambda directory, reel: reels.fetch(directory, reel)
        self._saver = Saver(self.ctss, reels, self._after_saving)
        if authentic:
            self._pacer.slow_down()
        self._thread.start()

    def call(self, job: Callable[[], Result]) -> Result:
        """Do a job in the machine's thread, at a moment when the supervisor is settled or paused."""
        future: Future[Result] = Future()
        with self._accepting:
            if self._failure:
                raise HungUpError(self._failure)
            self._jobs.put((job, future))
        return future.result()

    def dial(self, limit: int, is_agent: bool = False) -> SharedLine:
        for _ in range(_DIALLING_TRIES):
            if line := self.call(lambda: self._dial(limit, is_agent)):
                return line
            time.sleep(0.01)
        raise FullError("CTSS is still logging out the last callers. Try again in a moment.")

    def save(self) -> None:
        """Wait until everything so far is on the medium."""
        if failure := self.call(self._saver.ask).result():
            raise DiskError(failure)

    def check_saving(self) -> None:
        if failure := self._saver.failure:
            raise DiskError(failure)

    def stop(self) -> None:
        """Shut CTSS down, and save the disks as clean."""
        self._stopping = True
        self._wake()
        self._thread.join()
        if not self._is_shut_down:
            raise DiskError(f"{self._failure} The next start will check the disks.")

    def _wake(self) -> None:
        self._jobs.put(None)

    def _after_saving(self) -> None:
        self._with_lines(lambda: None)
        self._wake()

    # In the machine's thread

    def _dial(self, limit: int, is_agent: bool) -> SharedLine | None:
        if (call := self.ctss.lines.dial(limit, _MOST_UNREAD)) is None:
            return None
        line = SharedLine(call, self._lines_lock, self._wake, is_agent)
        with self._lines_lock:
            self._lines.add(line)
        return line

    def _main(self) -> None:
        failure = "CTSS has been shut down."
        try:
            while not self._stopping:
                is_paused = self.debugger and self.debugger.paused
                self._do_jobs(self._stand_still() if is_paused else self._step())
            self._shut_down()
        except (DiskError, MediaError) as error:
            failure = str(error)
        except BaseException:
            failure = "The emulator failed; please report the traceback that it printed."
            raise
        finally:
            with self._accepting:
                self._failure = failure
            self._saver.close(failure)
            self._with_lines(self.ctss.lines.hang_up_all)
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

    def _stand_still(self) -> float | None:
        """A paused kernel may be in the middle of a change, and then there is nothing sound to save."""
        return min(self._saver.look(idle=True), 1.0) if self.ctss.kernel.settled else None

    def _step(self) -> float:
        """Run for a moment, and return for how many seconds there is nothing to do."""
        stop, self._rest = self._pacer.step()
        stop = self.ctss.settle(stop, self._keep_pace if self.ctss.machine.has_authentic_timing else None)
        if stop not in UNDISTURBED:
            if self.debugger:
                self.debugger.notify(stop)
            return 0
        has_work = self._with_lines(self._attend)
        with self._lines_lock:  # between deleting a file and naming its successor, the agent has left neither
            is_bad_moment = any(line.is_agent and line.call.state is State.BUSY for line in self._lines)
        next_look = self._saver.look(stop is Stop.IDLE and not has_work, is_bad_moment)
        return 0 if has_work else min(self._rest, next_look)

    def _attend(self) -> bool:
        has_work = self.ctss.attend()
        for line in self._lines:
            line.hold_for_saving(self.ctss.lines, self._saver)
        return has_work

    def _keep_pace(self) -> Stop:
        """A real supervisor is at work for seconds on end, and the typewriters print meanwhile."""
        self._with_lines(self.ctss.lines.collect)
        time.sleep(self._rest)
        stop, self._rest = self._pacer.step()
        return stop

    def _with_lines(self, work: Callable[[], Result]) -> Result:
        with self._lines_lock:
            result = work()
            for line in self._lines:
                line.tell_any_news()
        return result

    def _shut_down(self) -> None:
        if self.debugger:
            self.debugger.release()
        self._with_lines(self.ctss.shut_down)
        self._saver.save_as_clean()
        self._is_shut_down = True
