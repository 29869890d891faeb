"""Keeps other sites' pages away from the machine."""

import ipaddress
import socket
from urllib.parse import urlsplit

from aiohttp import web

from . import log
from .addresses import Address, is_among, parse_address, visitor_address
from .site import Site

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class AllowedHosts:
    """Any site can point a name of its own at this computer, so only our own names are let in."""

    def __init__(self, address: str, site: Site) -> None:
        own, urls = socket.gethostname().lower(), site.public_urls
        self._names = {"localhost", address.lower(), own, f"{own}.local", *(url.name for url in urls)}
        self._origins, self._proxies = {url.origin for url in urls}, site.proxies

    def visitor(self, request: web.Request) -> Address | None:
        return visitor_address(request.remote, request.headers.getall("X-Forwarded-For", []), self._proxies)

    def check(self, request: web.Request) -> None:
        """A proxy that was named may call us what it likes, for it answers only to its own names."""
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        is_ours = self._is_ours(host)
        if not (is_ours or is_among(parse_address(request.remote), self._proxies)):
            log.refusal(self.visitor(request), "a name that was not given to --public-url")
            raise web.HTTPForbidden(
                text="This server does not go by that name. Use its address, or give it to --public-url."
            )
        own_origins = {f"http://{host}", f"https://{host}"} if is_ours else set()
        if origin is not None and origin.lower() not in self._origins | own_origins:
            log.refusal(self.visitor(request), "a page whose address was not given to --public-url")
            raise web.HTTPForbidden(text="Pages of other sites may not use this server. Open its own page.")

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname
            return bool(name and (name in self._names or ipaddress.ip_address(name)))
        except ValueError:
            return False
