import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

import ctss
from ctss._home.ownership import connect

LIBRARY = """\
       COUNT   10
       ENTRY   TWICE
TWICE  CLA*    1,4
       ALS     1
       TRA     2,4
       END
"""
MAIN = """\
           NORMAL MODE IS INTEGER
           PRINT FORMAT F, TWICE.(3547)
           VECTOR VALUES F = $I8*$
           END OF PROGRAM
"""


def folder(parent, name, **files):
    (parent / name).mkdir(parents=True)
    for file, text in files.items():
        (parent / name / file.replace("_", ".")).write_text(text)
    return parent / name


def test_a_library_is_built_before_the_program_that_loads_it(home, invoke, tmp_path):
    folder(tmp_path / "all", "app", main_mad=MAIN, make_runcom="mad main\nl main (sys) twice\nsave app\n")
    folder(tmp_path / "all", "zlib", twice_fap=LIBRARY, make_runcom="fap twice\nupdate 4 twice bss\n")
    invoke("build", tmp_path / "all")
    assert "7094" in invoke("run", "app", "r app").stdout


def test_a_missing_command_is_installed_by_the_systems_own_runcom(home, invoke, tmp_path):
    invoke("run", "cmfl02", "delete l tssdc.")
    app = folder(
        tmp_path, "app", main_mad=MAIN, twice_fap=LIBRARY, make_runcom="mad main\nfap twice\nl main twice\n"
    )
    assert "MKHUGE" in invoke("build", app).stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a_mad": f"{'':11}X=(1.+\n{'':11}END OF PROGRAM\n", "make_runcom": "mad a\nlistf\n"},
            "ILLEGAL () OR $",
        ),
        ({"a_fap": "\tCOUNT\t5\n\tCLA\tNOWHER\n\tEND\n", "make_runcom": "fap a\n"}, "ASSEMBLY FAILED"),
        ({"a_mad": MAIN, "make_runcom": "$ MAKE HAS BEEN RUN\nnosuch\n"}, "'NOSUCH' NOT FOUND"),
        ({"a_mad": MAIN, "make_runcom": "mad b\n"}, "NOT FOUND"),
        ({"a_mad": MAIN, "make_runcom": "mad a\nload a\nsave a\n"}, "NEED TWICE"),
        ({"a_mad": MAIN, "make_runcom": "edl x y\n"}, "waiting for someone to type"),
    ],
)
def test_a_failure_shows_ctsss_own_words(home, invoke, tmp_path, files, message):
    assert message in invoke("build", folder(tmp_path, "bad", **files), status=1).stderr
    invoke("disk", "check")


def saying(words):
    return f"\tPRINT COMMENT ${words}$\n\tEND OF PROGRAM\n"


def way_back(result):
    return shlex.split(re.search("To go back to it: ctss (.*)", result.stderr)[1])


def origin(account):
    """None for the kit's program, and for ours."""
    with connect() as service:
        return service.catalog().foreign.get(account)


FAULTY = {
    "square-root_mad": "\tX = 1\n\n          R A REMARK\n\tY = (X +\n          1 2\n"
    "\tINSERT FILE PART\n\tEND OF PROGRAM\n",
    "part_mad": "\tZ = 1\n\tZ = 3 +* 4\n",
    "modes_mad": "\tBOOLEAN B\n          R\n\tX = B + 1\n\tEND OF PROGRAM\n",
    "labels_mad": "A\tX = 1\nA\tX = 2\n\tEND OF PROGRAM\n",
    "flush_mad": "\tX = 1\nPRINT COMMENT $HI$\n\tEND OF PROGRAM\n",
    "sub_fap": "* A TITLE\n\tCOUNT\t5\n* A REMARK\n\tCLA\tNOWHER\n\tXYZ\t1\n\tEND\n",
}


def test_a_compile_error_names_the_authors_file_and_line(home, invoke, tmp_path):
    said = invoke("build", folder(tmp_path, "bad", **FAULTY), status=1).stderr
    assert "square-root.mad:4:12: warning: the parentheses are 1 opening and 0 closing" in said
    said = re.sub(r"\d+: error:|.*: warning: .*(\n    .*)+", "", said)
    assert [" ".join(error.split()) for error in re.findall(r"(?m)^\S+:\d+: .*(?:\n    .*)+", said)] == [
        "flush.mad:2: ILLEGAL CHARACTER 'E' IN COLUMN 11. A statement starts in column 12, or after a tab. "
        "PRINT COMMENT $HI$",
        "labels.mad:2: IDENTICAL STATEMENT LABELS A X = 2",
        "modes.mad:3: INVALID OPERATOR-MODE COMBINATION X = B + 1",
        "part.mad:2: MISSING OPERATION OR PUNCTUATION. Z = 3 +* 4",
        "square-root.mad:4: ILLEGAL () OR $ STRUCTURE. Y = (X + 1 2",
        "sub.fap:4: undefined symbol (U): NOWHER. CLA NOWHER",
        "sub.fap:5: unknown operation (O): XYZ. XYZ 1",
    ]
    assert "square-root.mad:4:12: error: ILLEGAL" in invoke("run", "bad", "mad square", status=1).stderr
    assert "sub.fap:4:16: error: undefined" in invoke("run", "--check", "bad", "fap sub", status=1).stderr


def test_a_program_with_no_runcom_builds_with_slip_if_it_calls_it(home, invoke, tmp_path):
    lists = MAIN.replace(
        "PRINT FORMAT F, TWICE.(3547)",
        "INITAS.(0)\n\tLIST.(L)\n\tNEWBOT.(TWICE.(21), L)\n\tPRINT FORMAT F, TOP.(L)",
    )
    folder(tmp_path, "two", lists_mad=lists, plain_mad=MAIN, twice_fap=LIBRARY)
    invoke("build", "two")
    assert re.findall(r"(?m)^ +(\d+)$", invoke("run", "two", "r lists", "r plain").stdout) == ["42", "7094"]
    folder(tmp_path, "loose", prog_mad="\tINSERT FILE REST\n", rest_mad=saying("ALONE"), other_mad="(")
    assert 'ctss run prog "r prog"' in invoke("build", "loose/prog.mad").stderr
    assert "ALONE" in invoke("run", "prog", "r prog").stdout


def test_a_deleted_source_no_longer_builds(home, invoke, tmp_path):
    app = folder(
        tmp_path,
        "app",
        main_mad=MAIN,
        twice_fap=LIBRARY,
        make_runcom="mad main\nfap twice\nload main twice\n",
    )
    invoke("build", app)
    (app / "twice.fap").unlink()
    assert "FAP NOT FOUND" in invoke("build", app, status=1).stderr
    (app / "make.runcom").write_text("mad main\nload main twice\n")
    assert "BSS NOT FOUND" in invoke("build", app, status=1).stderr
    assert not (home / "kept").exists()


@pytest.mark.parametrize("runcom", ["mad a\nmad a\nl a\nsave a\n", "mad a\nl a\n$ a remark\nsave a\n"])
def test_l_and_then_save_leaves_the_program_wherever_runcom_pauses(home, invoke, tmp_path, runcom):
    assert (
        "typed again"
        in invoke("build", folder(tmp_path, "app", a_mad=saying("WORKS"), make_runcom=runcom)).stderr
    )
    assert "WORKS" in invoke("run", "app", "r a").stdout


def test_saving_with_nothing_loaded_fails(home, invoke, tmp_path):
    app = folder(tmp_path, "app", a_mad=saying("HI"), make_runcom="mad a\nsave a\n")
    assert "A SAVED does nothing" in invoke("build", app, status=1).stderr


def test_folders_whose_names_begin_alike_do_not_replace_each_other(home, invoke, tmp_path):
    for name in ("homework1", "homework2"):
        folder(tmp_path, name, main_mad=saying(name))
    invoke("build", "homework1")
    assert "--user" in invoke("build", "homework2", status=1).stderr
    assert "HOMEWORK1" in invoke("run", "homewo", "r main").stdout
    result = invoke("build", folder(tmp_path / "mine", "Homework1", main_mad=saying("MINE")))
    assert f"from {tmp_path / 'homework1'}" in result.stderr
    assert "MINE" in invoke("run", "homewo", "r main").stdout
    invoke(*way_back(result))
    assert "HOMEWORK1" in invoke("run", "homewo", "r main").stdout


def test_an_edit_made_under_ctss_is_kept_when_a_build_replaces_it(home, invoke, tmp_path):
    invoke("build", folder(tmp_path, "app", main_mad=saying("FIRST")))
    invoke("put", "app", folder(tmp_path, "edit", main_mad=saying("EDITED")))
    assert "MAIN MAD, which had been changed" in invoke("build", "app").stderr
    assert "EDITED" in max(home.glob("kept/*/main.mad")).read_text()


@pytest.mark.parametrize("has_records", [True, False], ids=["installed today", "installed by 0.1.0"])
def test_replacing_weizenbaums_program_is_said_and_can_be_undone(home, invoke, tmp_path, has_records):
    if not has_records:
        with closing(sqlite3.connect(home / "disks.sqlite")) as store, store:
            store.execute("DELETE FROM labels WHERE name IN ('builds', 'sources', 'originals')")
        shutil.copyfile(home / "disks.sqlite", home / "as-installed.sqlite")
    assert origin("ELIZA") is None and origin("DOCTOR") is None
    result = invoke("build", folder(tmp_path, "eliza", eliza_mad=saying("MINE")))
    assert "replaces what was built in ELIZA from the kit" in result.stderr
    assert origin("ELIZA") == f"built from {tmp_path / 'eliza'}"
    assert str(tmp_path / "eliza") in invoke("eliza", status=1).stderr
    invoke(*way_back(result))
    assert origin("ELIZA") is None


def test_a_new_library_names_the_programs_that_have_the_old_one(home, invoke, tmp_path):
    folder(tmp_path / "all", "app", main_mad=MAIN)
    zlib = folder(tmp_path / "all", "zlib", twice_fap=LIBRARY, make_runcom="fap twice\nupdate 4 twice bss\n")
    invoke("build", zlib)
    invoke("build", "all/app")
    assert "still has" not in invoke("build", zlib).stderr
    (zlib / "twice.fap").write_text(LIBRARY.replace("ALS     1", "ALS     2"))
    assert (
        "APP still has the old TWICE. To give it the new: ctss build --user app"
        in invoke("build", zlib).stderr
    )
    invoke("build", "--user", "app")
    assert "14188" in invoke("run", "app", "r main").stdout


def test_our_program_is_not_ours_once_it_has_been_edited_in_its_account(home, invoke, tmp_path):
    runcom = "mad doctor\nload doctor\nsave doctor\n"
    invoke("put", "doctor", folder(tmp_path, "edit", doctor_mad=saying("MINE"), make_runcom=runcom))
    invoke("build", "--user", "doctor")
    assert origin("DOCTOR") == "built from the files in the account DOCTOR"


def test_a_build_with_no_record_drops_only_the_old_sources_that_it_would_use(home, invoke, tmp_path):
    runcom = "mad main\nfap twice\n"
    invoke("user", "add", "app")
    invoke("put", "app", folder(tmp_path, "old", twice_fap=LIBRARY, own_mad=MAIN, make_runcom=runcom))
    result = invoke("build", folder(tmp_path, "app", main_mad=MAIN, make_runcom=runcom), status=1)
    assert "FAP NOT FOUND" in result.stderr and "A copy is kept" in result.stderr
    assert invoke("get", "app", "own.mad").stdout == MAIN


def cards(*statements):
    return "".join(f"\t{statement}\n" for statement in statements)


def subroutine(name, *statements):
    return cards("EXTERNAL FUNCTION", f"ENTRY TO {name}.", *statements, "F'N", "E'N")


def test_what_would_not_run_as_written_is_refused_all_at_once(system, tmp_path):
    app = folder(tmp_path, "app", a_mad=cards(f"X = {'1 + ' * 14}1000", "Y = X; Z", "P'T $HI!$", "E'M"))
    with pytest.raises(ctss.BuildError) as raised:
        system.build(app)
    assert [(found.line, found.column) for found in raised.value.findings] == [(1, 73), (2, 17), (3, 19)]


def test_a_build_warns_of_slips(system, tmp_path, caplog):
    app = folder(tmp_path, "app", a_mad=cards("X = 5", "X-X+1", "PRINT RESULTS X", "E'M"))
    assert "LENGTH" in system.build(app, user="anna")
    assert "a.mad:2:12: warning: this computes a value" in caplog.text
    assert ("A", "SAVED") in [(file.name1, file.name2) for file in system.files("anna")]


def test_no_other_eliza_stands_in_for_one_that_did_not_build(home, invoke, tmp_path):
    invoke("user", "add", "mine")
    invoke("run", "mine", "r eliza")  # which leaves a link
    mine = folder(tmp_path, "mine", eliza_mad=saying("MY $ OWN"))
    invoke("build", mine, status=1)
    assert "FILE NOT RESTORED" in invoke("run", "mine", "r eliza", status=1).stdout
    (mine / "eliza.mad").write_text(saying("MY OWN"))
    invoke("build", mine)
    assert "MY OWN" in invoke("run", "mine", "r eliza").stdout


def test_many_sources_build_and_their_runcom_works_by_itself(home, invoke, tmp_path):
    names = [f"SUB{n:03}" for n in range(90)]
    files = {f"{name}_mad": subroutine(name) for name in names}
    folder(tmp_path, "app", main_mad=cards(*(f"{name}." for name in names)) + saying("ALL"), **files)
    invoke("build", "app")
    assert "ALL" in invoke("run", "app", "delete main saved", "runcom make", "r main").stdout


def test_a_loaders_error_is_shown_with_its_cure(home, invoke, tmp_path):
    lists = ("NORMAL MODE IS INTEGER", "INITAS.(0)", "TREAD.(LIST.(WORDS), 0)", "E'M")
    runcom = "mad main\nl main (sys) slip\nsave main\n"
    app = folder(tmp_path, "app", main_mad=cards(*lists), make_runcom=runcom)
    said = invoke("build", app, status=1).stderr
    assert "ATTEMPTS TO CHANGE COMMON RELOC" in said and "RUNCOM" not in said
    invoke("run", "app", "r main", status=1)
    assert "ATTEMPTS" in invoke("run", "app", "l main (sys) slip", status=1).stderr
    (app / "main.mad").write_text(cards(*re.search(r"add (.*) and (.*)\.", said).groups(), *lists))
    invoke("build", app)


def test_a_preset_in_common_builds_and_can_be_debugged(system, tmp_path):
    source = cards("N'R", "PROGRAM COMMON SKIP", "VECTOR VALUES SKIP=36", "PRINT RESULTS SKIP", "E'M")
    system.build(folder(tmp_path, "app", a_mad=source))
    with system.debug("app", "a") as debugger:
        assert debugger.execute("print skip")["value"] == 36


def test_an_absolute_program_is_saved(home, invoke, tmp_path):
    source = "\tABS\n\tORG\t100\nGO\tTSX\tSAY,4\n\tPZE\tHI,,1\n\tTSX\tSTOP,4\n"
    source += "SAY\tTIA\t=HWRFLX\nSTOP\tTIA\t=HDORMNT\nHI\tBCI\t1,HELLO\n\tEND\tGO\n"
    assert '"r go"' in invoke("build", folder(tmp_path, "app", go_fap=source)).stderr
    assert "HELLO" in invoke("run", "app", "r go").stdout


def test_loading_may_take_several_commands(home, invoke, tmp_path):
    runcom = "mad top\nmad bell\nncload top (more)\nuse bell\nsave top\n"
    bell = subroutine("BELL", "PRINT COMMENT $DING DONG$")
    folder(tmp_path, "app", top_mad=cards("BELL.", "E'M"), bell_mad=bell, make_runcom=runcom)
    invoke("build", "app")
    assert "DING DONG" in invoke("run", "app", "r top").stdout


def test_the_command_at_which_a_runcom_stopped_is_named(home, invoke, tmp_path):
    app = folder(tmp_path, "app", a_mad=saying("HI"), make_runcom="mad a\nprint no such\nload a\n")
    assert "stopped at `PRINT NO SUCH`" in invoke("build", app, status=1).stderr


def test_the_kits_broken_apenda_is_explained_with_a_cure_that_works(home, invoke, tmp_path):
    make = "mad a (list)\n{}\nload a\nsave a\n"
    app = folder(tmp_path, "app", a_mad=saying("HI"), make_runcom=make.format("apenda all bcd * a"))
    said = invoke("build", app, status=1).stderr
    assert "stopped at `APENDA ALL BCD * A`" in said and "fault is in the kit's APEND" in said
    (app / "make.runcom").write_text(make.format("combin * all bcd a"))
    invoke("build", app)
    assert "$HI$" in invoke("get", "app", "all.bcd").stdout


def test_a_macro_that_replaces_an_operation_is_not_blamed_for_another_fault(home, invoke, tmp_path):
    source = "CALL\tMACRO\tSUB\n\tTSX\tSUB,4\nCALL\tEND\n\tCALL\t$EXIT\n\tEND\n"
    app = folder(tmp_path, "app", a_fap=source, make_runcom="fap a\nfap lost\n")
    assert "(M)" not in invoke("check", app).stdout
    said = invoke("build", app, status=1).stderr
    assert "LOST    FAP NOT FOUND" in said and "(M)" not in said


def test_a_failed_command_is_a_failing_status_and_a_programs_words_are_not(home, invoke, tmp_path):
    said = invoke("run", "guest", "runoff nosuch", "listf", status=1)
    assert "FILES" in said.stdout and "'runoff nosuch' failed" in said.stderr
    invoke("put", "guest", folder(tmp_path, "memo", cards_mad=saying("HI")))
    said = invoke("run", "guest", "rename cards mad cards (memo)", "runoff cards", "", status=1)
    assert "IMPROPER FORMAT" in said.stderr
    invoke("build", folder(tmp_path, "app", a_mad=saying("THE KEY NOT FOUND")))
    invoke("run", "app", "r a", "typset essay", "Dear Joe", "", "file")


def test_a_main_program_with_other_entries_can_be_debugged(system, tmp_path):
    source = "\tENTRY\tSUB\n\tENTRY\t0\n\tCLA\t=5\n\tTSX\t$EXIT,4\nSUB\tTRA\t1,4\n\tEND\n"
    system.build(folder(tmp_path, "app", a_fap=source))
    with system.debug("app", "a") as debugger:
        assert debugger.execute("step")["line"] == 4
