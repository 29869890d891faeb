"""Systems that earlier releases stored. Their sources come from the repository's history."""

import io
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import ctss
from ctss._disk.names import FileName
from ctss._home import upgrades
from ctss._home.building.build import build
from ctss._programs.folder import ProgramFolder
from emu7094 import words_to_text

ROOT = Path(__file__).parents[2]
PROGRAM = FileName("DOCTOR", "SAVED")


@pytest.fixture(scope="module")
def first_release(pristine, tmp_path_factory):
    """A system with the DOCTOR of 0.1.0, which kept no record of what it had built."""
    folder = tmp_path_factory.mktemp("first")
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", "--format=zip", "6c37260", "eliza_src"], cwd=ROOT, capture_output=True
    )
    if not archive or archive.returncode:
        pytest.skip("upgrading the first release's DOCTOR: the checkout has no history")
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as sources:
        sources.extractall(folder)
    home = shutil.copytree(pristine, folder / "home")
    with ctss.System(home) as system:
        build(system._service, ProgramFolder.read(folder / "eliza_src", "DOCTOR"))
    with closing(sqlite3.connect(home / "disks.sqlite")) as store, store:
        store.execute("DELETE FROM labels WHERE name IN ('builds', 'sources', 'originals')")
    shutil.copyfile(home / "disks.sqlite", home / "as-installed.sqlite")
    shutil.rmtree(home / "kept", ignore_errors=True)
    return home


@pytest.fixture
def use_first(first_release, tmp_path, monkeypatch):
    """Does some work on a copy of that system, without upgrading its DOCTOR."""
    shutil.copytree(first_release, tmp_path / "home")

    def use(work):
        with monkeypatch.context() as patch:
            patch.setattr(upgrades, "_OUTDATED", ())
            with ctss.System() as system:
                return work(system)

    return use


@pytest.mark.parametrize("is_edited", [False, True])
def test_our_outdated_program_is_rebuilt_once(use_first, invoke, is_edited):
    def work(system):
        system.put("doctor", ".TAPE.", "300", "(MINE)\n(NONE ((0) (GO ON)))\n()\n")
        if is_edited:
            system.put("doctor", "answer", "mad", "          R MY NOTES\n")

    use_first(work)
    assert "Rebuilding DOCTOR" in invoke("ls", "doctor").stderr
    assert not invoke("disk", "check").stderr
    with ctss.System() as system:
        assert "DOCTOR" not in system._service.catalog().foreign
        assert "+AGAIN" in words_to_text(system._service.read("v01", PROGRAM))
        assert system.eliza(300, version=1966).greeting == "MINE"
        today = (ROOT / "eliza_src" / "answer.mad").read_text()
        assert system.get("doctor", "answer", "mad") == ("          R MY NOTES\n" if is_edited else today)


def test_a_users_own_program_is_left_alone(use_first, invoke, tmp_path):
    def work(system):
        (tmp_path / "doctor.mad").write_text(f"{'':11}PRINT COMMENT $MINE$\n{'':11}END OF PROGRAM\n")
        build(system._service, ProgramFolder.read(tmp_path / "doctor.mad"))

    use_first(work)
    result = invoke("run", "visitor", "r doctor")
    assert "MINE" in result.stdout and "Rebuilding" not in result.stderr
