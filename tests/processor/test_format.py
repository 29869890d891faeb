"""The case format, and that the runner reports what it should."""

import pytest

from emu7094 import Error
from emu7094._conformance.notation import REGISTERS, notation_of
from emu7094._conformance.reader import read_cases
from emu7094._conformance.runner import check


@pytest.fixture
def read(tmp_path):
    def read(text, header="format 1\n"):
        (tmp_path / "mine.txt").write_text(header + text)
        return read_cases(tmp_path)

    return read


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("mq", "5", 5),
        ("mq", "-0", 0o400000_000000),
        ("mq", "-0500..200", 0o450000_000200),
        ("mq", "2014..", 0o201400_000000),
        ("mq", "1_00005_1_00300", 0o100005_100300),
        ("ac", "-QP5", 0o3_400000_000005),
        ("ac", "P2014..", 0o601400_000000),
        ("lights", "14", 0b10010),
        ("busy", "AH", 0b10000001),
        ("busy", "-", 0),
        ("data_core", "B", 0o100000),
    ],
)
def test_values(name, text, value):
    notation = notation_of(name)
    assert notation.parse(text) == value
    assert notation.parse(notation.show(value)) == value


@pytest.mark.parametrize("name", REGISTERS)
@pytest.mark.parametrize("text", ["", "9", "x", "7777777777777", "1..2..3"])
def test_every_register_refuses_nonsense(name, text):
    with pytest.raises(ValueError, match=r"\w"):
        notation_of(name).parse(text)


def test_given_define_and_bare_words_make_up_a_state(read):
    (case,) = read(
        "group Mine\ndefine @b fetch_core=B\ngiven @b mq=1 si=2\n"
        "Two words [ctss]  # a comment\n  0761.. 0420.. ic=77777 mq=3 steps=2\n    -> halted=1 B5=?\n"
    )
    (trial,) = case.trials
    assert (case.name, case.group, case.marks) == ("Two words", "Mine", ("ctss",))
    assert trial.before == {
        "ic": 0o77777,
        "fetch_core": 0o100000,
        "mq": 3,
        "si": 2,
        0o177777: 0o076100_000000,
        0o100000: 0o042000_000000,
    }
    assert (trial.after, trial.ignored, trial.steps) == ({"ic": 1, "halted": 1}, {0o100005}, 2)


@pytest.mark.parametrize(
    ("trial", "report"),
    [
        ("0500..200 200=5 -> ac=-5", "ac: expected -000000000005, actual +000000000005"),
        ("0500..200 200=5 ->", "ac: expected +000000000000, actual +000000000005"),
        ("0601..77777 data_core=B ac=5 ->", "B77777: expected 000000000000, actual 000000000005"),
        ("0600..200 200=5 ->", "00200: expected 000000000005, actual 000000000000"),
        ("0520..200 ->", "ic: expected 00101, actual 00102"),
        ("0760..142 ->", "lights: expected -, actual 2"),
    ],
)
def test_whatever_is_not_named_must_be_unchanged(read, trial, report):
    (case,) = read(f"Wrong\n  {trial}\n")
    assert list(map(str, check(case))) == [report]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  0761.. ->", "line 2: this trial belongs to no case"),
        ("Case\n  0761..", "line 3: a trial needs one arrow"),
        ("Case\n  acc=5 ->", "cannot read 'acc'. Give the name of a register"),
        ("Case\n  xr1=8 ->", "cannot read 'xr1=8'. Give an octal number from 0 to 77777"),
        ("Case\n  NOP ->", "Give a word of up to twelve octal digits"),
        ("Case\n  steps=many ->", "Give a decimal count"),
        ("Case\n  @user ->", "@user is not defined"),
        ("Case [odd]\n  ->", "is not a mark"),
        ("Case", "has no trial"),
    ],
)
def test_a_faulty_file_is_explained(read, text, message):
    with pytest.raises(Error, match=message):
        read(text)


def test_another_version_is_refused(read):
    with pytest.raises(Error, match="begins with 'format 1'"):
        read("", header="format 2\n")
