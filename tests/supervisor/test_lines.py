"""When typing is let go, with stand-ins for the supervisor's tables and the typewriters. Needs no CTSS."""

from types import SimpleNamespace

import pytest

import ctss
from ctss._line import State
from ctss._supervisor import kernel
from ctss._supervisor.lines import Lines
from emu7094 import Typewriter


class Terminal:
    connected = printer_on = True
    is_held = is_printing = False

    def __init__(self, number, model):
        self.number, self.typed, self.has_printed = number, "", ""

    def type(self, text):
        self.typed += text

    def read(self):
        text, self.has_printed = self.has_printed, ""
        return text

    def hold(self, on):
        self.is_held = on


class Tables:
    is_idle, user_in_core, input_room = True, 0, 1000

    def __init__(self):
        self.waiting, self.gone = kernel.WORKING, set()

    def user_on(self, line):
        return None if line in self.gone else line

    def status(self, user):
        return self.waiting


@pytest.fixture
def tables():
    return Tables()


@pytest.fixture
def lines(tables):
    return Lines(SimpleNamespace(calling=False, dial=Terminal), tables)


def test_typing_waits_for_the_guest_a_line_at_a_time(lines, tables):
    call = lines.dial()
    call.send("one", "two")
    assert (lines.serve(0, 0), call.typewriter.typed) == (False, "")
    tables.waiting = kernel.DEAD
    assert (lines.serve(0, 0), call.typewriter.typed, call.state) == (True, "one\n", State.BUSY)
    lines.serve(0, 0)
    lines.serve(0, 0)
    assert (call.typewriter.typed, call.read().state) == ("one\ntwo\n", State.COMMAND)


def test_the_empty_line_that_ends_an_input_does_not_wait(lines, tables):
    call, tables.waiting = lines.dial(), kernel.INPUT_WAIT
    call.send("hello", "", "next")
    lines.serve(0, 0)
    assert call.typewriter.typed == "hello\n\n"


def test_a_line_waits_for_room_in_the_input_buffer(lines, tables):
    call, tables.waiting, tables.input_room = lines.dial(), kernel.DEAD, 200
    call.send("x" * 100)
    assert not lines.serve(0, 0)
    tables.input_room = 1000
    assert lines.serve(0, 0)


def test_with_the_printer_off_it_is_a_password(lines, tables):
    call, tables.waiting = lines.dial(), kernel.INPUT_WAIT
    call.typewriter.printer_on = False
    lines.serve(0, 0)
    assert call.state is State.PASSWORD


def test_a_caller_who_does_not_read_holds_the_guest_and_loses_nothing(lines, tables):
    call, tables.waiting = lines.dial(most_unread=5), kernel.DEAD
    call.typewriter.has_printed = "TOO LONG"
    lines.serve(0, 0)
    assert (call.typewriter.is_held, call.state, call.read().text) == (True, State.BUSY, "TOO LONG")
    assert (lines.serve(0, 0), call.typewriter.is_held) == (True, False)


def test_a_line_is_free_only_when_ctss_has_finished_with_it(lines, tables, monkeypatch):
    monkeypatch.setattr(Typewriter, "hang_up", lambda terminal: setattr(terminal, "connected", False))
    call = lines.dial(limit=1)
    with pytest.raises(ctss.FullError):
        lines.dial(limit=1)
    call.send("never typed")
    call.close()
    lines.serve(0, 0)
    assert (lines.dial(limit=1), call.typewriter.typed) == (None, "")
    tables.gone.add(call.typewriter.number)
    lines.serve(0, 0)
    assert lines.dial(limit=1).typewriter.number != call.typewriter.number
    with pytest.raises(ctss.HungUpError):
        call.send("too late")
