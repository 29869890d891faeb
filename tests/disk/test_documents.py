"""Text in both cases, and every other kind of text file that CTSS's commands write."""

import random
import string
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctss import FileError
from ctss._disk import codes, text
from ctss._disk.names import FileName
from ctss._disk.orders import FileOrders
from ctss._disk.transfer import to_host, to_kept
from ctss._supervisor import private
from emu7094 import text_to_words
from tests.disk.conftest import NAME, put, seeded

MEMO, MAILBOX = FileName("A", "(MEMO)"), FileName("MAIL", "BOX")
PRINTING = string.ascii_letters + string.digits + string.punctuation + " "
#: The second has only what looks alike in six bits and in twelve.
lines = st.text(PRINTING + "\t\b\f", max_size=40) | st.text("015AZ", max_size=12)
documents = st.lists(lines.filter(lambda line: line != " "), min_size=1, max_size=5).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


def six_bit(*lines):
    return [word for line in lines for word in text.marked(codes.to_six_bit(line))]


@seeded
@given(documents, st.sampled_from([(MEMO, None), (NAME, "typset"), (NAME, "ascii")]))
def test_any_document_comes_back(document, how):
    assert to_host(put(document, *how), how[0]) == document


@seeded
@given(st.lists(st.text("015AZ", max_size=12), min_size=1, max_size=3), st.sampled_from([NAME, MAILBOX]))
def test_six_bit_lines_that_look_like_twelve_come_back(lines, name):
    document = "".join(f"{line}\n" for line in lines)
    assert to_host(put(document, name, "lines"), name) == document


@seeded
@given(documents, documents, st.sampled_from(["typset", "ascii"]))
def test_a_replacement_takes_the_old_files_form(old, new, kind):
    assert put(new, old=put(old, kind=kind)) == put(new, kind=kind)


@seeded
@given(st.lists(st.integers(0, 2**36 - 1) | st.sampled_from([0o777777_000001, 0o2100220057]), max_size=14))
def test_whatever_comes_out_goes_back_unchanged(words):
    assert put(to_host(words, NAME), old=words) == words


@pytest.mark.parametrize(
    "words",
    [
        six_bit("0A0B0C"),  # or the twelve-bit ABC
        six_bit("101010", "050505"),
        text.marked([0o171717_777777]),
        list(range(1, 8)) * 2,  # numbers, which fill a card
        [0o101],  # a number, or an A in ASCII
        [0o001002_003012],
    ],
)
def test_what_cannot_be_told_comes_out_as_words(words):
    assert to_host(words, NAME).startswith(b"CTSS-WORDS 1\n")


def test_the_kits_twelve_bit_codes_are_read_too():
    assert to_host(text.marked([0o0103_0114_0160]), MEMO) == ";!`\n"


def test_unchanged_lines_keep_their_words():
    tabbed = text.marked([text_to_words("A B   ")[0] ^ (0o60 ^ 0o72) << 24])
    old = tabbed + six_bit("OLD")
    assert put(to_host(old, NAME).replace("OLD", "new"), old=old) == tabbed + six_bit("NEW")


def test_a_memo_is_in_both_cases_even_in_place_of_cards():
    assert to_host(put("Dear Joe", MEMO, old=put("Dear Joe")), MEMO) == "Dear Joe\n"


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbfDear\r\n\r\nJoe", "Dear\r\rJoe\r".encode("utf-16")])
def test_a_memo_as_people_save_it(saved):
    assert put(saved, MEMO) == put("Dear\n\nJoe\n", MEMO)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("ok\nit\u2019s", MEMO, "line 2, column 3"),
        ("x" * 360, MEMO, "line 1 has 360 characters"),
        ("Dear Joe;", NAME, "add --typset or --ascii"),
    ],
)
def test_refusals(content, name, message):
    with pytest.raises(FileError, match=message):
        put(content, name)


@pytest.mark.parametrize("kind", ["typset", "ascii"])
def test_a_kept_copy_goes_back_whatever_replaced_it(kind):
    words = put("Dear Joe;", kind=kind)
    assert put(to_kept(words, NAME), old=put("cards")) == words


# What CTSS's own commands write


@pytest.fixture
def guest(system):
    return private.log_in(system._service.clean_disks(), datetime.now(), "guest")


def type_all(guest, *lines):
    return "\n".join(map(guest.command, lines))


def get(guest, name1, name2):
    """The text, which must go back as the same words, and be open to change."""
    name = FileName(name1, name2)
    words = guest.files.read(guest.account.folder, name)
    content = to_host(words, name)
    assert isinstance(content, str)
    assert put(content, name, old=words) == words
    assert to_host(put(content + "ONE MORE\n", name, old=words), name).endswith("\nONE MORE\n")
    return content


def give(guest, name, words):
    orders, folder = FileOrders(), guest.account.folder
    orders.put(folder, guest.files.directory(folder), name, words)
    private.carry_out(guest.ctss, orders)


def test_what_the_editors_mail_and_archiv_write(guest):
    chance = random.Random(1964)

    def some_lines(alphabet):
        return ["".join(chance.choices(alphabet, k=chance.randint(1, 60))).strip() or "A" for _ in range(5)]

    typable = [c for c in PRINTING if c not in "#@\\"]  # the erase and kill characters, and QED's escape
    for n in range(8):
        both, capitals = some_lines(typable), some_lines(string.ascii_uppercase + "0015 =+-*/().,$'")
        both_text, capitals_text = ("".join(f"{line}\n" for line in lines) for lines in (both, capitals))
        type_all(guest, f"typset m{n}", *both, "", "file", f"edl l{n} text", *capitals, "", "file")
        type_all(guest, "qed", "a", *both, "\\f", f"wa a{n} text", "q")
        type_all(guest, f"mail m{n} (memo) m1416 guest", f"mail l{n} text m1416 guest")
        type_all(guest, f"archiv c b{n} text l{n} a{n}", f"archiv c b{n} (memo) m{n}")
        assert get(guest, f"M{n}", "(MEMO)") == get(guest, f"A{n}", "TEXT") == both_text
        assert get(guest, f"L{n}", "TEXT") == capitals_text
        mailbox = get(guest, "MAIL", "BOX")
        assert both_text in mailbox
        assert mailbox.endswith(capitals_text)
        assert to_host(put(mailbox, MAILBOX), MAILBOX) == mailbox
        assert text.HEADER.sub("|", get(guest, f"B{n}", "TEXT")) == f"|{capitals_text}|{both_text}"
        for name, kind in (
            (FileName(f"M{n}", "(MEMO)"), None),
            (FileName(f"A{n}", "TEXT"), "ascii"),
            (FileName(f"B{n}", "(MEMO)"), None),
        ):
            words = guest.files.read(guest.account.folder, name)
            assert put(to_host(words, name), name, kind) == words  # even with no old file to go by


def test_listings(guest):
    type_all(guest, "edc x fap", "       BCI     1,HI", "       END", "", "file", "fap x (list)")
    type_all(guest, "mad hello (list)")
    assert "HELLO WORLD" in get(guest, "HELLO", "BCD")
    assert "BCI     1,HI" in get(guest, "X", "BCD")


def test_a_background_jobs_output(guest):
    type_all(guest, "edl job runcom", "print hello mad", "option", "", "file", "fib job", "logout")
    output, machine = FileName("$$$FIB", "OUTPUT"), guest.machine
    for _ in range(5000):  # clock traps; the monitor looks for a job every ten minutes
        machine.run(1_000_000, until=machine.next_timer_trap + 1)
        guest.run(100_000_000)
        if "FROM (FIB)    USERS= 00" in "".join(line for line in guest.ctss.printed if "M1416" in line):
            break
    content = get(guest, *output)
    assert "            PRINT FORMAT HELLO\n" in content
    assert "PRINT\t\tto print option status" in content
    assert to_host(put(content, output), output) == content


def test_ctss_reads_what_we_write(guest):
    signs = string.punctuation
    give(guest, MEMO, put(f".center\nParish Notice\n.space\n.nofill\n{signs}\n\n{'long ' * 71}line", MEMO))
    page = type_all(guest, "runoff a", "")
    assert f"\n{' ' * 23}Parish Notice\n\n{signs}\n" in page
    before = get(guest, *MEMO)
    type_all(guest, "typset a", "file")
    assert get(guest, *MEMO) == before
    give(guest, NAME, put("Dear Joe;\n\n{Hi}", kind="ascii"))
    assert "Dear Joe;\n\n{Hi}" in type_all(guest, "qed", "ra some text", "1,$p", "q")
    type_all(guest, "archiv c box mad hello bottle")
    name = FileName("BOX", "MAD")
    give(guest, name, put(get(guest, *name).replace("HELLO WORLD", "HELLO AGAIN, WIDER WORLD"), name))
    assert "WIDER WORLD" in type_all(guest, "delete hello mad", "archiv x box mad hello", "p hello mad")


def test_put_and_get_a_notice(invoke, home, tmp_path):
    notice = '.center\nParish Notice\n.space\nThe hall is "closed"; bring tea & cake.\n'
    (tmp_path / "notice.memo").write_text(notice)
    invoke("put", "guest", "notice.memo", "--as", "notice", "(memo)")
    assert "   Parish Notice\n" in invoke("run", "guest", "runoff notice", "").stdout
    assert invoke("get", "guest", "notice", "(memo)").stdout == notice


def test_a_class_hands_in_its_memos_as_typed(system, invoke, tmp_path):
    (tmp_path / "class.txt").write_text("Anna Smith\n")
    account = invoke("roster", "add", "class.txt").stdout.splitlines()[1].split(",")[2]
    with system.login(account) as session:
        for line in ("typset essay", 'Dear Joe; "tea" & cake?', "", "file"):
            session.run(line)
    invoke("roster", "collect", "work")
    assert next(tmp_path.glob("work/*/essay.(memo)")).read_text() == 'Dear Joe; "tea" & cake?\n'
