"""SLIP lists read from core as plain data, however damaged they are.

In Weizenbaum's SLIP and in ours, a list is a ring of two-word cells through a header. A cell's first word
has the previous cell in its decrement and the next in its address; the second is the datum. His keeps the
cell's kind in the tag, and names a list by its header's address in both halves of a word. Ours keeps the
kind in the prefix, and the address alone is the name. In his, a first word's sign is set if the datum's
word goes on in the next cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from emu7094 import words_to_text

from .._programs.maps.model import ADDRESS

Kind = Literal["text", "number", "list", "header", "reader"]
_HIS_KINDS: dict[int, Kind] = {1: "list", 2: "header", 3: "reader"}
_OUR_KINDS: dict[int, Kind] = {0: "text", 1: "list", 2: "number", 3: "list", 4: "header"}
_HIS_HEADER, _OUR_LONG_WORD, _OUR_HEADER = 2, 1, 4
_MOST_CELLS, _DEEPEST = 20_000, 40
TOO_LONG = "too long to show"


class BrokenListError(LookupError):
    """Those words are not a whole list."""


class Cell(NamedTuple):
    address: int
    kind: Kind
    left: int
    right: int
    datum: int
    #: The datum read as text, without its blanks.
    letters: str = ""
    #: Whether its text goes on in the next cell.
    is_continued: bool = False
    sublist: "SlipList | None" = None


@dataclass(slots=True)
class SlipList:
    header: int
    cells: list[Cell] = field(default_factory=list)
    #: The attributes that his SLIP can hang on a header.
    description: "SlipList | None" = None
    #: Why the cells end where they do, if it is not that the ring has closed.
    damage: str | None = None
    #: Our SLIP keeps a word of more than six letters as a list of its pieces.
    is_word: bool = False

    @property
    def sublists(self) -> list["SlipList"]:
        return [cell.sublist for cell in self.cells if cell.sublist]

    def items(self) -> Iterator["str | int | SlipList"]:
        """Its words, numbers and sublists. After the last that can be read, raises BrokenListError."""
        word = ""
        for cell in self.cells:
            if cell.kind != "text":
                yield cell.sublist or signed(cell.datum)
            elif cell.is_continued:
                word += cell.letters
            else:
                yield word + cell.letters
                word = ""
        if self.damage:
            raise BrokenListError

    @property
    def words(self) -> str:
        """Without its sublists, such as the tags that ELIZA hangs on words."""
        return " ".join([str(item) for item in self.items() if not isinstance(item, SlipList)])

    def __str__(self) -> str:
        items, word = [], ""
        for cell in self.cells:
            if cell.kind == "text":
                piece = _letters(cell.datum)
                word += f"${piece}$" if piece[0] == " " else piece.rstrip()  # so that the blanks show
                if cell.is_continued or self.is_word:
                    continue
            items += [word] if word else []
            word = ""
            if cell.kind != "text":
                items.append(str(cell.sublist or signed(cell.datum)))
        items += [word] if word else []
        items += [f"<{self.damage}>"] if self.damage else []
        return " ".join(items) if self.is_word else f"({' '.join(items)})"


def signed(word: int) -> int:
    return -(word & ~(1 << 35)) if word >> 35 else word


@lru_cache(maxsize=4096)
def _letters(datum: int) -> str:
    return words_to_text([datum])


def _is_his_name(core: memoryview, word: int) -> bool:
    address = word & ADDRESS
    return word == address << 18 | address and address > 0 and core[address] >> 15 & 7 == _HIS_HEADER


def _is_our_name(core: memoryview, word: int) -> bool:
    if not 0 < word < ADDRESS or core[word] >> 33 != _OUR_HEADER or core[word] >> 15 & 7:
        return False
    return word in (core[core[word] & ADDRESS] >> 18 & ADDRESS, core[core[word] >> 18 & ADDRESS] & ADDRESS)


def read_list(
    core: memoryview, word: int, most_cells: int = _MOST_CELLS, depth: int = _DEEPEST
) -> SlipList | None:
    """None if the word is not the name of a list. Sublists that lie deeper than `depth` have only headers."""
    if _is_his_name(core, word) or _is_our_name(core, word):
        return _Reader(core, word > ADDRESS, most_cells, depth).read(word & ADDRESS, ())
    return None


def length(core: memoryview, name: int) -> int:
    """How many cells a list has, without reading them."""
    header = address = name & ADDRESS
    for cells in range(_MOST_CELLS):
        if (address := core[address] & ADDRESS) == header:
            return cells
    raise BrokenListError


def name_read_by(core: memoryview, reader: int) -> int:
    """Of the list that one of his sequence readers is in."""
    for _ in range(_MOST_CELLS):
        place = reader & ADDRESS
        if (reader := core[place]) >> 15 & 7 == _HIS_HEADER:
            return place << 18 | place
    raise BrokenListError


def read_cell(core: memoryview, word: int, most_cells: int = _MOST_CELLS) -> Cell | None:
    """The cell that a word points to. Ours is known by its address, and his reader is a copy of its links."""
    is_his = word > ADDRESS
    address = core[word & ADDRESS] >> 18 & ADDRESS if is_his else word
    links = core[address]
    is_linked = address == core[links & ADDRESS] >> 18 & ADDRESS == core[links >> 18 & ADDRESS] & ADDRESS
    if not 0 < address < ADDRESS or not is_linked or (is_his and word != links):
        return None
    reader = _Reader(core, is_his, most_cells)
    return reader.whole(reader.cell(address), ())


class _Reader:
    def __init__(self, core: memoryview, is_his: bool, most_cells: int, depth: int = _DEEPEST) -> None:
        self._core, self._is_his, self._room, self._depth = core, is_his, most_cells, depth

    def read(self, header: int, within: tuple[int, ...]) -> SlipList:
        found, core = SlipList(header), self._core
        if len(within) > self._depth:
            found.damage = "too deep to show"
        elif header in within:
            found.damage = f"circular: this is the list at {header:05o} again"
        elif header == ADDRESS or self.cell(header).kind != "header":
            found.damage = f"damaged: there is no header at {header:05o}"
        else:
            found.damage = self._follow(found, (*within, header))
            if self._is_his and (attributes := core[header + 1] >> 18 & ADDRESS):
                found.description = self.read(attributes, (*within, header))
        return found

    def _follow(self, found: SlipList, within: tuple[int, ...]) -> str | None:
        core, header, is_his, cells = self._core, found.header, self._is_his, found.cells
        previous, address = header, core[header] & ADDRESS
        while address != header:
            if address in (0, ADDRESS):
                return f"damaged: the cell at {previous:05o} leads nowhere"
            if not self._room:
                return TOO_LONG
            cell = _cell(address, core[address], core[address + 1], is_his)
            if cell.left != previous or cell.kind == "header":
                return _break(found, previous, cell)
            self._room -= 1
            cells.append(self.whole(cell, within) if cell.kind == "list" else cell)
            previous, address = address, cell.right
        if core[header] >> 18 & ADDRESS != previous:
            return f"damaged: the header does not point back to {previous:05o}"
        return None

    def whole(self, cell: Cell, within: tuple[int, ...]) -> Cell:
        if cell.kind != "list":
            return cell
        sublist = self.read(cell.datum & ADDRESS, within)
        sublist.is_word = not self._is_his and self._core[cell.address] >> 33 == _OUR_LONG_WORD
        return Cell(*cell[:-1], sublist)

    def cell(self, address: int) -> Cell:
        return _cell(address, self._core[address], self._core[address + 1], self._is_his)


@lru_cache(maxsize=8192)
def _cell(address: int, links: int, datum: int, is_his: bool) -> Cell:
    letters = _letters(datum).strip()
    if is_his:  # his has no kind for numbers; his own routines go by the datum's left half too
        is_text = datum >> 30 and datum >> 18 != 0o400000 and "\ufffd" not in letters
        kind = _HIS_KINDS.get(links >> 15 & 7, "text" if is_text else "number")
    else:
        kind = _OUR_KINDS.get(links >> 33, "number")
    left, right, is_continued = links >> 18 & ADDRESS, links & ADDRESS, is_his and bool(links >> 35)
    return Cell(address, kind, left, right, datum, letters, is_continued)


def _break(found: SlipList, previous: int, cell: Cell) -> str:
    if any(earlier.address == cell.address for earlier in found.cells):
        return f"circular: the cell at {previous:05o} leads back to {cell.address:05o}"
    if cell.kind == "header":
        return f"damaged: the cell at {previous:05o} leads to another list's header, {cell.address:05o}"
    return f"damaged: the cell at {cell.address:05o} does not point back to {previous:05o}"
