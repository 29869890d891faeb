"""Index registers and effective addresses."""

from .memory import fetch
from .state import ADDRESS, Cpu
from .table import compiled, seldom, unlikely

#: In multiple-tag mode, tags 3, 5, 6 and 7 each name several of registers 1, 2 and 4.
MULTIPLE_TAGS = 1 << 3 | 1 << 5 | 1 << 6 | 1 << 7
INDIRECT = 0o60_000000  # bits 12 and 13


@seldom
def _read_merged(m: Cpu, tag: int) -> int:
    return m.xr[tag & 1] | m.xr[tag & 2] | m.xr[tag & 4]


@seldom
def _load_merged(m: Cpu, tag: int, value: int) -> None:
    m.xr[tag & 1] = m.xr[tag & 2] = m.xr[tag & 4] = value


@compiled
def index(m: Cpu, word: int) -> int:
    """The register that a word's tag names."""
    tag = word >> 15 & 7
    if unlikely(m.merged_tags >> tag & 1 != 0):
        return _read_merged(m, tag)
    return m.xr[tag]


@compiled
def load_index(m: Cpu, word: int, value: int) -> None:
    tag = word >> 15 & 7
    if unlikely(m.merged_tags >> tag & 1 != 0):
        _load_merged(m, tag, value & ADDRESS)
    else:
        m.xr[tag] = value & ADDRESS
    m.xr[0] = 0


@compiled
def take_index(m: Cpu, word: int) -> int:
    """Read a register to work on it. The OR of several goes back into each of them."""
    value = index(m, word)
    if unlikely(m.merged_tags >> (word >> 15 & 7) & 1 != 0):
        load_index(m, word, value)
    return value


@compiled
def indexed_address(m: Cpu, word: int) -> int:
    return word - index(m, word) & ADDRESS


@compiled
def effective_address(m: Cpu, word: int) -> int:
    y = indexed_address(m, word)
    if unlikely(word & INDIRECT == INDIRECT):
        return indexed_address(m, fetch(m, y))
    return y
