"""The host file that holds a set of disks: SQLite, with a row for each track that has been written.

Format 1: `PRAGMA user_version` is 1. A row of `blocks` is a track, or a cylinder's format, as
little-endian 64-bit words compressed by zlib, with the CRC-32 of that. `labels` is free text for the owner.

It has a rollback journal. A write-ahead log would need shared memory, which a network folder cannot give.
"""

import sqlite3
import zlib
from array import array
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .._errors import MediaError
from .._fields import little_endian
from .._paths import is_there

FORMAT = 1
_APPLICATION = 7094
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE blocks (place INTEGER PRIMARY KEY, words BLOB NOT NULL, crc INTEGER NOT NULL);
    CREATE TABLE labels (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    COMMIT;
"""


class DamagedStoreError(MediaError):
    """The file is not, or is no longer, a sound store."""


def pack(words: "array[int]", level: int = 1) -> bytes:
    # A window of 8 KB holds a track. zlib's usual 32 KB packs it no smaller, and is slower to set up.
    return zlib.compress(little_endian(words), level=level, wbits=13)


@lru_cache(maxsize=2500)  # about 19 MB, for all the disks and forks in a process
def unpack(block: bytes) -> "array[int]":
    """The words are shared: do not change them."""
    return little_endian(array("q", zlib.decompress(block)))


class Store:
    def __init__(self, path: Path | None, create: bool) -> None:
        self._path = path
        is_new = not path or not is_there(path)
        if path and not create and not path.is_file():
            raise MediaError(f"There are no disks at {path}. Check the name.")
        with self._explained():
            self._database = sqlite3.connect(path or ":memory:", check_same_thread=False)
        try:
            with self._explained():
                if is_new:
                    self._database.executescript(_SCHEMA)
                self._verify()
                with suppress(sqlite3.OperationalError):  # an older store with a log can keep it for now
                    self._database.execute("PRAGMA journal_mode = TRUNCATE")
                self._database.execute("PRAGMA synchronous = FULL")
                self._database.execute("PRAGMA fullfsync = ON")  # macOS's fsync stops at the drive's cache
        except MediaError:
            self._database.close()
            raise

    def _verify(self) -> None:
        query = self._database.execute
        if query("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise DamagedStoreError(f"{self._path} is not a store of 7094 disks.")
        if (version := query("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise MediaError(
                f"{self._path} is in format {version}, from a later version of emu7094; this one knows "
                f"format {FORMAT}. Upgrade emu7094. The disks were not touched."
            )
        if query("PRAGMA quick_check").fetchone()[0] != "ok":
            raise DamagedStoreError(f"{self._path} is damaged: it fails its checksums.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname == "SQLITE_ERROR":  # a table is missing
                raise DamagedStoreError(f"{self._path} is damaged: {error}.") from None
            raise MediaError(
                f"Cannot use {self._path}: {error}. See that its disk has room and that you may write "
                "there. What was last saved is still in it."
            ) from None
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise DamagedStoreError(f"{self._path} is damaged: {error}.") from None

    def read(self) -> tuple[dict[int, bytes], dict[str, str]]:
        """The packed blocks and the labels, as of one save."""
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            rows = self._database.execute("SELECT place, words, crc FROM blocks").fetchall()
            labels = dict(self._database.execute("SELECT name, value FROM labels"))
        if any(not isinstance(words, bytes) or zlib.crc32(words) != crc for _, words, crc in rows):
            raise DamagedStoreError(f"{self._path} is damaged: it fails its checksums.")
        return {place: words for place, words, _ in rows}, labels

    def save(self, blocks: Mapping[int, bytes], labels: Mapping[str, str]) -> None:
        """All of it is saved, or none. It is on the medium when this returns."""
        with self._explained(), self._database:
            rows = ((place, data, zlib.crc32(data)) for place, data in blocks.items())
            self._database.executemany("REPLACE INTO blocks VALUES (?, ?, ?)", rows)
            old = dict(self._database.execute("SELECT name, value FROM labels"))
            self._database.executemany("DELETE FROM labels WHERE name = ?", zip(old.keys() - labels.keys()))
            self._database.executemany("REPLACE INTO labels VALUES (?, ?)", labels.items() - old.items())

    def copy_to(self, path: Path) -> None:
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA fullfsync = ON")
            self._database.backup(copy)

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._database.execute("PRAGMA journal_mode = DELETE")  # removes the empty journal
        self._database.close()
