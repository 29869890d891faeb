"""Connections for fetching a kit, with the system's own certificates and proxy, and a timeout."""

import ssl
import urllib.request
from http.client import HTTPResponse

TIMEOUT = 60  # seconds of silence from a server


def certificates() -> ssl.SSLContext:
    """python.org's build for macOS has none of its own."""
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def open_url(url: str) -> HTTPResponse:
    response: HTTPResponse = urllib.request.urlopen(url, timeout=TIMEOUT, context=certificates())
    return response
