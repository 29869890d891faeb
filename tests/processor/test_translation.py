"""Translation changes nothing but the speed. The interpreter is the judge."""

import os
import random

import pytest

from emu7094 import CORE_B, Error, Machine, Stop, assemble
from emu7094._conformance.reader import read_cases
from emu7094._conformance.runner import check
from emu7094._cpu import native
from emu7094._cpu.addressing import INDIRECT, MULTIPLE_TAGS, merge_tags, set_nullify
from emu7094._cpu.memory import remap
from emu7094._cpu.state import ADDRESS, WORD
from emu7094._cpu.table import INSTRUCTIONS, Form
from emu7094._cpu.traps import ENABLE_TIMER, TIMER
from tests.machine.programs import load

SEEDS = int(os.environ.get("SEEDS", 16))
BY_NAME = {instruction.mnemonic: instruction for instruction in INSTRUCTIONS}
START, END, DATA_END = 0o400, 0o450, 0o470
COMMON = ["STA", "STD", "SXA", "SXD", "STL", "STT", "TIX", "TXI", "TXH", "AXT", "CLA", "CAL", "CAS", "TSX"]
COMMON += ["XEC"]
OTHERS = ["STR", "DFAD", "DST", *["ENB", "RCT", "SEA", "SEB", "LRI"] * 2]  # those five hold traps off


def forked(machine, setting, monkeypatch):
    monkeypatch.setenv("EMU7094_TRANSLATE", setting)
    twin = machine.fork()
    twin.run(0)  # the switch is read at a machine's first run
    return twin


def loaded(source):
    load(machine := Machine(), source)
    return machine


def random_word(chance, instructions, address):
    """Most stores are into the program itself, and most transfers are short."""
    instruction = BY_NAME[chance.choice(COMMON)] if chance.random() < 0.4 else chance.choice(instructions)
    if instruction.form is Form.SENSE:
        return instruction.word
    name, tag = instruction.mnemonic, chance.choice([0, 0, 0, 0, 1, 2, 4, chance.randrange(8)])
    y = chance.randrange(START, DATA_END)
    if name[0] == "T":
        y = address + chance.choice([-2, 1, 2, 2, 3, 5])
    elif name[0] == "S" and name not in COMMON and chance.random() < 0.8:
        y = chance.randrange(END + 1, DATA_END)
    elif instruction.form is Form.INDEXED or name == "AXT":
        y = chance.randrange(40)
    if instruction.form is Form.MEMORY:
        return instruction.word | (INDIRECT if chance.random() < 0.08 else 0) | tag << 15 | y
    return instruction.word | chance.randrange(4) << 18 | tag << 15 | y


def random_program(chance):
    """Whatever goes astray, or traps, is sent back to the start."""
    translated = [i for i in INSTRUCTIONS if f"step.{i.mnemonic}" in native._load().steps.result()]
    instructions = [*translated, *(BY_NAME[name] for name in OTHERS)]
    machine, base = Machine(), chance.choice([0, CORE_B])
    back = BY_NAME["TIB" if base else "TRA"].word | START
    machine.core[:CORE_B] = memoryview(back.to_bytes(8, "little") * CORE_B).cast("q")
    machine.core[CORE_B:] = memoryview((BY_NAME["TRA"].word | START).to_bytes(8, "little") * CORE_B).cast("q")
    for address in range(START, END):
        machine.core[base + address] = random_word(chance, instructions, address)
    for address in range(END + 1, DATA_END):
        machine.core[base + address] = chance.choice([chance.getrandbits(36), chance.randrange(START, END)])
    machine.start(base + START)
    cpu = machine._cpu
    if base:
        cpu.data_core = chance.choice([0, CORE_B, CORE_B, CORE_B])
        cpu.user_mode = cpu.protection_armed = 1
        cpu.highest = chance.choice([0o400, 0o1000, 0o77400])
        remap(cpu)
    return machine


def disturb(chance, machine):
    """Change the data, and now and then something that a translation may have taken for granted."""
    cpu = machine._cpu
    cpu.ac, cpu.mq, cpu.si = chance.getrandbits(37), chance.getrandbits(36), chance.getrandbits(36)
    cpu.xr[1:] = [chance.choice([0, 1, 2, 5, ADDRESS]) for _ in range(7)]
    cpu.ic = chance.randrange(START, END)
    merge_tags(cpu, chance.choice([0, MULTIPLE_TAGS]))
    match chance.randrange(20):
        case 0 | 1 | 2:
            machine.core[cpu.fetch_core + chance.randrange(START, END)] ^= 1 << chance.randrange(36)
        case 3:
            cpu.transfer_trap = 1
        case 4:
            set_nullify(cpu, 1)
        case 5:
            cpu.relocating, cpu.relocation = 1, 0o400
        case 6:
            cpu.user_mode, cpu.lowest, cpu.highest = 1, chance.choice([0, 0o400]), chance.choice([0, 0o400])
        case 7:
            cpu.data_core ^= CORE_B
        case 8 | 9:
            machine.set_timer(chance.randrange(5, 50))
            machine.core[TIMER], cpu.enabled = WORD - 1, ENABLE_TIMER
        case 10:
            machine.set_authentic_timing()
        case 11:
            cpu.floating_trap = 0
        case 12 | 13 | 14:
            cpu.command_trap, cpu.enabled, cpu.inhibited = 0o377, chance.randrange(2), chance.randrange(2)
    remap(cpu)


def assert_agree(machine, setting, limits, monkeypatch, breakpoints=()):
    """Gives the number of instructions that translations ran."""
    judge, judged = forked(machine, "never", monkeypatch), forked(machine, setting, monkeypatch)
    for each in (judge, judged):
        each.set_breakpoints(breakpoints)
    judge.set_tracing(True)  # so that it takes one instruction at a time, with no short cuts
    for limit in limits:
        until = judge.clock + 2 * limit  # a stray instruction may set a channel going for ever
        assert judged.run(limit, until=until) is judge.run(limit, until=until)
        assert judged.differences(judge) == []
    assert judge._cpu.translated == 0
    return judged._cpu.translated


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_programs_that_modify_themselves(seed, monkeypatch):
    """Each is translated once. Then those translations meet it in other states, and with other words."""
    chance = random.Random(seed)
    program = random_program(chance)
    translated = 0
    for trial in range(60):
        machine = program.fork()
        disturb(chance, machine)
        limits = [chance.randrange(1, 12), chance.randrange(1, 200), 400]
        breakpoints = [machine._cpu.fetch_core + chance.randrange(START, END)] if trial % 4 == 1 else []
        setting, limits = ("always", [150]) if trial < 3 else ("auto", limits)
        translated += assert_agree(machine, setting, limits, monkeypatch, breakpoints)
    assert translated > 0


def test_a_share_of_the_conformance_cases(monkeypatch):
    monkeypatch.setenv("EMU7094_TRANSLATE", "always")
    cases = [case for case in read_cases() if len(case.trials) <= 8][::12]
    assert {case.name: differences for case in cases if (differences := check(case))} == {}


SUBROUTINE = """
        ORG     64
GO      AXT     3000,1
LOOP    SXD     STEP,1
        PXA     0,1
        STA     SHIFT
        TSX     SUB,4
        TIX     LOOP,1,1
        HTR     *
SUB     SXA     BACK,4
STEP    TXI     *+1,2,**
        PXA     0,2
SHIFT   ALS     **
        ACL     SUM
        SLW     SUM
BACK    AXT     **,4
        TRA     1,4
SUM     PZE
        END     GO
"""


def test_stores_into_addresses_and_decrements_stay_in_the_translation(monkeypatch):
    assert assert_agree(loaded(SUBROUTINE), "always", [100_000], monkeypatch) > 0.99 * 13 * 3000


def test_an_indexed_store_into_the_next_word_is_obeyed(monkeypatch):
    machine = loaded("""
        ORG     64
GO      AXT     40,1
LOOP    CAL     NEW
        SLW     NEXT+1,1
NEXT    NOP
        TIX     LOOP,1,1
        HTR     *
NEW     LDQ     NEW
        END     GO
""")
    machine._cpu.xr[1], machine.ic = 60, 65
    machine.core[66] += 4  # while it is being translated, the store stays clear of the program
    assert_agree(machine, "always", [100], monkeypatch)
    machine._cpu.xr[1] = 5
    assert assert_agree(machine, "auto", [4], monkeypatch) == 1
    assert machine.run(4) is Stop.LIMIT and machine.mq == machine.core[70]


EXECUTING = """
        ORG     200
GO      AXT     1000,1
AGAIN   AXT     3,2
LOOP    XEC     TABLE+3,2
        ACL     SUM
        SLW     SUM
        ENB     NONE
        TIX     LOOP,2,1
        TIX     AGAIN,1,1
        HTR     *
TABLE   ALS     1
        ARS     2
        TRA     LOOP+2
SUM     DEC     5
NONE    PZE
        END     GO
"""


def test_an_xec_and_an_enb_stay_in_the_translation(monkeypatch):
    machine = loaded(EXECUTING)
    assert_agree(machine, "always", [50], monkeypatch)
    assert 0.99 * 16_000 < assert_agree(machine, "auto", [100_000], monkeypatch) <= 16_002


@pytest.mark.parametrize("other", ["ALS 7", "CHS", "XEC 210", "STZ 203", "ENB 212", "STR"])
def test_an_xec_finds_what_its_translation_did_not_foresee(other, monkeypatch):
    machine = loaded(EXECUTING)
    assert_agree(machine, "always", [50], monkeypatch)
    [machine.core[209]] = assemble(f"       {other}").words.values()
    machine._cpu.command_trap = 1
    assert assert_agree(machine, "auto", [*range(1, 20), 2000], monkeypatch) > 0


COPYING = """
        ORG     300
GO      AXT     3000,1
LOOP    CAL     3000,1
        SLW     6000,1
        TIX     LOOP,1,1
        HTR     *
        END     GO
"""


def test_a_translation_follows_a_programs_bound_as_it_changes(monkeypatch):
    machine = loaded(COPYING)
    cpu = machine._cpu

    def translated_within(bound, setting):
        cpu.user_mode, cpu.highest = 1, bound
        remap(cpu)
        return assert_agree(machine, setting, [9001], monkeypatch)

    translated_within(0o6000, "always")
    assert translated_within(0o20000, "auto") > 8900
    assert 3 * 1000 < translated_within(0o10000, "auto") < 3 * 1400  # it traps at 10400


def test_a_translation_serves_a_program_before_its_bound_has_grown(monkeypatch):
    machine = loaded(COPYING.replace("300\n", "340\n"))
    for bound, setting in ((0o60000, "always"), (0o20000, "auto")):
        machine._cpu.user_mode, machine._cpu.highest = 1, bound
        remap(machine._cpu)
        assert assert_agree(machine, setting, [9001], monkeypatch) > 8900


def test_a_loop_has_a_translation_for_the_data_of_each_core(monkeypatch):
    machines = [loaded(COPYING.replace("300\n", "320\n")) for _ in range(2)]
    machines[1]._cpu.data_core = CORE_B
    remap(machines[1]._cpu)
    for machine in machines:
        assert_agree(machine, "always", [100], monkeypatch)
    assert all(assert_agree(machine, "auto", [9001], monkeypatch) > 8900 for machine in machines)


def test_a_wrong_setting_is_refused(monkeypatch):
    monkeypatch.setenv("EMU7094_TRANSLATE", "sometimes")
    with pytest.raises(Error, match="auto, always or never"):
        Machine().run(1)
