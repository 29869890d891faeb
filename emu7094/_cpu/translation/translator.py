"""Decides what to translate and when. A process has one translator, for all of its machines and threads."""

import ctypes
import os
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from itertools import count

from ..._errors import Error
from .. import host
from ..code_cache import CodeCache
from ..sampling import ADDRESS_SHIFT, Sample, take_sample
from ..state import NEVER, SAMPLE_LENGTH, Cpu, Request
from .background import Background
from .frame import Steps
from .library import Library, new_table
from .rehearsal import Rehearsal
from .store import Translation

SWITCH = "EMU7094_TRANSLATE"
_PERIOD = 100_000  # interpreted instructions from one sample to the next
_LOOK_EVERY = 4  # samples between looks at the cache, each of which takes 0.15 ms once it is well used
_LOOP_SAMPLES, _LOOP_WORDS = 36, 128  # so many samples within so few words are translated on the spot
#: Samples before the background is asked. It gets the later half, for the earlier are often of a loader.
_FIRST_BATCH, _LARGEST_BATCH = 240, 500
#: Shares of the work that is translated. Past the first, no machine is held up for more. Past the second,
#: what is left is mostly what steps decline, and translating it would only break up the regions round it.
_URGENT, _ENOUGH = 0.6, 0.95
_MOST_LOADED = 2000  # code is never unloaded
_SAMPLE = Request.SAMPLE.value
_NO_TRANSLATIONS = new_table()


class Translator:
    def __init__(self, entry: int, steps: Future[Steps], cache: CodeCache) -> None:
        """`entry` is the address of the compiled `loop.run`, which takes the address of a processor."""
        self._run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(entry)
        self._run_locked = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(entry)
        self.steps = steps
        self.library = Library(cache)
        self.background = Background(cache.core_file)
        self._samples: deque[Sample] = deque(maxlen=_LARGEST_BATCH)  # since a translation last arrived
        self._began_at, self._patience = 0, _FIRST_BATCH  # in samples
        self._sample_numbers, self._scatter = count(), count(step=61_803)

    def runner(self, cpu: Cpu) -> Callable[[], None]:
        run, setting = partial(self._run, ctypes.addressof(cpu)), os.environ.get(SWITCH) or "auto"
        if setting not in ("auto", "always", "never"):
            raise Error(f"{SWITCH} is {setting!r}. Set it to auto, always or never.")
        cpu.translations = ctypes.addressof(_NO_TRANSLATIONS if setting == "never" else self.library.table)
        cpu.sample_at = NEVER
        if setting == "never":
            return run
        if setting == "always":
            return Rehearsal(cpu, self._run, partial(_unless_busy, self._translate)).run

        run_locked = partial(self._run_locked, ctypes.addressof(cpu))
        instructions, translated = cpu.instructions, cpu.translated  # at the last sample

        def run_sampled() -> None:
            """Most runs soon come back for a channel, so only a long one lets other threads in."""
            nonlocal instructions, translated
            cpu.locked = 1
            run_locked()
            while cpu.request >= _SAMPLE:
                if cpu.request == _SAMPLE:
                    share = (cpu.translated - translated) / max(cpu.instructions - instructions, 1)
                    instructions, translated = cpu.instructions, cpu.translated
                    sample = take_sample(cpu)
                    _sample_after(cpu, _PERIOD // 2 + self._scattered())
                    _unless_busy(self._consider, sample, cpu, share)
                cpu.locked = cpu.request = 0
                run()

        _sample_after(cpu, self._scattered())
        if self._may_load:
            self.library.install_stored(cpu.core)
        return run_sampled

    @property
    def _may_load(self) -> bool:
        return len(self.library) < _MOST_LOADED and self.steps.done()

    def _scattered(self) -> int:
        """Less than a period. At even intervals, samples of a loop or of brief forks would all be alike."""
        return next(self._scatter) % _PERIOD

    def _consider(self, sample: Sample, cpu: Cpu, share: float) -> None:
        """`share` is how much of the work since the last sample was translated already."""
        number, samples = next(self._sample_numbers), self._samples
        samples.append(sample)
        if number % _LOOK_EVERY or not self._may_load:
            return
        if self.library.install_stored(cpu.core):
            self._patience = min(self._patience, _LARGEST_BATCH)
        elif number % (_LOOP_SAMPLES // 3) == 0 and share < _URGENT and _is_small_loop(samples):
            self._translate_now([*samples][-_LOOP_SAMPLES::3])
        elif number - self._began_at < self._patience or share > _ENOUGH:
            return
        elif self.background.offer([*samples][-self._patience // 2 :]):
            self._patience *= 2  # so that what cannot be translated is tried ever less often
            self.library.await_displaced()
        samples.clear()
        self._began_at = number

    def _translate(self, samples: list[Sample], **bounds: int) -> list[Translation]:
        from . import machine_code, regions  # most starts never need these

        steps = self.steps.result()
        planned = regions.plan(samples, steps, **bounds)
        translations = [machine_code.translate(region, steps) for region in planned]
        for translation in translations:
            self.library.install(translation)
        return translations

    def _translate_now(self, samples: list[Sample]) -> None:
        for translation in self._translate(
            samples, least_region_runs=SAMPLE_LENGTH, most_words=2 * _LOOP_WORDS
        ):
            translation.write(self.library.cache)


def _unless_busy(work: Callable[..., object], *arguments: object) -> None:
    """No machine waits while another thread translates."""
    if host.LLVM.acquire(blocking=False):
        try:
            work(*arguments)
        finally:
            host.LLVM.release()


def _sample_after(cpu: Cpu, interpreted: int) -> None:
    cpu.sample_at = cpu.instructions - cpu.translated + interpreted


def _is_small_loop(samples: deque[Sample]) -> bool:
    if len(samples) < _LOOP_SAMPLES:
        return False
    latest = [*samples][-_LOOP_SAMPLES:]
    places = Counter([entry >> ADDRESS_SHIFT for sample in latest for entry in sample[::127]])
    return sum(sorted(places.values())[-_LOOP_WORDS:]) >= 0.99 * places.total()
