"""Sudden death, damage, and the passing of time."""

import random
import sqlite3
from contextlib import closing
from datetime import datetime
from functools import partial

import pytest

import ctss
from ctss._disk.check import _Checker, check
from ctss._disk.filesystem import MASTER, FileSystem
from ctss._disk.layout import DISK_TRACKS, DRUM, DRUM_TRACKS, UNITS, open_disks
from ctss._disk.names import FileName, Folder
from ctss._errors import DiskError
from ctss._home.installation import Installation
from ctss._home.recovery import salvage
from ctss._home.service import Service
from ctss._home.storage import RUNNING, Storage
from ctss._session import Typist
from ctss._supervisor import private
from ctss._supervisor.boot import Operator
from emu7094 import MediaError
from tools import kill_test, soak


@pytest.mark.parametrize("seed", range(4))
def test_kill_9_loses_nothing(home, seed):
    assert kill_test.trial(home, seed, kit=None) == []


def test_files_that_ctss_has_entered_only_in_core_are_seen_and_survive(system, tmp_path):
    """Enough that its cache overflows and the directory grows. Each copy is what a crash would leave."""
    system._service.add_user("anna", "anna", 0)
    chance, names, was_in_core = random.Random(7094), set(), 0
    with system.login("anna") as line:
        for number in range(160):
            for typed in (f"edc n{number} t", "x", "", "file"):
                line.run(typed)
            names.add(f"N{number}")
            if chance.random() < 0.2:
                names.remove(victim := chance.choice(sorted(names)))
                line.run(f"delete {victim} t")
            assert {file.name1 for file in system.files("anna")} == names
            assert system._service.check() == []
            if number % 15 == 0:
                system._service.saved_copy().copy_to(tmp_path / f"{number}.sqlite")
                with closing(open_disks(tmp_path / f"{number}.sqlite")) as disks:
                    files, folder = FileSystem(disks), Folder("M1416", "ANNA")
                    was_in_core += {name.name1 for name in files.directory(folder)} != names
                    salvage(system._storage, disks)
                    assert {name.name1 for name in files.directory(folder)} == names
                    assert all(len(files.read(folder, FileName(name, "T"))) == 14 for name in names)
    assert was_in_core > 5


def test_a_kill_and_a_backup_while_twenty_elizas_swap_lose_nothing(home, server, command, tmp_path):
    """Files are made and deleted meanwhile, so that tracks pass between them and the swap files."""
    callers, texts = [server.call() for _ in range(20)], {}
    for caller in callers:
        caller.login("visitor")
        caller.eliza()
    with ctss.System() as system:
        for number in range(6):
            for caller in callers:
                caller.send("Men are all alike.\n\n")
            name = f"F{number % 4}"
            texts[name] = f"VERSION {number}\n" * (900 - 150 * number)
            system.put("guest", name, "TEXT", texts[name])
            for caller in callers:
                caller.until("INPUT\n")
    for caller in callers:
        caller.send("Men are all alike.\n\n")
    command("disk", "backup", tmp_path / "backup.sqlite")
    for caller in callers:
        caller.send("Men are all alike.\n\n")
    callers[0].until("INPUT\n")
    server.process.kill()
    server.process.wait()

    def assert_sound():
        with ctss.System() as system:
            assert system._service.check() == []
            assert {name: system.get("guest", name, "TEXT") for name in texts} == texts

    with closing(open_disks(home / "disks.sqlite")) as disks:
        assert any("UDUMP. in" in problem and "broken" in problem for problem in check(disks))
    assert_sound()
    assert not list(home.glob("kept/*.sqlite"))
    command("disk", "restore", tmp_path / "backup.sqlite")
    assert_sound()
    assert len(list(home.glob("kept/*.sqlite"))) == 1


def test_the_tracks_that_the_kernel_calls_free_are_those_of_no_file(system):
    """Saves leave those out while there are swap files."""
    guest = private.log_in(system._service.clean_disks(), datetime.now(), "slip")
    guest.command("runcom make")
    guest.command("delete * bcd")
    (checker := _Checker(guest.files, running=True)).walk()
    everywhere = [(m, t) for m in range(len(UNITS)) for t in range(DRUM_TRACKS if m == DRUM else DISK_TRACKS)]
    assert {(m, t) for m, t in everywhere if not guest.ctss.kernel.is_free(*UNITS[m], t)} == {
        *checker._owners
    }


def test_a_failed_salvage_falls_back_and_keeps_the_damaged_disks(home, command):
    command("run", "guest", "mad hello")
    with closing(open_disks(home / "disks.sqlite")) as disks:
        master = disks.track(2, 0, 0, changing=True)
        for n in range(2, 100):
            master[n] = 0o123456_701234
        disks.labels[RUNNING] = "yes"
        disks.save()
    result = command("ls", "guest")
    assert "last clean disks" in result.stderr
    assert "HELLO  BSS" in result.stdout
    assert len(list((home / "kept").glob("*.sqlite"))) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: d[: len(d) // 2],
        lambda d: b"junk" * 999,
        lambda d: b"",
        lambda d: d[:900_000] + bytes(9000) + d[909_000:],
    ],
)
def test_a_damaged_store_is_named_left_alone_and_can_be_restored(home, command, damage):
    store = home / "disks.sqlite"
    store.write_bytes(damaged := damage(store.read_bytes()))
    assert "ctss disk restore" in command("ls", "guest", status=1).stderr
    assert store.read_bytes() == damaged
    command("disk", "restore")
    assert "HELLO" in command("ls", "guest").stdout
    assert [path.read_bytes() for path in (home / "kept").glob("*.sqlite")] == [damaged]


def test_a_store_from_a_later_version_is_left_alone(home, command):
    with closing(sqlite3.connect(home / "disks.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (home / "disks.sqlite").read_bytes()
    assert "later version" in command("eliza", status=1).stderr
    assert (home / "disks.sqlite").read_bytes() == before


def test_a_full_host_disk_loses_only_what_could_not_be_saved(home, monkeypatch):
    def full(*_):
        raise MediaError("database or disk is full.")

    with ctss.System() as system:
        system.put("guest", "before", "text", "SAFE")
    system = ctss.System()
    with monkeypatch.context() as patch:
        system.login("guest").close()
        patch.setattr("emu7094._media.store.Store.save", full)
        with pytest.raises(DiskError, match="only in memory"):
            system.put("guest", "during", "text", "IN MEMORY")
        assert system.get("guest", "during", "text") == "IN MEMORY\n"
        with pytest.raises(DiskError, match="full"):
            system.close()
    with ctss.System() as system:
        assert system.get("guest", "before", "text") == "SAFE\n"
        assert system._service.check() == []


def test_the_check_finds_damage_and_the_salvager_mends_it(home, command):
    with closing(open_disks(home / "disks.sqlite")) as disks:
        files = FileSystem(disks)
        table = next(entry for entry in files.entries(MASTER) if entry.name.name1 == "DISKUT")
        for place, _ in list(files.chain(table.first))[:2]:
            record = place.words(disks, changing=True)
            for n in range(10, 400):
                record[n] = 0o777777_777777
        disks.save()
    assert "marked free" in command("disk", "check", status=1).stdout
    command("disk", "salvage")
    command("disk", "check")


def test_a_boot_repeats_exactly(home):
    def boot():
        with closing(Storage(home).open()) as disks:
            operator = Operator(disks, datetime(1966, 1, 1, 9))
            operator.machine.set_timer()
            operator.boot()
            return operator.machine.instructions, operator.machine.core.tobytes(), operator.printed

    first = boot()
    assert first == boot()
    assert "TIME ARE 010166" in first[2][0] and "01/01/66" in first[2][1]


def test_left_on_over_a_new_year(home):
    assert soak.soak(home, start=datetime(2027, 12, 31, 22), days=0.125, visits=12).problems == []


def test_a_visit_on_the_stroke_of_midnight(home):
    """A clock trap that falls on it leaves TIMNOW at minus zero. The host's clock stands still."""
    with closing(Storage(home).open()) as disks:
        system = Installation(disks, now=lambda: datetime(2027, 3, 1))
        service, thread = Service(system), system.thread
        for time_of_day in (0o400000_000000, 12):
            thread.call(partial(thread.ctss.machine.core.__setitem__, 0o74476, time_of_day))
            typist = Typist(service.dial())
            typist.wait()
            assert soak.talk(typist, 1965) == "IN WHAT WAY"
            typist.log_out()
        system.stop()
        assert check(disks) == []


def test_disks_go_to_s709s_form_and_back(home, command, tmp_path):
    command("run", "guest", "mad hello")
    command("disk", "export", tmp_path / "dasd")
    assert sum(path.stat().st_size for path in (tmp_path / "dasd").iterdir()) == 487_460_612
    assert "--replace" in command("disk", "export", tmp_path / "dasd", status=1).stderr
    command("run", "guest", "delete hello bss")
    command("disk", "import", tmp_path / "dasd")
    assert "HELLO WORLD" in command("run", "guest", "loadgo hello").stdout
    assert "IN WHAT WAY" in command("eliza", "--script", 200, typing="Men are all alike.").stdout
    with (tmp_path / "dasd" / "DISK2.BIN").open("r+b") as file:
        file.truncate(1000)
    assert "cut short" in command("disk", "import", tmp_path / "dasd", status=1).stderr
    for path in (tmp_path / "dasd").iterdir():
        path.unlink()
