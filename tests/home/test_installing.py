"""With a real kit, which `pytest --kit=KIT`, $CTSS_KIT or the cache folder names."""

import hashlib
import json
import shutil

import pytest

from ctss._home.install.fetch import fetch


@pytest.fixture
def kit_copy(kit, tmp_path):
    (tmp_path / "scratch").mkdir()
    return shutil.copytree(fetch(kit, tmp_path / "scratch")[0], tmp_path / "kit")


def test_one_command_goes_from_a_kit_beside_the_clone_to_weizenbaums_greeting(
    command, kit_copy, tmp_path, monkeypatch
):
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")
    result = command("eliza", "--kit", "../kit")
    assert result.stdout.startswith("HOW DO YOU DO . I AM THE DOCTOR")
    assert "Loading tape" in result.stderr and "column 73" not in result.stderr
    about = json.loads(command("disk", "info").stdout)
    tape = next(kit_copy.rglob("setup.tap"))
    assert about["source"] == str(kit_copy)
    assert (
        about["sha256"][tape.relative_to(kit_copy).as_posix()]
        == hashlib.sha256(tape.read_bytes()).hexdigest()
    )
    assert sum(path.stat().st_size for path in (tmp_path / "home").rglob("*")) < 20_000_000


def test_installing_again_discards_nothing_unasked(home, invoke, kit):
    invoke("user", "add", "ann")
    assert "--replace" in invoke("install", "--kit", kit, status=1).stderr
    invoke("eliza", "--kit", kit)
    assert "ANN" in invoke("user", "list").stdout


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("com1.tap", lambda data: data[:50_000], "com1.tap"),
        ("cmfl01.tap", lambda data: data[: data.index(b"\x8f", 50_000) + 1], "damaged"),
        ("setup.tap", lambda data: data[:2000] + b"\x40" * 60_000 + data[62_000:], "damaged"),
        ("loader.tap", lambda data: b"<html>", "loader.tap"),
        ("eliza.mad", lambda data: data.replace(b"LIMIT=1", b"LIMIT=("), "eliza.mad:"),
    ],
)
def test_a_bad_kit_leaves_the_system_as_it_was(home, invoke, kit_copy, name, damage, message):
    path = next(kit_copy.rglob(name))
    path.write_bytes(damage(path.read_bytes()))
    before = (home / "disks.sqlite").read_bytes()
    assert message in invoke("install", "--kit", kit_copy, "--replace", status=1).stderr
    assert (home / "disks.sqlite").read_bytes() == before
