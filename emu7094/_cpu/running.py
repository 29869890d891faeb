"""The core's two ways in: handed over by the host, compiled here, or with NUMBA_DISABLE_JIT=1 plain Python.

LLVM is imported only when something is to run, for that takes longer than many a command does.
"""

import ctypes
import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .ibm7909 import Registers, obey
from .sampling import SLOTS
from .state import NEVER, Cpu

ENTRY, CHANNEL_ENTRY = "run_7094", "run_7909"


class _Core(NamedTuple):
    run_7094: Callable[[int], object]
    run_7909: Callable[[int, int], int]
    no_translations: "ctypes.Array[ctypes.c_int64]"


_handed: _Core | None = None


def use_core(run_7094: Callable[[int], object], run_7909: Callable[[int, int], int]) -> None:
    """Run machines on a core that is compiled already, such as one in WebAssembly. Call it before any runs.

    These are that core's two C functions, whose arguments are pointers. Nothing is then compiled,
    translated or cached.
    """
    global _handed
    _handed = _Core(run_7094, run_7909, _handed.no_translations if _handed else (ctypes.c_int64 * SLOTS)())


def _is_plain_python() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"


def processor_runner(cpu: Cpu) -> Callable[[], object]:
    """`loop.run` for this processor."""
    if _handed:
        cpu.translations, cpu.sample_at = ctypes.addressof(_handed.no_translations), NEVER
        return partial(_handed.run_7094, ctypes.addressof(cpu))
    if _is_plain_python():
        from .loop import run

        return partial(run, cpu)
    from . import native

    return native.runner(cpu)


def channel_runner(cpu: Cpu, registers: Registers) -> Callable[[], int]:
    """`ibm7909.obey` for this channel. It holds only addresses, so that a dropped fork is freed at once."""
    addresses = ctypes.addressof(cpu), ctypes.addressof(registers)
    if _handed:
        return partial(_handed.run_7909, *addresses)
    if _is_plain_python():
        return partial(obey, cpu, registers)
    from . import native

    return partial(native.channel_entry(), *map(ctypes.c_void_p, addresses))
