"""What tests and benchmarks of a published site need: Pyodide's package, a file server and Chromium."""

import gzip
import os
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from ctss._browser.publishing import pyodide
from emu7094._paths import cache_home

#: Where .ci/run has npm put it.
PYODIDE = Path(os.environ.get("CTSS_PYODIDE") or cache_home() / "npm" / "node_modules" / "pyodide")
NO_PYODIDE = (
    f"run `npm install --prefix {cache_home() / 'npm'} pyodide@{pyodide.VERSION}`, or set $CTSS_PYODIDE"
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# The address bar's pop-ups cost each window a second. This list replaces Playwright's, so it has the rest.
QUIET += [
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "MediaRouter,DialMediaRouteProvider,OptimizationHints,Translate,HttpsUpgrades,PaintHolding"
]


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


class FileServer:
    """Python's own, on this computer alone, which notes what it is asked for."""

    def __init__(self, root: Path) -> None:
        self.asked: list[Path] = []
        asked = self.asked

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, *details: Any) -> None:
                asked.append(Path(self.translate_path(self.path)))

            def log_message(self, *details: Any) -> None:
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, *details: Any) -> None:
                """A page has been closed."""

        self._server = Server(("127.0.0.1", 0), partial(Handler, directory=str(root)))
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def compressed_bytes(self) -> int:
        """Of all that was asked for, as a host that compresses text would send it."""
        return sum(_compressed(path / "index.html" if path.is_dir() else path) for path in self.asked)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


@cache
def _compressed(path: Path) -> int:
    data = path.read_bytes() if path.exists() else b""
    return min(len(data), len(gzip.compress(data, 6)))
