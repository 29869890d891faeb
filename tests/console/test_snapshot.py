"""Save, restore into a new machine, run both, and compare."""

import json
import zlib
from datetime import datetime
from pathlib import Path

import pytest

from emu7094 import Console, Disks, Machine, MediaError, Module, Record, Stop, Tape, assemble, text_to_words
from emu7094._console.snapshot import equipment, processor
from emu7094._console.snapshot.file import describe
from emu7094._cpu.state import FIELDS

# It stops every channel in the middle of its work. The 7909s wait at WTR with a transfer under way.
EVERYTHING = assemble("""
       ORG     64
GO     RSCC    DISK
       RSCE    TYPE
       RTBA    1
       RCHA    PART
       WTBB    3
       RCHB    SOME
       LCHA    REST
       LCHB    MORE
       STCC
       STCE
       WRS     3800
       RCHG    DRUM
       RCDA
       RCHA    CARD
       WPRA
       RCHA    CARD
       WPUA
       RCHA    CARD
       RTDA    7
       RCHA    TIME
       RDS     3800
       RCHG    MURD
       STCC
       TCOA    *
       HTR
PART   IOCT    DATA,,2
REST   IORP    DATA+2,,3
       IOCD
SOME   IOCT    GO,,2
MORE   IOCD    GO+2,,6
CARD   IOCD    ROWS,,24
TIME   IOCD    CLOCK,,2
DRUM   PZE     5,,1
       IOCD    DATA,,5
MURD   PZE     5,,1
       IOCD    BACK,,5
DISK   CTLW    ORDER
       CPYP    GO,,4
       WTR     *+1
       CPYD    GO+4,,4
       CTLR    ORDER
       CPYP    READ,,2
       WTR     *+1
       CPYD    READ+2,,6
       TWT     *
ORDER  BCI     2,8500000700
TYPE   CTLRN
       CPYP    TYPED,,1
       WTR     *+1
       CPYD    TYPED+1,,9
       TWT     *
DATA   BSS     5
BACK   BSS     5
READ   BSS     8
CLOCK  BSS     2
TYPED  BSS     10
ROWS   BSS     24
       END     GO
""")


def busy_machine(timed=False):
    machine = Machine()
    machine.add_disks("C", Disks({0: Module.ibm_7320((3, 2), lambda access, track: [7, track, track + 1])}))
    machine.add_typewriters("E").dial(5).type("hello\n")
    machine.add_drums("G")
    machine.add_chronolog("A7", datetime(1966, 1, 2, 3, 4, 5))
    machine.tape("A1").mount(Tape([Record.from_words([1, 2, 3, 4, 5]), None]))
    machine.tape("B3").mount(Tape())
    machine.reader.feed(["A CARD", "ANOTHER"])
    machine.set_timer(100_000 if timed else 70)
    if timed:
        machine.set_device_timing()
    for address, word in EVERYTHING.words.items():
        machine.core[address] = word
    machine.start(EVERYTHING.start)
    return machine


def finish(machine):
    """Run to the end, and check that every transfer was whole."""
    assert machine.run(10_000) is Stop.HALT

    def words(symbol, count):
        return machine.core[EVERYTHING.symbols[symbol] :][:count].tolist()

    assert words("BACK", 5) == [1, 2, 3, 4, 5]
    assert words("READ", 8) == machine.tape("B3").tape.records[0].words == words("GO", 8)
    assert words("CLOCK", 1) == text_to_words("010203")
    assert all(words("TYPED", 9))
    assert machine.printer.lines == ["A CARD"]
    assert (len(machine.reader.hopper), len(machine.punch.stacker)) == (1, 1)


def restored(path):
    machine = Machine()
    Console(machine).execute(f'restore "{path}"')
    return machine


@pytest.mark.parametrize(
    ("timed", "clock"),
    [(False, clock) for clock in (1, 3, 5, 7, 9, 13, 15, 17, 23)]
    + [(True, clock) for clock in (6_900, 40_000, 90_000, 160_000, 270_000)],
)
def test_a_restored_machine_goes_on_as_the_original_does(timed, clock):
    original = busy_machine(timed)
    assert original.run(until=clock) is Stop.LIMIT
    Console(original).execute("save snapshot")
    copy = restored("snapshot")
    finish(original)
    finish(copy)
    assert describe(copy) == describe(original)


def test_a_snapshot_in_format_1_still_opens():
    """The file is `busy_machine` after seven instructions. Never write it again: users have files like it."""
    finish(restored(Path(__file__).with_name("format-1.snapshot")))


def test_symbols_come_back_and_breakpoints_stay(do):
    do("step 5\nsave snapshot")
    console = Console(Machine())
    assert "Breakpoint at 00105." in console.execute("break 105\nrestore snapshot\ngo")
    assert console.execute("x sum decimal") == "00106  55"


def test_restored_disks_are_copies_with_their_formats_and_unwritten_addresses(folder):
    disks = Disks({1: Module.ibm_1302((2,), lambda a, t: [a, t])}, folder / "disks", create=True)
    disks._set_format(1, 1, 85, (4, 5))
    machine = Machine()
    machine.add_disks("D", disks)
    Console(machine).execute("save snapshot")
    disks.close()
    copy = restored("snapshot")._channels[3].adapter.disks
    assert (copy._format(1, 1, 80), copy._format(1, 1, 79)) == ((4, 5), (2,))
    assert copy.track(1, 1, 9999).tolist() == [1, 9999, 0, 0]
    assert copy._store._path is None


def test_nothing_is_left_out():
    """A new attribute belongs in a layout in emu7094/_console/snapshot, or here if it need not be saved."""
    wiring = {"number", "bit", "cpu", "_cpu", "core", "schedule", "signal", "on_ready", "_cell", "_control"}
    saved_apart = {"units", "_unit", "adapter", "disks", "_typewriters", "_fields", "_field"}
    channels = [channel for channel in busy_machine()._channels if type(channel) in equipment.LAYOUTS]
    things = [*channels, *channels[0].units.values(), channels[2].adapter, channels[3].adapter]
    things += channels[3].adapter._typewriters.values()
    assert {type(thing) for thing in things} == set(equipment.LAYOUTS)
    for thing in things:
        assert {*vars(thing)} - {*equipment.LAYOUTS[type(thing)][1]} - wiring - saved_apart <= {"_in_burst"}
    of_one_run = "left unused deadline limit skip_waits request request_channel request_address"
    of_the_debugger = "debugging stopped_at breakpoints watch_count watched watched_value traced trace"
    assert {*FIELDS} - {*processor.LAYOUT} == {*of_one_run.split(), *of_the_debugger.split()}


def edited(change):
    def edit(image):
        heading, _, packed = image.partition(b"\n")
        data = json.loads(zlib.decompress(packed))
        change(data)
        return heading + b"\n" + zlib.compress(json.dumps(data).encode())

    return edit


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda image: b"", "is not a snapshot"),
        (lambda image: image[:-9], "cut short"),
        (lambda image: image[:200] + bytes([image[200] ^ 1]) + image[201:], "is damaged"),
        (lambda image: image.replace(b"snapshot 1", b"snapshot 2"), "later version of emu7094"),
        (edited(lambda data: data.pop("channels")), "is damaged"),
        (edited(lambda data: data["processor"].update(fetch_core=1 << 40)), "out of range"),
        (edited(lambda data: data["processor"].update(page=[0o177777] * 256)), "mapped outside core"),
        (edited(lambda data: data["processor"].update(core="AAAAAAAAAAA=")), "is damaged"),
        (edited(lambda data: data["processor"].update(tick_period=0)), "the timer"),
        (edited(lambda data: data["channels"]["C"].update(kind="os.system")), "is damaged"),
        (edited(lambda data: data["channels"]["C"].update(location="1")), "out of range"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(do, machine, folder, spoil, complaint):
    (folder / "bad").write_bytes(spoil(Path(__file__).with_name("format-1.snapshot").read_bytes()))
    before = describe(machine)
    with pytest.raises(MediaError, match=complaint):
        do("restore bad")
    assert describe(machine) == before
