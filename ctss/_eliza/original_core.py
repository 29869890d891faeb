"""The variables of the 1965 program, read from core while it waits for typing."""

from emu7094 import words_to_text

from .._debugger.lists import SlipList
from .._debugger.reading import Reading

WHOLE_CORE = 0o40000  # cells


class Variables(Reading):
    """These are the ones that are read:

    KEY      the hash table of keywords, with NONE last   ES      the rule
    KEYWRD   the first six letters of the keyword         TEST    the parts
    IT       zero if there was no keyword                 TRANS   the template
    MEMORY   the keyword that makes memories              OUTPUT  the reply
    MYTRAN   the four memos, from 1                       MYLIST  the memories
    LIMIT    counts turns from 1 to 4
    """

    def entries(self, depth: int) -> list[SlipList]:
        """Each keyword's list, with NONE's last."""
        return [
            entry for n in range(self.variable("KEY").size) for entry in self.list("KEY", n, depth).sublists
        ]

    @property
    def memos(self) -> list[SlipList]:
        return [self.list("MYTRAN", n) for n in range(1, self.variable("MYTRAN").size)]

    def keyword(self, variable: str, likely: str = "") -> str:
        """In full, for a variable holds only six letters."""
        start = words_to_text([self.word(variable)]).strip()
        if len(start) < 6:
            return start
        if likely[:6] == start:
            return likely
        return next((word for word in map(head, self.entries(1)) if word[:6] == start), start)


def head(entry: SlipList) -> str:
    return str(next(entry.items(), ""))


def written(item: str | int | SlipList) -> str:
    """As in a script."""
    return f"({' '.join(map(written, item.items()))})" if isinstance(item, SlipList) else str(item)
