"""The Chronolog calendar clock, which answers as a tape drive. It has no year.

Its record is MMDDHH MMSSss, the last two digits being sixtieths. It counts the interval timer's ticks,
because CTSS compares the two and complains if they drift apart.
"""

from array import array
from datetime import datetime, timedelta

from .. import _bcd
from .._cpu.state import Cpu
from .._schedule import TICKS_PER_SECOND
from .unit import Unit

_ANSWER_US = 4_000  # a guess: as long as a tape takes


class Chronolog(Unit):
    def __init__(self, cpu: Cpu, now: datetime) -> None:
        super().__init__()
        self._cpu = cpu
        self._epoch = now.replace(microsecond=0) - timedelta(seconds=cpu.ticks // TICKS_PER_SECOND)

    def begin(self) -> int:
        seconds, sixtieths = divmod(self._cpu.ticks, TICKS_PER_SECOND)
        now = self._epoch + timedelta(seconds=seconds)
        self._record = array("q", _bcd.text_to_words(f"{now:%m%d%H%M%S}{sixtieths:02}"))
        return len(self._record)

    def first_word_us(self, now_us: float) -> float:
        return now_us + _ANSWER_US
