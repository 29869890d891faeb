"""Finds the compiled core in the cache, or has it compiled, and loads it.

The file needs nothing of numba, so a start from the cache does not import it.
"""

import ctypes
import marshal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .._errors import Error
from .._paths import cache_home
from . import host
from .code_cache import CORE, CodeCache
from .running import C_TYPES, ENTRY
from .state import Cpu
from .translation.frame import Steps
from .translation.translator import Translator


def _compile() -> Iterator[Any]:
    """The interpreter, and later the steps. Another process makes them, and takes numba's memory with it."""
    print("Compiling the 7094's processor for this computer; later starts skip this.", file=sys.stderr)
    with tempfile.TemporaryFile("w+") as complaints:
        compiler = host.start_module(
            f"{__package__}.compiler",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=complaints,
            start_new_session=True,  # a Ctrl-C that is meant for the guest must not end it
        )
        assert compiler.stdout
        with compiler.stdout as output, suppress(EOFError):
            while True:
                yield marshal.load(output)
        if compiler.wait():
            complaints.seek(0)
            raise Error(
                f"numba could not compile the processor. Reinstall emu7094. It said:\n{complaints.read()}"
            )


def _keep(kept: CodeCache, interpreter: list[bytes], rest: Iterator[Steps]) -> Steps:
    [steps] = rest
    kept.write(CORE, marshal.dumps((interpreter, steps)))
    return steps


@cache
def _load() -> Translator:
    """After compiling, machines run while the steps are being finished. The process stays for those."""
    host.check_execution()
    kept = CodeCache()
    kept.discard_if_fatal()
    if core := kept.read(CORE):
        interpreter, finished = marshal.loads(core)
        entry = kept.load(interpreter, ENTRY)
        (steps := Future[Steps]()).set_result(finished)
    else:
        entry = host.load(interpreter := next(results := _compile()), ENTRY)
        steps = (finisher := ThreadPoolExecutor(1)).submit(_keep, kept, interpreter, results)
        finisher.shutdown(wait=False)
    return Translator(entry, steps, kept)


def copy_core(cache_folder: Path) -> None:
    """Give another cache the core and nothing else, as tests and benchmarks of translation need."""
    with host.LLVM:
        _load().steps.result()
    file = CodeCache().core_file
    (copy := cache_folder / file.relative_to(cache_home())).parent.mkdir(parents=True)
    copy.write_bytes(file.read_bytes())


def runner(cpu: Cpu) -> Callable[[], None]:
    with host.LLVM:
        return _load().runner(cpu)


@cache
def brief_function(name: str) -> Callable[..., int]:
    """One of the core's C functions that is soon over, and so keeps Python's lock."""
    with host.LLVM:
        _load()
        return ctypes.PYFUNCTYPE(*C_TYPES[name])(host.load([], name))
