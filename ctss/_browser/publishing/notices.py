"""The licence notices that a site carries."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..._errors import KitError
from ..._home.install.fetch import fetch
from ..._home.install.kit import LICENCES, licences
from . import code, pyodide

_PYODIDE = f"""\
This site runs on Pyodide {pyodide.VERSION}, by the Pyodide contributors and Mozilla.
Its files are unchanged but for their names and compression. Python's library is packed in two parts,
in which asyncio and pyodide/webloop.py are replaced by stand-ins that do nothing.

Pyodide is subject to the terms of the Mozilla Public License, v. 2.0: https://mozilla.org/MPL/2.0/
Its source code is at https://github.com/pyodide/pyodide/tree/{pyodide.VERSION}

It contains Python, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. Python's licence, and
those of the software that it incorporates, are at https://docs.python.org/3.14/license.html

It is built with Emscripten, which is under the MIT licence:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE
"""


def of_kit(labels: Mapping[str, str], named: str | None) -> dict[str, str]:
    """A system that 0.1.0 installed has not kept them, so its kit is read again."""
    if not named and LICENCES in labels:
        return dict(json.loads(labels[LICENCES]))
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return licences(fetch(named or json.loads(labels["kit"])["source"], Path(scratch))[0])
        except KitError as error:
            error.add_note("A site carries the kit's licences. Say where the kit is with --kit KIT.")
            raise


def text(kit: Mapping[str, str]) -> str:
    notices = {f"The kit's {name}": body for name, body in kit.items()}
    notices |= {"Pyodide": _PYODIDE, **{name: code.licence_of(name) for name in code.LIBRARIES}}
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n{body.strip()}\n" for title, body in notices.items())
