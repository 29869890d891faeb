"""Stopping the server."""

import asyncio
import signal

from ctss._cli._listening import _stopping_on_signals


def test_a_signal_is_not_lost_among_a_crowds_wakings():
    async def serve():
        with _stopping_on_signals() as stop:
            for _ in range(100_000):  # far more than the loop's pipe holds
                asyncio.get_running_loop().call_soon_threadsafe(int)
            signal.raise_signal(signal.SIGTERM)
            async with asyncio.timeout(30):
                return await stop.wait()

    before = signal.getsignal(signal.SIGTERM)
    assert asyncio.run(serve())
    assert signal.getsignal(signal.SIGTERM) is before
