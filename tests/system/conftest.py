"""A `ctss serve` of the test's own, and callers for it."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

READY = r"(?m)^R \d*\.\d+\+\d*\.\d+\n"


class Caller:
    """A plain socket. Telnet's commands and carriage returns are dropped from what it hears."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.raw, self._unread = b"", ""

    def send(self, keys):
        self.socket.sendall(keys.encode() if isinstance(keys, str) else keys)
        return self

    def _receive(self):
        data = self.socket.recv(65536)
        self.raw += data
        self._unread += re.sub(rb"\xff[\xfb-\xfe].|\xff\xf1|[\r\0]", b"", data).decode()
        return data

    def until(self, pattern=READY):
        while not (found := re.search(pattern, self._unread)):
            assert self._receive(), f"hung up before {pattern!r}, after:\n{self._unread}"
        heard, self._unread = self._unread[: found.end()], self._unread[found.end() :]
        return heard

    def rest(self):
        while self._receive():
            pass
        return self._unread

    def login(self, user, password=None):
        return self.send(f"login {user}\n" + (f"{password}\n" if password else "")).until()

    def eliza(self, script=200):
        return self.send(f"r eliza\n{script}\n").until("INPUT\n")

    def say(self, text):
        return self.send(f"{text}\n\n").until("INPUT\n").removesuffix("INPUT\n").strip()


class Server:
    def __init__(self, stack, *options):
        self._stack = stack
        self.process = subprocess.Popen(
            [sys.executable, "-m", "ctss", "serve", "--port", "0", "--no-web", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        )
        stack.callback(self.process.communicate)
        stack.callback(self.process.kill)
        ready = self.process.stdout.readline()
        assert ready, self.process.stderr.read()
        self.port = int(re.search(r"telnet \S+ (\d+)", ready)[1])

    def call(self):
        caller = Caller(self.port)
        self._stack.callback(caller.socket.close)
        return caller

    def stop(self, signal):
        self.process.send_signal(signal)
        self.process.wait(30)
        errors = self.process.stderr.read()
        assert "Traceback" not in errors, errors
        return errors


@pytest.fixture
def serve():
    """Starts a server on whatever CTSS_HOME holds."""
    with ExitStack() as stack:
        yield lambda *options: Server(stack, *options)


@pytest.fixture
def server(home, serve):
    return serve()
