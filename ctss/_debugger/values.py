"""What names mean at a place in the program, and what their words hold."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from emu7094 import words_to_text

from .._errors import Error
from .._programs.maps.model import ADDRESS, Function, Mode, Module, SourceMap, Variable
from .lists import read_list, signed
from .stack import Frame, after_arguments
from .timeline import Moment

REGISTERS = ("AC", "LAC", "MQ", "SI", "IC", *(f"XR{n}" for n in range(1, 8)))
Plain = int | float | bool | str
_SIGN = 1 << 35
#: MAD keeps text in integers. This is a word that is far likelier to be text than a number.
_TEXT = re.compile(r"[A-Z][A-Z' ]{5}|[A-Z][A-Z0-9]{4} |(?!-?0)[^\ufffd]{1,4}  +| +[A-Z.,]*")


class RefusedError(Error):
    """The debugger cannot do what was asked. Nothing has changed."""


def unknown(kind: str, name: str, known: Iterable[str]) -> RefusedError:
    nearest = get_close_matches(name, sorted(set(known)), cutoff=0.5)
    return RefusedError(
        f"There is no {kind} {name}." + (f" Nearest: {', '.join(nearest)}." if nearest else "")
    )


@dataclass(frozen=True)
class Value:
    mode: Mode
    word: int
    #: Where it is, if it is a variable or an element of one; for an array, where each element is.
    addresses: Sequence[int] = ()

    @classmethod
    def of(cls, number: float) -> "Value":
        if isinstance(number, bool):
            return cls(Mode.BOOLEAN, int(number))
        sign = _SIGN if number < 0 else 0
        if isinstance(number, int):
            return cls(Mode.INTEGER, sign | abs(number) % _SIGN)
        fraction, exponent = math.frexp(abs(number))
        if not -128 <= exponent < 128 or not math.isfinite(number):
            raise RefusedError(f"{number} is too large or too small for the 7094.")
        return cls(Mode.FLOATING, sign | exponent + 128 << 27 | int(fraction * 2**27) if number else 0)

    @property
    def number(self) -> int | float:
        if self.mode is not Mode.FLOATING:
            return signed(self.word)
        unit = math.ldexp(-1 if self.word & _SIGN else 1, (self.word >> 27 & 0o377) - 128 - 27)
        exact = unit * (self.word & 2**27 - 1)
        short = (float(f"{exact:.{digits}g}") for digits in range(1, 10))
        return next((number for number in short if abs(number - exact) < abs(unit)), exact)

    @property
    def text(self) -> str:
        return words_to_text([self.word]).replace("\ufffd", "~")


class Scope:
    """Names are sought in the routine at `address`, then in its callers, and then anywhere."""

    def __init__(
        self,
        source_map: SourceMap,
        moment: Moment,
        address: int,
        frames: Callable[[], Sequence[Frame]],
        registers: Callable[[], dict[str, int]],
    ) -> None:
        self.map, self.core, self._address = source_map, moment.core, address
        self._frames, self._registers = frames, registers

    def names(self) -> set[str]:
        functions = (function for module in self.map.modules for function in module.functions)
        variables = {name for module in self.map.modules for name in module.variables}
        return variables | {name for function in functions for name in function.arguments} | {*REGISTERS}

    def local_names(self) -> list[str]:
        if not (module := self.map.module_at(self._address)):
            return []
        arguments = [name for function in module.functions_at(self._address) for name in function.arguments]
        is_data = (name for name, v in module.variables.items() if v.mode is not Mode.LABEL)
        return [*arguments, *sorted(name for name in is_data if name not in module.labels)]

    def variable(self, name: str, within: str | None = None) -> Variable:
        """`within` is the name of a routine or a module."""
        if within:
            module = self._module(within)
            active = (frame.address for frame in self._frames() if frame.module is module)
            if found := self._find(name, next(active, module.entries.get(within, module.address))):
                return found
            raise unknown(f"variable in {within} called", name, module.variables)
        if found := self._find(name, self._address):
            return found
        if name in REGISTERS:
            return Variable(Mode.CONSTANT, self._registers()[name])
        for address in (frame.address for frame in self._frames()):
            if found := self._find(name, address):
                return found
        owners = [module for module in self.map.modules if name in module.variables]
        if len({module.variables[name].address for module in owners}) == 1:
            return owners[0].variables[name]
        owners += [m for m in self.map.modules if any(name in function.arguments for function in m.functions)]
        if owners:
            choices = ", ".join(f"{module.name}:{name}" for module in owners[:6])
            raise RefusedError(f"{name} is not a name in this routine. Say whose: {choices}.")
        raise unknown("variable", name, self.names())

    def sharers(self, name: str, address: int) -> list[str]:
        """The other names of a MAD variable's word."""
        module = self.map.module_at(self._address)
        variables = module.variables if module and module.language == "MAD" else {}
        names = [other for other, variable in variables.items() if variable.address == address]
        return [other for other in names if other != name] if name in names else []

    def _module(self, name: str) -> Module:
        modules = {entry: module for module in self.map.modules for entry in (module.name, *module.entries)}
        if name not in modules:
            raise unknown("routine", name, modules)
        return modules[name]

    def _find(self, name: str, address: int) -> Variable | None:
        if not (module := self.map.module_at(address)):
            return None
        for function in module.functions_at(address):
            if name in function.arguments:
                return Variable(function.arguments[name], self._argument(module, function, name), size=0)
        return module.variables.get(name)

    def _argument(self, module: Module, function: Function, name: str) -> int:
        """A call is followed by a word for each argument, which holds its address."""
        frame = next((f for f in self._frames() if module.function_at(f.address) == function), None)
        if frame is None or frame.call is None:
            raise RefusedError(f"{name} is an argument of {module.name}, which is not running.")
        word = frame.call + 1 + list(function.arguments).index(name)
        caller = self.map.module_at(frame.call)
        if word > ADDRESS or (
            caller and caller.language == "MAD" and word >= after_arguments(self.core, frame.call)
        ):
            raise RefusedError(f"This call of {frame.routine} gave no argument for {name}.")
        return self.core[word] & ADDRESS

    def value(self, variable: Variable, subscripts: Sequence[int] = ()) -> Value:
        if variable.mode is Mode.CONSTANT:
            return Value(Mode.INTEGER, variable.address)
        indexes = [self._index(variable, subscripts)] if subscripts else range(variable.size or 1)
        addresses = [variable.address + variable.step * index & ADDRESS for index in indexes]
        return Value(variable.mode, self.core[addresses[0]], addresses)

    def _index(self, variable: Variable, subscripts: Sequence[int]) -> int:
        """A dimension vector has the number of subscripts, the index of (1,1), and the later ranges."""
        if len(subscripts) == 1:
            return subscripts[0]
        vector = variable.dimensions
        if vector is None or self.core[vector] != len(subscripts):
            raise RefusedError(f"That array does not take {len(subscripts)} subscripts here. Give one.")
        index = subscripts[0] - 1
        for n, subscript in enumerate(subscripts[1:], 2):
            index = index * self.core[vector - n] + subscript - 1
        return signed(self.core[vector - 1]) + index

    def elements(self, value: Value) -> list[Value]:
        return [Value(value.mode, self.core[address], [address]) for address in value.addresses] or [value]

    def plain(self, value: Value) -> Plain:
        """One word, as a person would read it."""
        if value.mode is Mode.BOOLEAN:
            return bool(value.word)
        if value.mode in (Mode.LABEL, Mode.FUNCTION):
            return self._destination(value.word & ADDRESS)
        if slip_list := read_list(self.core, value.word):
            return str(slip_list)
        is_text = value.mode is Mode.INTEGER and _TEXT.fullmatch(words_to_text([value.word]))
        return value.text.rstrip() if is_text or value.mode is Mode.TEXT else value.number

    def _destination(self, address: int) -> str:
        module = self.map.module_at(address)
        named = module.labels | module.entries if module else {}
        return next((name for name, at in named.items() if at == address), f"{address:05o}")
