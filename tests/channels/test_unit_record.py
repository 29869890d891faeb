"""The card reader, the punch and the printer."""

from datetime import datetime

import pytest

from emu7094 import Stop, words_to_text
from emu7094._media import cards


def rows(text):
    return cards.to_rows(cards.punch(text))


def image(text):
    return "; ".join(f"OCT {word:o}" for word in rows(text))


def test_the_reader_gives_24_words_a_card(bench):
    bench.machine.reader.feed(["FIRST", "SECOND", "THIRD"])
    bench.run("RCDA; RCHA C; TCOA *", "IOCD IN,,48")
    assert bench.words("IN", 48) == rows("FIRST") + rows("SECOND")
    assert len(bench.machine.reader.hopper) == 1


def test_an_empty_reader_gives_end_of_file_every_time(bench):
    bench.run("RCDA; TCOA *; TEFA *+2; HTR *; RCDA; TCOA *")
    assert bench.cpu.end_of_file


def test_after_its_last_deck_the_reader_waits_to_be_fed(bench):
    bench.machine.reader.feed([], last=True)
    bench.load("RCDA; RCDA; RCHA C; TCOA *", "IOCD IN,,24")
    assert bench.machine.run() is Stop.IDLE
    assert bench.cpu.end_of_file
    bench.machine.reader.feed(["MORE"])
    assert bench.machine.run() is Stop.HALT
    assert bench.words("IN", 24) == rows("MORE")


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("IOCD LINE,,24", ["ONE"]),
        ("IOCD LINE,,48", ["ONE", "TWO"]),
        ("IOSP LINE,,24; IOCD 0", ["ONE"]),
        ("IOSP LINE,,24; IOSP LINE,,24; IOCD 0", ["ONE", "ONE"]),
        ("IORP LINE,,48; IOCD 0", ["ONE"]),
        ("IORP 0; IOCD LINE,,24", ["", "ONE"]),
        ("IOCD LINE,,18", ["655"]),  # the digit rows alone
    ],
)
def test_printing_and_punching(bench, commands, lines):
    bench.run("WPRA; RCHA C; WPUA; RCHA C", f"{commands}; LINE: {image('ONE')}; {image('TWO')}")
    assert bench.machine.printer.lines == lines
    assert bench.machine.punch.stacker == [cards.punch(line) for line in lines]


def test_a_select_alone_spaces_the_printer(bench):
    bench.run("WPRA; WPRA")
    assert bench.machine.printer.lines == ["", ""]


def test_hub_9_prints_the_right_half_of_the_line(bench):
    bench.run("WPRA; RCHA C; WPRA; SPRA 9; RCHA C; WPRA; RCHA C", f"IOCD *+1,,24; {image('HALF')}")
    assert bench.machine.printer.lines == ["HALF".ljust(72) + "HALF", "HALF"]


def test_binary_printing_makes_a_line_of_ones_from_two_words(bench):
    bench.run("WPBA; RCHA C", "IOCD *+1,,4; OCT 500000000000,0,0,400000000000")
    assert bench.machine.printer.lines == ["1 1", " " * 36 + "1"]


def test_the_printer_echoes_its_digit_rows(bench):
    commands = """IOCP LINE,,18; IOCP IN+20,,2; IOCP LINE+18,,2; IOCP IN+18,,2; IOCP LINE+20,,2;
                  IOCP IN,,2; IOCP LINE+22,,2; IOCD IN+2,,16"""
    bench.run("RPRA; RCHA C; TCOA *", f"{commands}; LINE: {image('9A8.3*4')}")
    column = [1 << 35 - n for n in range(7)]
    left = dict(zip([9, 8, 7, 6, 5, 4, 3, 2, 1, 83, 84], bench.words("IN", 22)[::2], strict=True))
    assert {row: word for row, word in left.items() if word} == dict(
        zip([9, 1, 8, 83, 3, 84, 4], column, strict=True)
    )
    assert bench.machine.printer.lines == ["9A8.3*4"]


@pytest.mark.parametrize("select", ["WRS 721", "RDS 737", "RCDB"])
def test_a_unit_that_cannot_do_it_gives_an_io_check(bench, select):
    bench.run(select)
    assert (bench.cpu.io_check, bench.cpu.busy) == (1, 0)


@pytest.mark.parametrize(("select", "a_minute"), [("RCDA", 250), ("WPUA", 100), ("WPRA", 150)])
def test_rated_speeds(timed, select, a_minute):
    timed.machine.reader.feed([""] * a_minute)
    timed.run(f"{select}; RCHA C; TCOA *", f"IOCDN 0,,{24 * a_minute}")
    assert timed.machine.clock * 3.5e-6 == pytest.approx(60, abs=0.2)


def test_the_chronolog_answers_as_a_tape(bench):
    bench.machine.add_chronolog("A7", datetime(1966, 1, 31, 9, 5, 59))
    bench.run("RTDA 7; RCHA C; TCOA *", "IORT IN,,2")
    assert words_to_text(bench.words("IN", 2)) == "013109055900"
