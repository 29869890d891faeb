"""The system's folder, with disks that hold only a number."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ctss import DiskError
from ctss._disk.layout import open_disks
from ctss._home import upgrades
from ctss._home.storage import RUNNING, Storage


def marked(disks, number):
    for track in range(100, 100 + 20 * number):
        words = disks.track(0, 0, track, changing=True)
        for n in range(5, 300):
            words[n] = number * track * n * 7094**2
    disks.labels["number"] = str(number)
    return disks


def session(storage, number):
    """What a run of CTSS does."""
    with closing(marked(storage.open(), number)) as disks:
        disks.save()
        storage.keep(disks, storage.last_clean)


def number(storage):
    with closing(storage.open()) as disks:
        return int(disks.labels["number"])


@pytest.fixture
def storage(tmp_path):
    storage = Storage(tmp_path / "a home?#")
    with storage.owned():
        storage.replace(disks := marked(open_disks(None), 1))
        storage.keep(disks, storage.as_installed)
    return storage


def test_a_backup_is_never_changed_by_going_back_to_it(storage):
    kept = storage.restore()
    session(storage, 2)
    for backup, wanted in ((storage.last_clean, 2), (storage.as_installed, 1), (kept, 1)):
        before = backup.stat().st_ino, backup.read_bytes()
        storage.restore(backup)
        assert number(storage) == wanted
        assert (backup.stat().st_ino, backup.read_bytes()) == before
    assert {path.suffix for path in storage.home.rglob("*") if path.is_file()} == {".sqlite", ".lock"}


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_log_that_release_1_left_beside_the_last_clean_disks(storage, tmp_path, is_applied):
    log = Path(f"{storage.last_clean}-wal")
    with closing(marked(open_disks(storage.last_clean), 2)) as opened_in_place:
        opened_in_place._store._database.execute("PRAGMA journal_mode = WAL")
        opened_in_place.save()
        shutil.copyfile(log, tmp_path / "log")
    session(storage, 3)
    with closing(sqlite3.connect(storage.last_clean)) as store:
        store.execute("PRAGMA journal_mode = WAL")
    shutil.copyfile(tmp_path / "log", log)
    if is_applied:
        with log.open("r+b") as file:  # as SQLite leaves it: the log is gone, and pages are wrong
            pages = file.read()
        log.unlink()
        with storage.last_clean.open("r+b") as file:
            file.seek(8192)
            file.write(pages[:20_000])
    upgrades.before_going_back(storage)
    storage.restore()
    assert number(storage) == 3 and not log.exists()


def test_disks_that_need_the_salvager_do_not_become_the_last_clean_ones(storage, tmp_path):
    disks = marked(open_disks(None), 2)
    disks.labels[RUNNING] = "yes"
    disks.save()
    disks.copy_to(tmp_path / "copy.sqlite")
    storage.restore(tmp_path / "copy.sqlite")
    storage.restore()
    assert number(storage) == 1


@pytest.mark.parametrize(("label", "message"), [(None, "bad.sqlite is damaged"), ("99", "later version")])
def test_a_bad_backup_changes_nothing(storage, tmp_path, label, message):
    (tmp_path / "bad.sqlite").write_bytes(b"junk" * 999)
    if label:
        (tmp_path / "bad.sqlite").unlink()
        with closing(open_disks(tmp_path / "bad.sqlite", create=True)) as disks:
            disks.labels["format"] = label
            disks.save()
    with pytest.raises(DiskError, match=message):
        storage.restore(tmp_path / "bad.sqlite")
    assert number(storage) == 1 and not (storage.home / "kept").exists()


def test_the_old_disks_go_only_when_their_copy_and_the_new_ones_are_on_the_medium(
    storage, tmp_path, monkeypatch
):
    synced, replace, at_the_change = set(), os.replace, set()

    def replacing(source, target):
        if Path(target) == storage.disks:
            at_the_change.update(synced)
        replace(source, target)

    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", replacing)
    (tmp_path / "setup.tap").write_bytes(b"\x8f")
    storage.keep_tape(disks := open_disks(None), "setup", tmp_path / "setup.tap")
    kept, [tape] = storage.replace(disks), storage.home.glob("tapes/*")
    assert {
        path.stat().st_ino for path in (kept, kept.parent, tape, tape.parent, storage.disks)
    } <= at_the_change
