import pytest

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


def test_a_library_is_built_before_the_program_that_loads_it(home, command, tmp_path):
    folder(tmp_path / "all", "app", main_mad=MAIN, make_runcom="mad main\nl main (sys) twice\nsave app\n")
    folder(tmp_path / "all", "zlib", twice_fap=LIBRARY, make_runcom="fap twice\nupdate 4 twice bss\n")
    command("build", tmp_path / "all")
    assert "7094" in command("login", "app", typing="app\nr app\n").stdout


def test_a_missing_command_is_installed_by_the_systems_own_runcom(home, command, tmp_path):
    command("run", "cmfl02", "delete l tssdc.")
    app = folder(
        tmp_path, "app", main_mad=MAIN, twice_fap=LIBRARY, make_runcom="mad main\nfap twice\nl main twice\n"
    )
    assert "MKHUGE" in command("build", app).stderr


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
def test_a_failure_shows_ctsss_own_words(home, command, tmp_path, files, message):
    assert message in command("build", folder(tmp_path, "bad", **files), status=1).stderr
    command("disk", "check")
