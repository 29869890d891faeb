"""How places, words and instructions are typed and shown. A place is an index into `Machine.core`."""

import re
from collections.abc import Mapping

from .._assembler import constants
from .._assembler.disassembly import symbolic
from .._assembler.encoding import encode
from .._assembler.expressions import Scope
from .._assembler.operations import OPERATIONS
from .._bcd import UNASSIGNED, text_to_words, words_to_text
from .._cpu.state import ADDRESS, CORE_B
from .._errors import Error


def show_place(place: int) -> str:
    return f"{'B:' if place & CORE_B else ''}{place & ADDRESS:05o}"


def show_text(word: int) -> str:
    return words_to_text([word]).replace(UNASSIGNED, "~")


def parse_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise Error(f"{text!r} is not a count. Give a decimal number.")
    return int(text)


class Notation:
    """Numbers are octal, and may be mixed with the symbols of a program."""

    def __init__(self, symbols: Mapping[str, int] | None = None, core: int = 0) -> None:
        #: The symbols belong to this core: 0 or CORE_B.
        self.core = core
        self.symbols = dict(symbols or {})
        self._names = {value: name for name, value in reversed(self.symbols.items())}

    def place(self, text: str, here: int = 0) -> int:
        """Such as 144, B:144, LOOP+1, or * for `here`."""
        match = re.fullmatch("(?:([AB]):)?(.+)", text.upper())
        if not match:
            raise Error("An address is missing. Give one in octal, or a symbol.")
        value = Scope(self._symbol, here & ADDRESS, radix=8).arithmetic(match[2])
        if not 0 <= value < (CORE_B if match[1] else 2 * CORE_B):
            raise Error(
                f"{text} is outside core. Addresses are octal, from 0 to 77777; put B: before core B's."
            )
        if match[1]:
            return value | CORE_B * (match[1] == "B")
        if match[2].startswith("*"):
            return value | here & CORE_B
        return value | self.core * bool(re.search("[A-Z.(]", match[2]))

    def places(self, text: str, here: int = 0) -> range:
        """One place, or FIRST..LAST. FIRST-LAST will do when that could not be a subtraction."""
        first, dots, last = text.partition("..")
        if not dots or text.upper() in self.symbols:
            first, last = self._dashed(text) or (text, text)
        start = self.place(first, here)
        end = self.place(last, here) | (0 if ":" in last else start & CORE_B)
        if end < start:
            raise Error(f"The range {text} ends before it starts. Put the lower address first.")
        return range(start, end + 1)

    def _dashed(self, text: str) -> tuple[str, str] | None:
        first, _, last = text.partition("-")
        if not (first and last) or "-" in last:
            return None
        if last.isdigit() and not first.rpartition(":")[2].isdigit():  # as in LOOP-1
            return None
        return first, last

    def word(self, text: str, place: int = 0) -> int:
        """An octal word, an instruction, or `dec` and a number."""
        operation, _, field = " ".join(text.upper().split()).partition(" ")
        if not field and re.fullmatch("[-+]?[0-9]+", operation):
            return constants.octal(operation)
        if operation == "OCT":
            return constants.octal(field)
        if operation == "DEC":
            return constants.decimal(field)[0]
        if operation.removesuffix("*") in OPERATIONS:
            return encode(
                operation, field.replace(" ", ""), Scope(self._symbol, place & ADDRESS, 8), _no_literal
            )
        if not field and operation in self.symbols:
            return self.symbols[operation] & ADDRESS
        raise Error(f'{text!r} is not a word. Give up to 12 octal digits, an instruction, dec 1.5 or "TEXT".')

    def words(self, text: str, place: int) -> list[int]:
        """One word in any notation, several in octal, or text in quotes."""
        if quoted := re.fullmatch('"(.+)"', text):
            return text_to_words(quoted[1].upper())
        if re.fullmatch(r"[-+0-9\s]+", text):
            return [constants.octal(item) for item in text.split()]
        if text.upper().startswith("DEC "):
            return [
                word for item in re.split(r"[,\s]+", text.upper())[1:] for word in constants.decimal(item)
            ]
        return [self.word(text, place)]

    def _symbol(self, name: str) -> int:
        if name not in self.symbols:
            raise Error(
                f"There is no symbol {name}. Give an octal address, or a label of the loaded program."
            )
        return self.symbols[name]

    def name(self, place: int) -> str:
        return self._names.get(place & ADDRESS, "") if place & CORE_B == self.core else ""

    def instruction(self, place: int, word: int) -> str:
        text = symbolic(word, "o", self._names if place & CORE_B == self.core else {})
        operation, _, field = text.partition(" ")
        return f"{operation:5} {field}".rstrip()

    def line(self, place: int, word: int) -> str:
        """A word in every way at once: in octal, in BCD and as an instruction."""
        label = f"{self.name(place):6} " if self.symbols else ""
        return (
            f'{show_place(place)}  {word:012o}  "{show_text(word)}"  {label}{self.instruction(place, word)}'
        )


def _no_literal(text: str) -> int:
    raise Error(f"The console has nowhere to keep ={text}. Deposit it in a word, and give that address.")
