"""A web server in a thread of its own, callers that use it as the page does, and browsers."""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
from contextlib import AsyncExitStack, nullcontext
from urllib.parse import quote

import aiohttp
import pytest

from ctss._home.conversation import Conversations
from ctss._page.messages import REQUESTS, Message
from ctss._server.site import Site
from ctss._server.web import serve_web
from tools._sites import NO_PYODIDE, PYODIDE, QUIET, FileServer, chromium

from .browsers import PATIENCE, Chromium, Firefox

ASKING = ("confirm", "beforeunload")


class Server:
    def __init__(self, service, authentic, port=0, **settings):
        self.conversations = Conversations(authentic=authentic, service=lambda: nullcontext(service))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._closing = AsyncExitStack()
        self.run(self._open(Site(service, self.conversations, **settings), port))

    async def _open(self, site, port):
        unlimited = aiohttp.TCPConnector(limit=0)
        self._client = await self._closing.enter_async_context(aiohttp.ClientSession(connector=unlimited))
        self.port = await self._closing.enter_async_context(serve_web(site, "127.0.0.1", port))
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, work):
        async def wait():
            return await work

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result(PATIENCE)

    def get(self, path, **headers):
        """The response, and its text."""
        response = self.run(self._client.get(self.url + path, headers=headers))
        return response, self.run(response.text())

    def call(self, **options):
        return PageClient(self, self.run(self._client.ws_connect(f"{self.url}/socket", **options)))

    def close(self):
        if not self._loop.is_closed():
            self.run(self._closing.aclose())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()


class PageClient:
    def __init__(self, site, socket):
        self.site, self.socket = site, socket
        #: Every event so far, and how many of them `wait_for` has gone past.
        self.events, self._seen = [], 0

    def _receive(self):
        message = self.site.run(self.socket.receive_json())
        if "event" in message:
            self.events.append(message)
        return message

    def ask(self, action, **details):
        self.site.run(self.socket.send_json({"do": action, "id": 1, **details}))
        while "event" in (answer := self._receive()):
            pass
        if "error" not in answer and (declared := REQUESTS[action][1]) is not Message:
            assert declared.__required_keys__ <= answer.keys() - {"id"} <= declared.__annotations__.keys()
        return answer

    def wait_for(self, event, **fields):
        while True:
            if self._seen == len(self.events):
                self._receive()
                continue
            message, self._seen = self.events[self._seen], self._seen + 1
            if message["event"] == event and fields.items() <= message.items():
                return message

    def start(self, version=1966, **script):
        """Returns the greeting."""
        self.started = self.ask("start", version=version, **(script or {"tape": 300}))
        assert "error" not in self.started, self.started
        return self.started["heading"]["greeting"]

    def say(self, text):
        """Returns the turn."""
        answer = self.ask("type", text=text)
        assert "error" not in answer, answer
        return answer["turn"]

    def paper(self, *kinds):
        return [e["text"] for e in self.events if e["event"] == "mark" and (e["kind"] in kinds or not kinds)]

    def close_code(self):
        """Wait for the server to hang up."""
        while not self.socket.closed:
            self.site.run(self.socket.receive())
        return self.socket.close_code

    def leave(self):
        self.site.run(self.socket.close())


@pytest.fixture
def open_site(caplog):
    """Whatever a test sends, the server must log no traceback."""
    sites = []

    def open_one(service=None, authentic=False, **settings):
        sites.append(Server(service, authentic, **settings))
        return sites[-1]

    yield open_one
    for site in sites:
        site.close()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
def site(open_site):
    """With the stand-alone ELIZA."""
    return open_site()


@pytest.fixture
def ctss_site(system, open_site):
    site = open_site(system._service)
    yield site
    site.close()


@pytest.fixture(scope="session")
def pyodide():
    return PYODIDE if PYODIDE.exists() else pytest.skip(f"published sites, which need Pyodide: {NO_PYODIDE}")


@pytest.fixture(scope="session")
def publish(pyodide, tmp_path_factory):
    """Runs `ctss publish` for the system in a folder, or for none, and gives the site's folder."""

    def run(home=None, *options, folder=None):
        scratch = tmp_path_factory.mktemp("published")
        folder = folder or scratch / "class of" / "1966"
        result = subprocess.run(
            [sys.executable, "-m", "ctss", "publish", folder, "--pyodide", pyodide, *options],
            env=os.environ | {"CTSS_HOME": str(home or scratch / "none")},
            capture_output=True,
            text=True,
            timeout=150,
        )
        assert result.returncode == 0, result.stderr
        return folder

    return run


@pytest.fixture(scope="session")
def bare_folder(publish):
    return publish()


@pytest.fixture(scope="session")
def ctss_folder(publish, pristine):
    return publish(pristine)


@pytest.fixture
def host():
    """Serves a published folder as plain files, under a path. Each server is a new origin to a browser."""
    servers = []

    def serve(folder):
        servers.append(server := FileServer(folder.parents[1]))
        server.url += f"/{quote(folder.parent.name)}/{folder.name}"
        return server

    yield serve
    for server in servers:
        server.close()


@pytest.fixture(params=["served", "published"])
def either_site(request, host):
    """With the stand-alone ELIZA: on a server, and then in the browser itself."""
    fixture = request.getfixturevalue
    return fixture("site") if request.param == "served" else host(fixture("bare_folder"))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
    if (path := chromium()) is None:
        pytest.skip("the page in Chromium: there is no chromium on PATH")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def session(browser):
    """Opens a page, which must raise no error, break no policy and ask no other host for anything."""
    contexts, faults = [], []

    def hear(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            faults.append(message.text)

    def open_page(site, view="", *, paced=False, clock=False, **options):
        contexts.append(browser.new_context(reduced_motion="no-preference" if paced else "reduce", **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type in ASKING else faults.append(dialog))
        page.on("console", hear)
        page.on(
            "request", lambda request: f"127.0.0.1:{site.port}/" in request.url or faults.append(request.url)
        )
        if clock:
            page.clock.install()
        page.goto(f"{site.url}/#{view}")
        page.locator("#status", has_text="The line is free").wait_for(state="attached")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if (path := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        pytest.skip("the page in Firefox: there is no firefox-esr on PATH")
    with Firefox.launch(path, tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(params=["chromium", "firefox"])
def visit(request):
    """Opens a site's page in each browser in turn."""
    if request.param == "firefox":
        return request.getfixturevalue("firefox").open
    session = request.getfixturevalue("session")
    return lambda site: Chromium(session(site))


@pytest.fixture(scope="session")
def garden():
    """A script of ours with one of everything that both ELIZAs obey."""
    return """(WELCOME TO THE SHED)
(ME = YOU)
(ROSES DLIST(/FLOWER))
(MY = YOUR 2
  ((0 YOUR (/FLOWER) 0) (HOW MUCH SUN DO YOUR 3 GET) (SO THE 3 4))
  ((0) (IS IT REALLY YOURS)))
(DANDELIONS (=WEEDS))
(WEEDS ((0 (* BIG TALL) 0) (PULL THE 2 ONES)))
(MEMORY MY
  (0 YOUR 0 = BACK TO YOUR 3) (0 YOUR 0 = BACK TO YOUR 3)
  (0 YOUR 0 = BACK TO YOUR 3) (0 YOUR 0 = BACK TO YOUR 3))
(NONE ((0) (WHAT ELSE IS GROWING)))
"""
