"""The 7607's commands, indicators and traps, with tape as the unit."""

import pytest

from emu7094 import Error, Record, Stop, Tape

READ, WRITE = "RTBA 1; RCHA C; TCOA *", "WTBA 1; RCHA C; TCOA *"
ENABLE_COMMAND, ENABLE_CHECK = "MASK: OCT 1", "MASK: OCT 1000000"
TRAP_CELL = 0o12


@pytest.mark.parametrize(
    ("commands", "stored", "records_passed"),
    [
        ("IOCD IN,,2", [1, 2, 0], 1),
        ("IOCD IN,,4", [1, 2, 3, 4, 0], 2),
        ("IOCD 0", [0], 1),
        ("IOCP IN,,1; IOCD IN+2,,1", [1, 0, 2, 0], 1),
        ("IORP IN,,1; IOCD IN+1,,1", [1, 4, 0], 2),
        ("IORP IN,,9; IOCD 0", [1, 2, 3, 0], 1),
        ("IORP 0; IORP 0; IOCD IN,,1", [7, 0], 3),
        ("IOSP IN,,2; IOCD IN+2,,1", [1, 2, 3, 0], 1),
        ("IOSP IN,,9; IOCD IN+4,,1", [1, 2, 3, 0, 4], 2),
        ("IOCP IN,,3; IORP IN+3,,9; IOCD IN+4,,1", [1, 2, 3, 0, 4], 2),  # IORP gets the end of the record
        ("IOCPN IN,,2; IOCD IN+2,,1", [0, 0, 3], 1),
        ("TCH *+2; IOCD 0; IOCD IN,,1", [1, 0], 1),
        ("IOCD* *+1,,1; PZE IN+1", [0, 1, 0], 1),
        ("IOCP IN+1,,0; IOCD IN,,1", [1, 0], 1),
    ],
)
def test_reading(bench, commands, stored, records_passed):
    bench.mount([1, 2, 3], [4, 5, 6], [7, 8, 9])
    bench.run(READ, commands)
    assert bench.words("IN", len(stored)) == stored
    assert bench.drive.position == records_passed
    assert not bench.cpu.io_check | bench.cpu.command_trap | bench.cpu.end_of_file | bench.cpu.tape_check


@pytest.mark.parametrize(
    ("commands", "records"),
    [
        ("IOCD OUT,,3", [[1, 2, 3]]),
        ("IOCP OUT,,1; IOSP OUT+2,,1; IOCD OUT+4,,1", [[1, 3, 5]]),
        ("IORP OUT,,2; IORP OUT+2,,1; IOCD 0", [[1, 2], [3]]),
        ("IOCP OUT,,2; IORP 0; IOCD OUT,,1", [[1, 2], [1]]),
        ("IOCD 0", []),
    ],
)
def test_writing(bench, commands, records):
    bench.run(WRITE, commands)
    assert bench.written == records


def test_a_command_may_be_read_in_before_it_is_obeyed(bench):
    bench.load(READ, "IOCP *+1,,1; PZE")
    bench.mount([2 << 18 | bench.symbols["IN"], 5, 6])
    assert bench.machine.run() is Stop.HALT
    assert bench.words("IN", 3) == [5, 6, 0]


def test_bit_20_sends_words_to_core_b_where_they_wrap_round(bench):
    bench.mount([1, 2, 3])
    bench.run(READ, "OCT 3177777")
    assert [bench.machine.core[place] for place in (0o177777, 0o100000, 0o100001)] == [1, 2, 3]


def test_lch_goes_on_in_the_same_record(bench):
    bench.run("WTBA 1; RCHA C; LCHA C+1; LCHA C+2; TCOA *", "IOCT OUT,,2; IORT OUT+3,,1; IOCD OUT,,1")
    assert bench.written == [[1, 2, 4], [1]]
    assert not bench.cpu.io_check | bench.cpu.command_trap


@pytest.mark.parametrize("code", ["RCHA C", "LCHA C", "WTBA 1; LCHA C", f"{WRITE}; LCHA C", "RDS 513"])
def test_io_check(bench, code):
    bench.run(code, "IOCT OUT,,1")
    assert bench.cpu.io_check


def test_rch_with_no_selection_still_loads_the_registers(bench):
    bench.run("RCHA C; SCHA SAVED", "IOSPN OUT,,5")
    assert bench.words("SAVED", 1) == [
        6 << 33 | bench.symbols["C"] + 1 << 18 | 0o200000 | bench.symbols["OUT"]
    ]


def test_a_select_clears_the_registers(bench):
    bench.run(f"{WRITE}; WTBA 1; SCHA OUT", "IOCD OUT,,1")
    assert bench.words("OUT", 1) == [0]


def test_a_select_with_no_command_passes_a_record(bench):
    bench.mount([1], [2])
    bench.run(f"RTBA 1; {READ}", "IOCD IN,,1")
    assert bench.words("IN", 1) == [2]
    assert not bench.cpu.io_check


def test_a_loop_of_commands_ends_in_an_io_check(bench):
    bench.run(READ, "TCH C")
    assert bench.cpu.io_check


def test_a_tape_mark_stores_nothing_and_is_not_a_command_trap(bench):
    bench.mount([1], None, [2])
    bench.run(READ, "IOCT IN,,5")
    assert bench.words("IN", 2) == [1, 0]
    assert (bench.cpu.end_of_file, bench.cpu.command_trap, bench.drive.position) == (1, 0, 2)


def test_a_missed_lch_traps_once_the_record_is_written(bench):
    bench.machine.core[TRAP_CELL + 1] = 0o076100_000000  # NOP
    bench.run("ENB MASK; WTBA 1; RCHA C; WAIT: TCOA *", f"IOCT OUT,,1; {ENABLE_COMMAND}")
    assert bench.machine.core[TRAP_CELL] == 1 << 18 | bench.symbols["WAIT"]
    assert bench.written == [[1]]


def test_no_trap_breaks_into_a_waiting_select_or_follows_it(bench):
    bench.machine.core[TRAP_CELL + 1] = 0o076100_000000
    bench.run(
        "ENB MASK; WTBA 1; RCHA C; WTBA 1; RCHA C+1; NEXT: TCOA *", f"IOCT OUT,,1; PZE; {ENABLE_COMMAND}"
    )
    assert bench.machine.core[TRAP_CELL] == 1 << 18 | bench.symbols["NEXT"]


def test_a_select_clears_a_command_trap_that_is_not_enabled(bench):
    bench.run(f"{WRITE}; WTBA 1", "IOCT OUT,,1")
    assert not bench.cpu.command_trap


def test_a_tape_check_that_may_trap_stops_the_transfer(bench):
    bench.machine.core[TRAP_CELL + 1] = 0o076100_000000
    bench.mount(Record.from_text("WRONG MODE"))
    bench.run(f"ENB MASK; {READ}", f"IOCD IN,,2; {ENABLE_CHECK}")
    assert bench.machine.core[TRAP_CELL] >> 18 == 2
    assert bench.words("IN", 2) == [0, 0]


def test_rdc_frees_the_channel_and_its_indicators(bench):
    bench.run("BSRA 1; WTBA 1; RDCA; TCOA *; RCHA C", "IOCD OUT,,1")
    assert (bench.cpu.busy, bench.cpu.beginning_of_tape, bench.written) == (0, 0, [])


def test_channels_work_at_the_same_time(timed):
    timed.machine.tape("B1").mount(Tape())
    timed.run("WTBA 1; RCHA C; WTBB 1; RCHB C; TCOA *; TCOB *", "IOCD 0,,1000")
    assert timed.machine.clock * 3.5 == pytest.approx(48_000 + 1000 * 144, rel=0.01)
    assert len(timed.machine.tape("B1").tape.records) == len(timed.written) == 1


def test_a_word_arrives_only_in_its_time(timed):
    timed.mount([7])
    timed.run("RTBA 1; RCHA C; CLA IN; STO SAVED; TCOA *", "IOCD IN,,1")
    assert (timed.words("SAVED", 1), timed.words("IN", 1)) == ([0], [7])


def test_writing_fetches_the_first_word_at_once_and_the_rest_in_time(timed):
    timed.run("WTBA 1; RCHA C; SCHA SAVED; STZ OUT; STZ OUT+1; TCOA *", "IOCD OUT,,3")
    assert timed.words("SAVED", 1)[0] & 0o77777 == timed.symbols["OUT"] + 1
    assert timed.written == [[1, 0, 3]]


def test_a_second_rch_replaces_the_command_and_its_word(timed):
    timed.run("WTBA 1; RCHA C; RCHA C+1; TCOA *", "IOCD OUT,,2; IOCD OUT+5,,1")
    assert timed.written == [[6]]


@pytest.mark.parametrize(("turns", "late"), [(1000, False), (1200, True)])
def test_rch_must_come_within_4_ms_of_a_read_select(timed, turns, late):
    timed.mount([1], [2])
    timed.run(
        f"RTBA 1; AXT 9000,1; TCOA *; TIX *,1,1; RTBA 1; AXT {turns},1; TIX *,1,1; RCHA C", "IOCD IN,,1"
    )
    assert (timed.cpu.io_check, timed.words("IN", 1)) == (late, [0 if late else 2])


def test_load_tape_reads_three_words_and_obeys_the_first(bench):
    tcoa_1, htr_2 = 0o006000_000001, 0o000000_000002
    bench.mount([2 << 18 | 3, tcoa_1, htr_2, 8, 9])
    bench.cpu.select_trap = bench.cpu.enabled = 1
    bench.machine.load_tape()
    assert bench.machine.run() is Stop.HALT
    assert (bench.machine.halted_at, bench.machine.core[3:5].tolist()) == (2, [8, 9])
    assert bench.cpu.select_trap == bench.cpu.enabled == 0


def test_load_tape_needs_a_tape(bench):
    with pytest.raises(Error, match="no tape on B2"):
        bench.machine.load_tape("B2")
    assert not bench.cpu.busy


def test_reset_stops_at_zero_with_the_channel_free(bench):
    bench.load("CLA OUT; AXT 5,1; LFTM; RTBA 2; TCOA *")
    assert bench.machine.run() is Stop.IDLE
    bench.machine.reset()
    machine, cpu = bench.machine, bench.cpu
    assert (machine.halted_at, machine.ac, machine.xr[1], cpu.busy, cpu.floating_trap) == (0, 0, 0, 0, 1)


@pytest.mark.parametrize("instruction_us", [-1, 0.001, 51, float("nan")])
def test_an_absurd_timing_is_refused(timed, instruction_us):
    with pytest.raises(Error, match="Give 1 to 50, or 0"):
        timed.machine.set_device_timing(instruction_us)
