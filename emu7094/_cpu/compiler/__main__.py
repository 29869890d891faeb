"""Translates, links and optimises the core, and writes the object file that the argument names."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir

from .. import loop
from ..native import ENTRY, target_machine
from ..table import COMPILED
from .calling import STATE, declare
from .dispatch import threaded_code
from .translate import translate


def _translate_all() -> list[bytes]:
    """On several processors, where forking is safe and so saves importing numba again."""
    first, *rest = COMPILED
    done = [translate(first)]  # numba sets itself up here
    if sys.platform != "linux":
        return done + list(map(translate, rest))
    with ProcessPoolExecutor(
        min(len(os.sched_getaffinity(0)), 4), multiprocessing.get_context("fork")
    ) as pool:
        return done + list(pool.map(translate, rest, chunksize=8))


def _add_entry(module: Any) -> None:
    """`loop.run` as a C function of the address of the processor's state."""
    entry = ir.Function(module, ir.FunctionType(ir.VoidType(), [STATE]), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    builder.call(declare(module, loop.run), entry.args)
    builder.ret_void()


def compile_core() -> bytes:
    parts, whole = _translate_all(), threaded_code()
    _add_entry(whole)
    module = llvm.parse_assembly(str(whole))
    for part in parts:
        module.link_in(llvm.parse_bitcode(part))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"
    machine = target_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


Path(sys.argv[1]).write_bytes(compile_core())
