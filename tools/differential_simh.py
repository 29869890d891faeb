"""Runs seeded random instructions on our processor and on SIMH's `i7094`, and compares the results.

    python -m tools.differential_simh [--count 100000] [--seed 1]

A difference that docs/conformance.md does not explain is printed as a conformance trial, and the exit
status is 1. Channel, CTSS and 704-compatibility instructions are left out.
"""

import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click

from emu7094._conformance.notation import AC_SIGN, RESET, P, Q, State, show
from emu7094._conformance.runner import outcome
from emu7094._cpu import instructions  # noqa: F401  (fills the table)
from emu7094._cpu.addressing import INDIRECT
from emu7094._cpu.state import ADDRESS, SIGN
from emu7094._cpu.table import INSTRUCTIONS, Form, Instruction

LEFT_OUT = ("io", "time_sharing", "compatibility")
CHOICES = [each for each in INSTRUCTIONS if each.perform.__module__.rpartition(".")[2] not in LEFT_OUT]
BATCH = 5000

#: Our names for SIMH's registers. Lights and switches are a register each there.
REGISTERS = {
    "PC": "ic",
    **{name: name.lower() for name in ("AC", "MQ", "SI", "KEYS", *(f"XR{n}" for n in range(1, 8)))},
    "OVF": "ac_overflow",
    "MQO": "mq_overflow",
    "DVC": "divide_check",
    "TTRAP": "transfer_trap",
    "FTRAP": "floating_trap",
    "MULTI": "multiple_tag",
}
BITS = {f"SL{n}": ("lights", n) for n in range(1, 5)} | {f"SS{n}": ("switches", n) for n in range(1, 7)}


@dataclass
class Trial:
    mnemonic: str  # for an XEC, its target's
    word: int
    before: State


class Dice:
    """Makes trials whose operands favour the edges: zeros, runs of ones, and near-equal numbers."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._state: State = {}

    def trial(self) -> Trial:
        random = self._random
        drawn: State = {
            "ic": self._bits(15),
            "ac": self._chance(2) * AC_SIGN | self._chance(8) * Q | self._chance(8) * P | self._bits(35),
            **{name: self._bits(36) for name in ("mq", "si", "keys")},
            0: self._bits(36),
            **{f"xr{n}": self._bits(15) for n in range(1, 8)},
            **{name: self._chance(4) for name in ("ac_overflow", "mq_overflow", "divide_check")},
            **{name: self._chance(2) for name in ("multiple_tag", "floating_trap")},
            "transfer_trap": self._chance(8),
            "lights": random.getrandbits(4) << 1,
            "switches": random.getrandbits(6) << 1,
        }
        self._state = state = RESET | drawn
        place = state["ic"]
        state[place] = 0
        while (instruction := random.choice(CHOICES)).mnemonic == "XEC":
            target = self._free_pair()
            state[place] = instruction.word | self._aim(target, indirect=True)
            place = target
        state[place] = instruction.code << 24 | self._fields(instruction)
        return Trial(instruction.mnemonic, state[place], state)

    def _chance(self, one_in: int) -> int:
        return int(self._random.randrange(one_in) == 0)

    def _bits(self, width: int) -> int:
        random = self._random
        noise, ones = random.getrandbits(width), (1 << random.randint(0, width)) - 1
        top = 1 << width - 1
        edge = random.choice([0, 0, top, ones, ones + 1 >> 1, 2 * top - 1 ^ ones])
        return random.choice([noise, noise, noise, noise & ones, noise & ones | top, noise | ones, edge])

    def _operand(self) -> int:
        """Often AC's value with some of its bits changed, so that comparisons and sums are close."""
        if self._chance(2):
            return self._bits(36)
        change = self._bits(self._random.choice([1, 27, 29, 33]))
        return self._chance(2) * SIGN | (self._state["ac"] ^ change) % SIGN

    def _free_pair(self) -> int:
        """An address that is not yet in use, nor are its neighbours. It is reserved."""
        while True:
            place = self._random.getrandbits(15)
            if not any(place + n & ADDRESS in self._state for n in (-1, 0, 1)):
                self._state[place] = 0
                return place

    def _aim(self, y: int, indirect: bool) -> int:
        """Flag, tag and address bits that give the effective address `y`."""
        state, flags = self._state, self._random.randrange(3) << 22
        if indirect and self._chance(4):
            link = self._free_pair()
            state[link] = self._bits(18) << 18 | self._aim(y, indirect=False) & 0o777777
            y, flags = link, INDIRECT
        elif not indirect and self._chance(4):
            flags = INDIRECT
        tag, index = self._random.randrange(8), 0
        for register in (tag & 1, tag & 2, tag & 4) if state["multiple_tag"] else (tag,):
            index |= state.get(f"xr{register}", 0)
        return flags | tag << 15 | y + index & ADDRESS

    def _fields(self, instruction: Instruction) -> int:
        random, state, form = self._random, self._state, instruction.form
        if form is Form.SENSE:
            return self._aim(instruction.address, indirect=False)
        if form is Form.INDEXED:
            return self._aim(random.choice([random.randrange(80), self._bits(15)]), indirect=False)
        if form is Form.PREFIX:
            decrement = random.choice([self._bits(15), state[f"xr{random.randint(1, 7)}"]])
            return decrement << 18 | random.getrandbits(18)
        if form is Form.CONVERT:
            return self._tables(instruction)
        y = self._free_pair()
        state[y], state[y + 1 & ADDRESS] = self._operand(), self._bits(36)
        if form in (Form.MEMORY, Form.COUNTED):
            fields = self._aim(y, indirect=True)
            return fields | random.getrandbits(4) << 18
        return random.getrandbits(9) << 15 | y if form is Form.REGISTER else self._bits(24)

    def _tables(self, instruction: Instruction) -> int:
        """Put an entry where each of the six characters will look."""
        state, random = self._state, self._random
        source, shifts = (
            ("ac", range(0, 36, 6)) if instruction.mnemonic == "CVR" else ("mq", range(30, -1, -6))
        )
        first = table = random.getrandbits(15)
        for shift in shifts:
            table = state.setdefault(
                table + (state[source] >> shift & 0o77) & ADDRESS, random.getrandbits(36)
            )
        count = random.randrange(256 if self._chance(8) else 8)
        return count << 18 | random.getrandbits(3) << 15 | first


def commands(before: State) -> Iterator[str]:
    places = [f"{name:o}" for name in before if isinstance(name, int)]
    yield from (f"d {register} {before[name]:o}" for register, name in REGISTERS.items())
    yield from (f"d {register} {before[name] >> n & 1}" for register, (name, n) in BITS.items())
    yield from (f"d {place} {before[int(place, 8)]:o}" for place in places)
    yield "s"
    yield "e " + ",".join([*REGISTERS, *BITS, "HTPEND", "HTADDR", *places])
    yield f"d {','.join(['HTPEND', *places])} 0"
    yield "echo END"


def read_state(report: str) -> State:
    values = {name: int(value, 8) for name, value in re.findall(r"^(\w+):\s+([0-7]+)$", report, re.MULTILINE)}
    state = RESET | {name: values[register] for register, name in REGISTERS.items()}
    for register, (name, n) in BITS.items():
        state[name] |= values[register] << n
    state["halted"] = int("Step expired" not in report)
    if values["HTPEND"]:
        state["ic"] = values["HTADDR"]
    return state | {int(name, 8): word for name, word in values.items() if name.isdigit() and word}


def run_simh(program: str, trials: list[Trial]) -> list[State]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "trials")
        lines = ["set cpu 7094", *(line for trial in trials for line in commands(trial.before)), "exit\n"]
        script.write_text("\n".join(lines))
        output = subprocess.run(
            [program, str(script)], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
        ).stdout
    *reports, _ = output.split("\nEND\n")
    if len(reports) != len(trials):
        raise click.ClickException(f"{program} ran {len(reports)} of {len(trials)} trials. Is it SIMH 3.8.1?")
    return list(map(read_state, reports))


@dataclass
class Explanation:
    """A known difference: which trials show it, and what alone may differ. The docs give the reasons."""

    summary: str
    mnemonic: str
    applies: Callable[[Trial], object]
    names: set[str | int]

    def covers(self, trial: Trial, names: set[str | int]) -> bool:
        return trial.mnemonic == self.mnemonic and bool(self.applies(trial)) and names <= self.names


EXPLANATIONS = [
    Explanation("RND of a minus number", "RND", lambda t: t.before["ac"] & AC_SIGN, {"ac", "ac_overflow"}),
    Explanation("VLM with an indirect word", "VLM", lambda t: t.word & INDIRECT == INDIRECT, {"ac", "mq"}),
    Explanation("HTR in transfer trap mode", "HTR", lambda t: t.before["transfer_trap"], {"ic", 0}),
    Explanation("STR with a multiple tag", "STR", lambda t: t.before["multiple_tag"], {"xr1", "xr2", "xr4"}),
]


def describe(trial: Trial, ours: State, theirs: State, names: set[str | int]) -> str:
    def items(state: State) -> str:
        return " ".join(f"{name}={value}" for name, value in show(state).items())

    before = items({name: value for name, value in trial.before.items() if value != RESET.get(name, 0)})
    ours, theirs = ({name: state.get(name, 0) for name in names} for state in (ours, theirs))
    return f"{trial.mnemonic}\n    {before}\n    ours: {items(ours)}\n    SIMH: {items(theirs)}"


@click.command(help=__doc__)
@click.option("--count", default=100_000, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(count: int, seed: int) -> None:
    program = shutil.which("i7094")
    if not program:
        raise click.ClickException("i7094 is not on the PATH. Install Debian's package simh.")
    dice = Dice(seed)
    explained: Counter[str] = Counter()
    unexplained: Counter[str] = Counter()
    for done in range(0, count, BATCH):
        trials = [dice.trial() for _ in range(min(BATCH, count - done))]
        for trial, theirs in zip(trials, run_simh(program, trials), strict=True):
            ours = outcome(trial.before)
            if ours == theirs:
                continue
            names = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
            if known := next((each for each in EXPLANATIONS if each.covers(trial, names)), None):
                explained[known.summary] += 1
            else:
                unexplained[trial.mnemonic] += 1
                if unexplained[trial.mnemonic] <= 2:
                    click.echo(describe(trial, ours, theirs, names))
    click.echo(
        f"{count - explained.total() - unexplained.total():7} the same, of {len(CHOICES)} instructions"
    )
    for summary, times in explained.most_common():
        click.echo(f"{times:7} {summary}")
    click.echo(f"{unexplained.total():7} unexplained {dict(unexplained) or ''}".rstrip())
    if unexplained:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
