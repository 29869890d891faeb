"""`emu7094 deck` and `emu7094 job`, and the checking of decks, on programs of our own."""

from dataclasses import replace

import pytest

from emu7094 import Error, Record, Tape
from emu7094._assembler.assembly import assemble
from emu7094._batch.diagnostics import DECKS, Deck, check_deck, check_decks
from emu7094._media import cards
from tests.machine.programs import on_cards

HELLO = "; ".join(f"OCT {word:o}" for word in cards.to_rows(cards.punch("HELLO")))
PRINT = f"WPRA; RCHA *+2; TRA *+26; IOCD *+1,,24; {HELLO}"  # fills 2 to 35


def self_loading(code):
    """Words that a load key reads in, and that run `code` from 2."""
    words = list(assemble(on_cards(f"PZE; TCOA 1; {code}")).words.values())
    return [len(words) - 3 << 18 | 3, *words[1:]]


@pytest.fixture
def punch(tmp_path):
    def make(code):
        words = self_loading(code)
        deck = [cards.from_rows(words[start : start + 24]) for start in range(0, len(words), 24)]
        cards.write_deck(tmp_path / "ours.dck", deck)
        return tmp_path / "ours.dck"

    return make


def test_a_deck_prints_and_halts(emu7094, punch):
    result = emu7094("deck", punch(f"{PRINT}; HTR *"))
    assert result.stdout == "HELLO\n"
    assert result.stderr.startswith("Halted at 00036 after")


def test_json_has_just_the_four_fields_and_waits_for_the_last_line(emu7094, punch):
    result = emu7094("deck", punch(f"{PRINT}; HTR *"), "--stop-at", "36", "--json")
    assert 0 < result.pop("instructions") < 20
    assert result == {"stop": "address", "ic": "00036", "printed": ["HELLO"]}


@pytest.mark.parametrize(
    ("options", "ic"),
    [
        ("", "00002"),
        ("--starts 2", "00004"),
        ("--at 3 start", "00002"),
        ("--at 2 start --starts 1", "00004"),
        ("--starts 1 --start-at 5", "00005"),
        ("--at 2 go=5", "00005"),
        ("--at 2 3=002000000005", "00005"),
        ("--at 2 0=002000000005,reset", "00005"),
    ],
)
def test_halts_are_answered(emu7094, punch, options, ic):
    result = emu7094("deck", punch("HTR 3; HTR 4; HTR 5; HTR 5"), *options.split(), "--json")
    assert (result["stop"], result["ic"]) == ("halt", ic)


@pytest.mark.parametrize(
    ("options", "ic"),
    [("", "00003"), ("--switch 2", "00007"), ("--switch 2 --keys 400000000000", "00006")],
)
def test_switches_and_keys(emu7094, punch, options, ic):
    deck = punch("SWT 2; HTR *; ENK; TQP *+2; HTR *; HTR *")
    assert emu7094("deck", deck, *options.split(), "--json")["ic"] == ic


def test_the_limit_counts_instructions(emu7094, punch):
    result = emu7094("deck", punch("NOP; TRA *-1"), "--limit", 7_000_001, "--json")
    assert (result["stop"], result["instructions"]) == ("limit", 7_000_001)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("TRA *", "nothing can end its wait"),
        ("RCDA; TRA *-1", "the card reader is empty"),
        ("RUNB 3; WTBB 3; TCOB *", "tape B3 is not ready"),
        ("WPUA; RCHA *+2; HTR *; IORP 0; TCH *-1", "go on for ever"),
    ],
)
def test_a_wait_that_cannot_end_is_explained(emu7094, punch, code, reason):
    assert reason in emu7094("deck", punch(code)).stderr
    assert emu7094("deck", punch(code), "--json")["stop"] == "limit"


def test_punched_cards_and_tapes_are_kept(emu7094, punch, tmp_path):
    deck = punch(f"WPUA; RCHA 8; WTBB 2; RCHB 8; RUNB 2; HTR *; IOCD *+1,,24; {HELLO}")
    emu7094("deck", deck, "--punch", tmp_path / "out", "--save", f"B2={tmp_path / 'b2'}")
    assert cards.read_deck(tmp_path / "out") == [cards.punch("HELLO")]
    assert Tape.read(tmp_path / "b2").records == [Record.from_words(cards.to_rows(cards.punch("HELLO")))]


def test_a_job_copies_its_input_to_its_listing(emu7094, tmp_path):
    code = "RTDA 2; RCHA 11; TCOA *; TEFA 10; WTDA 3; RCHA 11; TCOA *; TRA 2; HTR *; IOCD 100,,14"
    Tape([Record.from_words(self_loading(code)), None]).write(tmp_path / "copy", format="simh")
    (tmp_path / "text").write_text(" one\n0two\n")
    options = ["--input", f"A2={tmp_path / 'text'}", "--list", "A3"]
    assert emu7094("job", tmp_path / "copy", *options).stdout == "ONE\n\nTWO\n"


@pytest.mark.parametrize(
    ("options", "status", "complaint"),
    [
        ("--stop-at 8", 2, "octal number from 0 to 77777"),
        ("--keys 1000000000000", 2, "octal number"),
        ("--switch 7", 2, "1<=x<=6"),
        ("--tape A1", 2, "a drive and a file"),
        ("--tape Z1=x", 1, "no tape drive"),
        ("--tape A1=missing", 1, "Cannot read the tape"),
        ("--list A11", 1, "no tape drive"),
        ("--at 2 dance", 1, "not an action"),
        ("--timing 700", 1, "Give 1 to 50"),
    ],
)
def test_bad_options_are_explained(emu7094, punch, options, status, complaint):
    assert complaint in emu7094("deck", punch("HTR *"), *options.split(), status=status).stderr


def test_bad_files_are_explained(emu7094, tmp_path):
    (tmp_path / "empty").touch()
    assert "Cannot read the deck" in emu7094("deck", tmp_path / "missing", status=1).stderr
    assert "has no cards" in emu7094("deck", tmp_path / "empty", status=1).stderr
    assert "binary record" in emu7094("job", tmp_path / "empty", status=1).stderr


@pytest.mark.parametrize(
    ("change", "passed", "detail"),
    [
        ({}, True, "Reached 00037"),
        ({"halts": ""}, False, "Halted at 00036"),
        ({"halts": "36 40"}, False, "did not halt at 00040"),
        ({"lines": 2}, False, "should print 2 lines"),
        ({"last_line": "GOODBYE"}, False, "HELLO"),
        ({"name": "absent"}, None, "absent.dck"),
    ],
)
def test_a_deck_is_judged_by_its_exit_halts_and_printing(punch, change, passed, detail):
    deck = replace(Deck("ours", 0o37, 1, "HELLO", "36"), **change)
    result = check_deck(deck, punch(f"{PRINT}; HPR; HTR *").parent)
    assert result.passed is passed
    assert detail in result.detail


def test_a_folder_may_lack_decks_or_hold_bad_ones(tmp_path):
    (tmp_path / "9m02a.dck").write_bytes(b"\x80")
    results = {result.name: result.passed for result in check_decks(tmp_path)}
    assert results == {deck.title: False if deck.name == "9m02a" else None for deck in DECKS}
    with pytest.raises(Error, match="There is no folder"):
        list(check_decks(tmp_path / "missing"))
