"""Reads a program's variables by their names, for whoever knows what they mean."""

from .._programs.maps.model import ADDRESS, SourceMap, Variable
from .lists import BrokenListError, SlipList, read_list

_MOST_CELLS, _DEEPEST = 600, 40  # of one list, with its sublists


class Reading:
    """A program's core at one time. Raises LookupError where it is not as the caller expects."""

    def __init__(
        self, source_map: SourceMap, core: memoryview, time: int = 0, most_cells: int = _MOST_CELLS
    ) -> None:
        self._map, self.core, self.time, self._most_cells = source_map, core, time, most_cells

    @property
    def has_source(self) -> bool:
        return bool(self._map.main and self._map.main.variables)

    def variable(self, name: str) -> Variable:
        """`name` is the main program's, or is written ROUTINE:NAME."""
        routine, _, name = name.rpartition(":")
        module = (
            next((m for m in self._map.modules if routine in m.entries), None) if routine else self._map.main
        )
        return (module.variables if module else {})[name]

    def word(self, name: str, index: int = 0) -> int:
        variable = self.variable(name)
        return self.core[variable.address + variable.step * index & ADDRESS]

    def at(self, name: int, depth: int = _DEEPEST) -> SlipList | None:
        return read_list(self.core, name, self._most_cells, depth)

    def named(self, name: int, depth: int = _DEEPEST) -> SlipList:
        if (found := self.at(name, depth)) is None:
            raise BrokenListError
        return found

    def list(self, name: str, index: int = 0, depth: int = _DEEPEST) -> SlipList:
        return self.named(self.word(name, index), depth)
