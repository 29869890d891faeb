"""Three hundred callers at once on loopback, many of them rude, against a server under a memory cap.

It starts its own server on a copy of the installed system. Needs Linux.
"""

import asyncio
import collections
import resource
import sys
import tempfile
import time
from contextlib import suppress

import click

import ctss
from ctss._home.ownership import connect

from ._installed import copy_of_system
from .benchmark import servers

_LOOP = "\tCOUNT\t5\nHERE\tNOP\n\tTRA\tHERE\n\tEND\n"
#: What each kind of caller sends first, and then over and over.
_MANNERS = {
    "never reads": (b"login visitor\n", b"print .tape. 200\n"),
    "floods": (b"", b"xyzzy\n" * 500),
    "endless line": (b"", b"x" * 4096),
    "negotiates": (b"", b"\xff\xfd\x63" * 1000),
    "interrupts": (b"login visitor\n", b"\x03\x1c" * 100),
    "hangs up": (b"login visitor\nr eliza\n200\n", b""),
}


async def _be_rude(port: int, manner: str, until: float, outcomes: collections.Counter[str]) -> None:
    first, again = _MANNERS[manner]
    while time.monotonic() < until:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(OSError):
            async with asyncio.timeout(until - time.monotonic()):
                refused = b"in use" in await reader.readline()
                outcomes["told that it is full" if refused else "let in"] += 1
                writer.write(first)
                while again and not refused:
                    writer.write(again)
                    await writer.drain()
                    await asyncio.sleep(0.002)
                await asyncio.sleep(1)
        writer.transport.abort()


async def _crowd(server: servers.Server, callers: int, seconds: float) -> list[float]:
    polite, looping = server.call(), server.call()
    polite.login("visitor")
    polite.timed("r eliza\n200", "INPUT\n")
    looping.timed("login guest\nsystem")
    looping.timed("fap loop\nloadgo loop", "EXECUTION")
    until, outcomes, manners = time.monotonic() + seconds, collections.Counter[str](), list(_MANNERS)
    rude = asyncio.gather(
        *(_be_rude(server.port, manners[n % len(manners)], until, outcomes) for n in range(callers))
    )
    waits = []
    while time.monotonic() < until:
        wait, heard = await asyncio.to_thread(polite.timed, "Perhaps.\n", "INPUT\n")
        assert heard.strip() != "INPUT"
        waits.append(wait)
    await rude
    print(dict(outcomes))
    return waits


@click.command(help=__doc__)
@click.option("--callers", default=300)
@click.option("--cap-mb", default=1500, help="On data, which counts each thread's whole stack.")
@click.option("--seconds", default=20.0)
def main(callers: int, cap_mb: int, seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = copy_of_system(scratch)
        with ctss.System(home) as system:
            system.put("guest", "loop", "fap", _LOOP)
        with servers.ours(home) as server:
            resource.prlimit(server.pid, resource.RLIMIT_DATA, (cap_mb * 2**20,) * 2)
            waits = sorted(asyncio.run(_crowd(server, callers, seconds)))
            median, worst = waits[len(waits) // 2], waits[-1]
            print(f"A polite caller had {len(waits)} replies: median {median:.2f} s, worst {worst:.2f} s.")
            print(f"The server's peak memory was {server.peak_mb:.0f} MB.")
        with connect(home) as service:
            problems = service.check()
    print("\n".join(problems) or "The disks are sound.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
