"""Compiles the core to its standard output: first the interpreter's object files, and then the steps."""

import gc
import marshal
import multiprocessing
import operator
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir

from .. import loop
from ..host import target_machine
from ..ibm7909 import obey
from ..memory import locate
from ..native import CHANNEL_ENTRY, ENTRY
from ..table import COMPILED, SHARED
from ..translation.frame import Steps, step_name
from . import steps
from .calling import Function, declare, symbol
from .dispatch import threaded_code
from .fields import direct_accessors
from .functions import bitcode_of

_Bitcode = dict[Function, bytes]
#: Several only where forking is safe, and so saves importing numba again.
_WORKERS = min(len(os.sched_getaffinity(0)), 4) if sys.platform == "linux" else 1


def _map(function: Callable[..., Any], arguments: Iterable[Any], chunksize: int = 1) -> Iterator[Any]:
    if _WORKERS == 1:
        yield from map(function, arguments)
        return
    with ProcessPoolExecutor(_WORKERS, multiprocessing.get_context("fork")) as pool:
        yield from pool.map(function, arguments, chunksize=chunksize)


def _link(
    sources: list[str], parts: _Bitcode, public: Collection[str], called: Collection[Function] = ()
) -> Any:
    """Into one module, and optimise that. The parts are inlined, but for those that are to be `called`."""
    modules = [*map(llvm.parse_bitcode, parts.values()), *map(llvm.parse_assembly, sources)]
    while len(modules) > 1:  # in pairs, since each link takes time for all that is there already
        first, second, *rest = modules
        first.link_in(second)
        modules = [*rest, first]
    [module] = modules
    for function in parts:
        attribute = "noinline" if function in called else "alwaysinline"
        module.get_function(symbol(function)).add_function_attribute(attribute)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in public:
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = False
    passes = llvm.create_pass_builder(target_machine(), options)
    passes.getModulePassManager().run(module, passes)
    return module


def _interpreter(bitcode: _Bitcode, share: int) -> bytes:
    """One worker's object file. The first has the C functions that Python calls."""
    whole, routines = threaded_code(share, _WORKERS)
    entries: dict[str, Function] = {ENTRY: loop.run, CHANNEL_ENTRY: obey} if share == 0 else {}
    for name, function in entries.items():
        inner = declare(whole, function)
        kind = ir.FunctionType(inner.return_value.type.elements[1], inner.function_type.args)
        entry = ir.Function(whole, kind, name)
        builder = ir.IRBuilder(entry.append_basic_block())
        builder.ret(builder.extract_value(builder.call(inner, entry.args), 1))
    called = {*filter(COMPILED.get, COMPILED), *SHARED}
    module = _link([str(whole), direct_accessors()], bitcode, routines | entries.keys(), called)
    return bytes(target_machine().emit_object(module))


def _steps(bitcode: _Bitcode) -> Steps:
    parts = {f: part for f, part in bitcode.items() if not COMPILED[f] and f is not locate}
    return steps.split(str(_link(steps.sources(), parts, {*map(step_name, steps.instructions())})))


def _send(result: Any) -> None:
    marshal.dump(result, sys.stdout.buffer)
    sys.stdout.flush()


def main() -> None:
    bitcode = dict(zip(COMPILED, _map(bitcode_of, COMPILED, chunksize=8), strict=True))
    shares = [partial(_interpreter, bitcode, share) for share in range(_WORKERS)]
    results = _map(operator.call, [*shares, partial(_steps, bitcode)])
    _send([*islice(results, _WORKERS)])
    _send(*results)


gc.disable()  # numba makes many objects, and this process is soon over
main()
