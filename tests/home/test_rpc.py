"""How other processes reach the owner, with a stand-in for its Service. Needs no CTSS."""

import json
import tempfile
import threading

import pytest

import ctss
from ctss._home import rpc
from ctss._home.logins import CtssLine


class Line(CtssLine):
    def __init__(self):
        self.closed = threading.Event()

    def send(self, *lines):
        self.typed = lines

    def close(self):
        self.closed.set()


class Service:
    def __init__(self):
        self.line = Line()

    def dial(self):
        return self.line

    def read(self, name):
        raise ctss.FileError(f"There is no {name}.")


@pytest.fixture
def service():
    return Service()


@pytest.fixture(params=["", "deep" * 30], ids=["usual TMPDIR", "deep TMPDIR"])
def server(request, service, tmp_path, monkeypatch):
    if request.param:
        (tmp_path / request.param).mkdir()
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / request.param))
    server = rpc.Server(service, tmp_path)
    yield server
    server.close()


def test_calls_errors_and_lines_pass_and_a_leaver_is_hung_up(server, service, tmp_path):
    link = rpc.join(tmp_path)
    with pytest.raises(ctss.FileError, match="no such"):
        link.service.read("such")
    link.service.dial().send("listf")
    assert service.line.typed == ("listf",)
    link.close()
    assert service.line.closed.wait(30)
    with pytest.raises(ctss.HungUpError):
        link.service.dial()


def test_only_the_owners_key_and_protocol_will_do(server, tmp_path):
    file = tmp_path / "owner.json"
    owner = json.loads(file.read_text())
    assert file.stat().st_mode & 0o077 == 0
    file.write_text(json.dumps(owner | {"key": "00"}))
    assert rpc.join(tmp_path) is None
    file.write_text(json.dumps(owner | {"protocol": 0}))
    with pytest.raises(ctss.DiskError, match="Another version"):
        rpc.join(tmp_path)


def test_once_closed_there_is_nothing_to_join(server, tmp_path):
    server.close()
    assert rpc.join(tmp_path) is None
