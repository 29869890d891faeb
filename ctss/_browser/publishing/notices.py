"""The licence notices that a site carries."""

import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from emu7094 import decode_text

from ..._errors import KitError
from ..._home.install.fetch import fetch
from ..._programs.folder import walk
from . import code, pyodide

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LICENCE_SECTION = re.compile(r"^#+ [^\n]*licen[cs].*?(?=^#|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_PYODIDE = f"""\
This site runs on Pyodide {pyodide.VERSION}, by the Pyodide contributors and Mozilla.
Its files are unchanged but for their names and compression. Python's library is packed in two parts.

Pyodide is subject to the terms of the Mozilla Public License, v. 2.0: https://mozilla.org/MPL/2.0/
Its source code is at https://github.com/pyodide/pyodide/tree/{pyodide.VERSION}

It contains Python, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. Python's licence, and
those of the software that it incorporates, are at https://docs.python.org/3.14/license.html

It is built with Emscripten, which is under the MIT licence:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE
"""


def of_kit(labels: Mapping[str, str], named: str | None) -> dict[str, str]:
    """Its licence files, and its READMEs' sections on licences. By default, from where it was installed."""
    source, found = named or json.loads(labels["kit"])["source"], {}
    with tempfile.TemporaryDirectory() as scratch:
        try:
            root, _ = fetch(source, Path(scratch))
        except KitError as error:
            if not named:
                error.add_note("A site carries the kit's licences. Say where the kit is with --kit KIT.")
            raise
        for path in sorted(walk(root)):
            title = f"The kit's {path.relative_to(root).as_posix()}"
            if _LICENCE_FILE.match(path.name):
                found[title] = decode_text(path.read_bytes())
            elif path.stem.upper() == "README":
                found[title] = "".join(_LICENCE_SECTION.findall(decode_text(path.read_bytes())))
    return {title: text for title, text in found.items() if text}


def text(kit: Mapping[str, str]) -> str:
    notices = {**kit, "Pyodide": _PYODIDE, **{name: code.licence_of(name) for name in code.LIBRARIES}}
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n{body.strip()}\n" for title, body in notices.items())
