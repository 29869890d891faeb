import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emu7094 import Error, decode_text, piped_lines

LINES = [
    "café",
    "café\n",
    "é",
    "£5\n",
    "\u2026",
    "½",
    "¿qué?\r\n",
    "I\u2019m \u201csad\u201d",
    "# coding: latin-1 é",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_even_a_short_line_is_read_rightly(encoding):
    assert [decode_text(line.encode(encoding)) for line in LINES] == LINES


@settings(derandomize=True, deadline=None)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.sampled_from(["utf-8", "utf-16"])
)
def test_unicode_is_never_taken_for_a_code_page(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.binary(), st.booleans())
def test_any_bytes_give_text(data, never_binary):
    assert bool(decode_text(b"\x81" + data + b"!", never_binary=never_binary))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf_16_is_binary_unless_the_caller_knows_better(encoding):
    for text in ("(Hello)\n(NONE ((0) (Why?)))\n", "(I\u2019m at the café)\n" * 300):
        assert decode_text(text.encode(encoding), never_binary=True) == text
        assert "\0" in decode_text(text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_whole_of_a_long_file_is_looked_at(encoding):
    text = "plain words\n" * 30_000 + "I\u2019m at the café\n"
    assert decode_text(text.encode(encoding)) == text


def test_a_stray_byte_spoils_only_itself():
    assert decode_text("ab\n".encode("utf-16") + b"\x1a") == "ab\n\ufffd"
    assert decode_text(b"caf\xe9 \x81") == "café \x81"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_piped_lines_are_the_same_however_they_were_saved(encoding, end):
    stream = io.BytesIO(f"where{end}{end}type café{end}last".encode(encoding))
    assert [line for batch in piped_lines(stream) for line in batch] == ["where", "", "type café", "last"]


def test_a_pipe_with_no_line_end_is_refused():
    with pytest.raises(Error, match="no line end"):
        list(piped_lines(io.BytesIO(bytes(17_000_000))))
