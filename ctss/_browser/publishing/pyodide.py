"""Pyodide, which is Python compiled to WebAssembly. Its files are fetched once, checked and cached."""

import hashlib
import http.client
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from ..._errors import Error, FileError
from ..._home.install import network
from ..._notices import progress
from ..._paths import user_path
from ..._saving import drafted

VERSION = "314.0.7"
ADDRESS = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/"
LOADER, GLUE, PYTHON, LIBRARY = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"
_SHA256 = {
    LOADER: "6f1d60f7bf529beb300f0f47983c921d3982363640ba20af0e38efdddbc66109",
    GLUE: "f7cdc8ece80678ceb712f8e65ebe6d3a83203a180c399865f49612a051693635",
    PYTHON: "cc36e3cab04fdfc9a63ff13eb52eae2b911bf46c025cc7b281f394bd3de1d5e6",
    LIBRARY: "fa1957e5777068fc4f7437f96d860ae2fbe9c19732ba06c84e004ec16dd7dd7a",
}
_LARGEST = 20_000_000  # bytes
_FROM_NPM = f"Run `npm install pyodide@{VERSION}`, and add --pyodide node_modules/pyodide."


def cache_folder() -> Path:
    home = os.environ.get("EMU7094_CACHE") or platformdirs.user_cache_dir("emu7094", appauthor=False)
    return user_path(home) / f"pyodide-{VERSION}"


def read(package: Path | None) -> dict[str, bytes]:
    """From npm's package, or else from the cache or the CDN."""
    return {name: _from_package(package, name) if package else _fetched(name) for name in _SHA256}


def _is_right(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == _SHA256[name]


def _from_package(package: Path, name: str) -> bytes:
    """The folder may also be the one in which npm was run, or its archive was unpacked."""
    places = (package / inner / name for inner in ("", "package", "pyodide", "node_modules/pyodide"))
    if not (path := next(filter(Path.is_file, places), None)):
        raise Error(f"{package} is not Pyodide's package: it has no {name}. {_FROM_NPM}")
    if not _is_right(name, data := path.read_bytes()):
        raise Error(f"{path} is damaged, or is not from Pyodide {VERSION}. {_FROM_NPM}")
    return data


def _fetched(name: str) -> bytes:
    cached = cache_folder() / name
    with suppress(OSError):
        if _is_right(name, data := cached.read_bytes()):
            return data
    progress(f"Fetching {ADDRESS}{name}")
    try:
        with network.open_url(ADDRESS + name) as response:
            data = response.read(_LARGEST)
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise Error(
            f"Cannot fetch {ADDRESS}{name}: {cause}. Check the network, or do without it: {_FROM_NPM}"
        ) from None
    if not _is_right(name, data):
        raise Error(f"{ADDRESS}{name} is not the file that was expected, so it was not used. {_FROM_NPM}")
    with suppress(OSError, FileError):  # it will be fetched again
        cached.parent.mkdir(parents=True, exist_ok=True)
        with drafted(cached) as draft:
            draft.write_bytes(data)
    return data
