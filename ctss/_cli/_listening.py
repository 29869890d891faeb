"""Opens the ports of `ctss serve`, and keeps them open until it is told to stop."""

import asyncio
import errno
import ipaddress
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress

import click

from .._errors import Error
from .._notices import progress, warn
from .._server import log
from .._server.site import Site
from .._server.telnet.server import serve_telnet

_WATCH = 2.0  # seconds


def allow_open_files(wanted: int) -> None:
    """Each page has a socket, and a process usually starts with room for 1,024 or fewer."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))


def is_loopback(address: str) -> bool:
    try:
        found = socket.getaddrinfo(address or None, None, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise Error(
            f"Cannot listen on {address!r}: {error}. Give --host an address of this computer."
        ) from None
    return all(ipaddress.ip_address(str(entry[4][0]).partition("%")[0]).is_loopback for entry in found)


@contextmanager
def _explained(address: str, port: int, option: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Error(
                f"Port {port} on {address} is in use. Stop what is using it, or choose another with {option}."
            ) from None
        raise Error(
            f"Cannot listen on {address}, port {port}: {error.strerror}. Check --host and {option}."
        ) from None


def _url(address: str, port: int) -> str:
    name = {"": "localhost", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def _open(url: str) -> None:
    if not webbrowser.open(url):
        warn(f"Found no browser to start. Open {url} in one yourself.")


@contextmanager
def _stopping_on_signals() -> Iterator[asyncio.Event]:
    """asyncio's own handlers lose a signal when many threads have filled the pipe that wakes its loop."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    with ExitStack() as stack:
        for number in signal.Signals:
            if number.name in ("SIGINT", "SIGTERM", "SIGHUP"):
                before = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
                stack.callback(signal.signal, number, before)
        yield stop


async def listen(site: Site, address: str, port: int | None, web_port: int | None, opens: bool) -> None:
    for library in ("aiohttp", "asyncio"):
        logging.getLogger(library).addHandler(log.LibraryFaults(logging.ERROR))
    ready = []
    async with AsyncExitStack() as servers:
        stop = servers.enter_context(_stopping_on_signals())
        if port is not None:
            with _explained(address, port, "--port"):
                port = await servers.enter_async_context(serve_telnet(site, address, port))
            ready.append(f"telnet {address} {port}")
        if web_port is not None:
            from .._server.web import serve_web

            with _explained(address, web_port, "--web-port"):
                web_port = await servers.enter_async_context(serve_web(site, address, web_port))
            ready.append(_url(address, web_port))
        for way_in in ready:
            click.echo(f"Ready: {way_in}")
        if opens:  # some browsers do not return until they are closed
            threading.Thread(target=_open, args=(ready[-1],), daemon=True).start()
        log.line(
            "start", f"serving {', '.join([*ready, *(f'{u.origin}{u.prefix}/' for u in site.public_urls)])}"
        )
        servers.callback(log.line, "stop", "no longer serving")
        progress("Ctrl-C stops it.")
        await _watch(site, stop)


async def _watch(site: Site, stop: asyncio.Event) -> None:
    """Until told to stop. If CTSS stops first, raise its error: a service manager can then restart it."""
    while not stop.is_set():
        try:
            if site.service:
                await asyncio.to_thread(site.service.start)
        except Error as error:
            log.fault(error, "CTSS has stopped")
            raise
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), _WATCH)
