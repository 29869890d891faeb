"""The cache. Mostly the compiler is stood in for by its real output, to keep these quick."""

import marshal
import os
import subprocess
import sys

import pytest

from emu7094 import Cache, Error, _cache
from emu7094._cpu import host, native
from emu7094._cpu.code_cache import CORE, CodeCache


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("key", ["", "con", "../Up", "x" * 5000, "\udc80 \u0141\0"], ids=range(5))
def test_any_key_gives_back_its_own_bytes(home, key):
    cache = Cache()
    assert cache.read(key) is None
    cache.write(key, b"")
    cache.write(key + "x", b"other")
    assert (Cache().read(key), Cache().read(key + "x")) == (b"", b"other")
    assert os.name == "nt" or (home / "made").stat().st_mode & 0o77 == 0


def test_a_change_to_any_file_of_the_code_misses(home, tmp_path):
    (deep := tmp_path / "package" / "deep").mkdir(parents=True)
    (deep / "__pycache__").mkdir()
    (deep / "table.txt").write_text("1")

    def is_missed_after(change):
        Cache(deep.parent).write("key", b"kept")
        change()
        _cache._digest_of_folder.cache_clear()
        return Cache(deep.parent).read("key") is None

    assert not is_missed_after((deep / "__pycache__" / "a.pyc").touch)
    assert is_missed_after(lambda: (deep / "table.txt").write_text("2"))
    assert is_missed_after(lambda: (deep / "table.txt").rename(deep / "other.txt"))
    assert Cache().read("key") is None


def test_one_budget_drops_what_has_gone_longest_unused_and_nothing_of_the_users(home, tmp_path, monkeypatch):
    (home / "decks").mkdir(parents=True)
    (home / "decks" / "9m01.dck").write_bytes(bytes(500_000))
    monkeypatch.setattr(_cache, "MOST_BYTES", 350_000)
    caches = {"a": Cache(), "b": CodeCache(), "c": Cache(tmp_path / "none"), "d": Cache()}
    for age, key in enumerate("abc"):
        caches[key].write(key, bytes(100_000))
        os.utime(caches[key]._file(key), (age, age))
    caches["a"].read("a")
    caches["d"].write("d", bytes(100_000))
    caches["d"].write("too large", bytes(400_000))
    assert [key for key, cache in caches.items() if cache.read(key)] == ["a", "c", "d"]
    assert len([*home.glob("made/*")]) == 2 and (home / "decks" / "9m01.dck").exists()


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    native.copy_core(tmp_path / "spare")
    parts, calls = marshal.loads(CodeCache().read(CORE)), []
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(native, "_compile", lambda: calls.append(1) or iter(parts))

    def load():
        native._load.__wrapped__().steps.result()
        return len(calls)

    return load


def test_it_compiles_once_for_each_kind_of_host(compiles, monkeypatch):
    assert (compiles(), compiles()) == (1, 1)
    monkeypatch.setattr(host, "description", lambda: "another processor")
    assert (compiles(), compiles()) == (2, 2)


def test_a_damaged_file_is_compiled_again(compiles):
    compiles()
    CodeCache().core_file.write_bytes(CodeCache().core_file.read_bytes()[:-100])
    assert (compiles(), compiles()) == (2, 2)


def test_a_start_waits_for_another_that_is_loading(compiles, monkeypatch):
    compiles()
    (mark := CodeCache().core_file.with_name("other.loading")).touch()
    monkeypatch.setattr("time.sleep", lambda _: mark.unlink())
    assert compiles() == 1 and not mark.exists()


def test_a_core_that_cannot_be_loaded_ends_only_one_start(compiles, monkeypatch):
    CodeCache().write(CORE, marshal.dumps(([b"\x7fELF" + bytes(99)], {})))
    command = [sys.executable, "-c", "import emu7094; emu7094.Machine().run(1)"]
    assert subprocess.run(command, capture_output=True, timeout=60).returncode
    monkeypatch.setattr("emu7094._cpu.code_cache._LONGEST_LOAD", 0)
    assert (compiles(), compiles()) == (1, 1)


def test_it_runs_with_nowhere_to_keep_the_core(compiles, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert (compiles(), compiles()) == (1, 2)


def test_a_program_that_ends_at_once_still_leaves_the_whole_core(tmp_path):
    command = [sys.executable, "-c", "import emu7094; print(emu7094.Machine().run(1).name)"]
    environment = os.environ | {"EMU7094_CACHE": str(tmp_path)}
    first, second = (
        subprocess.run(command, env=environment, capture_output=True, text=True, timeout=150)
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "HALT\n"
    assert first.stderr.startswith("Compiling") and not second.stderr


def test_a_compiler_that_fails_is_quoted(tmp_path, monkeypatch):
    def start_module(name, **options):
        return subprocess.Popen([sys.executable, "-c", "raise SystemExit('no LLVM')"], **options)

    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path))
    monkeypatch.setattr(host, "start_module", start_module)
    with pytest.raises(Error, match=r"Reinstall emu7094\. It said:\nno LLVM"):
        native._load.__wrapped__()
