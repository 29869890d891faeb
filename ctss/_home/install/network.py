"""Connections for fetching a kit, with the system's own certificates and proxy, and a timeout."""

import ssl
import urllib.request
from http.client import HTTPResponse
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

if TYPE_CHECKING:
    from dulwich.client import GitClient
    from urllib3 import PoolManager

TIMEOUT = 60  # seconds of silence from a server


def _certificates() -> ssl.SSLContext:
    """python.org's build for macOS has none of its own."""
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def open_url(url: str) -> HTTPResponse:
    response: HTTPResponse = urllib.request.urlopen(url, timeout=TIMEOUT, context=_certificates())
    return response


def git_client(url: str) -> tuple["GitClient", str]:
    """And the repository's path on its server."""
    from dulwich.client import get_transport_and_path

    pool = _pool(url) if url.startswith(("http:", "https:")) else None
    return get_transport_and_path(url, pool_manager=pool, timeout=TIMEOUT)


def _pool(url: str) -> "PoolManager":
    """With the proxy that urllib would take. dulwich by itself knows only the variables in small letters."""
    import urllib3
    from dulwich.client import default_user_agent_string

    parts, proxies = urlsplit(url), urllib.request.getproxies()
    headers = {"User-Agent": default_user_agent_string()}
    retries = urllib3.Retry(connect=0, read=0, other=0)
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(parts.netloc.rpartition("@")[2]):
        return urllib3.PoolManager(
            headers=headers, timeout=TIMEOUT, retries=retries, ssl_context=_certificates()
        )
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    return urllib3.ProxyManager(
        address.url,
        headers=headers,
        proxy_headers=urllib3.make_headers(proxy_basic_auth=address.auth and unquote(address.auth)),
        timeout=TIMEOUT,
        retries=retries,
        ssl_context=_certificates(),
    )
