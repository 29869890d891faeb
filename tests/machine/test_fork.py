"""A machine is a value: forks are equal, independent, and the same however they are run or watched."""

import copy
import gc
import pickle
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from emu7094 import CORE_B, Disks, Error, KeyFrame, Machine, Module, Stop
from tests.busy_machine import EVERYTHING, busy_machine, finish
from tests.machine.programs import load

MODULES = {0: Module.ibm_1302((3,))}
TIMINGS = pytest.mark.parametrize("timed", [False, True, "authentic"], ids=["instant", "timed", "authentic"])


def started(source):
    machine = Machine()
    return machine, load(machine, source)


@TIMINGS
def test_a_fork_at_any_moment_ends_as_the_original_does(timed):
    chance, whole = random.Random(1), busy_machine(timed)
    finish(whole)
    for _ in range(40):
        original = busy_machine(timed)
        original.run(chance.randrange(whole.instructions))
        if timed:
            original.run(5, until=min(original.clock + chance.randrange(20_000), whole.clock - 1))
        fork, untouched = original.fork(), original.fork()
        finish(fork)
        assert original.differences(untouched) == [] != original.differences(fork)
        finish(original)
        assert fork.differences(original) == [] == fork.differences(whole)


@TIMINGS
def test_a_pickled_machine_ends_as_the_original_does(timed):
    original = busy_machine(timed)
    original.run(25)
    twin = pickle.loads(pickle.dumps(original))
    assert twin.differences(original) == []
    finish(twin)
    finish(original)
    assert twin.differences(original) == []


@TIMINGS
def test_a_machine_restored_from_its_difference_ends_as_the_original_does(timed):
    chance, whole, key_frame = random.Random(2), busy_machine(timed), KeyFrame(first := busy_machine(timed))
    finish(whole)
    for _ in range(20):
        (fork := first.fork()).run(chance.randrange(whole.instructions))
        difference = key_frame.difference(fork)
        for restored in (key_frame.restored(difference), key_frame.restored(difference)):
            assert restored.differences(fork) == []
            finish(restored)
            assert restored.differences(whole) == []
    assert first.differences(busy_machine(timed)) == []


@pytest.mark.parametrize("count", [0, 1, 4000, 4001, 2 * CORE_B])
def test_a_difference_grows_with_the_words_that_have_changed(count):
    chance, key_frame, fork = random.Random(count), KeyFrame(first := Machine()), first.fork()
    for place in chance.sample(range(2 * CORE_B), count):
        fork.core[place] = chance.randrange(1, 2**36)
    difference = key_frame.difference(fork)
    assert key_frame.restored(difference).differences(fork) == []
    assert 0 < len(difference) - 8 * count < 2000


def test_looking_at_a_drive_changes_nothing():
    one, other = Machine(), Machine()
    assert one.tape("B3").tape is None
    assert one.differences(other) == [] == other.differences(one)
    one.tape("B3").high_density = False
    assert one.differences(other) == ["B.units[131].high_density"] == other.differences(one)


@TIMINGS
@pytest.mark.parametrize("seed", range(5))
def test_slices_probes_and_breakpoints_change_nothing(timed, seed):
    chance, whole, cut = random.Random(seed), busy_machine(timed), busy_machine(timed)
    finish(whole)
    cut.probe(lambda: chance.randint(1, 5))
    cut.set_breakpoints(chance.sample(range(64, 90), 8))
    cut.set_watchpoints(range(EVERYTHING.symbols["DATA"], EVERYTHING.symbols["ROWS"]))
    stops = {Stop.LIMIT}
    while Stop.HALT not in stops:
        stops.add(cut.run(chance.randrange(4)))
    assert stops == {Stop.HALT, Stop.LIMIT, Stop.BREAKPOINT, Stop.WATCHPOINT}
    assert cut.differences(whole) == []


@pytest.mark.parametrize("wait", ["TRA *", "XEC *", "RTBA 1\n RTBA 1", "RTBA 1\n TCOA *"])
def test_running_a_machine_that_waits_changes_nothing(wait):
    machine, _ = started(f" ORG 64\nGO {wait}\n END GO")
    machine.set_timer(3)
    assert machine.run() is Stop.IDLE
    before = machine.fork()
    assert [machine.run() for _ in range(3)] == [Stop.IDLE] * 3
    assert machine.differences(before) == []


def test_a_wait_ends_when_its_caller_changes_core():
    machine, symbols = started(" ORG 64\nGO TRA* WHERE\nDONE HTR *\nWHERE PZE GO\n END GO")
    assert machine.run() is Stop.IDLE
    machine.core[symbols["WHERE"]] = symbols["DONE"]
    assert (machine.run(), machine.instructions) == (Stop.HALT, 3)


def test_a_slice_that_ends_on_a_halt_still_takes_the_waiting_trap():
    source = " ORG 7\n TRA DONE\n ORG 64\nGO ENB MASK\n HPR\nDONE HTR *\nMASK OCT 400000\n END GO"
    machine, symbols = started(source)
    machine._cpu.timer_trap = 1
    while machine.run(1) is not Stop.HALT:
        pass
    assert machine.halted_at == symbols["DONE"]


def test_differences_are_named():
    one = busy_machine()
    other = one.fork()
    other.core[CORE_B + 9] = 1
    other.tape("A1").tape.records.append(None)
    other._channels[2].adapter.disks.track(0, 0, 9, changing=True)[2] = 1
    assert one.differences(other) == ["processor.core", "A.units[129].tape", "C.adapter.disks"]
    assert "C" in one.differences(Machine())


ECHO = """
        ORG     43
        TCH     HEAR
        ORG     64
GO      RSCE    START
        TRA     *
START   CTLWN
        CPYD    ONES,,1
REST    WTR     *
HEAR    CTLRN
        CPYD    IN,,50
        LIPT    REST
SAY     CTLWN
        CPYD    OUT,,1
        TCH     REST
ONES    OCT     777777777777
OUT     OCT     200500010175
IN      BSS     50
        END     GO
"""


@pytest.mark.parametrize("order", [1, -1])
def test_whatever_holds_a_machine_is_copied_consistently(order):
    machine, symbols = started(ECHO)
    machine.add_disks("C", disks := Disks(MODULES))
    control = machine.add_typewriters("E")
    held = [machine, disks, control, control.dial(5), machine.printer.lines]
    machine.run()
    before = machine.fork()
    twin, twin_disks, _, typewriter, lines = copy.deepcopy(held[::order])[::order]
    typewriter.type("a")
    assert twin.core[symbols["IN"]] & 0o7777 == 0o36
    twin_disks.track(0, 0, 1, changing=True)[2] = 1
    assert "C.adapter.disks" in twin.differences(machine)
    assert lines is twin.printer.lines is not machine.printer.lines
    assert machine.differences(before) == []


def test_the_guest_cannot_tell_who_reads_a_typewriter_but_can_be_held_up():
    machine, symbols = started(ECHO)
    typewriter = machine.add_typewriters("E").dial(5)
    machine.run()

    def print_one():
        machine._channels[4].reset_and_load(symbols["SAY"])

    for _ in range(9000):
        print_one()
    unread = machine.fork()
    assert typewriter.read() == "A" * 9000
    assert machine.differences(unread) == []
    typewriter.hold()
    print_one()
    print_one()
    assert machine.core[symbols["IN"]] & 0o7777 == 0o3001
    typewriter.hold(False)
    assert machine.core[symbols["IN"]] & 0o7777 == 0o3002


def test_forked_disks_are_frozen_and_never_write_the_store(tmp_path):
    def words(disks):
        return [disks.track(0, 0, track)[2] for track in range(3)]

    with closing(Disks(MODULES, tmp_path / "d", create=True)) as live:
        live.track(0, 0, 0, changing=True)[2] = 1
        live.save()
        kept = live.track(0, 0, 1, changing=True)
        kept[2] = 2
        fork = live.fork()
        kept[2] = 3
        live.track(0, 0, 0, changing=True)[2] = 4
        live.save()
    assert words(fork) == words(pickle.loads(pickle.dumps(fork))) == [1, 2, 0]
    fork.track(0, 0, 0)[2] = 9
    fork.track(0, 0, 2, changing=True)[2] = 5
    fork.save()
    fork.copy_to(tmp_path / "copy")
    for name, expected in (("d", [4, 3, 0]), ("copy", [1, 2, 5])):
        with closing(Disks(MODULES, tmp_path / name)) as stored:
            assert words(stored) == expected


def test_threads_may_fork_one_machine_at_once():
    original, whole = busy_machine(), busy_machine()
    original.run(13)
    finish(whole)

    def run_a_fork(_):
        finish(fork := original.fork())
        return fork.differences(whole)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run_a_fork, range(40))) == [[]] * 40


def test_a_dropped_fork_is_freed_without_the_garbage_collector():
    fork = busy_machine().fork()
    finish(fork)
    gc.disable()
    try:
        processor = weakref.ref(fork._cpu)
        del fork
        assert processor() is None
    finally:
        gc.enable()


COUNTING = """
        ORG     64
GO      AXT     3,1
LOOP    SXA     SEEN,1
SAME    STZ     ZERO
PAIR    DST     ZERO
NEXT    TIX     LOOP,1,1
        HTR     *
        EVEN
ZERO    BSS     2
SEEN    PZE
        END     GO
"""


def test_breakpoints_stop_before_and_watchpoints_after_and_forks_have_neither():
    machine, symbols = started(COUNTING)
    machine.mq = 7
    machine.set_breakpoints([symbols["LOOP"]])
    machine.set_watchpoints([symbols["SEEN"], symbols["ZERO"], symbols["ZERO"] + 1])
    assert machine.fork().run() is Stop.HALT
    names = {place: name for name, place in symbols.items()}
    stops = [(machine.run().value, names[machine.place]) for _ in range(5)]
    assert stops == [
        ("breakpoint", "LOOP"),
        ("watchpoint", "SAME"),
        ("watchpoint", "NEXT"),
        ("breakpoint", "LOOP"),
        ("watchpoint", "SAME"),
    ]
    assert machine.changed_place == symbols["SEEN"]
    machine.set_breakpoints([])
    machine.set_watchpoints([])
    assert machine.run() is Stop.HALT
    with pytest.raises(Error, match="no address 200000"):
        machine.set_breakpoints([2 * CORE_B])


def test_a_breakpoint_is_a_place_in_core_wherever_the_program_is_relocated():
    machine, _ = started(" ORG 64\nGO LRI BASE\n LPI FENCE\n TIB 0\nBASE PZE 512\nFENCE PZE 0,,1024\n END GO")
    for n in range(3):
        machine.core[CORE_B + 512 + n] = 0o076100_000000  # NOP
    machine.set_breakpoints([2, CORE_B + 2, CORE_B + 514])
    assert (machine.user_mode, machine.relocation) == (False, 0)
    assert machine.run(100) is Stop.BREAKPOINT
    assert (machine.user_mode, machine.relocation, machine.ic, machine.place) == (True, 512, 2, CORE_B + 514)
