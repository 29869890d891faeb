"""The one table of instructions. It feeds the decoder, the assembler and the disassembler.

An instruction is a function of the processor `m` and of whichever of these it names:
`word`, the instruction itself; `y`, its effective address; `n`, its channel, light or switch.
It returns the address to go to, or nothing to go on.

Its declaration gives its memory cycles. It takes the least, and calls `spend` for any that its operands add.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
CHANNELS = "ABCDEFGH"


class Form(Enum):
    """How an instruction uses the bits that follow its operation code."""

    MEMORY = "address, indexed, and indirect if flagged"
    COUNTED = "as MEMORY, with a count in bits 12-17"
    INDEXED = "address, indexed but never indirect"
    SENSE = "the indexed address selects the operation"
    REGISTER = "address, and a tag that names the register worked on"
    PREFIX = "a three-bit operation, with decrement, tag and address"
    MASK = "a mask in bits 18-35"
    CONVERT = "address, with a count in bits 10-17"
    PLAIN = "the rest is ignored"


@dataclass(frozen=True)
class Cycles:
    """An instruction's memory cycles without indirect addressing, and how they are known."""

    least: int
    most: int
    evidence: str

    @classmethod
    def read(cls, least: int, most: int = 0) -> Self:
        """IBM gives this figure for the 7090 (223-6895). Its table for the 7094 has not been found."""
        return cls(least, most or least, "read")

    @classmethod
    def inferred(cls, least: int, most: int = 0) -> Self:
        """It follows from CTSS's timed loops, or from IBM's figure for an instruction of the same kind."""
        return cls(least, most or least, "inferred")

    @classmethod
    def estimated(cls, least: int, most: int = 0) -> Self:
        """No source was found."""
        return cls(least, most or least, "estimated")


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    code: int  # bits S, 1-11
    form: Form
    perform: Callable[..., int | None]
    cycles: Cycles
    address: int = 0  # what selects a SENSE instruction
    n: int = 0

    @property
    def word(self) -> int:
        """The instruction with its variable fields zero."""
        return self.code << 24 | self.address

    @property
    def parameters(self) -> tuple[str, ...]:
        """Which of `word`, `y` and `n` the function takes."""
        code = self.perform.__code__
        return code.co_varnames[1 : code.co_argcount]


INSTRUCTIONS: list[Instruction] = []
BY_CODE: dict[int, Instruction] = {}
BY_ADDRESS: dict[int, dict[int, Instruction]] = {}  # the SENSE instructions, by code and then by Y
COMPILED: dict[Callable[..., Any], bool] = {}  # every function of the core, and whether it is seldom called
SHARED: set[Callable[..., Any]] = set()

_CODES_COVERED = {Form.PREFIX: 0o1000, Form.CONVERT: 4}  # the decrement or count reaches into the code


def compiled(function: Function) -> Function:
    """Make a function part of the compiled core, inlined where it is called."""
    COMPILED[function] = False
    return function


def seldom(function: Function) -> Function:
    """Make a function part of the compiled core, but keep it out of the busy loop."""
    COMPILED[function] = True
    return function


def shared(function: Function) -> Function:
    """As `compiled`, but the interpreter has one copy of it, and so takes less time to compile."""
    SHARED.add(function)
    return compiled(function)


def unlikely(condition: bool) -> bool:
    """Tell the compiler which way a branch seldom goes."""
    return condition


def bit_length(value: int) -> int:
    """`int.bit_length`, which numba lacks."""
    return value.bit_length()


def read_host(address: int, n: int) -> int:
    """Word `n` of an array in the host's memory."""
    return ctypes.c_int64.from_address(address + 8 * n).value


def write_host(address: int, n: int, word: int) -> None:
    ctypes.c_int64.from_address(address + 8 * n).value = word


def op(codes: str, form: Form = Form.MEMORY, *, cycles: Cycles) -> Callable[[Function], Function]:
    """Declare the instruction that the function is named after. Further codes act as the first."""

    def declare(function: Function) -> Function:
        first, *aliases = map(_parse, codes.split())
        instruction = _add(Instruction(_mnemonic(function), first, form, function, cycles))
        BY_CODE.update(dict.fromkeys(aliases, instruction))
        return function

    return declare


def channel_op(codes: str, *, cycles: Cycles) -> Callable[[Function], Function]:
    """Declare an instruction that has a code for each channel, from A on."""

    def declare(function: Function) -> Function:
        for n, code in enumerate(codes.split()):
            name = _mnemonic(function) + CHANNELS[n]
            _add(Instruction(name, _parse(code), Form.MEMORY, function, cycles, n=n))
        return function

    return declare


def sense_op(
    code: str, address: int, numbers: range = range(1), *, cycles: Cycles
) -> Callable[[Function], Function]:
    """Declare an instruction that its address selects: `address + n` for each of the numbers."""

    def declare(function: Function) -> Function:
        for n in numbers:
            name = _mnemonic(function) + (str(n) if n else "")
            _add(Instruction(name, _parse(code), Form.SENSE, function, cycles, address + n, n))
        return function

    return declare


def channel_sense_op(
    code: str, address: int, hubs: range = range(1), *, cycles: Cycles
) -> Callable[[Function], Function]:
    """Declare an instruction whose address is 1000 for channel A, 2000 for B..., plus `address`."""

    def declare(function: Function) -> Function:
        for n, letter in enumerate(CHANNELS):
            for hub in hubs:
                name = _mnemonic(function) + letter + (str(hub) if hub else "")
                selector = (n + 1 << 9) + address + hub
                _add(Instruction(name, _parse(code), Form.SENSE, function, cycles, selector, n))
        return function

    return declare


def _add(instruction: Instruction) -> Instruction:
    INSTRUCTIONS.append(instruction)
    COMPILED.setdefault(instruction.perform, False)
    if instruction.form is Form.SENSE:
        BY_ADDRESS.setdefault(instruction.code, {})[instruction.address] = instruction
    else:
        for code in range(instruction.code, instruction.code + _CODES_COVERED.get(instruction.form, 1)):
            assert code not in BY_CODE, f"{instruction.mnemonic} has the code of {BY_CODE[code].mnemonic}"
            BY_CODE[code] = instruction
    return instruction


def _mnemonic(function: Callable[..., Any]) -> str:
    return function.__name__.rstrip("_").upper()


def _parse(code: str) -> int:
    """IBM's signed octal, such as -0500, as bits S, 1-11."""
    return int(code[1:], 8) | (0o4000 if code[0] == "-" else 0)
