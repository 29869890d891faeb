"""`ctss tape`: setup tapes, and reels for MOUNT."""

import re
import shutil

import pytest

import ctss
from ctss._disk import setup_tape, text
from ctss._disk.accounts import ACCOUNTS
from ctss._disk.names import SYSTEM, FileName, Folder
from ctss._disk.setup_tape import item
from emu7094 import Record, Tape

HELLO, CARDS = FileName("HELLO", "MAD"), text.to_cards(["NEW"])
GUEST, ANNA = Folder("M1416", "GUEST"), Folder("M1416", "ANNA")


@pytest.fixture
def tape(tmp_path):
    def write(*items, **options):
        Tape([*(record for records in items for record in records), None]).write(
            tmp_path / "t.img", **options
        )
        return tmp_path / "t.img"

    return write


@pytest.mark.parametrize("options", [{}, {"format": "simh", "translate": True}])
def test_listing_needs_no_system(invoke, tape, options):
    listed = invoke("tape", "list", tape(item("T", ANNA, HELLO, CARDS), **options)).stdout
    assert listed.split() == ["M1416", "ANNA", "HELLO", "MAD", "14"]


def test_a_file_that_is_no_tape(invoke, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello\n")
    assert "notes.txt" in invoke("tape", "list", "notes.txt", status=1).stderr


def test_files_and_links_go_to_another_account_while_its_user_is_on(system, invoke):
    system.put("guest", "note", "(memo)", "Dear Joe;\n")
    with system.login("guest") as session:
        for line in ("mad hello", "load hello", "save hello", "link my bss m1416 slip slip bss"):
            session.run(line)
    invoke("tape", "write", "all.tap", "guest")
    invoke("user", "add", "anna")
    with system.login("anna") as session:
        invoke("tape", "load", "all.tap", "--user", "anna")
        assert "HELLO WORLD" in session.run("r hello")
    for file in system.files("guest"):
        name = file.name1, file.name2
        assert system.get("anna", *name, binary=True) == system.get("guest", *name, binary=True)
    assert [file.link for file in system.files("anna") if file.link] == [("SLIP", "SLIP", "BSS")]


def test_writing_chosen_files(home, invoke):
    invoke("tape", "write", "some.tap", "guest", "hello", "mad", "f*.lisp", "bottle.mad")
    names = [line.split()[2] for line in invoke("tape", "list", "some.tap").stdout.splitlines()]
    assert names == ["HELLO", "FACT", "FFACT", "BOTTLE"]
    assert "has no file NO SUCH" in invoke("tape", "write", "no.tap", "guest", "no.such", status=1).stderr


def test_a_core_image_runs(system, invoke, tape):
    saved = system._service.read("cmfl02", FileName("WHO", "TSSDC."))
    image = item("I", GUEST, FileName("ME", "SAVED"), [])
    image[1:1] = [Record.from_words(saved[36 + 0o24 : -129])]
    invoke("tape", "load", tape(image))
    assert "FIBMON" in invoke("run", "guest", "r me").stdout


def test_missing_accounts_are_named_and_nothing_is_loaded(system, invoke, tape):
    before = system.get("guest", *HELLO)
    new = item("U", SYSTEM, FileName("UFD", "DATA"), text.to_cards([" M1416BOB"]))
    path = tape(item("T", GUEST, HELLO, CARDS), new, item("T", ANNA, HELLO, CARDS))
    said = invoke("tape", "load", path, status=1).stderr
    assert "`ctss user add bob` and `ctss user add anna`" in said
    assert "each of two directories" in invoke("tape", "load", path, "--user", "guest", status=1).stderr
    assert system.get("guest", *HELLO) == before


@pytest.mark.parametrize("as_link", [False, True])
def test_what_is_replaced_is_kept(system, invoke, tape, as_link):
    before = system.get("guest", *HELLO)
    links = {HELLO: (Folder("M1416", "SLIP"), FileName("TOP", "MAD"))}
    new = setup_tape.write(GUEST, *(({}, links) if as_link else ({HELLO: CARDS}, {})))
    said = invoke("tape", "load", tape(new.records)).stderr
    assert system.get("guest", *HELLO) != before
    invoke("put", "guest", re.search(r"ctss put guest (.*)", said)[1])
    assert system.get("guest", *HELLO) == before


def test_a_tape_cannot_replace_or_reveal_the_accounts(system, invoke, tape):
    before = system._service.accounts()
    link = setup_tape.write(GUEST, {}, {FileName("A", "B"): (SYSTEM, ACCOUNTS)}).records
    assert (
        invoke("tape", "load", tape(item("T", SYSTEM, ACCOUNTS, CARDS), link)).stderr.count("Left out") == 2
    )
    assert system._service.accounts() == before
    assert not any(file.link for file in system.files("guest"))


# Reels

WRITE = ("mount r1 1 ring", "label 1", "mine", "tapfil hi tape 1", "move hello mad hi tape")
READ = ("mount r1 1", "verify 1", "mine", "print hi tape")


def test_a_file_on_tape_survives_a_crash_at_the_ready_line(home, invoke, tmp_path, monkeypatch):
    invoke("user", "add", "anna")
    invoke("tape", "offer", "anna", "r1")
    with ctss.System() as system, system.login("anna") as session:
        system.put("anna", *HELLO, "ON TAPE")
        for line in WRITE:
            session.run(line)
        with pytest.raises(ctss.FileError, match="is mounted"):
            system._service.withdraw_reel("anna", "r1")
        shutil.copytree(home, tmp_path / "crashed", ignore=shutil.ignore_patterns("owner.*"))
    monkeypatch.setenv("CTSS_HOME", str(tmp_path / "crashed"))
    assert "ON TAPE" in invoke("run", "anna", *READ).stdout
    kept = invoke("tape", "withdraw", "anna", "r1").stdout.strip()
    assert invoke("tape", "reels").stdout == ""
    invoke("tape", "offer", "guest", "r1", kept)
    assert "ON TAPE" in invoke("run", "guest", *READ[:3], "tapfil hi tape 1 1", READ[3]).stdout


def test_without_a_ring_nothing_is_written(home, invoke):
    invoke("tape", "offer", "guest", "r1")
    invoke("run", "guest", *WRITE)
    before = (reel := home / "reels" / "guest.r1.tap").read_bytes()
    assert "nothing was written" in invoke("run", "guest", "mount r1 1", "label 1", "other").stderr
    assert reel.read_bytes() == before
    assert "already" in invoke("tape", "offer", "guest", "r1", status=1).stderr


@pytest.mark.parametrize("reel", ["r1", "../r1", "*"])
def test_only_an_accounts_own_reels_are_mounted(system, invoke, reel):
    invoke("tape", "offer", "slip", "r1")
    with system.login("guest") as session:
        session.run(f"mount {reel} 1 ring")
        session.run("label 1")
        assert "MOUNT FAILED" in session.run("mine")


def test_a_refused_mount_is_explained_and_can_be_undone(home, invoke):
    invoke("tape", "offer", "guest", "r1")
    result = invoke("run", "guest", "mount r2 1", "umount 1", *WRITE, "print hi tape", "mount r1 2")
    assert "has no reel R2 for GUEST" in result.stderr
    assert "on another drive" in result.stderr
    assert "HELLO WORLD" in result.stdout


def test_a_removed_accounts_reels_do_not_pass_to_its_successor(home, invoke):
    invoke("user", "add", "anna")
    invoke("tape", "offer", "anna", "r1")
    invoke("user", "remove", "anna", "--delete-files")
    assert invoke("tape", "reels").stdout == ""
    assert len(list(home.glob("kept/*anna.r1.tap"))) == 1


def test_a_backup_holds_the_reels_and_a_restore_keeps_those_that_it_replaces(home, invoke, tmp_path):
    invoke("tape", "offer", "guest", "r1")
    invoke("run", "guest", *WRITE)
    invoke("disk", "backup", backup := tmp_path / "monday.sqlite")
    invoke("run", "guest", "mount r1 1 ring", "label 1", "other")
    relabelled = (home / "reels" / "guest.r1.tap").read_bytes()
    assert "guest.r1 has changed" in invoke("disk", "restore", backup).stderr
    assert [path.read_bytes() for path in home.glob("kept/*/guest.r1.tap")] == [relabelled]
    shutil.rmtree(home / "reels")
    invoke("disk", "restore", backup)
    assert "HELLO WORLD" in invoke("run", "guest", *READ).stdout
    invoke("tape", "withdraw", "guest", "r1")
    invoke("disk", "backup", later := tmp_path / "tuesday.sqlite")
    invoke("disk", "restore", later)
    assert invoke("tape", "reels").stdout == ""


def test_the_reels_of_an_account_that_a_restore_removed_do_not_pass_to_its_successor(home, invoke, tmp_path):
    invoke("disk", "backup", backup := tmp_path / "monday.sqlite")
    invoke("user", "add", "anna")
    invoke("tape", "offer", "anna", "r1")
    invoke("disk", "restore", backup)
    invoke("user", "add", "anna")
    assert invoke("tape", "reels").stdout == ""
    assert len(list(home.glob("kept/*anna.r1.tap"))) == 1
