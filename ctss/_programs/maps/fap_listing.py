"""The listing that `FAP NAME (LIST)` leaves: each card, after its address and its word."""

import re
from itertools import pairwise

from ..._disk.names import FileName
from ..._disk.sources import READ_COLUMNS
from .. import mad
from .listing import Lines, Listed, Listing, Loading, Reader, to_word
from .model import Mode, Module, Statement, Variable

_OFFSET, _WORD, _VALUE, _CARD = slice(6, 11), slice(12, 28), slice(23, 28), slice(30, 30 + READ_COLUMNS)
_OCTAL = re.compile(r"[0-7]{5}")
_TWELVE_DIGITS = re.compile(r"[ +-]?( *[0-7]){12}")
_END_OF_CARDS = "POST PROCESSOR ASSEMBLY DATA"
_DATA = {"BSS", "BES", "BCI", "BCD", "DEC", "OCT", "VFD", "PZE", "MZE", "PON", "MON", "PTW", "MTW",
         "PTH", "MTH", "PAR", "COMMON", "ETC", ""}  # fmt: skip
_DEFINITIONS = {"EQU", "SYN", "BOOL", "SET"}
#: These leave no mark of their own in a listing, or not always.
_UNLISTED = {
    "REM",
    "TTL",
    "EJECT",
    "SPACE",
    "LIST",
    "UNLIST",
    "TITLE",
    "DETAIL",
    "PCC",
    "PMC",
    "COUNT",
    "LBL",
}


def _fields(card: str) -> tuple[str, str, str]:
    """The label, the operation and the first word of the rest."""
    operation, _, rest = card[7:].partition(" ")
    return card[:6].strip(), operation, next(iter(rest.split()), "")


def _is_statement(card: str) -> bool:
    return bool(card.strip()) and card[0] != "*" and _fields(card)[1] not in _UNLISTED


class FapListing(Listing):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
        self._cards: list[str] = []
        self._values: dict[str, int] = {}
        for n, line in enumerate(lines, 1):
            if _END_OF_CARDS in line:
                break
            if line[:1] == "1" or not re.fullmatch(r"[ 0-7+-]*", line[_OFFSET.start : _CARD.start]):
                continue  # a heading, or a card that is out of order
            offset = int(line[_OFFSET], 8) if _OCTAL.fullmatch(line[_OFFSET]) else None
            if offset is not None and _TWELVE_DIGITS.fullmatch(line[_WORD].rstrip()):
                self.words[offset] = to_word(line[_WORD])
            card = line[_CARD].rstrip()
            if _is_statement(card) and card[7:]:  # a bare name is of the transfer vector
                label = card[:6].strip()
                self.statements.append(Listed(n, n, label, card[6:].replace(" ", ""), offset=offset))
                self._cards.append(card)
                if offset is None and _OCTAL.fullmatch(line[_VALUE]):
                    self._values[label] = int(line[_VALUE], 8)

    @staticmethod
    def written(name: FileName, read: Reader, within: tuple[FileName, ...] = ()) -> list[mad.Statement]:
        found = []
        for n, card in enumerate((card[:READ_COLUMNS].rstrip() for card in read(name)), 1):
            if _is_statement(card) and card[7:]:
                found.append(mad.Statement(name, n, n, "", card))
                _, operation, operand = _fields(card)
                if operation == "INSERT" and (inserted := FileName(operand, "FAP")) not in (name, *within):
                    found += FapListing.written(inserted, read, (name, *within))
        return found

    def describe(self, module: Module, loading: Loading, lines: Lines) -> None:
        module.language = "FAP"
        deck = loading.deck
        placed = [
            (listed.offset, card, where)
            for listed, card, where in zip(self.statements, self._cards, lines, strict=True)
            if listed.offset is not None and listed.offset <= deck.length and where
        ]
        placed.sort(key=lambda row: row[0])
        for (offset, card, where), (end, *_) in pairwise([*placed, (deck.length, "", None)]):
            label, operation, operand = _fields(card)
            address, is_data = loading.address(offset), operation.rstrip("*") in _DATA
            size = _size(operation, operand) or 1
            if where and end > offset and operation not in ("BSS", "BES"):
                end = end if offset not in self.words else min(end, offset + size)  # a macro lists no word
                starts = [] if is_data else [address]
                module.statements.append(Statement(*where, address, address + end - offset, starts))
            if label:
                module.variables[label] = Variable(_mode(operation, operand), address, size, 1)
                module.labels |= {} if is_data and operand != "0" else {label: address}
        self._describe_definitions(module, loading)

    def _describe_definitions(self, module: Module, loading: Loading) -> None:
        for label, operation, operand in map(_fields, self._cards):
            if not label or (value := self._values.get(label)) is None:
                continue
            names = re.findall(r"[\w.()]+", operand)
            places = [
                name for name in names if module.variables.get(name, _CONSTANT).mode is not Mode.CONSTANT
            ]
            if operation == "COMMON":
                size = _size(operation, operand)
                module.variables[label] = Variable(Mode.INTEGER, loading.address(value), size or 1, -1)
            elif operation in _DEFINITIONS and len(places) + operand.startswith("*") == 1:
                module.variables[label] = Variable(Mode.INTEGER, loading.address(value), 1, 1)
                if loading.address(value) in module.starts:
                    module.labels[label] = loading.address(value)
            elif operation in _DEFINITIONS:
                module.variables[label] = Variable(Mode.CONSTANT, value)


_CONSTANT = Variable(Mode.CONSTANT, 0)


def _size(operation: str, operand: str) -> int:
    """In words, where the card says so plainly."""
    if operation in ("DEC", "OCT"):
        return operand.count(",") + 1
    count = operand.partition(",")[0] if operation in ("BSS", "BCI", "COMMON") else ""
    return int(count) if count.isdigit() else 0


def _mode(operation: str, operand: str) -> Mode:
    if operation == "DEC" and re.search(r"[.E]", operand) and "B" not in operand:
        return Mode.FLOATING
    return Mode.TEXT if operation in ("BCI", "BCD") else Mode.INTEGER
