from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from ctss._line import LONGEST_LINE
from ctss._server.telnet.keyboard import Keyboard
from ctss._server.telnet.protocol import Telnet

STREAM = b"a\r\nb\r\0c\rd\n\xff\xfd\x01e\xff\xfa\x18junk\r\xff\xf0f\r\xff\xfb\x1f\n\xff\xf4\r\r"


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(1, len(STREAM) - 1)))
def test_it_does_not_matter_where_reads_end(cuts):
    telnet, edges = Telnet(), [0, *sorted(cuts), len(STREAM)]
    pieces = [telnet.receive(STREAM[start:end]) for start, end in pairwise(edges)]
    assert b"".join(keys for keys, _ in pieces) == b"a\nb\nc\nd\nef\n\x03\n\n"
    assert b"".join(answer for _, answer in pieces) == b"\xff\xfe\x1f"
    assert telnet.echoing


def test_editing_and_its_echo():
    keyboard = Keyboard()
    keyboard.press("ab\x7fé\x1b[Dx\x15can’t\nnext".encode())  # noqa: RUF001
    assert keyboard.take() == ("can't", "ab\b \bex" + "\b \b" * 3 + "can't")
    assert keyboard.take() == (None, "next")


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(1, 24)))
def test_a_cursor_key_may_come_in_pieces(cuts):
    keyboard, edges = Keyboard(), [0, *sorted(cuts), None]
    for start, end in pairwise(edges):
        keyboard.press(b"a\x1b[Db\x1bOAc\x1b[1;5C[D\x1bd\x1b[3~\x1b\n"[start:end])
    assert keyboard.take()[0] == "abc[Dd"


def test_an_endless_line_is_not_kept():
    keyboard = Keyboard()
    keyboard.press(b"x" * 5000 + b"\nok\n")
    assert (len(keyboard.take()[0]), keyboard.excess) == (LONGEST_LINE, 5000 - LONGEST_LINE)
    assert (keyboard.take()[0], keyboard.excess) == ("ok", 0)


DO_ECHO, DONT_ECHO, WILL_ECHO, WONT_ECHO = (bytes([255, verb, 1]) for verb in (253, 254, 251, 252))


def test_a_change_of_option_is_acknowledged_once_and_an_answer_never():
    telnet = Telnet()
    requests = DO_ECHO, DO_ECHO, DONT_ECHO, DONT_ECHO, DO_ECHO, b"\xff\xfe\x63", b"\xff\xfc\x63"
    assert [telnet.receive(request)[1] for request in requests] == [
        b"",
        b"",
        WONT_ECHO,
        b"",
        WILL_ECHO,
        b"",
        b"",
    ]
    assert telnet.echoing


def test_a_password_ends_before_the_client_has_answered():
    telnet = Telnet()
    telnet.receive(DONT_ECHO)
    assert (telnet.hide(True), telnet.hide(False)) == (WILL_ECHO, b"")
    assert (telnet.receive(DO_ECHO)[1], telnet.echoing) == (WONT_ECHO, False)
    assert (telnet.receive(DONT_ECHO)[1], telnet.echoing) == (b"", False)


def test_are_you_there():
    assert Telnet().receive(b"a\xff\xf6b") == (b"ab", b"\r\n[Yes, the 7094 is here.]\r\n")
