"""`ctss serve`, as far as the page goes."""

import os
import signal
import socket
import urllib.request

import pytest


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield str(listener.getsockname()[1])


@pytest.mark.skipif(os.name != "posix", reason="echo stands in for the browser")
def test_it_prints_the_address_and_opens_it(serve, monkeypatch):
    monkeypatch.setenv("BROWSER", "echo opening %s")
    server = serve("--web-port", "0", "--open", web=True)
    url = server.process.stdout.readline().removeprefix("Ready: ").strip()
    assert server.process.stdout.readline() == f"opening {url}\n"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        assert b"<title>ELIZA" in response.read()
    server.stop(signal.SIGTERM)
    assert server.process.returncode == 0


def test_without_the_page_its_port_is_not_needed(serve, taken_port):
    server = serve("--web-port", taken_port, web=False)
    server.stop(signal.SIGTERM)
    assert server.process.stdout.read() == ""


def test_a_port_in_use_gets_cause_and_cure(command, taken_port):
    result = command("serve", "--port", 0, "--web-port", taken_port, status=1)
    assert f"Port {taken_port} on 127.0.0.1 is in use" in result.stderr and "--web-port" in result.stderr
    assert "Ready" not in result.stdout


def test_there_is_nothing_to_open_without_the_page(command):
    assert "no page to --open" in command("serve", "--no-web", "--open", status=2).stderr
