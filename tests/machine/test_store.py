import shutil
import sqlite3
import struct
import zlib
from contextlib import closing

import pytest

from emu7094 import DamagedStoreError, Disks, MediaError, Module

MODULES = {0: Module.ibm_1302((3,))}


def test_a_store_that_had_a_write_ahead_log_keeps_its_contents_and_needs_no_shared_memory(tmp_path):
    with closing(sqlite3.connect(format_1(tmp_path / "live"))) as database:
        database.executescript("PRAGMA journal_mode = WAL; INSERT INTO labels VALUES ('note', 'in the log')")
        for suffix in ("", "-wal"):
            shutil.copyfile(tmp_path / f"live{suffix}", tmp_path / f"d{suffix}")
    with closing(Disks(MODULES, tmp_path / "d")) as disks:
        assert disks.labels == {"note": "in the log"}
        disks.track(0, 0, 5, changing=True)[2] = 1
        disks.save()
        assert {path.name for path in tmp_path.glob("d*")} == {"d", "d-journal"}
    assert {path.name for path in tmp_path.glob("d*")} == {"d"}


def test_what_a_store_refused_can_be_copied_and_goes_with_the_next_save(tmp_path):
    with closing(Disks(MODULES, tmp_path / "d", create=True)) as disks:
        disks._store._database.execute("PRAGMA max_page_count = 1")
        for track in range(300):
            disks.track(0, 0, track, changing=True)[2] = track
        with pytest.raises(MediaError, match="full"):
            disks.save()
        assert disks.unsaved == 300
        disks.copy_to(tmp_path / "copy")
        disks._store._database.execute("PRAGMA max_page_count = 9999")
        write = disks.begin_save()
        disks.track(0, 0, 299, changing=True)[2] = 1
        write()
    for name in ("d", "copy"):
        with closing(Disks(MODULES, tmp_path / name)) as disks:
            assert disks.track(0, 0, 299)[2] == 299


def test_only_what_was_saved_is_there_next_time(tmp_path):
    with closing(Disks(MODULES, tmp_path / "d", create=True)) as disks:
        disks.track(0, 1, 9999, changing=True)[2] = 0o777777_777777
        disks.track(0, 0, 5)
        disks.labels["note"] = "kept"
        disks.save()
        disks.track(0, 0, 6, changing=True)[2] = 1
    with closing(Disks(MODULES, tmp_path / "d")) as disks:
        assert list(disks.written_tracks()) == [(0, 1, 9999)]
        assert disks.track(0, 1, 9999).tolist() == [0, 0, 0o777777_777777, 0, 0]
        assert disks.labels == {"note": "kept"}


def test_a_postponed_track_stays_in_memory_until_a_save_does_not_name_it(tmp_path):
    def stored():
        with closing(Disks(MODULES, tmp_path / "d")) as disks:
            return [disks.track(0, 0, track)[2] for track in (5, 6)]

    with closing(Disks(MODULES, tmp_path / "d", create=True)) as disks:
        disks.track(0, 0, 5, changing=True)[2], disks.track(0, 0, 6, changing=True)[2] = 1, 2
        disks.save(postpone=[(0, 0, 5), (0, 0, 7)])
        assert (stored(), disks.unsaved) == ([0, 2], 0)
        assert list(disks.written_tracks()) == [(0, 0, 5), (0, 0, 6)]
        fork = disks.fork()
        disks.track(0, 0, 5, changing=True)[2] += 2
        disks.save(postpone=[(0, 0, 5)])
        assert fork.track(0, 0, 5)[2] == 1 and not fork._same_as(disks)
        disks.save()
        assert stored() == [3, 2]


def test_changes_outlast_the_cache():
    disks = Disks(MODULES)
    for track in range(9000):
        disks.track(0, 0, track, changing=True)[2] = track
        disks.track(0, 1, track)
        if track == 4000:
            disks.save()
    assert [disks.track(0, 0, track)[2] for track in range(9000)] == list(range(9000))


def format_1(path, version=1, crc=None):
    """Written from the description, so that no change to the code can change it."""
    words = zlib.compress(struct.pack("<5q", 1, 2, 3, 4, 5))
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            f"PRAGMA application_id = 7094; PRAGMA user_version = {version};"
            "CREATE TABLE blocks (place INTEGER PRIMARY KEY, words BLOB NOT NULL, crc INTEGER NOT NULL);"
            "CREATE TABLE labels (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
        )
        database.execute("INSERT INTO blocks VALUES (10042, ?, ?)", (words, crc or zlib.crc32(words)))
    return path


def test_format_1_opens(tmp_path):
    with closing(Disks(MODULES, format_1(tmp_path / "d"))) as disks:
        assert disks.track(0, 1, 42).tolist() == [1, 2, 3, 4, 5]


def test_later_damaged_and_missing_stores_are_told_apart(tmp_path):
    with pytest.raises(MediaError, match="later version"):
        Disks(MODULES, format_1(tmp_path / "later", version=2))
    with pytest.raises(DamagedStoreError):
        Disks(MODULES, format_1(tmp_path / "damaged", crc=1))
    with pytest.raises(MediaError, match="no disks"):
        Disks(MODULES, tmp_path / "missing")
    assert not (tmp_path / "missing").exists()
