"""The local channel by which other processes use the Service of the one that owns the disks.

It is a Unix socket in a private folder (a named pipe on Windows). Its address and a random key are in
a file that only the owner can read, and nothing is unpickled until both ends have shown the key.

`multiprocessing.managers` is built on the same connections, but cannot do this job. It frees an object only
when its client says so, so a killed client's lines would stay logged in; and its server can neither wait
for its clients to leave nor be stopped from the thread that started it.
"""

import json
import os
import secrets
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing import connection
from multiprocessing.context import AuthenticationError
from pathlib import Path
from typing import Any, cast

import emu7094

from .._errors import DiskError, Error, HungUpError
from .._notices import warn
from .console_session import ConsoleSession
from .logins import CtssLine
from .service import Service, Turn
from .storage import ADDRESS_FILE

_PROTOCOL = 4
_LONGEST_TMPDIR = 80
_SERVICE = 0  # the other handles are lines, turns or the console
_Handle = CtssLine | ConsoleSession | Turn
_Connection = Any  # differs by platform


def _socket_folder() -> Path | None:
    """A socket's whole path may have about 100 bytes, so a deep TMPDIR will not do. Windows needs none."""
    if sys.platform == "win32":
        return None
    is_short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_TMPDIR
    return Path(tempfile.mkdtemp(prefix="ctss-", dir=None if is_short else "/tmp"))


class _Client:
    """One joined process: its lines are hung up when its last connection ends."""

    def __init__(self, service: Service) -> None:
        self.targets: dict[int, Service | _Handle] = {_SERVICE: service}
        self.connections = 0


class Server:
    def __init__(self, service: Service, home: Path) -> None:
        self._service, self._file = service, home / ADDRESS_FILE
        self._key = secrets.token_bytes(32)
        self._folder = _socket_folder()
        self._listener = connection.Listener(str(self._folder / "s") if self._folder else None, backlog=64)
        self._address = self._listener.address
        self._clients: dict[str, _Client] = {}
        self._changed = threading.Condition()
        self._is_closed = False
        self._file.unlink(missing_ok=True)
        # On a full disk nobody can join, but the owner can still read the users' files.
        with suppress(OSError), open(self._file, "w", opener=partial(os.open, mode=0o600)) as file:
            json.dump({"protocol": _PROTOCOL, "address": self._address, "key": self._key.hex()}, file)
        self._thread = threading.Thread(target=self._accept, name="link", daemon=True)
        self._thread.start()

    def wait_for_clients(self) -> None:
        with self._changed:
            if self._clients and not self._is_closed:
                warn(
                    "Other programs have joined this CTSS. Waiting for them to finish; Ctrl-C cuts them off."
                )
                while self._clients:
                    self._changed.wait(0.2)  # on Windows, Ctrl-C cannot end a wait that has no limit

    def close(self) -> None:
        self._is_closed = True
        self._file.unlink(missing_ok=True)
        with suppress(OSError):
            connection.Client(self._address).close()  # ends the wait in accept
            self._thread.join()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _accept(self) -> None:
        with self._listener:
            while not self._is_closed:
                with suppress(OSError):
                    link = self._listener.accept()
                    if self._is_closed:
                        return link.close()
                    threading.Thread(target=self._serve, args=(link,), daemon=True).start()

    def _serve(self, link: _Connection) -> None:
        with link, suppress(OSError, EOFError, AuthenticationError):
            connection.deliver_challenge(link, self._key)
            connection.answer_challenge(link, self._key)
            identity = link.recv()
            with self._changed:
                if self._is_closed:
                    return
                client = self._clients.setdefault(identity, _Client(self._service))
                client.connections += 1
            try:
                link.send(True)
                while True:
                    link.send(self._answer(client, *link.recv()))
            finally:
                self._leave(identity, client)

    def _answer(
        self, client: _Client, handle: int, method: str, arguments: tuple[Any, ...]
    ) -> tuple[str, Any]:
        try:
            if handle not in client.targets:
                raise HungUpError("The line is closed. Log in again.")
            result = getattr(client.targets[handle], method)(*arguments)
        except (Error, emu7094.Error, OSError) as error:
            return "error", error
        if method == "close":
            client.targets.pop(handle, None)
        if isinstance(result, _Handle):
            client.targets[handle := secrets.randbits(62) + 1] = result
            return "line", handle
        return "value", result

    def _leave(self, identity: str, client: _Client) -> None:
        with self._changed:
            client.connections -= 1
            if not client.connections:
                for line in list(client.targets.values()):
                    if isinstance(line, _Handle):
                        line.close()
                del self._clients[identity]
                self._changed.notify_all()


class Link:
    """The joining end. A call takes a connection of its own, so that threads do not wait for each other."""

    def __init__(self, address: str, key: bytes) -> None:
        self._address, self._key, self._identity = address, key, secrets.token_hex()
        self._anchor = self._connect()  # keeps our lines up between calls
        self._spare: list[_Connection] = []
        self.service = cast("Service", _Proxy(self, _SERVICE))

    def _connect(self) -> _Connection:
        link = connection.Client(self._address, authkey=self._key)
        link.send(self._identity)
        link.recv()
        return link

    def call(self, handle: int, method: str, *arguments: Any) -> Any:
        try:
            if self._anchor.closed:
                raise EOFError
            try:
                link = self._spare.pop()
            except IndexError:
                link = self._connect()
            link.send((handle, method, arguments))
            kind, result = link.recv()
        except (OSError, EOFError):
            raise HungUpError("The CTSS that this program had joined has stopped. Start it again.") from None
        self._spare.append(link)
        if kind == "error":
            raise result
        return _Proxy(self, result) if kind == "line" else result

    def close(self) -> None:
        for link in (self._anchor, *self._spare):
            link.close()


class _Proxy:
    def __init__(self, link: Link, handle: int) -> None:
        self.rpc, self._handle = link, handle

    def when_news(self, notify: Callable[[], object]) -> None:
        """Of a line. A function cannot be sent to the owner, so a thread waits there."""

        def wait() -> None:
            with suppress(Error):  # the next `read` raises it again
                self.rpc.call(self._handle, "wait_for_news")
            notify()

        threading.Thread(target=wait, daemon=True).start()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self.rpc.call, self._handle, method)


def join(home: Path) -> Link | None:
    """None if the owner is not listening: it may be starting, stopping or installing."""
    try:
        owner = json.loads((home / ADDRESS_FILE).read_text())
        if owner["protocol"] != _PROTOCOL:
            raise DiskError(
                "Another version of ctss is running on these disks. Stop it, or use that version."
            )
        return Link(owner["address"], bytes.fromhex(owner["key"]))
    except (OSError, EOFError, ValueError, AuthenticationError):
        return None
