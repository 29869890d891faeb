"""Writes the files that users ask for. Whatever happens, a file is the old one or the new one, whole."""

import itertools
import os
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import _durable as durable
from ._errors import FileError
from ._notices import warn
from ._paths import user_path

PRIVATE, ORDINARY = 0o600, 0o666  # modes, before the umask
_ABANDONED = 5  # seconds for which a draft has not changed


@contextmanager
def drafted(path: Path, mode: int = ORDINARY) -> Iterator[Path]:
    """An empty file that takes the place of `path`, and its mode, at the end of the block.

    A file has only one draft. So two writers take turns, and the next clears up after one that was killed.
    """
    draft = path.with_name(f".ctss-{zlib.crc32(os.fsencode(path.name)):08x}.draft")
    try:
        _create(draft, PRIVATE if path.exists() else mode)
        try:
            yield draft
            durable.sync(draft)
            if path.exists() and mode != PRIVATE:
                with suppress(PermissionError):  # as on a memory stick
                    shutil.copymode(path, draft)
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        durable.sync(path.parent)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _create(draft: Path, mode: int) -> None:
    give_up = time.monotonic() + 2 * _ABANDONED  # a file server's clock may be ahead of ours
    while True:
        with suppress(FileExistsError):
            return draft.touch(mode, exist_ok=False)
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _ABANDONED or time.monotonic() > give_up:
                draft.unlink()
        time.sleep(0.01)


def save(name: str | os.PathLike[str], data: bytes, mode: int = ORDINARY, keep: bool = True) -> None:
    """A different file that was there is kept beside it, with a number in its name."""
    if not _write_to_device(name, data):
        with drafted(path := user_path(name), mode) as draft:
            draft.write_bytes(data)
            if keep and _contents(path) not in (b"", data):
                keep_beside(path)


def _write_to_device(name: str | os.PathLike[str], data: bytes) -> bool:
    """Such as /dev/stdout, which must not be renamed over. False if it is not one."""
    try:
        if is_device := (path := Path(name)).exists() and not path.is_file():
            path.write_bytes(data)
    except OSError as error:
        raise FileError(f"Cannot write {name}: {error.strerror}. Choose another place.") from None
    return is_device


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _numbered(path: Path) -> Path:
    """A new, empty file beside it."""
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (other := path.with_name(f"{path.stem}.{number}{path.suffix}")).touch(PRIVATE, exist_ok=False)
            break
    return other


def keep_beside(path: Path) -> None:
    kept = _numbered(path)
    try:
        shutil.copyfile(path, kept)
        durable.sync(kept)
    except OSError:
        kept.unlink()
        raise
    with suppress(PermissionError):
        shutil.copystat(path, kept)
    durable.sync(path.parent)
    warn(f"{path.name} held something else, which is kept as {kept.name}.")


class GrowingFile:
    """A file that is saved again and again. It writes over nothing but what it wrote itself."""

    def __init__(self, name: str | os.PathLike[str], carried_on: bytes) -> None:
        """`carried_on` is what the file holds now, if the first save will have all of that in it."""
        self._name, self._written, self._is_begun = name, carried_on, False

    def save(self, data: bytes) -> None:
        if (self._is_begun and data == self._written) or _write_to_device(self._name, data):
            return
        with drafted(path := user_path(self._name)) as draft:
            if (present := _contents(path)) in (b"", self._written, data):
                draft.write_bytes(data)
            elif not self._is_begun:
                draft.write_bytes(data)
                keep_beside(path)
            else:  # or two programs would each keep a copy of the other's work at every save
                draft.write_bytes(present)
                self._name = _numbered(path)
                save(self._name, data)
                warn(f"Another program is writing {path.name}, so this one goes on in {self._name.name}.")
        self._written, self._is_begun = data, True
