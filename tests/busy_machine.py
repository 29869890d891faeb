"""A machine with every kind of channel and device, and a program that uses them all."""

from datetime import datetime

from emu7094 import Disks, Machine, Module, Record, Stop, Tape, assemble, text_to_words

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


def _addresses(access, track):
    return [7, track, track + 1]


def busy_machine(timed=False):
    machine = Machine()
    machine.add_disks("C", Disks({0: Module.ibm_7320((3, 2), _addresses)}))
    machine.add_typewriters("E").dial(5).type("hello\n")
    machine.add_drums("G")
    machine.add_chronolog("A7", datetime(1966, 1, 2, 3, 4, 5))
    machine.tape("A1").mount(Tape([Record.from_words([1, 2, 3, 4, 5]), None]))
    machine.tape("B3").mount(Tape())
    machine.reader.feed(["A CARD", "ANOTHER"])
    if timed == "authentic":
        machine.set_authentic_timing()
    elif timed:
        machine.set_device_timing()
    machine.set_timer(100_000 if timed else 70)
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
