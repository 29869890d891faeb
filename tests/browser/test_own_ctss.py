"""A visitor's own CTSS, run natively. What it saves must be sound whenever the tab is closed."""

import gzip

import pytest

import ctss
from ctss._browser.own_ctss import OwnCtss
from ctss._browser.room import opened
from ctss._disk.check import check
from ctss._line import State

SPIN = b"AGAIN      TRANSFER TO AGAIN\n           END OF PROGRAM\n"


@pytest.fixture
def saves():
    return []


@pytest.fixture
def own(ctss_folder, saves):
    [packed] = ctss_folder.glob("*/disks.bin")
    return OwnCtss(opened(gzip.decompress(packed.read_bytes())), False, saves.append)


def type_lines(own, line, *lines):
    for text in lines:
        line.send(text)
    while line.state is State.BUSY:
        own.step()
    return "".join(mark["text"] for mark in line.attach(lambda event: None)["paper"])


def test_each_command_is_saved_before_it_is_seen_to_end(own, saves):
    line = own.dial()
    type_lines(own, line)
    assert saves == []
    type_lines(own, line, "login visitor", "edl note text", "dear diary", "", "file")
    assert [check(opened(store)) for store in saves] == [[], []]
    assert OwnCtss(opened(saves[-1]), False, None).get(None, "note.text") == b"DEAR DIARY\n"
    type_lines(own, line, "logout")
    assert (line.state, own.step(), check(opened(saves[-1]))) == (State.CLOSED, None, [])


def test_a_file_is_replaced_only_when_asked_and_not_under_a_running_program(own):
    assert own.put(None, "spin.mad", b"FIRST\n", False) == {"name": "SPIN MAD", "done": True}
    assert own.put(None, "spin.mad", b"first\r\n", False)["done"]
    assert not own.put(None, "spin.mad", SPIN, False)["done"]
    assert own.get(None, "spin.mad") == b"FIRST\n"
    own.put(None, "spin.mad", SPIN, True)
    type_lines(own, line := own.dial(), "login visitor", "mad spin")
    line.send("loadgo spin")
    for _ in range(10):
        own.step()
    with pytest.raises(ctss.FileError, match="busy"):
        own.put(None, "other.mad", SPIN, False)
    assert check(opened(own.backup())) == []
    line.press("quit")
    assert "QUIT" in type_lines(own, line)
    assert own.directory(None)["names"][-2:] == ["spin.bss", "spin.mad"]
