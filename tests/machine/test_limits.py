"""Files that are wrong or huge are refused by name, in little memory."""

import tracemalloc
import zlib

import pytest
from click.testing import CliRunner

from emu7094 import Console, Error, Machine, Tape, decode_text
from emu7094._cli import main
from emu7094._media.cards import read_deck
from emu7094._snapshot import file as snapshots

HEADING = b"emu7094 snapshot 1\n"
CARD = b"\xc0" + b"\x40" * 159


@pytest.fixture
def path(tmp_path):
    return tmp_path / "wrong"


def peak_mb(work):
    decode_text(b"caf\xe9")
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def refusal(command, path):
    """`command` is a command's name, or what is piped to the console."""
    piped = command.format(path) if "{}" in command else None
    arguments = ["console"] if piped else [*command.split(), str(path)]
    result, used = peak_mb(lambda: CliRunner().invoke(main, arguments, piped, catch_exceptions=False))
    assert result.exit_code == 1 and used < 170 and len(result.stderr) < 1000
    return result.stderr


@pytest.mark.parametrize(
    ("command", "limit"),
    [("run", 10), ("console", 10), ("deck", 20), ("job", 40), ("mount A1 {}", 40), ("restore {}", 128)],
)
def test_a_huge_file(path, command, limit):
    with path.open("wb") as file:
        file.truncate(300 * 10**6)
    assert f"{path} is over {limit} MB" in refusal(command, path)


@pytest.mark.parametrize(
    ("command", "piece", "times", "cause"),
    [
        ("run", b"\n", 6 * 10**6, "over 100,000 lines"),
        ("run", b"\t", 6 * 10**6, "line 1 has over 10,000 characters"),
        ("run", b" ETC 1+1+1+1+1+1+1+1+1+\n", 1000, "ETC takes a line past 10,000"),
        ("console", b"\r", 100_001, "over 100,000 lines"),
        ("deck", b"\n", 19 * 10**6, "over 100,000 cards"),
        ("deck", b"\tA", 9 * 10**6, "line 1: A card has 80 columns"),
        ("deck", CARD, 100_001, "over 100,000 cards"),
        ("deck", b"\xc0\x40", 9 * 10**6, "over 100,000 cards"),
        ("job", b"\0", 39 * 10**6, "over 250,000 records"),
        ("job", b"\x8f", 39 * 10**6, "over 250,000 records"),
    ],
    ids=range(10),
)
def test_a_file_of_too_many_small_things(path, command, piece, times, cause):
    path.write_bytes(piece * times)
    assert cause in refusal(command, path)


def test_a_line_without_end_on_the_consoles_pipe(path):
    assert "over 10,000 characters" in refusal("{}" + "x" * 10**6, path)


@pytest.mark.parametrize(("piece", "times"), [(b" ", 501), (b"0,", 21), (b"[],", 2)], ids=range(3))
def test_a_snapshot_that_expands_too_far(path, piece, times):
    packer = zlib.compressobj(1)
    first, more = (packer.compress(piece * 10**6) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    path.write_bytes(HEADING + first + more * times)
    assert "more than a snapshot may hold" in refusal("restore {}", path)


def test_what_could_not_be_restored_is_not_saved(path, monkeypatch):
    monkeypatch.setattr(snapshots, "_MOST_BYTES", 1000)
    with pytest.raises(Error, match="more than a snapshot may hold"):
        Console(Machine()).execute(f'save "{path}"')
    assert not path.exists()


@pytest.mark.parametrize("card", [b"ABCDEFGHIJ" * 8 + b"\n", b"\xff" + b"\x7f" * 159], ids=["text", "binary"])
def test_a_card_takes_under_a_kilobyte(path, card):
    path.write_bytes(card * 5000)
    (deck, (kept, _)), _ = peak_mb(lambda: (read_deck(path), tracemalloc.get_traced_memory()))
    assert len(deck) == 5000 and kept < 5000 * 1000


def test_a_file_at_its_limit_is_read(path):
    path.write_bytes(b"\n" * 100_000)
    assert len(read_deck(path)) == 100_000
    path.write_bytes(b"\x8f" * 250_000)
    assert len(Tape.read(path).records) == 250_000
