"""Compiles the core to one object file. The only module that knows numba, and the only clever one.

numba turns each function into LLVM's language, with the types that its annotations give. Left to itself
it would also optimise each one and make machine code of it, which takes several times as long as doing
so once for the whole. native.py runs this module in a process of its own.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.extending import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global

from . import loop
from .addressing import indexed_address
from .flow import undefined
from .native import ENTRY, target_machine
from .state import FIELDS, Cpu
from .table import BY_ADDRESS, BY_CODE, COMPILED, Instruction, unlikely

_Function = Callable[..., Any]
_CONTEXT = cpu_target.target_context
_RECORD = from_dtype(np.dtype([(name, "i8", (n,) if n else ()) for name, n in FIELDS.items()], align=True))
_TYPES = {Cpu: _RECORD, int: types.int64, bool: types.boolean, type(None): types.none}
_INTEGER = ir.IntType(64)


@cache
def _signature(function: _Function) -> Any:
    *arguments, result = (_TYPES[hint] for hint in get_type_hints(function).values())
    return result(*arguments)


def _symbol(function: _Function) -> str:
    return f"{function.__module__}.{function.__name__}"


def _invoke(builder: Any, function: _Function, arguments: Sequence[Any]) -> tuple[Any, Any]:
    """Emit a call, and return its status and its result."""
    signature, convention = _signature(function), _CONTEXT.call_conv
    kind = convention.get_function_type(signature.return_type, signature.args)
    callee = cgutils.get_or_insert_function(builder.module, kind, _symbol(function))
    status, result = convention.call_function(
        builder, callee, signature.return_type, signature.args, arguments
    )
    return status, result


def _call(builder: Any, function: _Function, arguments: Sequence[Any]) -> Any:
    """Emit a call that passes an exception on."""
    status, result = _invoke(builder, function, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        _CONTEXT.call_conv.return_status_propagate(builder, status)
    return result


def _emit_execute(builder: Any, m: Any, word: Any, ic: Any) -> Any:
    """`loop.execute` as a switch on the operation code, and for a sense instruction another on Y."""
    next_ic = cgutils.alloca_once_value(builder, ic)
    done = builder.append_basic_block()

    def switch(key: Any, table: dict[int, Instruction], otherwise: Any, y: Any = None) -> Any:
        blocks = {instruction: builder.append_basic_block() for instruction in dict.fromkeys(table.values())}
        choice = builder.switch(key, otherwise)
        for value, instruction in table.items():
            choice.add_case(value, blocks[instruction])
        for instruction, block in blocks.items():
            builder.position_at_end(block)
            values = {"word": word, "y": y, "n": _INTEGER(instruction.n)}
            if instruction.form in loop.ADDRESSING:
                values["y"] = _call(builder, loop.ADDRESSING[instruction.form], [m, word])
            target = _call(builder, instruction.perform, [m, *map(values.get, instruction.parameters)])
            if _signature(instruction.perform).return_type != types.none:
                builder.store(target, next_ic)
            builder.branch(done)
        return choice

    unknown = builder.append_basic_block()
    by_code = switch(builder.and_(builder.lshr(word, _INTEGER(24)), _INTEGER(0o7777)), BY_CODE, unknown)
    for code, by_address in BY_ADDRESS.items():
        builder.position_at_end(builder.append_basic_block())
        by_code.add_case(code, builder.block)
        y = _call(builder, indexed_address, [m, word])
        switch(y, by_address, done, y)
    builder.position_at_end(unknown)
    _call(builder, undefined, [m])
    builder.branch(done)
    builder.position_at_end(done)
    return builder.load(next_ic)


def _emit_violates_protection(builder: Any, m: Any) -> Any:
    return _invoke(builder, loop.run_slice, [m])[0].is_error


def _emit_unlikely(builder: Any, condition: Any) -> Any:
    kind = ir.FunctionType(condition.type, [condition.type] * 2)
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [condition, condition.type(0)])


def _teach(function: _Function, emit: _Function | None = None) -> None:
    """Tell numba a function's type, and what to emit where it is called."""
    signature = _signature(function)
    infer_global(function)(
        type(function.__name__, (ConcreteTemplate,), {"key": function, "cases": [signature]})
    )

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *arguments) if emit else _call(builder, function, arguments)

    lower_builtin(function, *signature.args)(lower)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Keeps what numba emits as it is."""

    def _optimize_functions(self, module: Any) -> None:
        pass


def _translate(function: _Function) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"  # no test for a zero divisor: the instructions make their own
    signature = _signature(function)
    library = _Library(_CONTEXT.codegen(), _symbol(function))
    result = compiler.compile_extra(
        cpu_target.typing_context,
        _CONTEXT,
        function,
        signature.args,
        signature.return_type,
        flags,
        {},
        library,
    )
    module = library._final_module
    for helper in library._linking_libraries:
        module.link_in(helper._get_module_for_linking(), preserve=True)
    definition = module.get_function(result.fndesc.mangled_name)
    definition.name = _symbol(function)
    definition.add_function_attribute("noinline" if COMPILED[function] else "alwaysinline")
    return module


def _entry() -> Any:
    """`loop.run` as a C function of the address of the processor's state."""
    module = _CONTEXT.create_module(ENTRY)
    kind = ir.FunctionType(ir.VoidType(), [_CONTEXT.get_value_type(_RECORD)])
    function = ir.Function(module, kind, ENTRY)
    builder = ir.IRBuilder(function.append_basic_block())
    _invoke(builder, loop.run, function.args)
    builder.ret_void()
    return llvm.parse_assembly(str(module))


def compile_core() -> bytes:
    _teach(loop.execute, _emit_execute)
    _teach(loop.violates_protection, _emit_violates_protection)
    _teach(unlikely, _emit_unlikely)
    for function in COMPILED:
        _teach(function)
    module = _entry()
    for function in COMPILED:
        module.link_in(_translate(function))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"
    machine = target_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(compile_core())
