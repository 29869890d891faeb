"""Channel programs for the 7631 and the 7750, and the 7289's drums."""

from array import array

import pytest

from emu7094 import Disks, Machine, Module, Stop, text_to_words
from tests.machine.programs import addresses, load, order

RECORDS = (4, 2)


def run(machine, source):
    symbols = load(machine, source)
    assert machine.run(10_000) is Stop.HALT
    return lambda name, count=1: machine.core[symbols[name] : symbols[name] + count].tolist()


@pytest.fixture
def disks():
    return Disks({0: Module.ibm_1302(RECORDS, addresses)})


def on_disk(disks, commands, data=""):
    """Seeks track 7, and then obeys the commands. Any interrupt but the seek's leaves sense data."""
    machine = Machine()
    machine.add_disks("C", disks)
    return run(
        machine,
        f"""
        ORG 39
        TCH RUPT
        ORG 100
START   RSCC SEEK
        TCOC *
        HTR *
SEEK    CTL TRACK
        WTR *
RUPT    TCM GO,,4
        SNS
        CPYD SENSE,,2
        TWT 0
GO      LIPT *+1
        {commands}
        TWT 0
TRACK   OCT {order("80000007")}
SENSE   BSS 2
BUFFER  BSS 12
WORDS   DEC 1,2,3,4,5,6,7
{data}
        END START
""",
    )


def test_a_short_write_fills_its_record_with_zeros_and_is_read_back(disks):
    disks.track(0, 0, 7, changing=True)[5] = 9
    commands = "CTLW REC\n CPYP WORDS,,1\n CPYD WORDS+2,,2\n CTLR REC\n CPYD BUFFER,,6"
    words = on_disk(disks, commands, f"REC OCT {order('8200000700')}")
    assert words("BUFFER", 5) == [1, 3, 4, 0, 0]
    assert disks.track(0, 0, 7)[2:6].tolist() == [1, 3, 4, 0]
    assert list(disks.written_tracks()) == [(0, 0, 7)]


@pytest.mark.parametrize("plain_python", ["0", "1"])
def test_copies_go_on_from_one_another_whoever_makes_them(disks, plain_python, monkeypatch):
    """The second wraps round the end of core, so compiled code leaves it and the rest to Python."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", plain_python)
    disks.track(0, 0, 7, changing=True)[2:6] = array("q", [11, 12, 13, 14])
    commands = "CTLR REC\n CPYP BUFFER,,1\n CPYP -1,,2\n CPYD BUFFER+2,,1\n LAR 0\n SAR BUFFER+1"
    assert on_disk(disks, commands, f"REC OCT {order('8200000700')}")("BUFFER", 4) == [11, 13, 14, 0]


def test_a_copy_after_a_disconnect_moves_nothing(disks):
    commands = "CTLW REC\n CPYD WORDS,,1\n CPYD WORDS,,1"
    words = on_disk(disks, commands, f"REC OCT {order('8200000700')}")
    assert disks.track(0, 0, 7)[2:6].tolist() == [1, 0, 0, 0]
    assert words("SENSE")[0] == 0o400  # the sequence check interrupted


def test_a_record_that_is_not_there_interrupts_and_is_sensed(disks):
    words = on_disk(disks, "CTLR REC\n CPYD BUFFER,,1", f"REC OCT {order('8200000790')}")
    assert words("SENSE")[0] == 0o040100_000400


def test_cylinder_mode_runs_on_through_records_and_tracks(disks):
    on_disk(disks, "CTLW CYL\n CPYD WORDS,,7", f"CYL OCT {order('85000007')}")
    seventh, eighth = disks.track(0, 0, 7), disks.track(0, 0, 8)
    assert [*seventh[2:6], *seventh[7:9], eighth[2]] == [1, 2, 3, 4, 5, 6, 7]


def test_a_new_format_moves_the_records(disks):
    stream = "1" * 13 + "2" + "1" * 13 + "2" + "1" * 10 + "2" + "1" * (7 + 18) + "2222221"
    data = f"FORM OCT {order('83000007')}\nHOME OCT {order('89000007')}\nFORMAT EQU *\n"
    data += "".join(f" OCT {w:o}\n" for w in text_to_words(stream))
    commands = "CTLW FORM\n CPYD FORMAT,,12\n CTLW HOME\n CPYD WORDS,,7\n CTLR HOME\n CPYD BUFFER,,12"
    assert on_disk(disks, commands, data)("BUFFER", 6) == [1, 2, 3, 4, 5, 0]


def test_a_channel_program_that_loops_leaves_the_processor_running(disks):
    machine = Machine()
    machine.add_disks("C", disks)
    words = run(
        machine, " ORG 100\nGO RSCC LOOP\n TCNC *+2\n STL BUSY\n RICC\n HTR *\nLOOP TCH *\nBUSY PZE\n END GO"
    )
    assert words("BUSY") != [0]


def test_the_counter_and_transmit(disks):
    commands = "LCC 2\nAGAIN LAR WORDS+4\n TDC AGAIN\n XMT BUFFER,,2\n DEC 8,9\n SAR BUFFER+2"
    assert on_disk(disks, commands)("BUFFER", 3) == [8, 9, 5]


def test_the_7750_carries_text_each_way():
    machine = Machine()
    typewriter = machine.add_typewriters("E").dial(5)
    typewriter.type("a")
    printed = [~(ord(character) << 1) & 0o377 for character in "\x1b:Hi"]
    words = run(
        machine,
        f"""
        ORG 100
START   RSCE PROG
        HTR *
PROG    SMS 6
        OCT 260000000000
        CPYD ONES,,1
        OCT 220000200000
        CPYD IN,,50
        OCT 260000000000
        CPYD OUT,,2
        TWT 0
ONES    OCT 777777777777
OUT     OCT 20050004{printed[0]:04o},{"".join(f"{code:04o}" for code in printed[1:])}
IN      BSS 50
        END START
""",
    )
    heard = "".join(f"{word:012o}" for word in words("IN", 6))
    assert heard.startswith("0000" "20052001" "20050007")  # fmt: skip
    assert heard.endswith("20052002" "20050036" "3777" "3777" "3777")  # fmt: skip
    assert (typewriter.read(), typewriter.printer_on) == ("Hi", False)


def test_the_7289_keeps_what_was_written_and_traps():
    machine = Machine()
    machine.add_drums("G")
    words = run(
        machine,
        """
        ORG 100
START   WRS 3800
        RCHG OUT
        RDS 3800
        RCHG IN
        HTR *
OUT     PZE 10,,2
        IOCP WORDS,,1
        IOCD WORDS+2,,1
IN      PZE 10,,2
        IOCD BUFFER,,3
WORDS   DEC 1,2,3
BUFFER  DEC 9,9,9
        END START
""",
    )
    assert words("BUFFER", 3) == [1, 3, 0]
    assert machine.wants_trap("G")
