"""With a real kit, which `pytest --kit KIT` names."""

import hashlib
import json
import shutil

import pytest

from ctss._install.fetch import fetch


@pytest.fixture
def kit_copy(kit, tmp_path):
    (tmp_path / "scratch").mkdir()
    return shutil.copytree(fetch(kit, tmp_path / "scratch")[0], tmp_path / "kit")


def test_one_command_goes_from_a_kit_to_weizenbaums_greeting(command, kit_copy, tmp_path):
    archive = shutil.make_archive(tmp_path / "a kit", "zip", kit_copy)
    result = command("eliza", "--kit", archive)
    assert result.stdout.startswith("HOW DO YOU DO . I AM THE DOCTOR")
    assert "Loading tape" in result.stderr
    about = json.loads(command("disk", "info").stdout)
    tape = next(kit_copy.rglob("setup.tap"))
    assert about["source"] == archive
    assert (
        about["sha256"][tape.relative_to(kit_copy).as_posix()]
        == hashlib.sha256(tape.read_bytes()).hexdigest()
    )
    assert sum(path.stat().st_size for path in (tmp_path / "home").rglob("*")) < 20_000_000


def test_installing_again_discards_nothing_unasked(home, command, kit):
    command("user", "add", "ann")
    assert "--replace" in command("install", "--kit", kit, status=1).stderr
    command("eliza", "--kit", kit)
    assert "ANN" in command("user", "list").stdout
    command("install", "--kit", kit, "--replace")
    assert "ANN" not in command("user", "list").stdout
    command("disk", "restore", *(home / "kept").glob("*.sqlite"))
    assert "ANN" in command("user", "list").stdout


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("com1.tap", lambda data: data[:50_000], "com1.tap"),
        ("cmfl01.tap", lambda data: data[: data.index(b"\x8f", 50_000) + 1], "damaged"),
        ("setup.tap", lambda data: data[:2000] + b"\x40" * 60_000 + data[62_000:], "damaged"),
        ("loader.tap", lambda data: b"<html>", "loader.tap"),
        ("eliza.mad", lambda data: data.replace(b"LIMIT=1", b"LIMIT=("), "TRANSLATION ERROR"),
    ],
)
def test_a_bad_kit_leaves_the_system_as_it_was(home, command, kit_copy, name, damage, message):
    path = next(kit_copy.rglob(name))
    path.write_bytes(damage(path.read_bytes()))
    before = (home / "disks.sqlite").read_bytes()
    assert message in command("install", "--kit", kit_copy, "--replace", status=1).stderr
    assert (home / "disks.sqlite").read_bytes() == before
