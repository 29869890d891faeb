"""The host's side of compiled code: its processor, its memory and its processes."""

import atexit
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding as llvm

from .._errors import Error

#: Held while LLVM works, since it survives neither a fork nor the program's end in the midst of that.
LLVM = threading.RLock()
atexit.register(LLVM.acquire)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LLVM.acquire, after_in_parent=LLVM.release, after_in_child=LLVM.release)


class Target(NamedTuple):
    """A kind of computer, in LLVM's words."""

    triple: str
    processor: str
    features: str = ""


@cache
def this_computer() -> Target:
    try:
        features = str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every platform
        features = ""
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def description() -> str:
    """Code that was compiled under any other is foreign."""
    return f"{llvmlite.__version__} {this_computer()}"


@cache
def target_machine(target: Target | None = None, **options: Any) -> Any:
    """LLVM's code generator for a target, or else for this computer."""
    if target is None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
    triple, processor, features = target or this_computer()
    # All that one engine loads must have one format. On Windows llvmlite asks for ELF by itself, but
    # only with the default code model.
    if "-windows-" in triple and (os.name != "nt" or "codemodel" in options):
        triple += "-elf"
    return llvm.Target.from_triple(triple).create_target_machine(processor, features, jit=True, **options)


def check_execution() -> None:
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise Error(
            f"This process may not make memory executable ({os.strerror(error.errno or 0)}), and the 7094's "
            "processor is compiled code. Under systemd set MemoryDenyWriteExecute=no; "
            "under SELinux allow execmem."
        ) from None


@cache
def _engine() -> Any:
    """It owns the memory that the code runs in."""
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def load(objects: list[bytes], name: str) -> int:
    """Load object files for good, and give the address of one of their functions."""
    with LLVM:
        engine = _engine()
        for code in objects:
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        return int(engine.get_function_address(name))


def start_module(name: str, *arguments: Path, **options: Any) -> "subprocess.Popen[Any]":
    """Run one of our modules in another process."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", name, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, **options)
