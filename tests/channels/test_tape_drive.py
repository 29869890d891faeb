"""The 729: motion, parity, and the two ends of the reel."""

import pytest

from emu7094 import Error, Record, Stop, Tape, text_to_words

THREE_FILES = [[1], [2], None, [3], None, [4]]


@pytest.mark.parametrize(
    ("code", "position", "at_beginning"),
    [
        ("BSRA 1", 5, 0),
        ("BSRA 1; BSRA 1", 4, 0),
        ("BSFA 1", 4, 0),
        ("BSFA 1; BSFA 1", 2, 0),
        ("BSFA 1; BSFA 1; BSFA 1", 0, 1),
        ("REWA 1", 0, 0),
        ("REWA 1; BSRA 1", 0, 1),
    ],
)
def test_motion(bench, code, position, at_beginning):
    bench.mount(*THREE_FILES)
    bench.drive.position = 6
    bench.run(code)
    assert (bench.drive.position, bench.cpu.beginning_of_tape) == (position, at_beginning)
    assert not bench.cpu.end_of_file


def test_writing_loses_what_came_after(bench):
    bench.mount(*THREE_FILES)
    bench.run("RTBA 1; WTBA 1; RCHA C; WEFA 1", "IOCD OUT+7,,1")
    assert bench.written == [[1], [8], None]


def test_an_unloaded_drive_keeps_the_channel_until_a_tape_is_mounted(bench):
    bench.load("RUNA 1; RTBA 1; RCHA C; TCOA *", "IOCD IN,,1")
    assert bench.machine.run() is Stop.IDLE
    assert bench.cpu.busy
    bench.mount([9])
    assert bench.machine.run() is Stop.HALT
    assert bench.words("IN", 1) == [9]


@pytest.mark.parametrize(
    ("record", "select", "word", "check"),
    [
        (Record.from_text("A0 "), "RTDA", text_to_words("A0")[0], 0),
        (Record.from_text("A0 "), "RTBA", 0o611220_202020, 1),
        (Record.from_words([0o611220_202020]), "RTDA", text_to_words("A0")[0], 1),
        (Record(bytes([1] * 6), binary=True, flawed=True), "RTBA", 0o010101_010101, 1),
        (Record(bytes([0o17] * 6), binary=False), "RTDA", 0o000017_171717, 1),  # begins like a tape mark
        (Record(bytes([1, 2]), binary=True), "RTBA", 0o010200_000000, 0),
    ],
)
def test_parity_and_translation(bench, record, select, word, check):
    bench.mount(record)
    bench.run(f"{select} 1; RCHA C; TCOA *", "IOCD IN,,1")
    assert (bench.words("IN", 1), bench.cpu.tape_check) == ([word], check)


def test_the_mode_of_writing_is_recorded(bench):
    bench.run("WTDA 1; RCHA C; WTBA 1; RCHA C", "IOCD OUT,,1")
    assert [record.binary for record in bench.drive.tape.records] == [False, True]


@pytest.mark.parametrize(("density", "records"), [("SDHA", 5), ("SDLA", 2)])
def test_writing_past_the_marker_turns_on_end_of_tape(bench, density, records):
    bench.mount(feet=2)  # 400 words and a gap take 5.07 inches at high density, and 12.75 at low
    bench.run(f"{density} 1; MORE: WTBA 1; RCHA C; TCOA *; ETTA; TRA *+2; TRA MORE", "IOCD 0,,400")
    assert len(bench.written) == records


def test_writing_on_regardless_runs_off_the_reel(bench):
    bench.mount(feet=1)
    bench.load("MORE: WEFA 1; TRA MORE")
    assert bench.machine.run(10_000) is Stop.IDLE
    assert len(bench.written) == (1 + 14) * 12 / 3.75
    assert bench.cpu.end_of_tape


def test_a_reel_needs_a_length(timed):
    with pytest.raises(Error, match="2400"):
        timed.drive.mount(Tape(), feet=0)


def test_records_are_a_gap_apart(timed):
    timed.mount(*[[0]] * 101)
    timed.run("RTBA 1; RCHA C; TCOA *", "IOCD IN,,1")
    start = timed.machine.clock
    timed.run("RTBA 1; RCHA C; TCOA *", "IOCDN 0,,100")
    assert (timed.machine.clock - start) * 3.5 == pytest.approx(100 * (10_000 + 144), rel=0.001)


@pytest.mark.parametrize(("wait", "position"), [(25, 6), (2000, 5)])
def test_a_backspace_is_dropped_if_the_channel_is_reset_before_the_tape_moves(bench, wait, position):
    """That is how CTSS asks whether a drive is ready."""
    bench.mount(*THREE_FILES)
    bench.drive.position = 6
    bench.run(f"BSRA 1; AXT {wait},1; TIX *,1,1; RDCA")
    assert bench.drive.position == position
