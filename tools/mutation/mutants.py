"""Makes the mutants: copies of one of the processor's functions, each with one small change."""

import ast
import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType
from typing import Any

from emu7094._cpu import instructions  # noqa: F401  (fills the table)
from emu7094._cpu.memory import DATA, FETCH
from emu7094._cpu.table import COMPILED

Function = Callable[..., Any]
_SHARED = ("addressing", "flow", "memory", "traps")  # the modules that instructions call
_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.FloorDiv: (ast.Mod,),
    ast.Mod: (ast.FloorDiv,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
}


@dataclass(frozen=True)
class Mutant:
    function: Function
    line: int  # where its statement starts
    change: str
    code: CodeType

    def __str__(self) -> str:
        return f"{name_of(self.function)}: {self.change}"

    @contextmanager
    def planted(self) -> Iterator[None]:
        sound, self.function.__code__ = self.function.__code__, self.code
        try:
            yield
        finally:
            self.function.__code__ = sound


def name_of(function: Function) -> str:
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def functions() -> list[Function]:
    """Every instruction's function, and those that they call."""
    return [
        function
        for function in COMPILED
        if ".instructions." in function.__module__ or function.__module__.endswith(_SHARED)
    ]


def mutants(function: Function) -> Iterator[Mutant]:
    lines, first = inspect.getsourcelines(function)
    module = ast.increment_lineno(ast.parse("".join(lines)), first - 1)
    definition, seen = module.body[0], Counter[str]()
    assert isinstance(definition, ast.FunctionDef)
    body = ast.Module(definition.body, [])  # shares the list, and leaves out the signature
    for line, change in _change_in_turn(body, first, function.__globals__):
        seen[change] += 1
        compiled = compile(ast.fix_missing_locations(module), function.__code__.co_filename, "exec")
        code = next(c for c in compiled.co_consts if getattr(c, "co_name", "") == function.__name__)
        yield Mutant(function, line, change + f" (no. {seen[change]})" * (seen[change] > 1), code)


def _change_in_turn(parent: ast.AST, line: int, names: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Yields with the tree changed, and then puts it back."""
    for field, value in ast.iter_fields(parent):
        places: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if isinstance(value, list) else [field]:
            node = places[key]
            if not isinstance(node, ast.expr | ast.stmt) or _is_no_result(node):
                continue
            at = node.lineno if isinstance(node, ast.stmt) else line
            shown = parent if isinstance(node, ast.Constant | ast.Name) else node
            before = _text(shown)
            for other in _alternatives(node, names):
                places[key] = other
                yield at, f"{before} -> {_text(other if shown is node else shown)}"
                places[key] = node
            yield from _change_in_turn(node, at, names)


def _text(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def _is_no_result(node: ast.AST) -> bool:
    """Docstrings, the counting of cycles, and the debugger's note of the last store."""
    if isinstance(node, ast.If):
        return not node.orelse and all(map(_is_no_result, node.body))
    if isinstance(node, ast.Assign):
        return [*map(_text, node.targets)] == ["m.stored"]
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant) or _text(node).startswith("spend(")
    return False


def _alternatives(node: ast.AST, names: dict[str, Any]) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
            if value:
                yield ast.Constant(value - 1)
        case ast.Name(name) if type(names.get(name)) is int and name.isupper():
            if names[name]:
                yield ast.BinOp(node, ast.RShift(), ast.Constant(1))  # a mask without its top bit
            if name in ("FETCH", "DATA"):
                yield ast.Constant(DATA if name == "FETCH" else FETCH)
            yield ast.BinOp(node, ast.BitXor(), ast.Constant(1))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, swap(), right) for swap in _SWAPS[type(operator)])
            yield left
        case ast.BoolOp(operator, values):
            yield from (ast.BoolOp(swap(), values) for swap in _SWAPS[type(operator)])
            yield from values
        case ast.Compare(left, operators, others):
            for n, comparison in enumerate(operators):
                for swap in _SWAPS[type(comparison)]:
                    yield ast.Compare(left, [*operators[:n], swap(), *operators[n + 1 :]], others)
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.If(_, body, orelse):
            yield from (ast.If(ast.Constant(always), body, orelse) for always in (True, False))
        case ast.AugAssign(target, operator, value):
            yield from (ast.AugAssign(target, swap(), value) for swap in _SWAPS[type(operator)])
            yield ast.Assign([target], value, lineno=node.lineno)
            yield ast.Pass()
        case ast.Assign() | ast.Expr() | ast.Raise():
            yield ast.Pass()
