"""Keeps a machine as its difference from the one that it was forked from, in a fortieth of the memory.

A difference is a pickle of the fork, less the objects that all the forks share, and with only the blocks of
core that differ. It is of use in this process alone.
"""

import io
import pickle
import zlib
from array import array
from functools import cached_property
from itertools import compress
from operator import ne
from struct import Struct
from typing import Any

from .guest import Guest

_BLOCK, _PAGE = 64, 4096  # bytes; a conversation changes about 700 blocks of core, on 40 pages
_BLOCKS = Struct(f"{_BLOCK}s" * (_PAGE // _BLOCK))
_CORES = 1 << 19  # bytes; no other part of a machine is as long


class KeyFrame:
    def __init__(self, guest: Guest) -> None:
        """The guest is only forked, and never run."""
        self._guest = guest

    def __reduce__(self) -> tuple[Any, ...]:
        return KeyFrame, (self._guest,)

    @cached_property
    def _survey(self) -> "_Survey":
        return _Survey(self._guest.fork())  # the first fork settles what they all share

    def difference(self, fork: Guest) -> bytes:
        _Pickler(self._survey, file := io.BytesIO()).dump(fork)
        return zlib.compress(file.getbuffer(), 1)

    def restored(self, difference: bytes) -> Guest:
        fork: Guest = _Unpickler(self._survey, zlib.decompress(difference)).load()
        return fork


class _Survey(pickle.Pickler):
    """Notes each object that a guest is made of, and its core."""

    def __init__(self, guest: Guest) -> None:
        super().__init__(io.BytesIO())
        self.shared = dict[int, object]()
        self.dump(guest)

    def persistent_id(self, part: object) -> object:
        self.shared[id(part)] = part
        if type(part) is not bytes:
            return None
        if len(part) >= _CORES:
            self._core, starts = part, range(0, len(part) - _PAGE, _PAGE)
            self._pages = [(n, part[n : n + _PAGE], _BLOCKS.unpack_from(part, n)) for n in starts]
        return 0  # it need not be written

    def changes(self, core: bytes) -> tuple[bytes, bytes, bytes]:
        """Where each block that differs starts, those blocks, and what follows the last whole page."""
        starts, blocks = array("I"), list[bytes]()
        for start, page, old in self._pages:
            if not core.startswith(page, start):
                differ = list(map(ne, new := _BLOCKS.unpack_from(core, start), old))
                starts.extend(compress(range(start, start + _PAGE, _BLOCK), differ))
                blocks += compress(new, differ)
        return starts.tobytes(), b"".join(blocks), core[len(self._pages) * _PAGE :]

    def core_with(self, starts: bytes, blocks: bytes, rest: bytes) -> memoryview:
        core = memoryview(bytearray(self._core))
        for n, start in enumerate(array("I", starts)):
            core[start : start + _BLOCK] = blocks[n * _BLOCK : (n + 1) * _BLOCK]
        core[len(core) - len(rest) :] = rest
        return core


class _Pickler(pickle.Pickler):
    def __init__(self, survey: _Survey, file: io.BytesIO) -> None:
        super().__init__(file)
        self._survey, self._shared = survey, survey.shared

    def persistent_id(self, part: object) -> object:
        if id(part) in self._shared:
            return id(part)
        return self._survey.changes(part) if type(part) is bytes and len(part) >= _CORES else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, survey: _Survey, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._survey = survey

    def persistent_load(self, key: Any) -> object:
        return self._survey.shared[key] if type(key) is int else self._survey.core_with(*key)
