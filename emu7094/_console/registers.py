"""The registers and indicators that the console shows and sets by name."""

import re

from .._cpu.addressing import multiple_tag_mode
from .._cpu.state import AC_BITS, ADDRESS, MAGNITUDE, WORD, Cpu
from .._errors import Error
from .notation import Notation

_INDICATORS = ("ac_overflow", "mq_overflow", "divide_check", "io_check")
_MODES = {
    "floating_trap": "floating trap",
    "transfer_trap": "transfer trap",
    "select_trap": "select trap",
    "copy_trap": "copy trap",
    "nullify": "storage nullification",
    "inhibited": "traps inhibited",
}
#: The largest value of each.
REGISTERS = {
    "ic": ADDRESS,
    "ac": AC_BITS,
    **dict.fromkeys(("mq", "si", "keys"), WORD),
    **{f"xr{tag}": ADDRESS for tag in range(1, 8)},
    **dict.fromkeys(_INDICATORS, 1),
}


def read(cpu: Cpu, name: str) -> int:
    """The accumulator's sign is the bit above Q."""
    if name == "ac":
        return cpu.ac_sign << 37 | cpu.ac
    return cpu.xr[int(name[2])] if name.startswith("xr") else int(getattr(cpu, name))


def write(cpu: Cpu, name: str, value: int) -> None:
    if name == "ac":
        cpu.ac_sign, cpu.ac = value >> 37, value & AC_BITS
    elif name.startswith("xr"):
        cpu.xr[int(name[2])] = value
    else:
        setattr(cpu, name, value)


def parse(name: str, text: str, notation: Notation) -> int:
    """A signed or decimal value enters the accumulator as by CLA, and any other as by CAL."""
    if name == "ac" and (match := re.fullmatch("([-+]?)([01]?[0-7]{1,12})", text)):
        return (match[1] == "-") << 37 | int(match[2], 8)
    word, *more = notation.words(text, 0)
    if name == "ac" and text.upper().startswith("DEC "):
        return word >> 35 << 37 | word & MAGNITUDE
    if more or word > REGISTERS[name]:
        raise Error(
            f"{name.upper()} cannot hold {text}. Give one value from 0 to {REGISTERS[name]:o} (octal)."
        )
    return word


def show(name: str, value: int) -> str:
    if name == "ac":
        return f"{'-' if value >> 37 else '+'}{value & AC_BITS:013o}"
    return f"{value:0{len(f'{REGISTERS[name]:o}')}o}"


def summary(cpu: Cpu, *names: str) -> str:
    return "  ".join(f"{name.upper()} {show(name, read(cpu, name))}" for name in names)


def numbers(bits: int) -> str:
    """The lights or switches that are on."""
    return " ".join(str(n) for n in range(1, 7) if bits >> n & 1) or "none"


def panel(cpu: Cpu) -> list[str]:
    on = [name for name in _INDICATORS if getattr(cpu, name)]
    on += ["multiple tags"] * multiple_tag_mode(cpu)
    on += [words for name, words in _MODES.items() if getattr(cpu, name)]
    cores = f"Instructions from core {'AB'[bool(cpu.fetch_core)]}, data from core {'AB'[bool(cpu.data_core)]}"
    if cpu.user_mode:
        cores += f", protected {cpu.lowest:05o}..{cpu.highest | 0o377:05o}"
    if cpu.relocating:
        cores += f", relocated by {cpu.relocation:05o}"
    return [
        summary(cpu, "ic", "ac", "mq", "si"),
        summary(cpu, *(f"xr{tag}" for tag in range(1, 8))),
        f"{summary(cpu, 'keys')}  Switches {numbers(cpu.switches)}  Lights {numbers(cpu.lights)}",
        f"Traps enabled {cpu.enabled:012o}  On: {', '.join(on) or 'nothing'}",
        cores,
        f"{cpu.instructions:,} instructions{', halted' if cpu.halted else ''}",
    ]
