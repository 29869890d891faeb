"""Reads the lists of Weizenbaum's SLIP in a copy of core.

A cell is two words: links and a datum. The first has the kind in its tag, the left link in its decrement
and the right link in its address; its sign is set if the datum's word goes on in the next cell.
A list is a ring of cells through a header, and its name is the header's address in both halves of a word.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from emu7094 import words_to_text

_ADDRESS = 0o77777
_SUBLIST, _HEADER = 1, 2
_LONGEST = 2000  # cells; a longer ring is a broken one


class BrokenListError(Exception):
    """Those words are not a list."""


@lru_cache(maxsize=4096)
def _letters(datum: int) -> str:
    return words_to_text([datum]).strip()


@dataclass(slots=True)
class List:
    core: memoryview = field(compare=False)
    header: int

    @classmethod
    def named(cls, core: memoryview, name: int) -> "List":
        if not is_name(core, name):
            raise BrokenListError
        return cls(core, name & _ADDRESS)

    @classmethod
    def read_by(cls, core: memoryview, reader: int) -> "List":
        """The list that a sequence reader is in. A reader is a copy of the links of its present cell."""
        for _ in range(_LONGEST):
            place = reader & _ADDRESS
            if (reader := core[place]) >> 15 & 7 == _HEADER:
                return cls(core, place)
        raise BrokenListError

    def __iter__(self) -> Iterator["str | int | List"]:
        """Its words, numbers and sublists."""
        core, header, word = self.core, self.header, ""
        links = core[header]
        for _ in range(_LONGEST):
            if (place := links & _ADDRESS) == header:
                return
            if place == _ADDRESS:
                break
            links, datum = core[place], core[place + 1]
            if links >> 15 & 7 == _SUBLIST:
                yield List.named(core, datum)
            elif datum <= _ADDRESS:
                yield datum
            elif links >> 35:
                word += _letters(datum)
            else:
                yield word + _letters(datum)
                word = ""
        raise BrokenListError

    @property
    def description(self) -> "List | None":
        """The list of attributes that its header points to, if any."""
        address = self.core[self.header + 1] >> 18 & _ADDRESS
        return List.named(self.core, address << 18 | address) if address else None

    @property
    def sublists(self) -> list["List"]:
        return [item for item in self if isinstance(item, List)]

    @property
    def words(self) -> str:
        """The text, without the tags that ELIZA hangs on words."""
        return " ".join([str(item) for item in self if not isinstance(item, List)])


def is_name(core: memoryview, word: int) -> bool:
    address = word & _ADDRESS
    return word == address << 18 | address and address > 0 and core[address] >> 15 & 7 == _HEADER
