"""The files of a site.

index.html           the page, with the site's settings in it
offline.js           the service worker, with the list of files to keep
NOTICES.txt          the licences
site-DIGEST/         the page's scripts and styles, our Python, the core, the disks, templates and source maps
pyodide-VERSION/     Pyodide

A file in either folder never changes, so no cache can mix two versions. Those that end in .bin are compressed
here, for a plain file server would send them as they are.
"""

import gzip
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..._digests import digest
from ..._eliza.edition import Edition
from .. import parts
from ..own_ctss import store_of
from . import code, notices, pyodide
from .system import ready_made

_BROWSER = Path(__file__).parents[1]
_PAGE = _BROWSER.parent / "_page" / "static"
_INDEX, _SERVICE_WORKER = "index.html", "offline.js"
_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)
#: published.css shows it if the first module has not run after a few seconds.
_NOT_STARTED = (
    '<div class="alert warning not-started"><p>The page has not started. It must come from a web server, and '
    "cannot be opened as a file. It needs Safari 16.4, Chrome 112, Firefox 114, or any later one.</p></div>"
)


@dataclass(frozen=True)
class Settings:
    kiosk: bool = False
    authentic: bool = False
    #: The fragment that an address with none is given.
    view: str = ""
    #: The text of each, by its name.
    scripts: Mapping[str, str] = field(default_factory=dict)


def views() -> list[str]:
    return re.findall(r'data-view="(\w+)"', (_PAGE / _INDEX).read_text(encoding="utf-8"))


def files(
    python: Mapping[str, bytes], edition: Edition | None, kit_notices: Mapping[str, str], settings: Settings
) -> dict[str, bytes]:
    """By their paths, in the order in which to write them."""
    statics = (path for folder in (_PAGE, _BROWSER / "static") for path in sorted(folder.iterdir()))
    own = {path.name: path.read_bytes() for path in statics if path.suffix in (".js", ".css", ".svg")}
    service_worker, (libraries, late) = own.pop(_SERVICE_WORKER), code.libraries(python[pyodide.LIBRARY])
    own |= {f"{name}.bin": _packed(data) for name, data in (libraries | _parts(edition)).items()}
    home, pyodide_home = f"site-{_digest(own)}/", f"pyodide-{pyodide.VERSION}/"
    site = {home + name: data for name, data in own.items()} | {
        # Not every server knows that .mjs is JavaScript, and a browser refuses a module of another type.
        f"{pyodide_home}pyodide.js": python[pyodide.LOADER],
        f"{pyodide_home}pyodide.asm.js": python[pyodide.GLUE],
        f"{pyodide_home}pyodide.asm.wasm.bin": _packed(python[pyodide.PYTHON]),
        "NOTICES.txt": notices.text(kit_notices).encode("utf-8-sig"),
    }
    told = asdict(settings) | {
        "catalog": edition and asdict(edition.catalog),
        "late": late,
        "pyodide": pyodide_home,
        "sizes": {name: len(data) for name, data in site.items() if name.endswith(".bin")},
    }
    page = {_INDEX: _page(home, told)}
    kept = {"version": _digest(site | page), "files": ["./", *site]}
    service_worker = service_worker.replace(b'{ version: "", files: [""] }', json.dumps(kept).encode())
    return site | {".nojekyll": b""} | page | {_SERVICE_WORKER: service_worker}


def _parts(edition: Edition | None) -> dict[str, bytes]:
    made = {"code": code.ours(), parts.CORE: (_BROWSER / "core.wasm").read_bytes()}
    if edition:
        made[parts.DISKS] = store_of(edition.disks)
        made |= {parts.of_cache(key): data for key, data in ready_made(edition).items()}
    return made


def _packed(data: bytes) -> bytes:
    return gzip.compress(data, 7, mtime=0)


def _digest(files: Mapping[str, bytes]) -> str:
    return digest(repr({name: digest(data) for name, data in files.items()}).encode())[:12]


def _page(home: str, settings: Mapping[str, object]) -> bytes:
    """The served page, with another first module. A file server sends no policy, so the page has it."""
    data = json.dumps(settings).replace("<", "\\u003c")
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '  <meta name="referrer" content="no-referrer">\n  <title>'
    )
    first = (
        '<link rel="stylesheet" href="static/published.css">\n'
        '  <script type="module" src="static/published.js"></script>\n'
    )
    html = (_PAGE / _INDEX).read_text(encoding="utf-8").replace("<title>", head, 1)
    html = re.sub(r'<script type="module".*\n', first, html).replace('="static/', f'="{home}')
    script = f'  <script type="application/json" data-settings>{data}</script>\n</head>'
    return html.replace("</head>", script, 1).replace("<main>", f"{_NOT_STARTED}\n<main>", 1).encode()
