"""The builder, as far as it goes without CTSS."""

import pytest

from ctss._disk import sources
from ctss._disk.names import FileName, from_host_name, to_host_name
from ctss._disk.text import to_text
from ctss._errors import BuildError
from ctss._programs import mad, steps
from ctss._programs.folder import ProgramFolder, find_folders, in_build_order

CARDS = ["          R A REMARK", "START      READ FORMAT F, A,", "          1B", "           END OF PROGRAM"]
PRINTOUT = [
    f"{'           R A REMARK':80}000010",
    f"{'START       READ FORMAT F, A,':80}000020",
    f"{'                1B':80}000030",
    f"{'':20}{'X = ' + 'Y + ' * 13 + 'Z':60}000040",
]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def test_cards_and_printouts_are_told_apart():
    assert sources.is_printout(PRINTOUT)
    assert sources.is_printout([line[:80].rstrip() for line in PRINTOUT])
    assert not sources.is_printout(CARDS)
    assert not sources.is_printout(["           READ DATA", "            END OF PROGRAM"])


def test_a_printout_becomes_cards():
    cards = sources.lay_out(PRINTOUT, "MAD", "a.mad")
    assert [card[10] for card in cards] == ["R", " ", "1", " "]
    assert cards[1][:28] == CARDS[1]
    assert cards[3][11:72].strip() == "X = " + "Y + " * 13 + "Z"
    assert [card[72:].strip() for card in cards] == ["000010", "000020", "000030", "000040"]


def test_a_variable_called_r_is_not_a_remark():
    assert not sources.is_printout([f"{'':12}R = 5", f"{'':12}END OF PROGRAM"])
    assert sources.lay_out([f"{'':12}R = 5", f"{'':12}R ==== PART 2"], "MAD", "a.mad")[0][10] == " "


@pytest.mark.parametrize(
    ("language", "line", "missed"),
    [
        ("MAD", f"{'':11}{'X = 1 + 1':>61}000", "000"),
        ("MAD", f"{'':11}{'X = 1 +':61}Y", "Y"),
        ("MAD", f"{'':11}{'X = 1':61}+ Y", "+ Y"),
        ("MAD", f"{'':11}{'X = 1':61}MAIN0010", None),
        ("MAD", f"{'':10}R{'A LONG REMARK':>61}, AND MORE", None),
        ("FAP", f"{'':7}{'DEC':8}{'1,' * 31}1", ",1,1,1"),
        ("FAP", f"{'':7}{'CLA':8}X {'A COMMENT, ' * 6}", None),
    ],
)
def test_text_past_column_72_is_told_from_a_cards_number(caplog, language, line, missed):
    sources.lay_out([f"{'':11}END", line.rstrip()], language, "a")
    assert [("line 2, column 73" in said, repr(missed) in said) for said in caplog.messages] == (
        [(True, True)] if missed else []
    )


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("square-root.mad", "SQUARE MAD"),
        ("my_é.fap", "MYE FAP"),
        ("a-b.mad", "A-B MAD"),
        ("a.b.c.d.mad", "ABCD MAD"),
    ],
)
def test_long_names_are_shortened(host, name):
    assert str(from_host_name(host)) == name


@pytest.mark.parametrize("name", [".TAPE. 100", "TAPE 100", "L TSSDC.", ".. /A", "(SUBS) BSS"])
def test_any_ctss_name_makes_a_plain_host_name_and_comes_back(name):
    host = to_host_name(FileName(*name.split()))
    assert "/" not in host and host[0] != "." and str(from_host_name(host)) == name


def test_a_shortened_name_is_shortened_where_it_is_used(tmp_path):
    files = {
        "make.runcom": "mad square-root",
        "square-root.mad": "\tinsert file shared_part",
        "shared_part.mad": "",
    }
    texts = [to_text(words) for words in ProgramFolder.read(write(tmp_path, files)).program.files.values()]
    assert texts == ["MAD SQUARE\n", "", f"{'':11}INSERT FILE SHARED\n"]


def test_statements_are_traced_through_continuations_and_inserted_files():
    files = {"A": [*CARDS[:3], "", f"{'':11}INSERT FILE B", CARDS[3]], "B": [CARDS[0], f"{'':11}X = 1"]}
    found = mad.statements(FileName("A", "MAD"), lambda name: files[name.name1])
    assert [(s.file.name1, s.line, s.last) for s in found] == [
        ("A", 2, 3),
        ("A", 5, 5),
        ("B", 2, 2),
        ("A", 6, 6),
    ]


def test_two_folders_may_not_share_an_account(tmp_path):
    files = {f"homework{n}/{name}": "" for n in (1, 2) for name in ("make.runcom", "a.mad")}
    with pytest.raises(BuildError, match=r"both be built in the account HOMEWO.*--user"):
        in_build_order(find_folders(write(tmp_path, files)))


def test_names_and_contents(tmp_path):
    files = {
        "runcom/make.runcom": "mad a",
        "src/a.mad": "\n".join(CARDS),
        "tape.101": "(hi)",
        "README.md": "é",
    }
    program = ProgramFolder.read(write(tmp_path / "my-program", files))
    assert program.account == "MYPROG"
    texts = {str(name): to_text(words) for name, words in program.program.files.items()}
    assert texts == {"MAKE RUNCOM": "MAD A\n", "A MAD": "\n".join(CARDS) + "\n", ".TAPE. 101": "(HI)\n"}


def test_only_folders_with_sources_and_a_runcom_count_and_libraries_come_first(tmp_path):
    files = {
        "a/make.runcom": "L A (SYS) LIB\n* UPDATE 4 NOT BSS",
        "a/a.mad": "",
        "b/runcom/make.runcom": "update 4 lib bss",
        "b/deep/b.fap": "",
        "c/make.runcom": "",
        "d/d.mad": "",
    }
    assert [program.account for program in in_build_order(find_folders(write(tmp_path, files)))] == ["B", "A"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": ""}, "no .mad or .fap file"),
        ({"square-root.mad": "", "square-sum.mad": ""}, "would both be SQUARE MAD"),
        ({"make.runcom": "", "x/a.mad": "", "y/a.mad": ""}, "would both be A MAD"),
        ({"make.runcom": "mad a", "a.mad": "\n           X = Y; Z"}, "a.mad:2:17: error"),
        (
            {"make.runcom": "mad a", "a.mad": f"{'':12}{'X' * 66:68}000010"},
            "a.mad:1:78: error: the statement does not fit",
        ),
    ],
)
def test_faults_are_named(tmp_path, files, message):
    with pytest.raises(BuildError, match=message):
        steps.check_cards(ProgramFolder.read(write(tmp_path, files)).program)
