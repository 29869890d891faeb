"""The part of the cache that holds machine code for this host: the core and its translations."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from .._cache import Cache
from . import host

CORE = "core"  # its key
_LONGEST_LOAD = 3.0  # seconds; the core takes a hundredth of that


class CodeCache(Cache):
    def __init__(self) -> None:
        super().__init__()
        self._listed_at = 0

    def _suits(self) -> str:
        return host.description()

    @cached_property
    def _folder(self) -> Path:
        """Found once, for every new machine looks in it."""
        return super()._folder

    @property
    def core_file(self) -> Path:
        return self._file(CORE)

    def keys_if_changed(self) -> list[str]:
        """The keys, each of which must be short and plain; none if no file has come or gone since."""
        with suppress(OSError):
            if (changed_at := self._folder.stat().st_mtime_ns) != self._listed_at:
                self._listed_at = changed_at
                files = os.listdir(self._folder)  # noqa: PTH208  (many times quicker than iterdir)
                return [file.partition("_")[0] for file in files]
        return []

    def load(self, objects: list[bytes], name: str) -> int:
        """`host.load`, for code that came from here. LLVM ends the process if it cannot link that."""
        with host.LLVM, self._marked():
            return host.load(objects, name)

    @contextmanager
    def _marked(self) -> Iterator[None]:
        """Leave a mark, which stays if the block does not come to its end."""
        mark = self._folder / f"{os.urandom(8).hex()}.loading"
        with suppress(OSError):
            mark.touch()
        yield
        with suppress(OSError):
            mark.unlink()

    def discard_if_fatal(self) -> None:
        """Throw all the code away if a process died while it loaded some. A live one soon clears its mark."""
        marks, deadline = [*self._folder.glob("*.loading")], time.monotonic() + _LONGEST_LOAD
        while marks := [mark for mark in marks if mark.exists()]:
            if time.monotonic() > deadline:
                return shutil.rmtree(self._folder, ignore_errors=True)
            time.sleep(0.01)
