"""Keeps a machine as its difference from the one that it was forked from, in a fiftieth of the memory.

A difference is a pickle of the fork, less the objects that all the forks share, and with only the words of
core that differ. Those are kept beside the pickle, for they are slow to compress and gain little.
"""

import copy
import copyreg
import ctypes
import io
import marshal
import pickle
import zlib
from array import array
from functools import cached_property
from typing import Any, Generic, TypeVar

from ._cpu.changes import apply_changes, list_changes
from ._cpu.running import call_compiled
from ._cpu.state import Cpu, offset_of

_Whole = TypeVar("_Whole")
_CORE_OFFSET = offset_of("core")
_USUAL_CHANGES = 4000  # words; ELIZA changes 1,000 in nine turns, and 2,000 in a hundred


class KeyFrame(Generic[_Whole]):
    """Of a machine, or of anything that holds one and can be pickled. That must never run again."""

    def __init__(self, original: _Whole) -> None:
        self._original = original

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyFrame, (self._original,)

    @cached_property
    def _survey(self) -> "_Survey":
        survey = _Survey(copy.deepcopy(self._original))  # the first fork settles what they all share
        first: _Survey = vars(self).setdefault("_survey", survey)  # another thread may have made one
        return first

    def difference(self, fork: _Whole) -> bytes:
        """It is of use to this key frame alone."""
        pickler = _Pickler(file := io.BytesIO(), self._survey)
        pickler.dump(fork)
        return marshal.dumps([zlib.compress(file.getbuffer(), 1), *pickler.changes])

    def restored(self, difference: bytes) -> _Whole:
        """A new copy each time."""
        packed, *changes = marshal.loads(difference)
        fork: _Whole = _Unpickler(io.BytesIO(zlib.decompress(packed)), changes, self._survey).load()
        return fork


class _Survey(pickle.Pickler):
    """Numbers each object that the original is made of."""

    def __init__(self, original: object) -> None:
        super().__init__(io.BytesIO(), 5)
        self.parts, self.numbers = list[object](), dict[int, int]()
        self.dump((_changed, original))

    def persistent_id(self, part: object) -> object:
        if self.numbers.setdefault(id(part), len(self.parts)) == len(self.parts):
            self.parts.append(part)
        if isinstance(part, Cpu):
            self._cpu = part
        return 0 if isinstance(part, Cpu | bytes) else None  # those need not be written

    def reduce_cpu(self, cpu: Cpu) -> tuple[Any, ...]:
        room, count = 0, _USUAL_CHANGES
        while count > room:
            changes = (ctypes.c_int64 * (room := count))()
            count = call_compiled(list_changes, _core(cpu), _core(self._cpu), ctypes.addressof(changes), room)
        registers = ctypes.string_at(ctypes.byref(cpu), _CORE_OFFSET)
        return _changed, (self._cpu, registers, pickle.PickleBuffer(ctypes.string_at(changes, 8 * count)))


def _core(cpu: Cpu) -> int:
    return ctypes.addressof(cpu) + _CORE_OFFSET


def _changed(original: Cpu, registers: bytes, changes: bytes) -> Cpu:
    cpu, words = copy.deepcopy(original), array("q", changes)
    ctypes.memmove(ctypes.byref(cpu), registers, _CORE_OFFSET)
    call_compiled(apply_changes, _core(cpu), *words.buffer_info())
    return cpu


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, survey: _Survey) -> None:
        self.dispatch_table = copyreg.dispatch_table | {Cpu: survey.reduce_cpu}
        self._number, self.changes = survey.numbers.get, list[pickle.PickleBuffer]()
        super().__init__(file, 5, buffer_callback=self.changes.append)

    def persistent_id(self, part: object) -> int | None:
        return self._number(id(part))


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, changes: list[bytes], survey: _Survey) -> None:
        self._parts = survey.parts
        super().__init__(file, buffers=changes)

    def persistent_load(self, number: int) -> object:
        return self._parts[number]
