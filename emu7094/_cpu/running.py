"""The core's ways in: handed over by the host, compiled here, or with NUMBA_DISABLE_JIT=1 plain Python.

LLVM is imported only when something is to run, for that takes longer than many a command does.
"""

import ctypes
import os
from collections.abc import Callable
from ctypes import c_int64, c_void_p
from functools import cache, partial
from typing import Any

from .ibm7909 import Registers, obey
from .sampling import SLOTS
from .state import NEVER, Cpu

ENTRY, CHANNEL_ENTRY = "run_7094", "run_7909"
#: The core's C functions: the result, and then the arguments. WebAssembly refuses any that are not exact.
C_TYPES: dict[str, list[Any]] = {
    ENTRY: [c_void_p, c_void_p],
    CHANNEL_ENTRY: [c_int64, c_void_p, c_void_p],
    "list_changes": [c_int64] * 5,
    "apply_changes": [c_int64] * 4,
}

_handed: dict[str, Callable[..., int]] = {}


def use_core(library: ctypes.CDLL) -> None:
    """Run machines on a core that is compiled already, such as one in WebAssembly. Call it before any runs.

    Nothing is then compiled, translated or cached.
    """
    for name, (result, *arguments) in C_TYPES.items():
        function = _handed[name] = getattr(library, name)
        function.restype, function.argtypes = result, arguments


def _is_plain_python() -> bool:
    return not _handed and os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"


@cache
def _no_translations() -> "ctypes.Array[c_int64]":
    return (c_int64 * SLOTS)()


def _c_function(name: str) -> Callable[..., int]:
    if _handed:
        return _handed[name]
    from . import native

    return native.brief_function(name)


def processor_runner(cpu: Cpu) -> Callable[[], object]:
    """`loop.run` for this processor."""
    if _handed:
        cpu.translations, cpu.sample_at = ctypes.addressof(_no_translations()), NEVER
        return partial(_handed[ENTRY], ctypes.addressof(cpu))
    if _is_plain_python():
        from .loop import run

        return partial(run, cpu)
    from . import native

    return native.runner(cpu)


def channel_runner(cpu: Cpu, registers: Registers) -> Callable[[], int]:
    """`ibm7909.obey` for this channel. It holds only addresses, so that a dropped fork is freed at once."""
    if _is_plain_python():
        return partial(obey, cpu, registers)
    return partial(
        _c_function(CHANNEL_ENTRY), *(c_void_p(ctypes.addressof(each)) for each in (cpu, registers))
    )


def call_compiled(function: Callable[..., int], *arguments: int) -> int:
    """One of those in changes.py."""
    return (function if _is_plain_python() else _c_function(function.__name__))(*arguments)
