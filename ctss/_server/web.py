"""Answers the web port. The routes are /, /static/NAME, /socket and /healthz, also under each public path."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler

from .._errors import Error, FullError
from . import guard, log
from .hall import Hall
from .page_socket import LONGEST_MESSAGE, PageSocket
from .site import Site

SPARE_PAGES = 200  # beyond one for each conversation
_STATIC = Path(__file__).parents[1] / "_page" / "static"
# Not from `mimetypes`: some Windows registries call JavaScript plain text, and browsers then refuse it.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEARTBEAT = 20.0  # seconds; finds the page whose computer has gone without a word
_GOODBYE = 1.0  # seconds


class _Routes:
    def __init__(self, hall: Hall, address: str) -> None:
        self._hall, self._site = hall, hall.site
        self._allowed = guard.AllowedHosts(address, hall.site)
        self._files = {path.name: path.read_bytes() for path in _STATIC.iterdir() if path.suffix in _TYPES}
        self._sockets: set[web.WebSocketResponse] = set()

    def application(self) -> web.Application:
        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            if request.match_info.handler != self._health:  # a load balancer calls us what it likes
                self._allowed.check(request)
            return await handler(request)

        application = web.Application(middlewares=[guarded])
        # A proxy may pass the public path on, or take it off.
        for prefix in {"", *(url.prefix for url in self._site.public_urls)}:
            application.add_routes(
                [
                    web.get(f"{prefix}/", self._file),
                    web.get(f"{prefix}/static/{{name}}", self._file),
                    web.get(f"{prefix}/socket", self._socket),
                    web.get(f"{prefix}/healthz", self._health),
                    *([web.get(prefix, self._add_slash)] if prefix else []),
                ]
            )
        application.on_response_prepare.append(self._add_headers)
        application.on_shutdown.append(self._close_sockets)
        return application

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(guard.HEADERS)

    async def _add_slash(self, request: web.Request) -> web.Response:
        """The page's addresses are relative."""
        raise web.HTTPPermanentRedirect(f"{request.rel_url.raw_path}/")

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in self._files:
            raise web.HTTPNotFound
        return web.Response(body=self._files[name], content_type=_TYPES[Path(name).suffix], charset="utf-8")

    async def _health(self, request: web.Request) -> web.Response:
        try:
            self._check_room()
            await asyncio.to_thread(self._site.conversations.check_ready)
            if self._site.service:
                await asyncio.to_thread(self._site.service.check_saving)
        except Error as error:
            return web.Response(status=503, text="full\n" if isinstance(error, FullError) else "failing\n")
        return web.Response(text="ok\n")

    def _check_room(self) -> None:
        if len(self._sockets) >= self._site.conversations.most + SPARE_PAGES:
            raise FullError("This server has as many pages open as it can hold.")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=_GOODBYE, heartbeat=_HEARTBEAT, compress=False, max_msg_size=LONGEST_MESSAGE
        )
        await socket.prepare(request)
        share = self._site.limits.share_of(self._allowed.visitor(request))
        try:
            with log.if_full(share.name):
                self._check_room()
            with share.holding("pages"):
                self._sockets.add(socket)
                await PageSocket(self._hall, socket, share).serve()
        except FullError:
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER)
        finally:
            self._sockets.discard(socket)
        return socket

    async def _close_sockets(self, application: web.Application) -> None:
        await asyncio.gather(
            *(socket.close(code=WSCloseCode.GOING_AWAY, drain=False) for socket in self._sockets)
        )


@asynccontextmanager
async def serve_web(site: Site, address: str, port: int) -> AsyncIterator[int]:
    """Listens inside the block, and gives the port."""
    hall = Hall(site)
    application = _Routes(hall, address).application()
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=_GOODBYE)
    await runner.setup()
    try:
        await web.TCPSite(runner, address, port, backlog=1024).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
        await hall.close()
