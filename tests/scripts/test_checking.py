"""The checker, and `ctss script`."""

from functools import partial

import pytest

from ctss._errors import ScriptError
from ctss._scripts.script import parse_script
from tests.scripts.conftest import check_script

TOP = "(HELLO)\n(NONE ((0) (GO AHEAD)))\n"  # so each case starts on line 3
LATER = "\n(B ((0) (BEE)))\n()"

ERRORS = [
    ("(A ((0)\n(X)\n(Y))" + LATER, 3, "(A (...) (...) (...)) is never closed"),
    ("(A ((0)\n(X\n(Y)))" + LATER, 4, "(X (...)) is never closed"),
    ("(A\n((A) (X)\n((0) (Y)))" + LATER, 4, "never closed"),
    ("(A\n  ((0) (X)" + LATER, 4, "Add )) before line 5"),
    ("(A\n  ((0) (X)\n(B = C)\n(D (=A))", 4, "Add )) before line 5"),
    ("(A\n  ((0)\n    (X" + LATER, 5, "Add ))) before line 6"),
    ("(A\n  ((0 A 0)\n    (X\n  ((0) (Y)))" + LATER, 5, "(X (...)) is never closed"),
    ("(A (YUM))", 3, "Write (A ((0) (YUM)))"),
    ("(A (0 A 0) (YUM))", 3, "Write (A ((0 A 0) (A REPLY)))"),
    ("(A ((0)\n(X; Y)\n(Z)))", 4, "; starts a comment"),
    ("(A ((0)\n(X))))" + LATER, 4, "closes nothing"),
    ("(A\n((A) (X)))\n((0) (Y))\n)", 4, "too many"),
    ("(A\n(=NOWHERE))", 4, "NOWHERE is not a keyword"),
    ("(B = C)\n(A ((0) (PRE (1) (=B))))", 4, "B has no rules"),
    ("(A ((0 A 0)\n(X 4)))", 4, "Part 4 is out of range"),
    ("(A ((0) (X 0)))", 3, "Part 0"),
    ("(A ((0) (PRE (2) (=A))))", 3, "Part 2"),
    ("(MEMORY A\n(0 = 2))", 4, "Part 2"),
    ("(MEMORY A (0 A 0))", 3, "has no ="),
    ("(MEMORY (0 = A))", 3, "takes a keyword"),
    ("(A (0 (X)))", 3, "not a rule"),
    ("(A ((0)))", 3, "not a rule"),
    ("((0) (X))", 3, "belongs inside an entry"),
    ("(A (() (X)))", 3, "pattern is empty"),
    ("(A ((0) ()))", 3, "reply is empty"),
    ("(A ((0) (X (Y))))", 3, "brackets inside"),
    ("(A ((0) (PRE (X))))", 3, "PRE takes"),
    ("(A (=A B))", 3, "not a link"),
    ("(A (=A)\n((0) (X)))", 4, "link last"),
    ("(A = B C)", 3, "C has no place"),
    ("(A =)", 3, "word is needed"),
    ("(A DLIST(B))", 3, "with the slash"),
    ("(42 ((0) (X)))", 3, "as a number"),
    ("(A 99999999 ((0) (X)))", 3, "limit of 32767"),
    ("(A ((0) (\u0434\u0430)))", 3, "no letter for"),
    ("(" + "A" * 37 + ")", 3, "limit of 36"),
    ("(A ((" + "A " * 61 + ") (X)))", 3, "limit of 60"),
    ("(" * 100_000, 3, "limit of 12"),
    ("(A ((0) (" + "X " * 10_000 + ")))", 1, "limit of 9800"),
    (" " * 300_000, 1, "limit of 256 KB"),
    ("\0\1\2", 1, "not plain text"),
]


@pytest.mark.parametrize(("text", "line", "cause"), ERRORS, ids=[case[2] for case in ERRORS])
def test_errors_name_line_and_cause(text, line, cause):
    with pytest.raises(ScriptError) as refusal:
        parse_script(TOP + text, "mine.txt")
    assert str(refusal.value).startswith(f"mine.txt, line {line}: error: ")
    assert cause in str(refusal.value)
    assert refusal.value.problems == check_script(TOP + text, "mine.txt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no script"),
        ("(A ((0) (X)))", "greeting"),
        ("(HI) (NONE ((A) (X)))", "pattern (0)"),
        ("(HI) (NONE ((O) (X)))", "not the letter O"),
    ],
)
def test_errors_of_the_whole(text, cause):
    (problem,) = check_script(text, "x")
    assert problem.severity == "error"
    assert cause in problem.message


WARNINGS = [
    ("(NOT AN ENTRY)", None, "not an entry"),
    ("stray words", None, "outside brackets"),
    ("() (A = B)", None, "rest is ignored"),
    ("(A = B) (\u00c0 = C)", None, "already has an entry"),
    ("(A ((0 (B C)) (X)))", None, "no word matches (B C)"),
    ("(A ((* B C) (X)))", None, "* is a word that nobody can type"),
    ("(A ((0 _ 0) (X 3)))", None, "_ is a word that nobody can type"),
    ("(MY = YOUR ((0 MY DOG 0) (X)))", None, "MY has become YOUR by then"),
    ("(MY = YOUR ((0 MY 0) (X))) (YOUR = MY)", None, "MY has become YOUR by then"),
    ("(MUM = MA) (A ((0 (* MUM) 0) (X)))", None, "Write MA in the pattern"),
    ("(A ((0 A BUT 0) (X)))", None, "a clause ends before BUT"),
    ("(A ((0 O 0) (X)))", None, "letter O meant for 0"),
    ("(A ((0) (WAIT 1 MINUTE)))", None, "If you meant the number"),
    ("(A ((0 A 0) (I HAVE 3 CATS)))", None, "If you meant the number"),
    ("(A ((0 A 0) (WE SHUT AT 2)))", None, "prints the word A"),
    ("s/.* my (.*)/Your \\1/\n/(a|b)/ => /c/", None, "regular expressions, but the script began as lists"),
    ("key: a\n  decomp: * a *\n    reasmb: Why (2)?", None, "reasmb: lines, but the script began as lists"),
    ("(A 5)", None, "rank does nothing"),
    ("(A ((0) (TEN %)))", None, "Left out %"),
    ("(A (=B)) (B (=A))", None, "for ever"),
    ("(A ((0 (/PET) 0) (X)))", None, "matches no word"),
    ("(A ((0) (X)) ((0 A 0) (Y)))", None, "never tried"),
    ("(BUT ((0) (X)))", None, "ends a clause"),
    ("(A ((0) (X))) (MEMORY A (0 = 1))", None, "repeated"),
    ("(MEMORY A" + " (0 = 1)" * 4 + ")", None, "Nothing is remembered"),
    ("(A ((0) (NEWKEY)))", 1965, "NEWKEY"),
    ("(A ((0) (X) (=A)))", 1965, "(=A) is printed"),
    ("(A ((0) (PRE (1) (=A))))", 1965, "PRE"),
    ("(GARDEN = A) (GARDENS = B)", 1965, "GARDENS is never found"),
    ("(WELL-FED = FAT)", 1965, "split"),
    ("(A ((0) (WELL-FED)))", 1965, "Hyphens"),
    ("(A ((0) (2ND)))", 1965, "digits"),
    ("(A ((0 A 2 0) (X)))", 1965, "run past the text"),
    ("(A ((0 A) (X)))", 1965, "more words after A"),
    ("(A ((0) (X))) (MEMORY A" + " (0 B 0 = 1)" * 4 + ")", 1965, "can crash"),
]


@pytest.mark.parametrize(("text", "version", "cause"), WARNINGS, ids=[case[2] for case in WARNINGS])
def test_warnings_let_the_script_play(text, version, cause):
    script = parse_script(TOP + text, "x")
    (problem,) = script.warnings(1965)
    assert (problem.line, problem.severity, problem.version) == (3, "warning", version)
    assert cause in problem.message
    assert script.warnings(1966) == ([] if version else [problem])


def test_one_slip_made_three_times_is_named_three_times():
    problems = check_script("(Hello)\n(PIZZA (Yum))\n(HAM (Yum))\n(EGG (Yum))", "x")
    assert [each.line for each in problems if "has no pattern" in each.message] == [2, 3, 4]


@pytest.mark.parametrize(
    "start", ["s/.* a .*/X/\n\n\n", "key: xnone\ndecomp: *\nreasmb: X\n"], ids=["rules", "keys"]
)
def test_lists_pasted_below_another_form_get_one_warning(start):
    [problem] = parse_script(start + "(B\n  ((0)\n    (Y)))\n", "x").warnings(1966)
    assert (problem.line, "written as lists in brackets" in problem.message) == (4, True)


def test_a_word_that_the_1965_program_takes_for_memory_is_its_error():
    [problem] = check_script(TOP + "(MEMORYLESS ((0) (X)))", "x")
    assert (problem.line, problem.severity, problem.version) == (3, "error", 1965)


def test_a_missing_none_is_supplied(play):
    script = parse_script("(HI)", "x")
    assert "NONE" in script.warnings(1966)[0].message
    assert play(script)("anything") == "TELL ME MORE"


def test_the_largest_script_that_passes_fits_the_machine(play):
    entries = "".join(f"(KEYWORD{n} 3 ((0 (* A B) 0) (REPLYING, TO 3)))" for n in range(324))
    assert "9800" in check_script(TOP + entries + "(MORE ((0) (" + "X " * 50 + ")))", "x")[0].message
    script = parse_script(TOP + entries, "x")
    assert "SPACE EXHAUSTD" in script.warnings(1965)[0].message
    assert play(script)("keyword323 a rose") == "REPLYING, TO ROSE"


def test_every_faulty_entry_is_reported_but_the_message_stays_short():
    with pytest.raises(ScriptError, match="and 20 more") as refusal:
        parse_script(TOP + "(A =)\n" * 30, "x")
    assert [problem.line for problem in refusal.value.problems] == list(range(3, 33))


@pytest.mark.parametrize(
    ("text", "options", "status", "output"),
    [
        ("", [], 0, "can be played: no errors, no warnings."),
        ("(A (=B))", [], 1, "line 3: error: The link (=B) leads nowhere"),
        ("(A ((0) (NEWKEY)))", [], 0, "line 3: warning (1965 only): "),
        ("(A ((0) (NEWKEY)))", ["--strict"], 1, "1 warning."),
        ("(A ((0) (NEWKEY)))", ["--strict", "--version", "1966"], 0, "no warnings."),
        (f"(A ((0) ({'X ' * 4000})))", [], 0, "can be played by the 1966 ELIZA only: 1 error"),
        (f"(A ((0) ({'X ' * 4000})))", ["--version", "1965"], 1, "cannot be played: 1 error"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_check_command(invoke, tmp_path, text, options, status, output):
    (tmp_path / "mine.txt").write_text(TOP + text)
    assert output in invoke("script", "check", tmp_path / "mine.txt", *options, status=status).stdout


def test_a_form_that_needs_the_1966_program_has_no_errors_unless_the_other_is_named(invoke):
    check = partial(invoke, "script", "check", "-", "--strict", typing="s/my/your/g")
    assert check().stdout == "- can be played by the 1966 ELIZA only: no errors, no warnings.\n"
    assert check("--version", "1965", status=1).stdout.startswith("-, line 1: error")


def test_a_number_names_an_installed_script(home, invoke):
    result = invoke("script", "check", "200", "--version", "1965")
    assert "(NEWKEY) is printed instead of obeyed" in result.stdout
    assert "200 can be played" in result.stdout
    assert "no script 7. Choose from 100, 200, 300" in invoke("script", "cards", "7", status=1).stderr


def test_with_no_ctss_only_our_script_has_a_number(invoke):
    assert "300 can be played" in invoke("script", "check", "300").stdout
    assert "There is no script 200" in invoke("script", "check", "200", status=1).stderr


def test_check_command_on_a_folder(invoke, tmp_path):
    assert "Cannot read the script" in invoke("script", "check", tmp_path, status=1).stderr


def test_cards_command_reads_a_pipe(invoke):
    result = invoke("script", "cards", "-", typing=TOP.lower())
    assert result.stdout == "(HELLO)\n(NONE\n  ((0)\n    (GO AHEAD)))\n()\n"
