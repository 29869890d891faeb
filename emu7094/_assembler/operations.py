"""FAP's machine operations: the processor's instructions, IBM's extended mnemonics, and channel commands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import digits

from .._cpu import commands
from .._cpu import instructions as instructions  # fills the table
from .._cpu.addressing import INDIRECT
from .._cpu.state import SIGN
from .._cpu.table import CHANNELS, INSTRUCTIONS, Form, Instruction


@dataclass(frozen=True)
class Operation:
    """A word to which the subfields `address,tag,decrement` are added."""

    word: int
    needs_address: bool = True
    decrement_bits: int = 6  # what is left of the decrement after a 12-bit operation code
    indirect: int = 0  # the bits that an asterisk sets
    masked: bool = False  # the field is one Boolean expression of 18 bits
    numbers: range | None = None  # the units, lights, switches or hubs that the address may name
    ignores_address: bool = False


def _from_table(instruction: Instruction) -> Operation:
    word = instruction.word
    match instruction.form:
        case Form.MEMORY | Form.COUNTED:
            return Operation(word, instruction.mnemonic != "HTR", indirect=INDIRECT)
        case Form.PREFIX:
            return Operation(word, instruction.mnemonic != "STR", decrement_bits=15)
        case Form.CONVERT:
            return Operation(word, decrement_bits=8)
        case Form.MASK:
            return Operation(word, masked=True)
        case Form.PLAIN | Form.SENSE:
            return Operation(word, needs_address=False, ignores_address=True)
        case _:
            return Operation(word, needs_address=instruction.mnemonic not in ("PXA", "PXD"))


def _numbered() -> dict[str, Operation]:
    """The table's SLN1 to SLN4 are FAP's SLN, with the light in the address."""
    families: dict[str, Operation] = {}
    for instruction in INSTRUCTIONS:
        name = instruction.mnemonic.rstrip(digits)
        if number := int(instruction.mnemonic[len(name) :] or 0):
            families[name] = Operation(instruction.word - number, numbers=range(1, number + 1))
    return families


_TABLE = {instruction.mnemonic: _from_table(instruction) for instruction in INSTRUCTIONS}
_TAPES = range(1, 11)
#: The instruction behind each extended select, and the unit's part of its address.
_SELECTS = {
    "RTD": ("RDS", 0o200),
    "RTB": ("RDS", 0o220),
    "RCD": ("RDS", 0o321),
    "RPR": ("RDS", 0o361),
    "WTD": ("WRS", 0o200),
    "WTB": ("WRS", 0o220),
    "WPU": ("WRS", 0o341),
    "WPR": ("WRS", 0o361),
    "WPD": ("WRS", 0o361),
    "WPB": ("WRS", 0o362),
    "SDL": ("SDN", 0o200),
    "SDH": ("SDN", 0o220),
    **{name: (name, 0o200) for name in ("BSR", "BSF", "WEF", "REW", "RUN")},
}


def _selects() -> Iterator[tuple[str, Operation]]:
    for name, (instruction, unit) in _SELECTS.items():
        for n, letter in enumerate(CHANNELS, 1):
            word = _TABLE[instruction].word | n << 9 | unit
            if unit < 0o300:
                yield name + letter, Operation(word, numbers=_TAPES)
            else:
                yield name + letter, Operation(word, needs_address=False, ignores_address=True)


#: The 7909's commands, by their first two octal digits: those without bit 19, and those with it.
_7909 = {
    0o00: ("WTR", "XMT"),
    0o10: ("TCH", "LIPT"),
    0o20: ("CTL", "CTLR"),
    0o22: ("CTLN", "CTLRN"),
    0o24: ("CTLW", "SNS"),
    0o26: ("CTLWN", ""),
    0o30: ("LAR", "SAR"),
    0o34: ("TWT", ""),
    0o40: ("CPYP", ""),
    0o50: ("CPYD", "TCM"),
    0o60: ("", "LIP"),
    0o64: ("TDC", "LCC"),
    0o70: ("SMS", "ICC"),
}
#: The 7607's. An N is "read without storing".
_7607 = {
    prefix << 3: (name, name + "N")
    for prefix, name in enumerate(("IOCD", "", "IORP", "IORT", "IOCP", "IOCT", "IOSP", "IOST"))
    if name
}


def _commands() -> Iterator[tuple[str, Operation]]:
    for code, names in (*_7909.items(), *_7607.items()):
        for name, bit in zip(names, (0, commands.BIT_19), strict=True):
            if name:
                yield name, Operation(code << 30 | bit, False, 12 if code & 7 else 15, commands.INDIRECT)


def _prefixes() -> Iterator[tuple[str, Operation]]:
    names = ("PZE ... ***", "PON", "PTW", "PTH", "MZE FOR", "MON FVE", "MTW SIX", "MTH SVN")
    for prefix, synonyms in enumerate(names):
        for name in synonyms.split():
            yield name, Operation(prefix << 33, False, 15)


#: The extended mnemonics, which the disassembler prefers to the instructions behind them.
EXTENDED = _numbered() | dict(_selects())
_SENSE = 0o0760 << 24
OPERATIONS = {
    **_TABLE,
    **EXTENDED,
    **dict(_commands()),
    **dict(_prefixes()),
    **{"RSC" + letter: _TABLE["RCH" + letter] for letter in CHANNELS},
    **{"STC" + letter: replace(_TABLE["LCH" + letter], needs_address=False) for letter in CHANNELS},
    "PSE": Operation(_SENSE),
    "MSE": Operation(SIGN | _SENSE),
    "ZAC": replace(_TABLE["PXD"], ignores_address=True),
    "ZSA": _TABLE["SXA"],
    "ZSD": _TABLE["SXD"],
    "BRA": _TABLE["TXL"],
    "BRN": _TABLE["TXH"],
    "XIT": _TABLE["TTR"],
}
