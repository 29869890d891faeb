"""A translation, as the cache keeps it."""

import marshal
from collections.abc import Sequence
from typing import NamedTuple

from ..code_cache import CodeCache


class Translation(NamedTuple):
    #: The place of its busiest word, that word, and a digest of the whole.
    name: str
    #: The place of each word, the bits of it that must not change, and what they are.
    words: list[tuple[int, int, int]]
    #: Where the interpreter looks for the ways into it.
    slots: list[int]
    code: bytes

    @staticmethod
    def read(cache: CodeCache, name: str) -> "Translation | None":
        data = cache.read(name)
        return Translation(*marshal.loads(data)) if data else None

    def write(self, cache: CodeCache) -> None:
        cache.write(self.name, marshal.dumps(tuple(self)))

    def misfit(self, core: Sequence[int]) -> float:
        """The share of its words that this core does not hold."""
        return len([0 for place, fixed, word in self.words if core[place] & fixed != word]) / len(self.words)
