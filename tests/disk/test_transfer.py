import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctss import FileError
from ctss._disk import accounts
from ctss._disk.names import FileName
from ctss._disk.transfer import to_host
from tests.disk.conftest import NAME, put, seeded


@seeded
@given(st.binary(max_size=50).filter(lambda data: b"CTSS-WORDS " not in data))
def test_any_bytes_come_back(data):
    """But for words in octal, which go in as words even then. Hypothesis finds that heading in the source."""
    assert to_host(put(data, kind="binary"), NAME) == data


@seeded
@given(st.lists(st.integers(0, 2**36 - 1), max_size=30))
def test_any_words_come_back(words):
    assert put(to_host(words, NAME, exact=True)) == words


@seeded
@given(
    st.lists(st.text("AZ09 =+-*/().,$':", max_size=84).map(str.rstrip), max_size=4),
    st.sampled_from(["cards", "lines"]),
)
def test_any_text_comes_back(lines, kind):
    text = "".join(f"{line}\n" for line in lines)
    assert to_host(put(text, kind=kind), NAME) == text


@pytest.mark.parametrize(
    "data", [b"a b\r\nc", b"\xef\xbb\xbfA B\nC\n", "a b\nc\n".encode("utf-16"), b"a\xa0b  \rc\r\x1a"]
)
def test_text_as_people_save_it(data):
    assert to_host(put(data), NAME) == "A B\nC\n"


def test_tabs_go_to_the_languages_columns():
    assert (
        to_host(put("a\tcla\tb\tnote", name=FileName("A", "FAP")), NAME)
        == "A      CLA     B             NOTE\n"
    )
    assert to_host(put("a\tb"), NAME) == "A       B\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ok\ncafé", "line 2, column 4: 'é'"),
        ("straße", "line 1, column 5"),
        ("x" * 85, "line 1, column 85"),
        (b"CTSS-WORDS 2\n", "later version"),
        (b"CTSS-WORDS 1\n12345\n", "line 2"),
    ],
)
def test_refusals_give_the_place(content, message):
    with pytest.raises(FileError, match=message):
        put(content)


def test_accounts_keep_their_problem_numbers_and_fields():
    known = [
        accounts.Account("JOB", 99995, "SECRET", "JOB", 0o3137, "C0056"),
        accounts.Account("ANN", 10, "X", "HOME"),
    ]
    again = accounts.parse(words := accounts.to_words(known))
    assert [(a.name, a.number, a.password, a.folder, a.privileges) for a in again.values()] == [
        ("JOB", 99995, "SECRET", ("C0056", "JOB"), 0o3137),
        ("ANN", 10, "X", ("M1416", "HOME"), 1),
    ]
    assert accounts.to_words(again.values()) == words
