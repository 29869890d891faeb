"""From a word to the FAP that assembles to it."""

from collections.abc import Mapping

from .._cpu.addressing import INDIRECT
from .._cpu.state import ADDRESS, RIGHT_HALF, WORD
from .._cpu.table import BY_ADDRESS, BY_CODE, Form
from .._errors import Error
from .operations import EXTENDED, OPERATIONS

#: By operation code and address: the mnemonic, and the unit, light, switch or hub.
_SELECTED: dict[tuple[int, int], tuple[str, int]] = {
    (code, address): (instruction.mnemonic, 0)
    for code, by_address in BY_ADDRESS.items()
    for address, instruction in by_address.items()
} | {
    (operation.word >> 24, operation.word + number & ADDRESS): (name, number)
    for name, operation in reversed(EXTENDED.items())
    for number in operation.numbers or [0]
}
_SENSES = {OPERATIONS[name].word >> 24: name for name in ("PSE", "MSE")}
_ADDRESSES_CORE = (Form.MEMORY, Form.COUNTED, Form.PREFIX, Form.CONVERT, Form.REGISTER)
_NOT_AN_ADDRESS = ("AXT", "AXC")  # mostly counts


def disassemble(word: int, *, octal: bool = False) -> str:
    """A word as FAP, such as `CLA* 64,4`. Numbers are decimal, as FAP reads them, unless `octal`."""
    if not 0 <= word <= WORD:
        raise Error(f"{word:o} is not a word. Give a value from 0 to {WORD:o} (octal).")
    return symbolic(word, "o" if octal else "d", {})


def symbolic(word: int, radix: str, names: Mapping[int, str]) -> str:
    """`radix` is a format code, and `names` has symbols for addresses."""
    code, address, tag = word >> 24, word & ADDRESS, word >> 15 & 7
    instruction = BY_CODE.get(code)
    if selected := _SELECTED.get((code, address)):
        name, address = selected
    else:
        name = instruction.mnemonic if instruction else _SENSES.get(code, "")
    if not name:
        return f"OCT {word:012o}"

    operation = OPERATIONS[name]
    decrement = word >> 18 & (1 << operation.decrement_bits) - 1
    if (word ^ operation.word) >> 18 != decrement or (operation.masked and decrement):
        return f"OCT {word:012o}"  # it acts as that instruction, but FAP cannot spell it so
    if operation.masked:
        return f"{name} {word & RIGHT_HALF:o}"
    y = format(address, radix)
    if instruction and instruction.form in _ADDRESSES_CORE and address and name not in _NOT_AN_ADDRESS:
        y = names.get(address, y)
    if instruction and instruction.form is Form.MEMORY and word & INDIRECT == INDIRECT:
        name, decrement = name + "*", decrement & ~(INDIRECT >> 18)
    if decrement or (instruction and instruction.form is Form.PREFIX and tag):
        return f"{name} {y},{tag or ''},{decrement:{radix}}"
    if tag:
        return f"{name} {y},{tag}"
    return f"{name} {y}" if address or operation.needs_address or name == "HTR" else name
