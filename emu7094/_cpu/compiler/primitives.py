"""What numba emits for each function that the core calls: its own, and a few that Python cannot express."""

from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.extending import lower_builtin
from numba.core.typing.templates import ConcreteTemplate, infer_global

from .. import loop
from ..ibm7631 import file_registers_at
from ..ibm7909 import registers_at
from ..table import COMPILED, bit_length, read_host, unlikely, write_host
from .calling import CONTEXT, FLAG, STATE, Function, call, declare, signature_of


def _emit_violates_protection(builder: Any, m: Any) -> Any:
    return builder.extract_value(builder.call(declare(builder.module, loop.run_slice), [m]), 0)


def _emit_unlikely(builder: Any, condition: Any) -> Any:
    expect = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(FLAG, [FLAG, FLAG]), "llvm.expect.i1"
    )
    return builder.call(expect, [condition, FLAG(0)])


def _emit_bit_length(builder: Any, value: Any) -> Any:
    return builder.sub(value.type(64), builder.ctlz(value, FLAG(0)))


def _host_word(builder: Any, address: Any, n: Any) -> Any:
    return builder.gep(builder.inttoptr(address, n.type.as_pointer()), [n])


def _emit_read_host(builder: Any, address: Any, n: Any) -> Any:
    return builder.load(_host_word(builder, address, n))


def _emit_write_host(builder: Any, address: Any, n: Any, word: Any) -> Any:
    builder.store(word, _host_word(builder, address, n))
    return CONTEXT.get_dummy_value()


def _emit_structure_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, STATE)


def _least(*values: int) -> int:
    return min(values)


def _greatest(*values: int) -> int:
    return max(values)


#: numba's own forms of these would need its own way of calling.
STAND_INS = {"min": _least, "max": _greatest}


def _emit_extreme(comparison: str, builder: Any, *values: Any) -> Any:
    return reduce(lambda a, b: builder.select(builder.icmp_signed(comparison, a, b), a, b), values)


def _emit_call(function: Function, builder: Any, *arguments: Any) -> Any:
    return call(builder, function, arguments)


def _teach(function: Function, emit: Function, *signatures: Any) -> None:
    """Tell numba a function's types, and what to emit where it is called."""
    cases = signatures or [signature_of(function)]
    infer_global(function)(type(function.__name__, (ConcreteTemplate,), {"key": function, "cases": cases}))
    for case in cases:
        lower_builtin(function, *case.args)(lambda _, builder, __, arguments: emit(builder, *arguments))


_teach(loop.violates_protection, _emit_violates_protection)
_teach(bit_length, _emit_bit_length)
_teach(read_host, _emit_read_host)
_teach(write_host, _emit_write_host)
_teach(registers_at, _emit_structure_at)
_teach(file_registers_at, _emit_structure_at)
_teach(unlikely, _emit_unlikely)
for _function in (loop.execute, *COMPILED):
    _teach(_function, partial(_emit_call, _function))
for _extreme, _comparison in ((_least, "<"), (_greatest, ">")):
    _teach(_extreme, partial(_emit_extreme, _comparison), *(types.int64(*[types.int64] * n) for n in (2, 3)))
