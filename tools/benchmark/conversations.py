"""Conversations on forks: in this process, and over the page's web sockets."""

import asyncio
import itertools
import random
import resource
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import aiohttp

import ctss
from ctss._home.ownership import connect
from ctss._supervisor import private

from . import servers
from .system import CLASS, SAID

Row = tuple[str, float, str]
_CROWD, _PAUSE, _LINES_EACH = 1000, 10.0, 5  # people, who send a line so many seconds apart
_LONG = 500  # turns
_FORKS = 300
_OPEN, _TURNS_EACH = 10_000, 9  # conversations
_ENDLESS = "(HI) (PING ((0) (=PING))) (NONE ((0) (NO)))"


def rows(home: Path) -> Iterator[Row]:
    with ProcessPoolExecutor(1, get_context("spawn")) as alone:
        yield from alone.submit(_ten_thousand, home).result()
    yield from _forks(home)
    with ctss.System(home) as system:
        with system.eliza(200) as doctor:
            expected = list(map(doctor.say, SAID))
        yield (
            "Starting a conversation and its first reply",
            _median(lambda: system.eliza(200).say(SAID[0])),
            "ms",
        )
        yield from _rewinding(system)
    with servers.ours(home) as server:
        together = asyncio.run(_talk(server.url, CLASS, expected, in_step=True))
        yield f"{CLASS} pages pressing Enter together, 95th percentile", together, "ms"
        crowd = asyncio.run(_talk(server.url, _CROWD, expected[:_LINES_EACH], in_step=False))
        yield f"{_CROWD:,} pages, each sending a line every {_PAUSE:g} s, 95th percentile", crowd, "ms"
        yield f"Memory with {_CROWD:,} pages", server.peak_mb, "MB"
        for manner, is_watched in (("loop", False), ("watch a loop think", True)):
            beside = asyncio.run(_beside_loops(server.url, is_watched))
            yield f"A reply while four other pages {manner}, 95th percentile", beside, "ms"


def _ten_thousand(home: Path) -> list[Row]:
    """In a process of its own. A reply in one that has rested makes another rest, and that is counted."""
    with ctss.System(home) as system:
        doctors = [system.eliza(200) for _ in range(_OPEN)]
        for n, doctor in enumerate(doctors):
            for turn in range(_LONG if n < 20 else _TURNS_EACH):
                doctor.say(SAID[turn % _TURNS_EACH])

        def reply(among: list[ctss.Conversation]) -> float:
            return statistics.median(_seconds(partial(doctor.say, SAID[1])) for doctor in among)

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        fresh, rested, long = reply(doctors[-20:]), reply(doctors[100:200]), reply(doctors[:20])
    return [
        (f"Memory with {_OPEN:,} conversations of {_TURNS_EACH} turns", peak, "MB"),
        ("A reply in one that has just spoken", fresh, "ms"),
        ("A reply in one that has rested", rested, "ms"),
        (f"The same after {_LONG} turns", long, "ms"),
    ]


async def _beside_loops(url: str, is_watched: bool) -> float:
    """The 95th percentile of one page's replies, while four others loop, or watch a turn that loops."""

    async def ask(socket: aiohttp.ClientWebSocketResponse, action: str, **details: object) -> None:
        await socket.send_json({"do": action, **details})
        await socket.receive_json()

    async def loop(socket: aiohttp.ClientWebSocketResponse) -> None:
        await ask(socket, "start", version=1966, name="endless", text=_ENDLESS)
        for turn in itertools.count(1):
            await ask(socket, "type", text="ping")
            if is_watched:
                await ask(socket, "think", turn=turn)

    async with asyncio.timeout(120), aiohttp.ClientSession() as client:
        page, *others = [await client.ws_connect(f"{url}socket") for _ in range(5)]
        await ask(page, "start", version=1965, tape=200)
        loops, waits = [asyncio.create_task(loop(other)) for other in others], []
        for turn in range(120):
            await asyncio.sleep(0.07)
            sent = time.perf_counter()
            await ask(page, "type", text=SAID[turn % len(SAID)])
            waits.append(time.perf_counter() - sent)
        for task in loops:
            task.cancel()
    return statistics.quantiles(waits, n=20)[-1]


def _median(work: Callable[[], object], times: int = 100) -> float:
    return statistics.median(_seconds(work) for _ in range(times))


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def _forks(home: Path) -> Iterator[Row]:
    with connect(home) as service:
        booted = private.log_in(service.clean_disks(), datetime.now())
    before, forks = _resident_mb(), []
    yield "A fork of a booted CTSS", _median(lambda: forks.append(booted.fork()), _FORKS), "ms"
    yield "Its memory", (_resident_mb() - before) / _FORKS, "MB"


def _rewinding(system: ctss.System) -> Iterator[Row]:
    """A rewind does its work when ELIZA is next spoken to, so that reply is counted."""
    with system.eliza(200) as doctor:
        waits = []

        def retype() -> None:
            doctor.rewind()
            doctor.say("Perhaps.")

        for turn in range(_LONG + 16):
            doctor.say(SAID[turn % 4 * 2 % 5])
            waits += [_seconds(retype)] if turn >= _LONG else []
    yield f"Taking back one turn of {_LONG} and typing another, at worst", max(waits), "ms"


async def _talk(url: str, people: int, expected: list[str], in_step: bool) -> float:
    """The 95th percentile of a reply's seconds. Each page watches the lamps, as a real one does."""
    barrier = asyncio.Barrier(people)

    async def hear(
        socket: aiohttp.ClientWebSocketResponse, answers: asyncio.Queue[tuple[float, Any]]
    ) -> None:
        async for message in socket:
            if not message.data.startswith('{"event"'):
                answers.put_nowait((time.perf_counter(), message.json()))

    async def converse(client: aiohttp.ClientSession, seed: int) -> list[float]:
        waits, answers = [], asyncio.Queue[tuple[float, Any]]()
        async with client.ws_connect(f"{url}socket") as socket:

            async def ask(action: str, **details: object) -> tuple[float, Any]:
                await socket.send_json({"do": action, "id": 1, **details})
                return await answers.get()

            hearing = asyncio.create_task(hear(socket, answers))
            await ask("hello")
            await ask("watch", on=True)
            await ask("start", version=1965, tape=200)
            await barrier.wait()
            await asyncio.sleep(0 if in_step else random.Random(seed).uniform(0, _PAUSE))
            for text, right in zip(SAID, expected, strict=False):
                if in_step:
                    await asyncio.sleep(0.1)
                    await barrier.wait()
                sent = time.perf_counter()
                came, answer = await ask("type", text=text)
                assert answer["turn"]["reply"] == right, (text, answer, right)
                waits.append(came - sent)
                await asyncio.sleep(0 if in_step else sent + _PAUSE - time.perf_counter())
            await barrier.wait()
            await ask("end")
            hearing.cancel()
        return waits

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    async with asyncio.timeout(300), aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
        everyone = await asyncio.gather(*(converse(client, seed) for seed in range(people)))
    return statistics.quantiles([wait for waits in everyone for wait in waits], n=20)[-1]
