"""Whatever a program asks of the 7607, the emulator neither raises nor hangs."""

import random

import pytest

from emu7094 import Record

SELECTS = ["RTBA 1", "RTDA 1", "WTBA 1", "WTDA 1", "RCDA", "WPUA", "WPRA", "WPBA", "RPRA"]
OTHERS = ["BSRA 1", "BSFA 1", "WEFA 1", "REWA 1", "RDCA", "TCOA *", "SPRA 9", "SCHA SAVED", "NOP"]
COMMANDS = ["IOCD", "IOCP", "IOCT", "IORP", "IORT", "IOSP", "IOST", "IOCPN"]


@pytest.mark.parametrize("seed", range(30))
def test_a_random_program_halts_with_the_channel_free(bench, seed):
    chance = random.Random(seed)
    loads = [f"{load} C+{n}" for load in ("RCHA", "RCHA", "LCHA") for n in range(8)]
    code = [chance.choice(chance.choice([SELECTS, loads, loads, OTHERS])) for _ in range(60)]
    commands = [f"{chance.choice(COMMANDS)} 32760,,{chance.choice([0, 1, 2, 24, 50])}" for _ in range(8)]
    bench.mount([1] * 30, Record.from_text("TEXT"), None, Record(b"", binary=True), [2])
    bench.machine.reader.feed(["CARD"] * 5)
    bench.run("; ".join([*code, "TCOA *"]), "; ".join([*commands, "IOCD 0"]))
    assert not bench.cpu.busy
