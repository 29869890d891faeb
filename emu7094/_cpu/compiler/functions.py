"""numba turns each of the core's functions into LLVM's language, with the types that its annotations give.

Only three of its stages are used: reading the bytecode, inferring types, and lowering. The others are for
arrays and objects, or make machine code of each function alone, and would take ten times as long.
"""

from functools import cache
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import bytecode, compiler, funcdesc, interpreter, ir, lowering, targetconfig, typed_passes

from ..host import target_machine
from .calling import CONTEXT, Function, declare, signature_of
from .primitives import STAND_INS

_TYPING = CONTEXT.typing_context
_LIBRARY = CONTEXT.codegen().create_library("core")


def _remember_call_types() -> None:
    """With so few types, numba asks the same few questions thousands of times."""
    resolve = types.Function.get_call_type
    remembered = cache(lambda function, arguments: resolve(function, _TYPING, arguments, {}))
    types.Function.get_call_type = lambda function, _, arguments, __: remembered(function, tuple(arguments))


def _read(function: Function) -> Any:
    """As numba's statements. It would give each constant a type of its own, and each exception a value."""
    identity = bytecode.FunctionIdentity.from_function(function)
    statements = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    for block in statements.blocks.values():
        for assignment in block.find_insts(ir.Assign):
            source = assignment.value
            if isinstance(source, ir.Const | ir.Global) and type(source.value) in (int, bool):
                assignment.value = ir.Const(source.value, source.loc, use_literal_type=False)
            elif isinstance(source, ir.Global) and source.name in STAND_INS:
                source.value = STAND_INS[source.name]
        if isinstance(last := block.terminator, ir.Raise):
            block.body[-1] = ir.StaticRaise(Exception, None, last.loc)
    return statements


class _Lowering(lowering.Lower):  # type: ignore[misc]
    """Declares the function as calling.py has it."""

    def setup_function(self, description: Any) -> None:
        self.function = declare(self.module, self.func_ir.func_id.func)
        self.builder = lowering.IRBuilder(self.function.append_basic_block())

    def extract_function_arguments(self) -> None:
        self.fnargs = self.function.args


def bitcode_of(function: Function) -> bytes:
    statements, signature = _read(function), signature_of(function)
    inferred = typed_passes.type_inference_stage(
        _TYPING, CONTEXT, statements, signature.args, signature.return_type
    )
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        statements, *inferred[:3], mangler=CONTEXT.mangler, inline=False, noalias=False, abi_tags=()
    )
    with targetconfig.ConfigStack().enter(compiler.Flags()), CONTEXT.push_code_library(_LIBRARY):
        lowered = _Lowering(CONTEXT, _LIBRARY, description, statements)
        lowered.lower_normal_function(description)
    module = llvm.parse_assembly(str(lowered.module))
    passes = llvm.create_new_module_pass_manager()  # once here, and not at every place that it is inlined
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(target_machine(), llvm.create_pipeline_tuning_options()))
    return bytes(module.as_bitcode())


_remember_call_types()
_TYPING.refresh()
CONTEXT.refresh()
