"""How the compiled functions call one another.

Each returns whether it raised, and its result. numba's own way passes both through memory.
"""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any, get_type_hints

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.callconv import NumpyErrorModel
from numba.core.cpu import CPUContext
from numba.core.typing import BaseContext, enumdecl

from ..state import Cpu
from .fields import CPU, UNITS

Function = Callable[..., Any]
STATE, FLAG = ir.IntType(8).as_pointer(), ir.IntType(1)
_TYPES: dict[type, Any] = {Cpu: CPU, **UNITS, int: types.int64, bool: types.boolean, type(None): types.none}


@cache
def _way_out(function: Any) -> Any:
    """A function has one return, for LLVM would not take apart a pair that came by several paths."""
    builder, pair = ir.IRBuilder(function.append_basic_block()), function.return_value.type
    raised, result = map(builder.phi, pair.elements)
    builder.ret(builder.insert_value(builder.insert_value(pair(ir.Undefined), raised, 0), result, 1))
    return raised, result


def give_back(builder: Any, result: Any, raised: bool = False) -> None:
    flag, value = _way_out(builder.function)
    flag.add_incoming(FLAG(raised), builder.block)
    value.add_incoming(result or value.type(None), builder.block)
    builder.branch(flag.parent)


def pass_on(builder: Any, *exception: Any, **details: Any) -> None:
    """Return, having raised. There is only one exception."""
    give_back(builder, None, raised=True)


class _Context(CPUContext):  # type: ignore[misc]
    """numba's view of the host, with this way of calling, and without its arrays and strings."""

    call_conv = SimpleNamespace(return_value=give_back, return_user_exc=pass_on)
    error_model = NumpyErrorModel(call_conv)  # no test for a zero divisor: the instructions make their own

    def load_additional_registries(self) -> None:
        from numba.cpython import builtins, enumimpl, iterators, numbers, rangeobj, tupleobj  # noqa: F401

    def get_return_value(self, builder: Any, kind: Any, value: Any) -> Any:
        return value


CONTEXT = _Context(BaseContext())
CONTEXT.typing_context.install_registry(enumdecl.registry)


@cache
def signature_of(function: Function) -> Any:
    *arguments, result = (_TYPES[hint] for hint in get_type_hints(function).values())
    return result(*arguments)


def symbol(function: Function) -> str:
    return f"{function.__module__}.{function.__name__}"


def declare(module: Any, function: Function) -> Any:
    signature = signature_of(function)
    result = ir.LiteralStructType([FLAG, CONTEXT.get_value_type(signature.return_type)])
    kind = ir.FunctionType(result, [CONTEXT.get_value_type(argument) for argument in signature.args])
    return cgutils.get_or_insert_function(module, kind, symbol(function))


def call(builder: Any, function: Function, arguments: Any, if_raised: Callable[[Any], None] = pass_on) -> Any:
    outcome = builder.call(declare(builder.module, function), arguments)
    with cgutils.if_unlikely(builder, builder.extract_value(outcome, 0)):
        if_raised(builder)
    return builder.extract_value(outcome, 1)
