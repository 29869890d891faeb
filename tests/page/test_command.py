"""`ctss serve`, as far as the page goes."""

import os
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager

import pytest


@contextmanager
def serving(root, *options, **environment):
    with subprocess.Popen(
        [sys.executable, "-m", "ctss", "serve", "--port", "0", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        cwd=root,
        env=os.environ | environment,
    ) as server:
        try:
            assert server.stdout.readline().startswith("Ready: telnet ")
            yield server
        finally:
            server.terminate()


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield str(listener.getsockname()[1])


@pytest.mark.skipif(os.name != "posix", reason="echo stands in for the browser")
def test_it_prints_the_address_and_opens_it(pytestconfig):
    with serving(pytestconfig.rootpath, "--web-port", "0", "--open", BROWSER="echo opening %s") as server:
        url = server.stdout.readline().removeprefix("Ready: ").strip()
        assert server.stdout.readline() == f"opening {url}\n"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            assert b"<title>ELIZA" in response.read()
    assert server.returncode == 0


def test_without_the_page_its_port_is_not_needed(pytestconfig, taken_port):
    with serving(pytestconfig.rootpath, "--no-web", "--web-port", taken_port) as server:
        server.terminate()
        assert server.stdout.read() == ""


def test_a_port_in_use_gets_cause_and_cure(command, taken_port):
    result = command("serve", "--port", 0, "--web-port", taken_port, status=1)
    assert f"Port {taken_port} on 127.0.0.1 is in use" in result.stderr and "--web-port" in result.stderr
    assert "Ready" not in result.stdout


def test_there_is_nothing_to_open_without_the_page(command):
    assert "no page to --open" in command("serve", "--no-web", "--open", status=2).stderr
