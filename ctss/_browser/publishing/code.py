"""The Python that runs in the browser: ours, two libraries, and most of Python's own."""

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
#: The large parts of Python's library that have no use here.
_UNUSED = (
    *("_pydatetime", "_pyio", "_pyrepl/", "argparse", "bdb", "configparser", "doctest", "email/", "ftplib"),
    *("html/", "http/", "imaplib", "mailbox", "multiprocessing/", "optparse", "pdb", "pickletools"),
    *("plistlib", "pydoc", "smtplib", "socketserver", "tarfile", "tomllib/", "unittest/", "urllib/r"),
    *("wsgiref/", "xml/", "xmlrpc/", "zoneinfo/", "importlib/metadata/", "encodings/cp", "encodings/mac"),
)
_USED_ALL_THE_SAME = ("encodings/cp437.py", "encodings/cp1252.py")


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


def library(package: str) -> bytes:
    return _zipped({name: path.read_bytes() for name, path in _files(package)})


def standard_library(whole: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(whole)) as archive:
        names = (n for n in archive.namelist() if n in _USED_ALL_THE_SAME or not n.startswith(_UNUSED))
        return _zipped({name: archive.read(name) for name in names})


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates and no compression: the whole packs smaller than its files do one by one."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return packed.getvalue()


def licence_of(package: str) -> str:
    files = importlib.metadata.files(package) or []
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.name.startswith("LICENSE"))
