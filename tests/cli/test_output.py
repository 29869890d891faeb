"""`ctss output`, and keeping the disk editor for systems that were installed without it."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from ctss._disk.layout import open_disks
from ctss._disk.names import FileName
from ctss._supervisor import disk_editor
from emu7094 import Tape

BSS = FileName("HELLO", "BSS")


@pytest.fixture
def source(home):
    """The kit's folder."""
    disks = open_disks(home / "disks.sqlite")
    folder = json.loads(disks.labels["kit"])["source"]
    disks.close()
    return folder if Path(folder).is_dir() else pytest.skip("the disk editor: the kit is not a folder here")


def request(system, user, *lines):
    with system.login(user) as session:
        for line in lines:
            session.run(line)


def test_pages_and_cards_while_people_are_on(source, system, invoke, tmp_path):
    punching = ("rquest dpunch primes madtrn", "rquest bpunch hello bss", "rquest 7punch hello bss")
    request(system, "guest", "mad hello", "rquest print hello mad", *punching, "rquest carry hello mad")
    request(system, "slip", "rquest print top mad")
    before = datetime.now()
    with system.login("eliza") as session:
        session.run("r eliza")
        assert len(invoke("output", "guest", "--to", "out").stdout.splitlines()) == 5
        assert "HOW DO YOU DO" in session.run("100")
    pages = (tmp_path / "out/guest-1/printer.txt").read_text()
    assert "PRINT FORMAT HELLO" in pages
    assert any(f"{day:%y}      " in pages for day in (before, datetime.now()))
    assert "TOP" not in pages.split()
    assert (tmp_path / "out/guest-1/cards/primes.madtrn").read_text() == system.get(
        "guest", "primes", "madtrn"
    )
    cards, words = Tape.read(tmp_path / "out/guest-1/cards/hello.bss.cbn"), system._service.read("guest", BSS)
    assert [card.words[:26] for card in cards.records] == [
        words[n : n + 26] for n in range(0, len(words), 28)
    ]
    assert invoke("output", "--to", "out").stdout.split() == [str(Path("out/slip-1/printer.txt"))]
    assert "No requests" in invoke("output").stderr
    assert invoke("disk", "check").stdout == "The disks are sound.\n"


def test_deleted_files_are_kept(source, system, home, invoke):
    before = system.get("guest", "fact", "lisp")
    request(
        system, "guest", "rquest prndel hello mad", "rquest delete fact lisp", "rquest prndel no such", "yes"
    )
    assert "FILE NOT FOUND" in invoke("output").stderr
    assert {file.name1 for file in system.files("guest")}.isdisjoint({"HELLO", "FACT", "OUTPUT"})
    assert next(home.glob("kept/*/fact.lisp")).read_text() == before
    assert list(home.glob("kept/*/hello.mad"))


def test_what_changes_meanwhile_is_left(source, system, invoke, tmp_path):
    service = system._service
    request(system, "guest", "rquest prndel hello mad")
    folder = service.account("guest").folder
    batch = disk_editor.serve(service.clean_disks(), service.disk_editor(), folder, datetime.now())
    system.put("guest", "hello", "mad", "NEWER")
    request(system, "guest", "rquest print fact lisp")
    service.finish_requests("guest", batch.requests, batch.deleted)
    assert system.get("guest", "hello", "mad") == "NEWER\n"
    assert "HELLO" not in invoke("output").stderr
    assert "FACTORIAL" in (tmp_path / "guest-1/printer.txt").read_text()


def test_requests_wait_if_the_pages_cannot_be_written(source, home, invoke, tmp_path):
    assert "ctss output" in invoke("run", "guest", "rquest print hello mad").stderr
    (tmp_path / "file").touch()
    assert "Cannot write" in invoke("output", "--to", "file/out", status=1).stderr
    assert "printer.txt" in invoke("output").stdout


@pytest.mark.parametrize("kit_has_gone", [False, True])
def test_a_system_from_before_the_disk_editor_was_kept(source, home, invoke, kit_has_gone):
    disks = open_disks(home / "disks.sqlite")
    tapes, kit = (json.loads(disks.labels[name]) for name in ("tapes", "kit"))
    tapes.pop("dskedt", None)
    disks.labels["tapes"] = json.dumps(tapes)
    disks.labels["kit"] = json.dumps(kit | {"source": str(home / "gone") if kit_has_gone else source})
    disks.save()
    disks.close()
    invoke("run", "guest", "rquest print hello mad")
    if kit_has_gone:
        assert "Add --kit KIT" in invoke("output", status=1).stderr
    assert "printer.txt" in invoke("output", *["--kit", source] * kit_has_gone).stdout


def test_a_document_in_both_cases_comes_as_text_too(source, system, invoke, tmp_path):
    system.put("guest", "note", "(memo)", "Dear Joe;")
    request(system, "guest", "rquest print note (memo) hello mad")
    assert "garbles NOTE (MEMO)" in invoke("output").stderr
    assert [path.read_text() for path in (tmp_path / "guest-1/documents").iterdir()] == ["Dear Joe;\n"]


def test_one_users_bad_request_stops_nobody_elses(source, system, invoke, monkeypatch):
    system.put("guest", "output", "rquest", "INPUT A B")  # the disk editor waits for a tape
    request(system, "slip", "rquest print top mad")
    monkeypatch.setattr("ctss._supervisor.boot._PATIENCE", 10_000_000)
    result = invoke("output", status=1)
    assert "requests of GUEST could not be served" in result.stderr
    assert "slip-1" in result.stdout
