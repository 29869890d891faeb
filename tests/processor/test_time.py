"""What a case cannot say, because it takes time: waits, the timer's period, and the slices of a long run."""

import pytest

from emu7094 import Machine, Stop

TRA, TXI, ENB, RCT = 0o002000_000000, 0o100000_000000, 0o056400_000000, 0o076000_000014
XEC, HPR, UNDEFINED = 0o052200_000000, 0o042000_000000, 0o077700_000000
COUNT_IN_1, COUNT_IN_2 = TXI | 0o1_100000, TXI | 0o1_200000


def started(words, at=0o100):
    machine = Machine()
    for place, word in words.items():
        machine.core[place] = word
    machine.start(at)
    return machine


@pytest.mark.parametrize("at", [0, 0o100, 0o77777])
@pytest.mark.parametrize("operation", [TRA, XEC], ids=["TRA", "XEC"])
def test_a_loop_of_one_instruction_is_a_wait(operation, at):
    machine = started({at: operation | at}, at)
    assert (machine.run(1000), machine.instructions, machine.ic) == (Stop.IDLE, 1, at)


def test_a_wait_is_found_again_after_an_xec():
    machine = started({0o100: XEC | 0o200, 0o200: TRA | 0o300, 0o300: TRA | 0o300})
    assert (machine.run(1000), machine.ic) == (Stop.IDLE, 0o300)


@pytest.mark.parametrize("word", [HPR, UNDEFINED])
def test_a_halt_at_the_top_of_core_is_reported_there(word):
    machine = started({0o77777: word}, 0o77777)
    assert (machine.run(10), machine.halted_at) == (Stop.HALT, 0o77777)
    assert machine._cpu.undefined == (word == UNDEFINED)


def test_the_timer_ticks_once_a_period():
    machine = started({0o100: COUNT_IN_1 | 0o100})
    machine.set_timer(100)
    machine.run(1050)
    assert (machine.ticks, machine.core[5], machine.xr[1]) == (10, 10, 1050)


def timed_program():
    """Counts in register 1, while the timer's trap counts in register 2 and sets the timer again."""
    machine = started(
        {
            0o5: 0o377777_777776,
            0o7: COUNT_IN_2 | 0o300,
            0o100: ENB | 0o200,
            0o101: XEC | 0o202,
            0o102: TRA | 0o101,
            0o200: 0o400000,
            0o201: 0o377777_777776,
            0o202: COUNT_IN_1 | 0o102,
            0o300: 0o050000_000201,  # CLA
            0o301: 0o060100_000005,  # STO
            0o302: RCT,
            0o303: 0o002060_000006,  # TRA*
        }
    )
    machine.set_timer(37)
    return machine


@pytest.mark.parametrize("stride", [1, 7, 100])
def test_a_run_is_the_same_however_it_is_cut_up(stride):
    whole, cut = timed_program(), timed_program()
    whole.run(2100)
    for _ in range(2100 // stride):
        cut.run(stride)
    assert whole.xr[2] == whole.ticks // 2 > 20
    assert (cut.ic, cut.xr, cut.clock, cut.core) == (whole.ic, whole.xr, whole.clock, whole.core)
