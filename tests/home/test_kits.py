"""All that comes before CTSS boots, on a made-up kit with a program folder, from a working directory."""

import hashlib
import shutil

import pytest

from ctss._errors import KitError
from ctss._home.install.fetch import fetch
from ctss._home.install.kit import FILE_TAPES, PROGRAM_TAPES, Kit
from emu7094 import Record, Tape

NAME = "my kit é"
SOURCE = b"\tEND OF PROGRAM\n"


def write_tape(path, text):
    Tape([Record.from_words([0], False), Record.from_text(text), None]).write(path)


@pytest.fixture
def tapes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tapes := tmp_path / NAME / "tape").mkdir(parents=True)
    for name in (*PROGRAM_TAPES, *FILE_TAPES):
        write_tape(tapes / f"{name}.tap", " M1416SYSDEV")
    (program := tmp_path / NAME / "src" / "hello").mkdir(parents=True)
    (program / "make.runcom").write_text("mad hello\n")
    (program / "hello.mad").write_bytes(SOURCE)
    (tmp_path / "link").symlink_to(NAME)
    (tmp_path / "scratch").mkdir()
    (tmp_path / "linked scratch").symlink_to("scratch")
    return tapes


@pytest.fixture
def read(tmp_path):
    return lambda source: Kit.read(fetch(source, tmp_path / "linked scratch")[0], source)


@pytest.mark.parametrize(
    "source", [NAME, f"{NAME}/", ".", f"~/{NAME}", "link", f"link/../{NAME}", "zip", "tar"]
)
def test_a_kit_is_read_however_its_path_is_written(tapes, read, source):
    if source in ("zip", "tar"):
        source = shutil.make_archive("the kit", source, NAME).rpartition("/")[2]
    kit = read(source)
    digests = {name.removeprefix(f"{NAME}/"): digest for name, digest in kit.digests().items()}
    assert [program.account for program in kit.programs] == ["HELLO"]
    assert digests["src/hello/hello.mad"] == hashlib.sha256(SOURCE).hexdigest()
    assert "tape/com1.tap" in digests and len(digests) == len(PROGRAM_TAPES) + len(FILE_TAPES) + 2


def test_the_command_gets_as_far_as_the_tapes(tapes, invoke):
    result = invoke("eliza", "--kit", NAME, status=1)
    assert "Making the master directory" in result.stderr and "kit is damaged" in result.stderr


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_no_file_is_unpacked_under_the_name_of_a_windows_device(tapes, read, kind):
    kit = read(shutil.make_archive("kit", kind, NAME))
    assert kit.paths["com1"].name == "_com1.tap" and not list(kit.root.rglob("com?.tap"))


def test_an_older_release_is_told_from_a_kit_that_lacks_a_tape(tapes, read):
    (tapes / "sysdev.tap").unlink()
    with pytest.raises(KitError, match=r"lacks sysdev\.tap"):
        read(NAME)
    write_tape(tapes / "quotas.tap", " M1416GUEST ")
    with pytest.raises(KitError, match=r"older release.*1\.0\.8 or later is needed"):
        read(NAME)
