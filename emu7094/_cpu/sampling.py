"""The interpreter's part in translation: it finds translations, and takes samples of what it runs itself.

A sample is a stretch of instructions. Each is recorded as its word, its address and its mapping, which is
the two cores in use and the highest block that protection allows.
"""

import ctypes
from array import array
from collections.abc import Sequence

from .flow import end_slice
from .state import ADDRESS, SAMPLE_LENGTH, Cpu, offset_of
from .table import compiled

Sample = Sequence[int]
SLOTS = 1 << 18
ADDRESS_SHIFT, CORES_SHIFT, TOP_SHIFT = 36, 51, 53
UNTRANSLATED = 1 << 60  # in place of what is to be left to the interpreter
EXECUTED = 1 << 61  # marks the word that an XEC executes, which is given the XEC's address
_SLICE_END = 64
_SHORTEST_SLICE, _LONGEST_SLICE = 1 << 10, 1 << 15


@compiled
def operation(word: int) -> int:
    """The operation code, without any of a decrement."""
    code = word >> 24
    return code & 0o7000 if code & 0o3000 else code


@compiled
def slot_of(place: int, word: int, data_core: int) -> int:
    """The operation helps to tell apart the programs that take turns at the same places."""
    return place + 2 * data_core + operation(word) * 0o12345 & SLOTS - 1


@compiled
def translation_slot(m: Cpu, word: int, ic: int) -> int:
    """The host's address of the slot for the word before `ic`. A translation that is found checks itself."""
    return m.translations + 8 * (slot_of(m.fetch_core + ic - 1, word, m.data_core) & m.slot_mask)


@compiled
def is_sampling(m: Cpu) -> bool:
    return m.instructions - m.translated >= m.sample_at and m.slot_mask != 0 and not m.authentic


@compiled
def longest_slice(m: Cpu) -> int:
    """A sample can start only with a slice. If it waited for a trap, it would see mostly the supervisor."""
    until_sample = m.sample_at - m.instructions + m.translated
    return _LONGEST_SLICE if until_sample <= 0 else min(max(until_sample, _SHORTEST_SLICE), _LONGEST_SLICE)


@compiled
def is_recording(m: Cpu) -> bool:
    return m.sampled != 0


@compiled
def record(m: Cpu, word: int, ic: int) -> None:
    if m.sampled == SAMPLE_LENGTH:
        return
    cores = m.fetch_core >> 15 | m.data_core >> 14
    top = (m.highest if m.user_mode else ADDRESS) >> 8
    entry = word | (ic - 1 & ADDRESS) << ADDRESS_SHIFT | cores << CORES_SHIFT | top << TOP_SHIFT
    if m.transfer_trap | m.nullify | m.relocating * m.relocation | m.user_mode * m.lowest:
        entry = UNTRANSLATED
    if m.left < _SLICE_END and m.translated:  # most likely translated already, but there was no room for it
        entry = UNTRANSLATED
    m.sample[m.sampled] = entry
    m.sampled += 1
    if m.sampled == SAMPLE_LENGTH:
        end_slice(m)


def take_sample(m: Cpu) -> Sample:
    sample = array("q", ctypes.string_at(ctypes.addressof(m) + offset_of("sample"), 8 * m.sampled))
    m.sampled = m.request = 0
    return sample
