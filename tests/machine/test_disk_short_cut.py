"""The compiled way to the disks changes nothing but the speed. The 7631 in Python is the judge."""

import random
from array import array

import pytest

from emu7094 import Disks, Machine, Module, Stop
from emu7094._cpu.ibm7631 import ENTRIES
from tests.machine.programs import addresses, load, order

TRACKS = 7, 8, 7 + ENTRIES  # two of them want the same entry of the table
DATA = range(1000, 1040)
PROGRAM = """
        ORG 39
        TCH RUPT
        ORG 100
START   RSCC SEEK
        TCOC *
        HTR START
SEEK    CTL TRACK
        WTR *
RUPT    TCM GO,,4
        TWT 0
GO      LIPT *+1
        {commands}
        TWT 0
TRACK   OCT {track}
RECORD  OCT {record}
        END START
"""


def new_machine(path=None, judging=False):
    disks, machine = Disks({0: Module.ibm_1302((4, 2), addresses)}, path, create=True), Machine()
    machine.add_disks("C", disks)
    if judging:
        machine._cpu.ibm7909s[2] = 0
        machine._channels[2].adapter._open_window = lambda: None  # so no track is ever at hand
    return machine, disks


def transfer(machine, control, track, record, counts, place=DATA[0], operation=82):
    copies = [f"CPYP {place + 5 * n},,{count}" for n, count in enumerate(counts)]
    commands = "\n ".join([f"{control} RECORD", *copies[:-1], copies[-1].replace("CPYP", "CPYD")])
    orders = {"track": order(f"8000{track:04}"), "record": order(f"{operation}00{track:04}{record}")}
    load(machine, PROGRAM.format(commands=commands, **orders))
    assert machine.run(100) is Stop.HALT


@pytest.mark.parametrize("seed", range(3))
def test_transfers_among_saves_forks_and_the_hosts_own_changes(seed, tmp_path):
    chance, forks = random.Random(seed), []
    both = [new_machine(tmp_path / "disks"), new_machine(judging=True)]
    (machine, stored), (judge, judges_disks) = both
    for _ in range(120):
        track, record, event = chance.choice(TRACKS), chance.choice([0, 0, 0, 1, 1, 9]), chance.randrange(16)
        counts = chance.choice([[4], [1, 3], [1, 0, 1], [2], [3], [0], [4, 1]])
        control, words = chance.choice(["CTLR", "CTLW"]), array("q", [chance.getrandbits(36) for _ in DATA])
        for each, disks in both:
            each.core[DATA.start : DATA.stop] = words
            if event == 0:
                disks.save(postpone=[(0, 0, track)] * record)
            elif event == 1:
                disks.track(0, 0, track, changing=True)[2:6] = words[:4]
            elif event == 2:
                forks.append(each.fork())
            transfer(each, control, track, record, counts, operation=84 if event == 3 else 82)
        assert machine.differences(judge) == []
        assert (stored.unsaved, machine.channel_requests) == (judges_disks.unsaved, judge.channel_requests)
    assert all(one.differences(other) == [] for one, other in zip(forks[::2], forks[1::2], strict=True))
    stored.save()
    stored.close()
    reopened = Disks(stored.modules, tmp_path / "disks")
    assert all(reopened.track(0, 0, track) == judges_disks.track(0, 0, track) for track in TRACKS)
    reopened.close()


def test_a_whole_record_of_a_track_at_hand_needs_no_python(monkeypatch):
    machine, _ = new_machine()
    machine.core[DATA[0]] = 5
    transfer(machine, "CTLW", 7, 0, [4])
    monkeypatch.delattr(Machine, "_serve")
    transfer(machine, "CTLW", 7, 1, [1, 1])
    transfer(machine, "CTLR", 7, 1, [2], DATA[20])
    assert (machine.core[DATA[20]], machine.channel_requests[2]) == (5, 3)


def test_a_postponed_track_stays_at_hand_and_its_changes_are_counted(monkeypatch):
    machine, disks = new_machine()
    transfer(machine, "CTLW", 7, 0, [4])
    disks.save(postpone=[(0, 0, 7)])
    assert disks.unsaved == 0
    monkeypatch.delattr(Machine, "_serve")
    transfer(machine, "CTLW", 7, 0, [4])
    assert (disks.unsaved, disks.fork().unsaved) == (1, 1)


def test_a_new_format_puts_the_old_records_out_of_reach():
    machine, disks = new_machine()
    transfer(machine, "CTLR", 7, 0, [4])
    disks._set_format(0, 0, 7, (2, 4))
    machine.core[DATA[2]] = 9
    transfer(machine, "CTLR", 7, 0, [4])
    assert machine.core[DATA[2]] == 9
