"""Index registers and effective addresses."""

from .memory import LOWER_HALF, fetch
from .state import ADDRESS, Cpu
from .table import compiled, seldom, shared, unlikely
from .timing import spend

#: In multiple-tag mode, tags 3, 5, 6 and 7 each name several of registers 1, 2 and 4.
MULTIPLE_TAGS = 1 << 3 | 1 << 5 | 1 << 6 | 1 << 7
_EVERY_TAG = 0o376
INDIRECT = 0o60_000000  # bits 12 and 13


@seldom
def _read_merged(m: Cpu, tag: int) -> int:
    value = m.xr[tag & 1] | m.xr[tag & 2] | m.xr[tag & 4]
    if m.nullify:  # 9COMB: a register's high bit is blocked on its way to the adders
        return (value if m.usual_tags >> tag & 1 else m.xr[tag]) & LOWER_HALF
    return value


@seldom
def _load_merged(m: Cpu, tag: int, value: int) -> None:
    if m.nullify and not m.usual_tags >> tag & 1:
        m.xr[tag] = value
    else:
        m.xr[tag & 1] = m.xr[tag & 2] = m.xr[tag & 4] = value
        m.xr[0] = 0


@compiled
def merge_tags(m: Cpu, tags: int) -> None:
    """Enter or leave multiple-tag mode."""
    m.usual_tags = tags
    m.merged_tags = _EVERY_TAG if m.nullify else tags


def multiple_tag_mode(m: Cpu) -> bool:
    return (m.usual_tags if m.nullify else m.merged_tags) != 0


@seldom
def set_nullify(m: Cpu, on: int) -> None:
    """Enter or leave storage nullification. Call `remap` next."""
    tags = m.usual_tags if m.nullify else m.merged_tags
    m.nullify = on
    merge_tags(m, tags)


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
    elif tag:
        m.xr[tag] = value & ADDRESS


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


@shared
def _indirect_address(m: Cpu, y: int) -> int:
    spend(m, 1)
    return indexed_address(m, fetch(m, y))


@compiled
def effective_address(m: Cpu, word: int) -> int:
    y = indexed_address(m, word)
    return _indirect_address(m, y) if unlikely(word & INDIRECT == INDIRECT) else y
