"""From an operation and its variable field to a word."""

from collections.abc import Callable

from .._cpu.state import ADDRESS, RIGHT_HALF
from .._errors import Error
from .expressions import Scope
from .operations import OPERATIONS


def encode(mnemonic: str, field: str, scope: Scope, literal: Callable[[str], int]) -> int:
    """`literal` gives the address of the constant that follows an equals sign."""
    name = mnemonic if mnemonic in OPERATIONS else mnemonic.removesuffix("*")
    operation = OPERATIONS[name]
    word = operation.word
    if name != mnemonic:
        if not operation.indirect:
            raise Error(f"{name} cannot be indirect. Take the asterisk off.")
        word |= operation.indirect
    if operation.needs_address and not field:
        raise Error(f"{name} needs an address. Give one, or ** if the program fills it in.")
    if operation.masked:
        return word | scope.boolean(field) & RIGHT_HALF

    end = 8 if field.startswith("=H") else 0  # its six characters may include commas
    address, *others = field[end:].split(",")
    address = field[:end] + address
    if len(others) > 2:
        raise Error(f"{field} has too many subfields. Give at most address,tag,decrement.")
    y = literal(address[1:]) if address.startswith("=") else _fit(scope.arithmetic(address), 15, "address")
    tag, decrement = (scope.arithmetic(subfield) for subfield in [*others, "", ""][:2])
    if not -1 <= tag <= 7:  # -1 is an idiom for all ones
        raise Error(f"The tag is {tag}. Give one from 0 to 7.")
    if (numbers := operation.numbers) and y and not tag and y not in numbers:
        raise Error(f"There is no {name} {y}. Give a number from 1 to {numbers[-1]}.")
    decrement = _fit(decrement, operation.decrement_bits, "decrement or count")
    return word & ~ADDRESS | decrement << 18 | (tag & 7) << 15 | word + y & ADDRESS


def _fit(value: int, bits: int, subfield: str) -> int:
    """A negative value becomes its two's complement. 32768, the size of core, is allowed and is zero."""
    size = 1 << bits
    if abs(value) > size - (bits < 15):
        raise Error(f"The {subfield} is {value} (decimal), too large for {bits} bits. Keep it below {size}.")
    return value % size
