"""Links the compiled functions into the interpreter and the steps, for this computer or another."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir

from .. import loop
from ..changes import apply_changes, list_changes
from ..host import Target, target_machine
from ..ibm7909 import obey
from ..memory import locate
from ..running import CHANNEL_ENTRY, ENTRY
from ..table import COMPILED, SHARED
from ..translation.frame import Steps, step_name
from . import steps
from .calling import Function, declare, symbol
from .dispatch import threaded_code
from .fields import direct_accessors
from .functions import bitcode_of
from .switch import switched_code

Bitcode = dict[Function, bytes]
#: Several only where forking is safe, and so saves importing numba again.
WORKERS = min(len(os.sched_getaffinity(0)), 4) if sys.platform == "linux" else 1
_ENTRIES: dict[str, Function] = {ENTRY: loop.run, CHANNEL_ENTRY: obey}
_ENTRIES |= {function.__name__: function for function in (list_changes, apply_changes)}
#: With only what Safari 16.4 has.
_BROWSER = Target("wasm32-unknown-emscripten", "mvp", "+mutable-globals,+sign-ext")


def in_parallel(function: Callable[..., Any], arguments: Iterable[Any], chunksize: int = 1) -> Iterator[Any]:
    if WORKERS == 1:
        yield from map(function, arguments)
        return
    with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("fork")) as pool:
        yield from pool.map(function, arguments, chunksize=chunksize)


def compile_functions() -> Bitcode:
    """What numba makes of each function. It serves for any target."""
    return dict(zip(COMPILED, in_parallel(bitcode_of, COMPILED, chunksize=8), strict=True))


def _link(
    machine: Any,
    sources: list[str],
    parts: Bitcode,
    public: Collection[str],
    called: Collection[Function] = (),
) -> Any:
    """Into one module, and optimise that. The parts are inlined, but for those that are to be `called`."""
    modules = [*map(llvm.parse_bitcode, parts.values()), *map(llvm.parse_assembly, sources)]
    for module in modules:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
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
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return module


def link_interpreter(
    bitcode: Bitcode, share: int = 0, shares: int = 1, target: Target | None = None
) -> bytes:
    """An object file with one share of the routines. The first has the C functions that Python calls."""
    whole, routines = threaded_code(share, shares)
    return _object_file(bitcode, target_machine(target), whole, routines, _ENTRIES if share == 0 else {})


def link_for_browsers(bitcode: Bitcode) -> bytes:
    """An object file of WebAssembly, for a module that shares Pyodide's memory."""
    return _object_file(bitcode, target_machine(_BROWSER, reloc="pic"), switched_code(), set(), _ENTRIES)


def _object_file(
    bitcode: Bitcode, machine: Any, whole: Any, routines: set[str], entries: dict[str, Function]
) -> bytes:
    for name, function in entries.items():
        inner = declare(whole, function)
        kind = ir.FunctionType(inner.return_value.type.elements[1], inner.function_type.args)
        entry = ir.Function(whole, kind, name)
        builder = ir.IRBuilder(entry.append_basic_block())
        builder.ret(builder.extract_value(builder.call(inner, entry.args), 1))
    called = {*filter(COMPILED.get, COMPILED), *SHARED}
    module = _link(machine, [str(whole), direct_accessors()], bitcode, routines | entries.keys(), called)
    return bytes(machine.emit_object(module))


def link_steps(bitcode: Bitcode) -> Steps:
    parts = {f: part for f, part in bitcode.items() if not COMPILED[f] and f is not locate}
    public = {*map(step_name, steps.instructions())}
    return steps.split(str(_link(target_machine(), steps.sources(), parts, public)))
