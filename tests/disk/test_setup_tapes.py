"""Setup tapes, by themselves and against CTSS's own setup program."""

from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctss import FileError
from ctss._disk import setup_tape, text
from ctss._disk.filesystem import FileSystem
from ctss._disk.names import SYSTEM, FileName, Folder
from ctss._disk.setup_tape import Directory, item
from ctss._home.storage import Storage
from ctss._supervisor.boot import Operator
from emu7094 import Record, Tape

GUEST, NAME = Folder("M1416", "GUEST"), FileName("SOME", "FILE")
LINKS = {FileName("MY", "BSS"): (Folder("M1416", "SLIP"), FileName("SLIP", "BSS"))}
CARDS = text.to_cards(["HELLO"])


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(0, 2**36 - 1), max_size=70))
def test_any_file_comes_back(words):
    files = {NAME: words, FileName(".TAPE.", "100"): CARDS}
    assert setup_tape.read(setup_tape.write(GUEST, files, LINKS), "t") == {GUEST: Directory(files, LINKS)}


def test_tapes_joined_end_to_end_are_read_to_the_end():
    one, two = (setup_tape.write(GUEST, {name: CARDS}, {}) for name in (NAME, FileName("A", "B")))
    assert len(setup_tape.read(Tape(one.records + two.records), "t")[GUEST].files) == 2


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([None], "has no files"),
        ([Record.from_text("$JOB"), None], "not a CTSS setup tape: record 1"),
        (item("B", GUEST, NAME, [1], 10**9), "not a CTSS setup tape"),
        (item("T", GUEST, NAME, CARDS)[:-1], "cut short, in SOME FILE"),
        ([*item("T", GUEST, NAME, [])[:1], Record(b"\1" * 84, False, flawed=True), None], "record 2"),
    ],
)
def test_refusals(records, message):
    with pytest.raises(FileError, match=message):
        setup_tape.read(Tape(records), "t")


def test_the_setup_program_loads_what_we_write(system, home):
    disks = system._service.clean_disks()
    files = {FileName(f"N{n}", "DATA"): [2**36 - 1 - k for k in range(n)] for n in (0, 1, 29, 56, 433, 1003)}
    files[NAME] = CARDS
    tape = setup_tape.write(GUEST, files, LINKS)
    Operator(disks, datetime.now()).set_up(Storage(home).tape(disks, "setup"), B2=tape)
    loaded = FileSystem(disks)
    assert {name: loaded.read(GUEST, name) for name in files} == files
    assert {name: loaded.directory(GUEST)[name].target for name in LINKS} == LINKS


@pytest.mark.parametrize("name", ["com1", "comlinks", "comdata", "cmfl01", "guest", "progs", "util"])
def test_we_read_the_kits_tapes_as_the_setup_program_did(system, kit, name):
    path = next(Path(kit).rglob(f"{name}.tap"), None) or pytest.skip("the kit's tapes: it is not a folder")
    installed = FileSystem(system._service.clean_disks())
    for folder, directory in setup_tape.read(Tape.read(path), name).items():
        assert directory.files or directory.links
        for file, words in directory.files.items():
            theirs = installed.read(folder, file)
            if file.name2 in ("TSSDC.", "SAVED"):  # it leaves scraps of its own in the saved registers
                theirs[2:36] = [0] * 34
            assert words == theirs or (folder, file) == (SYSTEM, ("L", "TSSDC.")), file  # which is rebuilt
        assert {file: installed.directory(folder)[file].target for file in directory.links} == directory.links
