"""The variables of the 1965 program, read from core while it waits for typing."""

from emu7094 import words_to_text

from .._debugger.slip import BrokenListError, List
from .._programs.maps.model import Module, Variable


class Variables:
    """Raises BrokenListError where core is not as the program keeps it. These are the ones that are read:

    KEY      the hash table of keywords, with NONE last   ES      the rule
    KEYWRD   the first six letters of the keyword         TEST    the parts
    IT       zero if there was no keyword                 TRANS   the template
    MEMORY   the keyword that makes memories              OUTPUT  the reply
    MYTRAN   the four memos, from 1                       MYLIST  the memories
    LIMIT    counts turns from 1 to 4
    """

    def __init__(self, core: memoryview, main: Module | None) -> None:
        self._core, self._places = core, main.variables if main else {}

    def _place(self, variable: str) -> Variable:
        if variable not in self._places:
            raise BrokenListError
        return self._places[variable]

    def word(self, variable: str, index: int = 0) -> int:
        return self._core[self._place(variable).address - index]  # MAD's arrays run downwards

    def named(self, variable: str, index: int = 0) -> List:
        return List.named(self._core, self.word(variable, index))

    @property
    def entries(self) -> list[List]:
        """Each keyword's list, with NONE's last."""
        return [entry for n in range(self._place("KEY").size) for entry in self.named("KEY", n).sublists]

    @property
    def memos(self) -> list[List]:
        return [self.named("MYTRAN", n) for n in range(1, self._place("MYTRAN").size)]

    def keyword(self, variable: str, likely: str = "") -> str:
        """In full, for a variable holds only six letters."""
        start = words_to_text([self.word(variable)]).strip()
        if len(start) < 6:
            return start
        if likely[:6] == start:
            return likely
        return next((word for word in map(head, self.entries) if word[:6] == start), start)


def head(entry: List) -> str:
    return str(next(iter(entry), ""))


def written(item: str | int | List, depth: int = 5) -> str:
    """As in a script, whose lists are never deeper than this. A damaged list may hold itself."""
    if not isinstance(item, List):
        return str(item)
    if not depth:
        raise BrokenListError
    return "(" + " ".join(written(inner, depth - 1) for inner in item) + ")"
