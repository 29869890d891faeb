"""The translations that a process has loaded, and the table in which the interpreter finds them."""

import ctypes
import mmap
import re
from collections.abc import Sequence

from ..code_cache import CodeCache
from ..sampling import SLOTS
from .store import Translation

_NAME = re.compile(r"(1?[0-7]{1,5})-([0-7]{1,12})-\w+")
_WORST_MISFIT = 1 / 16


def new_table() -> "ctypes.Array[ctypes.c_int64]":
    """It takes memory only where it is filled in."""
    return (ctypes.c_int64 * SLOTS).from_buffer(mmap.mmap(-1, 8 * SLOTS, access=mmap.ACCESS_COPY))


class Library:
    def __init__(self, cache: CodeCache) -> None:
        self.cache, self.table = cache, new_table()
        self._addresses: dict[str, int] = {}
        self._known: dict[str, Translation | None] = {}  # None if its file is damaged
        self._awaited: dict[str, tuple[int, int]] = {}  # and the place and word that will bring each in

    def __len__(self) -> int:
        return len(self._addresses)

    def install(self, translation: Translation) -> None:
        name = translation.name
        if name not in self._addresses:
            self._addresses[name], self._known[name] = self.cache.load([translation.code], name), translation
        self._awaited.pop(name, None)
        for slot in translation.slots:
            self.table[slot] = self._addresses[name] if slot else 0  # see `Cpu.slot_mask`

    def install_stored(self, core: Sequence[int]) -> bool:
        """Those that suit what is in this core, with the best last. True if there were any."""
        for name in self.cache.keys_if_changed():
            if name not in self._addresses:
                self._known.pop(name, None)
                self._await(name)
        suitable = []
        for name in [name for name, (place, word) in self._awaited.items() if core[place] == word]:
            if name not in self._known:
                self._known[name] = Translation.read(self.cache, name)
            if (translation := self._known[name]) and (misfit := translation.misfit(core)) <= _WORST_MISFIT:
                suitable.append((-misfit, len(translation.words), translation))
        for *_, translation in sorted(suitable):
            self.install(translation)
        return bool(suitable)

    def await_displaced(self) -> None:
        """Programs that are much alike want the same slots. Let each have them back when it next runs."""
        for name, address in self._addresses.items():
            translation = self._known[name]
            if translation and any(self.table[slot] != address for slot in translation.slots):
                self._await(name)

    def _await(self, name: str) -> None:
        if match := _NAME.fullmatch(name):
            self._awaited[name] = int(match[1], 8), int(match[2], 8)
