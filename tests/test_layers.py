"""Imports run downwards only, and the portable half runs without an operating system's help."""

import ast
import os
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
#: Of ctss, from the bottom up. Any other module at its top level is beneath them all.
PORTABLE = ["_disk", "_supervisor", "_programs", "_debugger", "_scripts", "_eliza", "_match", "_page"]
HOST = ["_durable", "_saving", "_session", "_home", "_browser", "_system", "_server", "_cli", "__main__"]
HOSTS_OWN = {"asyncio", "socket", "subprocess", "multiprocessing", "concurrent", "filelock", "platformdirs"}
HOSTS_OWN |= {"aiohttp", "click", "dulwich", "greenlet", "prompt_toolkit", "rich"}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "ctss").rglob("*.py")
}


def imports(path):
    """The dotted names that a module imports, made absolute."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


def test_the_machine_knows_nothing_of_ctss_or_sockets():
    used = {name.split(".")[0] for path in (ROOT / "emu7094").rglob("*.py") for name in imports(path)}
    assert used.isdisjoint({"ctss", "socket", "asyncio", "aiohttp"})


def modules_used(module):
    names = (name if name in MODULES else name.rpartition(".")[0] for name in imports(MODULES[module]))
    return {name for name in names if name in MODULES and name != "ctss"} - {module}


def level(module):
    layers, part = PORTABLE + HOST, module.split(".")[1]
    return layers.index(part) if part in layers else -1


def test_ctss_uses_only_the_machines_public_names():
    assert [m for m, path in MODULES.items() for name in imports(path) if name.startswith("emu7094._")] == []


def test_imports_run_downwards():
    inner = MODULES.keys() - {"ctss"}
    assert [(m, used) for m in inner for used in modules_used(m) if level(used) > level(m)] == []


def test_no_modules_import_each_other():
    assert len([*TopologicalSorter({m: modules_used(m) for m in MODULES}).static_order()]) == len(MODULES)


def test_the_portable_half_imports_none_of_a_hosts_libraries():
    portable = (m for m in MODULES.keys() - {"ctss"} if level(m) < len(PORTABLE))
    assert [(m, n) for m in portable for n in imports(MODULES[m]) if n.split(".")[0] in HOSTS_OWN] == []


@pytest.mark.parametrize("where", ["stand-alone", "system"])
def test_the_portable_half_needs_no_thread_socket_process_lock_or_sleep(request, where):
    home = [request.getfixturevalue("home")] if where == "system" else []
    result = subprocess.run(
        [sys.executable, ROOT / "tests" / "portable_run.py", *home],
        env=os.environ | {"PYTHONPATH": str(ROOT), "EMU7094_TRANSLATE": "never"},
        capture_output=True,
        text=True,
        timeout=150,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == ["talked", "watched", *["debugged"] * len(home)]
