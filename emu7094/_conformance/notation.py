"""How a case writes the machine's state: `name=value`, where a name is a register or an address."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from .._cpu.state import AC_BITS, ADDRESS, CORE_B, SIGN, WORD

#: Registers by name, and words by their place in core. What is left out is as after a reset.
State = dict[str | int, int]

AC_SIGN, Q, P = SIGN << 2, SIGN << 1, SIGN  # a state holds the accumulator as one number


class Notation(Protocol):
    def parse(self, text: str) -> int:
        """Raises ValueError, which says what would be right."""

    def show(self, value: int) -> str: ...


@dataclass(frozen=True)
class _Octal:
    largest: int

    def parse(self, text: str) -> int:
        if not re.fullmatch("[0-7]+", text) or int(text, 8) > self.largest:
            raise ValueError(f"an octal number from 0 to {self.largest:o}")
        return int(text, 8)

    def show(self, value: int) -> str:
        return f"{value:0{len(f'{self.largest:o}')}o}"


class _Word:
    """A minus sets the sign bit, `..` stands for the zeros that make twelve digits, and `_` is ignored."""

    def parse(self, text: str) -> int:
        digits = text.removeprefix("-").replace("_", "")
        digits = digits.replace("..", "0" * (14 - len(digits)), 1)
        if not re.fullmatch("[0-7]{1,12}", digits):
            raise ValueError("a word of up to twelve octal digits, such as 5, -0500..200 or 2014..")
        return int(digits, 8) | (SIGN if text[0] == "-" else 0)

    def show(self, value: int) -> str:
        return f"{value:012o}"


class _Accumulator:
    """The sign, the letters Q and P if those bits are on, and then bits 1-35 as a word."""

    def parse(self, text: str) -> int:
        match = re.fullmatch(r"([+-]?)(Q?)(P?)([0-7._]+)", text)
        if not match or (bits := A_WORD.parse(match[4])) & SIGN:
            raise ValueError("a sign, Q, P and a magnitude up to 377777777777, such as -QP5")
        return AC_SIGN * (match[1] == "-") | Q * bool(match[2]) | P * bool(match[3]) | bits

    def show(self, value: int) -> str:
        sign = "-" if value > AC_BITS else "+"
        return f"{sign}{'Q' * bool(value & Q)}{'P' * bool(value & P)}{value & WORD >> 1:012o}"


@dataclass(frozen=True)
class _Set:
    """The members that are on, or `-` for none."""

    members: str
    first_bit: int = 0

    def parse(self, text: str) -> int:
        if not re.fullmatch(f"-|[{self.members}]+", text):
            raise ValueError(f"some of {self.members}, or - for none")
        return sum(1 << n for n, member in enumerate(self.members, self.first_bit) if member in text)

    def show(self, value: int) -> str:
        return (
            "".join(member for n, member in enumerate(self.members, self.first_bit) if value >> n & 1) or "-"
        )


class _Core:
    def parse(self, text: str) -> int:
        if text not in ("A", "B"):
            raise ValueError("A or B")
        return CORE_B if text == "B" else 0

    def show(self, value: int) -> str:
        return "B" if value else "A"


A_WORD = _Word()
AN_ADDRESS = _Octal(ADDRESS)


def _each(names: str, notation: Notation) -> dict[str, Notation]:
    return dict.fromkeys(names.split(), notation)


REGISTERS: dict[str, Notation] = {
    "ac": _Accumulator(),
    **_each("mq si keys enabled", A_WORD),
    **_each("ic xr1 xr2 xr3 xr4 xr5 xr6 xr7 relocation lowest highest", AN_ADDRESS),
    "lights": _Set("1234", 1),
    "switches": _Set("123456", 1),
    **_each("ac_overflow mq_overflow divide_check io_check halted", _Octal(1)),
    **_each("multiple_tag floating_trap transfer_trap select_trap copy_trap nullify", _Octal(1)),
    **_each("relocation_armed protection_armed relocating user_mode inhibited timer_trap", _Octal(1)),
    **_each("fetch_core data_core", _Core()),
    **_each("busy command_trap end_of_file tape_check beginning_of_tape end_of_tape", _Set("ABCDEFGH")),
}
RESET: State = {**dict.fromkeys(REGISTERS, 0), "multiple_tag": 1, "floating_trap": 1}


@cache
def parse_name(text: str) -> str | int:
    """A register's name, or the place in core of an address such as 200 or B200."""
    if text in REGISTERS:
        return text
    if not re.fullmatch("B?[0-7]{1,5}", text):
        raise ValueError("the name of a register, or an address such as 200 or B200")
    return int(text.removeprefix("B"), 8) | (CORE_B if text[0] == "B" else 0)


def show_name(name: str | int) -> str:
    return name if isinstance(name, str) else f"{'B' * (name >= CORE_B)}{name & ADDRESS:05o}"


def notation_of(name: str | int) -> Notation:
    return REGISTERS[name] if isinstance(name, str) else A_WORD


def show(state: State) -> dict[str, str]:
    return {show_name(name): notation_of(name).show(value) for name, value in state.items()}
