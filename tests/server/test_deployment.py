"""The manual's nginx configuration and systemd unit, as they are written, on loopback.

Only what names this computer is changed: ports, paths and the certificate.
"""

import asyncio
import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import aiohttp
import pytest

import ctss

ROOT = Path(__file__).parents[2]
BLOCKS = dict(
    re.findall(r"```(ini|nginx)\n(.*?)```", (ROOT / "docs" / "public-site.md").read_text(), re.DOTALL)
)
LINES = ["My dog is ill", "Perhaps", "My cat is well", "Bananas", "Perhaps", "Trains", "Perhaps", "Boats"]
VISITORS = 200


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        f"there is no {name} here"
    )


def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    unit = tmp_path / "ctss@.service"
    unit.write_text(BLOCKS["ini"].replace("/opt/ctss/bin/ctss", sys.executable))
    result = subprocess.run(
        [program("systemd-analyze"), "verify", tmp_path / "ctss@8101.service"], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def start(stack, *command, **options):
    process = stack.enter_context(subprocess.Popen(command, text=True, **options))
    stack.callback(process.terminate)
    return process


def start_replica(stack, tmp_path):
    """With the unit's command, and a TMPDIR of its own."""
    command = re.search(r"ExecStart=\S+ (.*)", BLOCKS["ini"].replace("\\\n", ""))[1].replace("%i", "0")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = start(stack, sys.executable, "-m", "ctss", *shlex.split(command), env=environment, **pipes)
    return process, re.fullmatch(r"Ready: http://127.0.0.1:(\d+)/\n", process.stdout.readline())[1]


def start_nginx(stack, tmp_path, ports):
    key, certificate = tmp_path / "school.example.key", tmp_path / "school.example.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=school.example -addext subjectAltName=DNS:school.example"
    )
    subprocess.run(
        [program("openssl"), *request.split(), "-keyout", key, "-out", certificate], capture_output=True
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = re.sub(r"/etc/ssl(/private)?", str(tmp_path), BLOCKS["nginx"]).replace("443", f"127.0.0.1:{port}")
    site = re.sub(r":810([12]);", lambda found: f":{ports[int(found[1]) - 1]};", site)
    folders = "".join(
        f"{use}_temp_path {tmp_path};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"pid {tmp_path}/pid; worker_processes 2; events {{ worker_connections 768; }}"
        f"http {{ access_log off; {folders} {site} }}"
    )
    nginx = [program("nginx"), "-e", tmp_path / "errors", "-c", tmp_path / "nginx.conf"]
    subprocess.run(nginx, check=True)  # it returns when it is listening
    stack.callback(subprocess.run, [*nginx, "-s", "stop"])
    return port, ssl.create_default_context(cafile=certificate)


async def converse(client, url, options, half_way):
    """As the page does: it keeps the turns, and after a lost connection hands them to whoever answers."""
    turns, connections = [], 0
    while len(turns) < len(LINES):
        connections += 1
        assert connections < 10
        with suppress(aiohttp.ClientError, OSError):
            async with client.ws_connect(url, origin="https://school.example", **options) as page:
                await page.send_json(
                    {"do": "start", "version": 1965, "tape": 200, "record": {"turns": turns}}
                )
                await page.send_json({"do": "type", "text": LINES[len(turns)]})
                async for message in page:
                    event = message.json() if message.type is aiohttp.WSMsgType.TEXT else {}
                    assert "error" not in event, event
                    if "turn" in event:
                        turns.append(event["turn"])
                        assert event["number"] == len(turns)
                        if len(turns) == len(LINES):
                            break
                        await half_way(len(turns))
                        await page.send_json({"do": "type", "text": LINES[len(turns)]})
    return [(turn["say"], turn["reply"]) for turn in turns], connections


def test_conversations_outlive_a_replica_behind_nginx(home, invoke, tmp_path):
    program("nginx")
    with ctss.System() as system, system.eliza(200) as doctor:
        expected = [(line, doctor.say(line)) for line in LINES]

    async def crowd(port, context, victim):
        barrier, arrived = asyncio.Barrier(VISITORS), []
        options = {"ssl": context, "server_hostname": "school.example", "headers": {"Host": "school.example"}}

        async def half_way(turns):
            if turns == 3:
                await barrier.wait()
            arrived.append(turns)
            if arrived.count(4) == VISITORS // 4:  # with lines on their way
                victim.kill()

        async with (
            asyncio.timeout(150),
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client,
        ):
            site = f"https://127.0.0.1:{port}/eliza/"
            for path in ("", "static/main.js", "healthz"):
                assert (await client.get(site + path, **options)).status == 200
            return await asyncio.gather(
                *(converse(client, f"{site}socket", options, half_way) for _ in range(VISITORS))
            )

    with ExitStack() as stack:
        (owner, first), (other, second) = (start_replica(stack, tmp_path) for _ in range(2))
        results = asyncio.run(crowd(*start_nginx(stack, tmp_path, [first, second]), owner))
        assert [turns for turns, _ in results] == [expected] * VISITORS
        assert sum(connections > 1 for _, connections in results) >= VISITORS // 4
        assert "password SYSTEM  privileged" not in invoke("user", "list", "--passwords").stdout
        other.terminate()
        log = other.stderr.read()
    assert re.findall(r"^\S+ (start|stop|fault|refusal):", log, re.MULTILINE) == ["start", "stop"]
    assert "dog" not in log.lower()
