"""A source map. It is plain data, and its addresses are the program's own, from 0 to 77777."""

import json
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from ..._errors import Error

FORMAT = 1
ADDRESS = 0o77777


class Mode(StrEnum):
    """The first five are MAD's, in the order of their numbers in a listing."""

    FLOATING = "floating point"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    FUNCTION = "function name"
    LABEL = "statement label"
    TEXT = "text"  # FAP's BCI
    CONSTANT = "constant"  # a FAP symbol that is no address: its value is in `address`


class Statement(NamedTuple):
    file: str
    #: Its first and last lines, counting from 1.
    line: int
    last: int
    #: Its words are from `address` up to `end`.
    address: int
    end: int
    #: Where it may be said to begin. A loop has a second place, for its later turns. A statement that only
    #: marks a place, such as ENTRY TO or OTHERWISE, has none.
    starts: list[int]


class Variable(NamedTuple):
    mode: Mode
    address: int
    size: int = 1
    #: From one element to the next: MAD's arrays run downwards.
    step: int = -1
    #: For a MAD array with several subscripts, the address of its dimension vector.
    dimensions: int | None = None


class Function(NamedTuple):
    """A MAD function, external or internal, with all its entries."""

    address: int
    end: int
    #: The AXT that holds index register 4 as the last caller left it.
    return_cell: int
    #: In order, with their modes.
    arguments: dict[str, Mode]


@dataclass(eq=False)
class Module:
    """What one compilation made. `language` is None if there is no source for it."""

    name: str
    address: int
    end: int
    entries: dict[str, int]
    is_main: bool = False
    is_library: bool = False
    language: str | None = None
    file: str | None = None
    statements: list[Statement] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    #: An internal function comes before the external one that holds it.
    functions: list[Function] = field(default_factory=list)

    @cached_property
    def starts(self) -> set[int]:
        return {start for statement in self.statements for start in statement.starts}

    def functions_at(self, address: int) -> list[Function]:
        """Those that hold an address, innermost first."""
        return [function for function in self.functions if function.address <= address < function.end]

    def function_at(self, address: int) -> Function | None:
        return next(iter(self.functions_at(address)), None)

    def routine_at(self, address: int) -> str:
        """The entry that comes last before an address, leaving out those of other functions."""
        function = self.function_at(address)
        own = {name: at for name, at in self.entries.items() if self.function_at(at) == function}
        before = [name for name in own if own[name] <= address]
        return (
            max(before, key=own.__getitem__) if before else min(own, key=own.__getitem__, default=self.name)
        )


@dataclass(eq=False)
class SourceMap:
    #: By address.
    modules: list[Module]
    #: The lines of each file.
    sources: dict[str, list[str]]
    #: What the user should know, such as that the program is older than its source.
    warnings: list[str]

    @cached_property
    def main(self) -> Module | None:
        return next((module for module in self.modules if module.is_main), None)

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for module in self.modules for statement in module.statements]

    @cached_property
    def starts(self) -> set[int]:
        return {start for module in self.modules for start in module.starts}

    @cached_property
    def entries(self) -> dict[int, str]:
        return {at: name for module in self.modules for name, at in reversed(module.entries.items())}

    @cached_property
    def _module_of(self) -> list[Module | None]:
        owners: list[Module | None] = [None] * (ADDRESS + 1)
        for module in self.modules:
            owners[module.address : module.end] = [module] * (module.end - module.address)
        return owners

    def module_at(self, address: int) -> Module | None:
        return self._module_of[address]

    def statement_at(self, address: int) -> Statement | None:
        n = bisect_right(self.statements, address, key=lambda statement: statement.address)
        return self.statements[n - 1] if n and address < self.statements[n - 1].end else None

    def routine_at(self, address: int) -> str:
        module = self.module_at(address)
        return module.routine_at(address) if module else f"{address:05o}"

    def to_json(self) -> str:
        modules = [{name: getattr(m, name) for name in Module.__dataclass_fields__} for m in self.modules]
        content = {"format": FORMAT, "modules": modules, "sources": self.sources, "warnings": self.warnings}
        return json.dumps(content, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            content = json.loads(text)
            if content["format"] != FORMAT:
                raise ValueError(f"its format is {content['format']}")
            return cls([*map(_module, content["modules"])], content["sources"], content["warnings"])
        except (ValueError, KeyError, TypeError) as error:
            raise Error(f"This is not a source map that can be read: {error}. Make it again.") from None


def _module(fields: dict[str, Any]) -> Module:
    module = Module(**fields)
    module.statements = [Statement(*row) for row in fields["statements"]]
    module.variables = {
        name: Variable(Mode(mode), *rest) for name, (mode, *rest) in fields["variables"].items()
    }
    module.functions = [
        Function(address, end, cell, {name: Mode(mode) for name, mode in arguments.items()})
        for address, end, cell, arguments in fields["functions"]
    ]
    return module
