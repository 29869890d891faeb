"""The Python that runs in the browser: ours, two libraries, and Python's own."""

import importlib.metadata
import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from ..._eliza.bare import IMAGE_NAME, MAP_NAME
from ..._eliza.selection import OUR_SCRIPT
from ..._paths import data_folder

LIBRARIES = ("cachetools", "chardet")
#: What only a computer runs. All else goes to the browser, so a new module needs no mention here.
_NOT_FOR_BROWSERS = (
    *("ctss/_cli/", "ctss/_server/", "ctss/_home/", "ctss/_browser/publishing/", "ctss/_data/"),
    *("emu7094/_cli/", "emu7094/_console/", "emu7094/_batch/", "emu7094/_conformance/"),
    *("emu7094/_cpu/compiler/", "emu7094/_cpu/translation/"),
)
#: What Pyodide and we import of Python's library before the greeting. The rest is fetched if it is wanted.
_EARLY = """
    __future__ _collections_abc _colorize _compat_pickle _opcode_metadata _py_warnings _pyodide
    _sitebuiltins _sysconfigdata__emscripten_wasm32-emscripten _weakrefset abc annotationlib ast asyncio
    base64 bisect bz2 calendar codecs codeop collections compression contextlib contextvars copy copyreg
    ctypes dataclasses datetime dis encodings.__init__ encodings.aliases encodings.ascii encodings.cp437
    encodings.utf_8 enum fnmatch functools genericpath glob hashlib heapq hmac importlib inspect io json
    keyword linecache locale logging lzma ntpath opcode operator os pathlib pickle posixpath pyodide random
    re reprlib secrets shlex shutil site sqlite3 stat string struct sysconfig tempfile textwrap threading
    token tokenize traceback types typing warnings weakref zipfile zipimport
"""
#: Pyodide compiles an event loop as it starts, which takes about a fifth of its time. We await nothing.
_STAND_INS = {
    "asyncio.py": b"def __getattr__(name):\n    return type(name, (Exception,), {})\n",
    "pyodide/webloop.py": b"def _initialize_event_loop():\n    pass\n",
}


def _files(package: str) -> Iterator[tuple[str, Path]]:
    """Without what has been compiled for this computer."""
    spec = find_spec(package)
    assert spec and spec.origin
    root = Path(spec.origin).parent
    for path in sorted(root.rglob("*")):
        if path.is_file() and path.suffix not in (".pyc", ".so", ".pyd"):
            yield path.relative_to(root.parent).as_posix(), path


def ours() -> bytes:
    """JSON: each file's text, by its path."""
    paths = {
        name: path
        for package in ("emu7094", "ctss", "cachetools")
        for name, path in _files(package)
        if path.suffix == ".py" and not name.startswith(_NOT_FOR_BROWSERS)
    }
    for folder, name in (("disks", IMAGE_NAME), ("disks", MAP_NAME), ("eliza_src", f"tape.{OUR_SCRIPT}")):
        paths[f"ctss/_data/{folder}/{name}"] = data_folder(folder) / name
    return json.dumps({name: path.read_text(encoding="utf-8") for name, path in paths.items()}).encode()


def _module_of(path: str) -> str:
    """Its package, unless that is the encodings, of which few are ever used."""
    parts = path.removesuffix(".py").split("/")
    return ".".join(parts[: 2 if parts[0] == "encodings" else 1])


def libraries(standard: bytes) -> tuple[dict[str, bytes], dict[str, str]]:
    """Zip files, by their parts' names; and for each module that Python starts without, its part."""
    with zipfile.ZipFile(io.BytesIO(standard)) as archive:
        files, early = {name: archive.read(name) for name in archive.namelist()}, _EARLY.split()
    files = {name: data for name, data in files.items() if not name.startswith("asyncio/")} | _STAND_INS
    late = {
        "rest-of-library": {name: data for name, data in files.items() if _module_of(name) not in early},
        "chardet": {name: path.read_bytes() for name, path in _files("chardet")},
    }
    parts = late | {"library": {name: data for name, data in files.items() if _module_of(name) in early}}
    homes = {_module_of(name): part for part, contents in late.items() for name in contents}
    return {part: _zipped(contents) for part, contents in parts.items()}, homes


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates and no compression: the whole packs smaller than its files do one by one."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()


def licence_of(package: str) -> str:
    files = importlib.metadata.files(package) or []
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.name.startswith("LICENSE"))
