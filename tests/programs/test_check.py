"""`ctss check`. Most rules need no CTSS."""

import json
import re
import shlex
from pathlib import Path

import pytest

from ctss._programs.check.checking import check, cross_reference
from ctss._programs.program import Program


def mad(*statements, first="NORMAL MODE IS INTEGER", last="END OF PROGRAM"):
    return "".join(f"{s}\n" if "\t" in s else f"\t{s}\n" for s in (first, *statements, last))


def function(name, *statements, arguments="A"):
    return mad(
        f"ENTRY TO {name}.", *statements, "F'N A", first=f"EXTERNAL FUNCTION ({arguments})", last="E'N"
    )


def found(**files):
    program = Program.of({name.replace("_", "."): text for name, text in files.items()})
    return [f"{finding.file}:{finding.line}: {finding.message}" for finding in check(program)]


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("WORD-WORD+1", "Is = meant"),
        ("W'R WORD .G. 1, WORD-WORD+1", "Is = meant"),
        ("WORD = WORD", "to itself"),
        ("WORD = WORD + I", "Is 1 meant?"),
        ("WORD = 2 + IO", "Is 10 meant?"),
        ("PUT.(O, WORD)", "Is 0 meant?"),
        ("WORD = WROD + 1", "WROD is read, and never set. Is WORD meant?"),
        ("W0RD = 3", "W0RD is set, and never read. Is WORD meant?"),
        ("PUT.(WORDS)", "occurs only once. Is WORD meant?"),
        ("WORD = ROOT(WORD)", "Is ROOT. meant?"),
        ("AWAY\tCONTINUE", "nothing goes to the label AWAY"),
        ("PRINT COMENT $HI$", "Is PRINT COMMENT meant?"),
        ("W'R WORD .E. 1, F'N $HI", "Is a $ missing?"),
        ("T'0 LAST", "Is T'O meant?"),
        ("T'H LAST, FOR J=0,J, 1 .G. 9", "two constants"),
        ("PRINT COMMENT $WHY?$", "prints it as nothing"),
        ("WORD = PUT.[1)", "Is ( meant?"),
        (f"WORD = {'1 + ' * 13}1000", "misses '00'"),
        ("INSERT FILE PART", "no file PART MAD"),
    ],
)
def test_a_slip_in_mad_is_named_at_its_line(statement, said):
    findings = found(a_mad=mad("WORD = 5", statement, "W'R WORD .E. 5, T'O LAST", "LAST\tPRINT RESULTS WORD"))
    assert any(line.startswith("a.mad:3:") and said in line for line in findings), findings


@pytest.mark.parametrize(
    ("card", "said"),
    [
        ("\tANA\t=0777", "=O777"),
        ("\tCLA\t1,3", "index register 3"),
        ("\tSLW*\t3,", "tag missing"),
        ("LOST\tCLA\tX", "label LOST"),
        ("         CLA   X", "column 8"),
    ],
)
def test_a_slip_in_fap_is_named_at_its_line(card, said):
    (finding,) = found(a_fap=f"\tENTRY\tGO\nGO\tTRA\t2,4\n{card}\nX\tPZE\tX\n\tEND\n")
    assert finding.startswith("a.fap:3:") and said in finding


def test_a_card_with_no_operation_still_uses_its_operand():
    program = Program.of({"a.fap": "\tTRA\tGO\nGO\t\tX\nX\tPZE\n\tEND\n"})
    assert cross_reference(program)["X in A"] == {"label": ["a.fap:3"], "read": ["a.fap:2"]}


def test_sound_programs_have_no_findings(invoke):
    assert invoke("check", Path(__file__).parents[2] / "eliza_src").stdout == ""
    abbreviated = mad(
        "R'T F, X, Y", "W'R X.E.1", "OR W'R Y.G.2.", "E'L", "V'S F = $2I3*$", "LIST.(L)", "P.(L)"
    )
    assert found(a_mad=abbreviated) == []


def test_modules_are_compared():
    shared = ("PROGRAM COMMON TOP, W", "DIMENSION W(100)")
    assert found(
        main_mad=mad(*shared, "ONE.(1, 2)", "TWO.(1)", "TREE.(1)"),
        one_mad=function("ONE", *shared),
        two_mad=function("TWO", shared[0], "DIMENSION W(10)", arguments="A, B"),
        three_mad=function("THREE"),
        uno_mad=function("ONE"),
    ) == [
        "main.mad:4: ONE is given 2 arguments, and takes 1 at uno.mad:2.",
        "main.mad:5: TWO is given 1 argument, and takes 2 at two.mad:2.",
        "main.mad:6: TREE is called, and nothing that is loaded defines it. Is THREE meant?",
        "three.mad:2: nothing calls THREE. Is TREE meant?",
        "two.mad:3: W is words 1 to 11 of common, but W is 1 to 101 at main.mad:2.",
        "uno.mad:2: ONE is also defined at one.mad:2. Keep only one.",
    ]


def test_a_printout_is_split_at_its_headings():
    lines = [
        "BOX 8, FOLDER 1",
        "   ONE   FAP   000010",
        "FAP    TRA     FAP",
        "       TRA     FAP",
        "       END",
    ]
    lines += [
        "\f  TWO MAD  06/12/65 PAGE 1",
        "\tX = 1",
        "  TWO MAD  06/12/65 PAGE 2",
        "\tE'M",
        " ONE FAP",
        "\tEND",
    ]
    program = Program.of({"paper.txt": "\r\n".join(lines).lower()})
    assert {str(name): (s.start, len(s.lines)) for name, s in program.texts.items()} == {
        "ONE FAP": (2, 3),
        "TWO MAD": (6, 3),
    }
    assert [(clash.line, clash.message[:29]) for clash in program.clashes] == [
        (10, "ONE FAP is also at paper.txt:")
    ]


def test_a_zero_for_o_in_a_printout_is_not_a_continuation():
    lines = (f"{'':16}{text:64}{n:06}" for n, text in enumerate(["W'R 1B", "0'E", "E'L", "E'M"], 1))
    assert found(a_mad="\n".join(lines)) == ["a.mad:2: 0'E has a zero. Is O'E meant?"]


def test_with_no_ctss_it_says_what_is_left_out(invoke, tmp_path):
    (tmp_path / "a.mad").write_text(mad("X = [1]", "B.(X)"))
    (tmp_path / "b.mad").write_text(function("B"))
    result = invoke("check", "a.mad", "--json", status=1)
    first, second, third = map(json.loads, result.stdout.splitlines())
    assert first == {
        "file": "a.mad",
        "line": 2,
        "column": 16,
        "severity": "error",
        "message": first["message"],
    }
    assert second["column"] == 18 and "b.mad defines it" in third["message"]
    assert "leaves out what MAD and FAP would say" in result.stderr


def test_the_compilers_are_asked_and_the_disks_are_not_changed(home, invoke, tmp_path):
    (tmp_path / "a.mad").write_text(mad("SUB.(ALONE, LONELY)", "NOSUCH.(1)", "NOSUCH.(2)"))
    (tmp_path / "sub.fap").write_text(
        "\tENTRY\tSUB\nSUB\tCLA\tCEIL\n\tSTO\n\tTRA\t1,4\nCELL\tPZE\tCELL\n\tEND\n"
    )
    (tmp_path / "many.mad").write_text(function("MANY", *["A = +* 1"] * 30))
    before = (home / "disks.sqlite").read_bytes()
    said = invoke("check", ".", status=1).stdout.splitlines()
    assert [line for line in said if not line.startswith("many")] == [
        "a.mad:2:17: warning: MAD notes that ALONE occurs only once.",
        "a.mad:2:24: warning: MAD notes that LONELY occurs only once.",
        "a.mad:3:12: error: NOSUCH is called, and nothing that is loaded defines it. "
        "It is also called at a.mad:4.",
        "sub.fap:2:16: error: undefined symbol (U): CEIL. Is CELL meant?",
        "sub.fap:3:8: warning: address missing (A)",
    ]
    assert len(said) == 35
    assert (home / "disks.sqlite").read_bytes() == before


def test_the_manual_follows_a_printout_from_typing_to_running(home, invoke, tmp_path):
    page = (Path(__file__).parents[2] / "docs/programs.md").read_text(encoding="utf-8")
    page = page.partition("## From a printout")[2]
    lines = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1].splitlines()
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        (tmp_path / "sums.txt").write_text("\n".join(lines))
        for command, shown in re.findall(r"(?m)^\$ ctss (.*)\n((?:[^$\n].*\n)*)", block):
            printed = invoke(*shlex.split(command), status=int(": error:" in shown)).output
            pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
            assert re.fullmatch(pattern, printed.strip("\n"), re.DOTALL), printed
        for line, typed, meant in re.findall(r"(?m)^\| (\d+) \| `(.*)` \| `(.*)` \|$", page):
            lines[int(line) - 1] = lines[int(line) - 1].replace(typed, meant)
