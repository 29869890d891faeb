"""The listing that `FAP NAME (LIST)` leaves: each card, after its address and its word."""

import re

from ..._disk.names import FileName
from ..._disk.sources import READ_COLUMNS
from .. import fap, mad
from .listing import Lines, Listed, Listing, Reader, to_word
from .model import Mode, Module, Statement, Variable
from .placing import Placed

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


def _is_listed(text: str) -> bool:
    """A bare name, with no text after it, is of the transfer vector."""
    return bool(text[1:]) and fap.fields(text)[0] not in _UNLISTED


class FapListing(Listing):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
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
            if not card.startswith("*") and _is_listed(card[6:]):
                label = card[:6].strip()
                self.statements.append(Listed(n, n, label, card[6:], offset=offset))
                if offset is None and _OCTAL.fullmatch(line[_VALUE]):
                    self._values[label] = int(line[_VALUE], 8)

    @staticmethod
    def written(name: FileName, read: Reader, within: tuple[FileName, ...] = ()) -> list[mad.Statement]:
        found = []
        for statement in fap.own_statements(name, read(name)):
            if _is_listed(statement.text):
                found.append(statement)
                operation, operand = fap.fields(statement.text)
                if operation == "INSERT" and (inserted := FileName(operand, "FAP")) not in (name, *within):
                    found += FapListing.written(inserted, read, (name, *within))
        return found

    def describe(self, module: Module, placed: Placed, lines: Lines) -> None:
        module.language = "FAP"
        deck = placed.deck
        rows = [
            (listed.offset, listed, where)
            for listed, where in zip(self.statements, lines, strict=True)
            if listed.offset is not None and listed.offset <= deck.length and where
        ]
        rows.sort(key=lambda row: row[0])
        ends = [offset for offset, _, _ in rows[1:]] + [deck.length]
        for (offset, listed, where), end in zip(rows, ends, strict=False):
            label, (operation, operand) = listed.label, fap.fields(listed.text)
            address, is_data = placed.address(offset), operation.rstrip("*") in _DATA
            size = _size(operation, operand) or 1
            if end > offset and operation not in ("BSS", "BES"):
                end = end if offset not in self.words else min(end, offset + size)  # a macro lists no word
                starts = [] if is_data else [address]
                module.statements.append(Statement(*where, address, address + end - offset, starts))
            if label:
                module.variables[label] = Variable(_mode(operation, operand), address, size, 1)
                module.labels |= {} if is_data and operand != "0" else {label: address}
        self._describe_definitions(module, placed)

    def _describe_definitions(self, module: Module, placed: Placed) -> None:
        for listed in self.statements:
            label, (operation, operand) = listed.label, fap.fields(listed.text)
            if not label or (value := self._values.get(label)) is None:
                continue
            names = re.findall(r"[\w.()]+", operand)
            places = [
                n for n in names if n in module.variables and module.variables[n].mode is not Mode.CONSTANT
            ]
            if operation == "COMMON":
                size = _size(operation, operand)
                module.variables[label] = Variable(Mode.INTEGER, placed.address(value), size or 1, -1)
            elif operation in _DEFINITIONS and len(places) + operand.startswith("*") == 1:
                module.variables[label] = Variable(Mode.INTEGER, placed.address(value), 1, 1)
                if placed.address(value) in module.starts:
                    module.labels[label] = placed.address(value)
            elif operation in _DEFINITIONS:
                module.variables[label] = Variable(Mode.CONSTANT, value)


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
