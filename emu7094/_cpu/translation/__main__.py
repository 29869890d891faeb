"""The background process: translates the samples on its standard input, for the core that is named."""

import marshal
import os
import pickle
import sys
from contextlib import suppress

from filelock import FileLock, Timeout

from ..._paths import cache_home
from .. import host
from ..code_cache import CORE, CodeCache
from ..running import ENTRY
from .machine_code import translate
from .regions import plan

_MOST_WORDS = 2500  # so that it is over in a few seconds


def _translate_samples(cache: CodeCache, core: bytes) -> None:
    (interpreter, steps), samples = marshal.loads(core), pickle.load(sys.stdin.buffer)
    host.load(interpreter, ENTRY)
    for region in plan(samples, steps, least_runs=2, least_region_runs=200, most_words=_MOST_WORDS):
        translation = translate(region, steps)
        host.load([translation.code], translation.name)  # what cannot be linked ends only this process
        if not cache.core_file.exists():  # the cache has been thrown away meanwhile
            return
        translation.write(cache)


def main(core_file: str) -> None:
    """Of all the processes that share a cache, one at a time has a translator at work."""
    if hasattr(os, "nice"):
        os.nice(5)  # any lower, and a busy host would never get round to it
    cache = CodeCache()
    if str(cache.core_file) == core_file and (core := cache.read(CORE)):  # or else the source has changed
        with suppress(Timeout), FileLock(cache_home() / "translating.lock", timeout=0):
            _translate_samples(cache, core)


main(sys.argv[1])
