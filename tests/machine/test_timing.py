"""Memory cycles, and the real machine's times. All of it is emulated time."""

import random
import statistics

import pytest

from emu7094 import CORE_B, CYCLE_US, INSTRUCTION_US, Disks, Machine, Module, Stop, text_to_words
from emu7094._cpu.table import INSTRUCTIONS, Form
from tests.machine.programs import load, on_cards
from tools import cycle_table


def load_at_64(machine, statements):
    return load(machine, on_cards(f"ORG 64; {statements}"))


def authentic():
    machine = Machine()
    machine.set_authentic_timing()
    return machine


def milliseconds(machine):
    before = machine.clock
    machine.start(64)
    assert machine.run(1_000_000) is Stop.HALT
    return (machine.clock - before) * INSTRUCTION_US / 1000


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        ("CLA 0", 2),
        ("CLA* 0", 3),
        ("TRA* 0", 2),
        ("XEC *+1; CLA 0", 3),
        ("XEC *+1; XEC *+1; CLA 0", 4),
        *[(f"LGR {places}", cycles) for places, cycles in ((0, 2), (16, 2), (17, 3), (28, 3), (29, 4))],
        ("RQL 36", 4),
        ("CRQ 0,,6", 8),
        ("MPY 0", 2),
        ("MPY *+1; DEC 3", 5),
        ("VLM *+1,,12; DEC 3", 3),
        ("DVP 0", 3),
        ("DVP *+1; DEC 3", 8),
        ("FAD *+1; OCT 400000000", 3),
        ("FAD *+1; OCT 1", 5),
        ("FAD *+1; OCT 100000", 3),  # normalized by 11 places, and then by 12
        ("FAD *+1; OCT 40000", 4),
        ("UFA *+1; OCT 13400000000", 3),  # aligned by 11 places, and then by 12
        ("UFA *+1; OCT 14400000000", 4),
        ("UFA *+1; OCT 1", 3),
        ("FAD *+1; DEC 1.", 7),
        ("FMP 0", 2),
        ("FMP *+1; DEC 1.", 5),
    ],
)
@pytest.mark.parametrize("plain", ["0", "1"], ids=["compiled", "plain"])
def test_cycles_depend_on_the_operands(source, cycles, plain, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", plain)
    machine = Machine()
    load_at_64(machine, source)
    machine.run(1)
    assert machine.cycles == cycles


def test_every_instruction_keeps_within_what_it_declares():
    chance, machine = random.Random(1), Machine()
    for instruction in INSTRUCTIONS:
        if instruction.mnemonic == "XEC":
            continue
        seen = set()
        count_bits = {Form.COUNTED: 5, Form.CONVERT: 8}.get(instruction.form, 0)
        for _ in range(400 if instruction.cycles.most > instruction.cycles.least else 2):
            machine.reset()
            y = 0 if instruction.form is Form.SENSE else 0o1000 + 2 * chance.randrange(128)
            words = (chance.getrandbits(36) >> chance.choice((0, 0, 0, 9, 30, 36)) for _ in range(4))
            machine.ac, machine.mq, machine.core[y], machine.core[y + 1] = words
            machine.core[64] = instruction.word | chance.getrandbits(count_bits) << 18 | y
            before = machine.cycles
            machine.start(64)
            machine.run(1)
            seen.add(machine.cycles - before)
        assert instruction.cycles.least == min(seen), instruction.mnemonic
        assert max(seen) <= instruction.cycles.most, instruction.mnemonic


def test_the_manuals_table_is_made_from_the_declarations():
    """Run `python -m tools.cycle_table`."""
    assert cycle_table.table() in cycle_table.PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("source", "expected"),
    [("AXT 4500,4; TIX *,4,1; HTR *", 9), ("AXT 20000,4; RQL 36; TIX *-1,4,1; HTR *", 200)],
)
def test_ctsss_delay_loops_take_the_time_that_it_says(source, expected):
    flat, real = Machine(), authentic()
    load_at_64(flat, source), load_at_64(real, source)
    assert milliseconds(real) == pytest.approx(expected, abs=0.01)
    milliseconds(flat)
    assert flat.cycles * CYCLE_US / 1000 == pytest.approx(expected, abs=0.01)
    assert flat.clock == flat.instructions


def test_the_timer_keeps_true_time_whenever_timing_becomes_authentic():
    machine = Machine()
    load_at_64(machine, "CRQ 0,,255; TRA *-1")
    machine.set_timer(20_000_000)
    machine.run(1000)
    machine.set_authentic_timing()
    cut, before = machine.fork(), machine.cycles
    machine.run(until=machine.clock + 285_800)
    assert (machine.ticks, (machine.cycles - before) * CYCLE_US) == (60, pytest.approx(1e6, rel=0.001))
    while cut.instructions < machine.instructions:
        cut.run(1)
    assert cut.differences(machine) == []


def with_drums(source):
    machine = authentic()
    machine.add_drums("G")
    load_at_64(machine, source)
    return machine


def test_the_fast_drum_moves_a_whole_core_in_a_quarter_of_a_second():
    at_once = with_drums(f"RDS 3800; RCHG C; TCOG *; HTR *; C: PZE 0,,1; OCT {0o77777 << 18 | CORE_B:o}")
    by_sectors = with_drums(
        "AXT 16,1; L: RDS 3800; RCHG C; TCOG *; CLA C; ADD S; STO C; TIX L,1,1; HTR *;"
        "S: PZE 2048; C: PZE 0,,1; IOCD 4096,,2048"
    )
    assert [milliseconds(at_once), milliseconds(by_sectors)] == pytest.approx([250, 250], rel=0.1)


def test_a_channel_takes_a_cycle_from_the_processor_for_each_word():
    machine = with_drums("RDS 3800; RCHG C; AXT 30000,1; TIX *,1,1; HTR *; C: PZE 0,,1; IOCD 4096,,4096")
    assert milliseconds(machine) * 1000 == pytest.approx((machine.cycles + 4096) * CYCLE_US, abs=4)


def on_disk(module, words):
    """A machine that seeks and then reads. Gives a function of the two orders, which returns the time."""
    machine = authentic()
    machine.add_disks("C", Disks({0: module}))
    symbols = load_at_64(
        machine,
        f"RSCC C; ENB M; TRA *; M: PZE 4; C: CTL O; WTR *; R: LIPT *+1; CTLR O+2;"
        f"OCT {0o50 << 30 | words << 18 | CORE_B:o}; TWT 0; O: BSS 4; ORG 15; HTR *; ORG 39; TCH R",
    )

    def transfer(*orders):
        for n, word in enumerate(text_to_words("".join(order.ljust(12, "0") for order in orders))):
            machine.core[symbols["O"] + n] = word
        return milliseconds(machine)

    return transfer


def test_the_7320_moves_a_whole_core_in_little_over_a_second():
    assert 1000 < on_disk(Module.ibm_7320((465,)), 32767)("80000000", "85000000") < 1250


def test_a_cylinder_of_the_1302_is_read_in_the_time_that_ibm_gives():
    per_track = on_disk(Module.ibm_1302((975,)), 975 * 33)("80000000", "85000000") / 33
    assert 40 * per_track == pytest.approx(1300, rel=0.05)


def test_a_record_of_the_1302_at_random():
    def addresses(access, track):
        return [0, *(text_to_words(f"{track:04}{record}0")[0] for record in "099199")]

    chance, transfer = random.Random(1), on_disk(Module.ibm_1302((435, 31, 14, 435, 16, 1), addresses), 435)
    places = [(chance.randrange(10_000), chance.randrange(2)) for _ in range(2000)]
    times = [transfer(f"8000{track:04}", f"8200{track:04}{record}") for track, record in places]
    assert statistics.mean(times) == pytest.approx(180, rel=0.1)
    assert 14 < min(times) < 50 and max(times) < 180 + 34 + 15


def test_each_typewriter_prints_at_its_own_rate():
    machine = authentic()
    control = machine.add_typewriters("E")
    first, second = control.dial(5), control.dial(6)
    second.set_rate(5)
    letters = ";".join(["OCT 017501750175"] * 10)
    load_at_64(
        machine,
        f"RSCE C; TRA *; C: CTLWN; CPYD X,,11; CTLWN; CPYD Y,,3; TWT 0;"
        f"Y: OCT 200600060175,017501750175,017501750175; X: OCT 200500360175; {letters}",
    )
    machine.run(until=round(1.01e6 / INSTRUCTION_US))
    assert (first.read(), first.is_printing) == ("A" * 15, True)
    assert (second.read(), second.is_printing) == ("A" * 5, True)
    assert machine.run() is Stop.IDLE
    assert (first.read(), machine.clock * INSTRUCTION_US) == ("A" * 15, pytest.approx(2e6, rel=0.001))
