"""Channel tests are small FAP programs, with statements parted by semicolons and labels ended by colons."""

import pytest

from emu7094 import Machine, Record, Stop, Tape
from tests.machine.programs import load, on_cards

_DATA = "OUT: DEC 1,2,3,4,5,6,7,8; IN: BSS 50; SAVED: BSS 3"


class Bench:
    """A machine with a blank tape on A1."""

    def __init__(self, instruction_us):
        self.machine = Machine()
        self.machine.set_device_timing(instruction_us)
        self.cpu = self.machine._cpu
        self.drive = self.machine.tape("A1")
        self.drive.mount(Tape())

    def mount(self, *records, **options):
        """A list of words is a binary record."""
        tape = Tape(Record.from_words(each) if isinstance(each, list) else each for each in records)
        self.drive.mount(tape, **options)

    def load(self, code, commands=""):
        """The program halts after `code`, and its first command is labelled C."""
        statements = f"ORG 64; {code}; END0: HTR *; C: {commands or 'PZE'}; {_DATA}"
        self.symbols = load(self.machine, on_cards(statements))

    def run(self, code, commands=""):
        self.load(code, commands)
        assert self.machine.run(1_000_000) is Stop.HALT
        assert self.machine.halted_at == self.symbols["END0"]

    def words(self, label, count):
        return self.machine.core[self.symbols[label] :][:count].tolist()

    @property
    def written(self):
        return [record and record.words for record in self.drive.tape.records]


@pytest.fixture(params=[0, 3.5], ids=["instant", "timed"])
def bench(request):
    return Bench(request.param)


@pytest.fixture
def timed():
    return Bench(3.5)
