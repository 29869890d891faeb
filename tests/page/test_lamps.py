"""The panel's lamps, on small programs."""

import emu7094
from ctss._supervisor import lamps as panel
from ctss._supervisor.lamps import Lamps

COUNTING = """
       ORG     4096
       AXT     5,4
LOOP   ADD     ONE
       TRA     LOOP
ONE    DEC     1
       END
"""


def machine_with(source):
    machine = emu7094.Machine()
    for address, word in emu7094.assemble(source).words.items():
        machine.core[address] = word
    machine.start(4096)
    return machine


def watch(machine, instructions=10_000):
    lamps = Lamps()
    lamps.read([machine])
    machine.run(instructions)
    return lamps.read([machine])


def test_a_steady_bit_is_bright_and_a_changing_one_glows():
    reading = watch(machine_with(COUNTING))
    lamps = reading.lamps
    assert reading.instructions == 10_000
    assert (lamps["xr4"], lamps["core"], lamps["channels"]) == ("000000000000909", "90", "00000000")
    assert lamps["ic"][:13] == "0090000000000"
    assert set(lamps["ic"][13:] + lamps["ac"][-6:]) <= set("3456")


def test_a_word_that_stays_in_a_register_never_shows():
    machine = machine_with(COUNTING)
    (machine.mq,) = emu7094.text_to_words("SECRET")
    assert watch(machine, 1_000_000).lamps["mq"] == "0" * 36


def test_watching_does_not_change_the_run():
    watched, alone = machine_with(COUNTING), machine_with(COUNTING)
    watch(watched)
    alone.run(10_000)
    assert (watched.ac, watched.ic, watched.clock) == (alone.ac, alone.ic, alone.clock)


def test_sampling_stops_when_nobody_looks(monkeypatch):
    monkeypatch.setattr(panel, "_LEASE", -1)
    machine = machine_with(COUNTING)
    assert watch(machine).lamps["ic"] == "0" * 15
    machine.run(10)
    assert not machine._probes
