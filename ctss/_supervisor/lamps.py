"""The lamps of the 7151 console. A sampled bit only flickers, so each lamp is averaged, as a filament does.

AC and MQ carry what people type, passwords too. So a word counts once however long it stays, no lamp is
lit from fewer than `CROWD` different words, and no sample is used twice.
"""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from emu7094 import CORE_B, Machine

#: Lamps in each register. AC's are S, Q, P and 1-35.
WIDTHS = {"ic": 15, "instruction": 12, "ac": 38, "mq": 36, **{f"xr{n}": 15 for n in range(1, 8)}, "core": 2}
CHANNELS = 8
BRIGHTEST = 9
CROWD = 24
_WORDS = ("ac", "mq")
_SHORTEST_STRIDE = 13  # instructions; a prime, so that it keeps step with few loops
_FEWEST_SAMPLES, _MOST_SAMPLES = 32, 2000
_LEASE = 2.0  # seconds for which sampling goes on after the last reading


@dataclass(frozen=True)
class Reading:
    #: For each register, and for "channels", a digit to the lamp from left to right: 0 is dark.
    lamps: dict[str, str] = field(default_factory=dict)
    #: Instructions executed, and when: any two readings give a rate.
    instructions: int = 0
    seconds: float = 0.0


@dataclass
class _Seen:
    """A machine's counters at the last reading."""

    instructions: int
    channel_requests: list[int]


class Lamps:
    """`read` belongs to one thread at a time. The machines may run in others."""

    def __init__(self) -> None:
        self._reading = Reading({name: "0" * width for name, width in WIDTHS.items()})
        self._watched: WeakKeyDictionary[Machine, _Seen] = WeakKeyDictionary()
        self._samples: list[tuple[int, ...]] = []  # a weight, then the registers in the order of WIDTHS
        self._words: dict[str, set[int]] = {name: set() for name in _WORDS}
        self._sampled = 0  # instructions, since the samples were last used
        self._wanted_until = 0.0

    def watch(self, machine: Machine) -> None:
        """Sample a machine from now on. `read` does this for those that it has not seen."""
        self._wanted_until = time.monotonic() + _LEASE
        seen = self._watched[machine] = _Seen(machine.instructions, machine.channel_requests[:CHANNELS])
        machine.probe(partial(self._sample, machine, seen))

    @property
    def are_dark(self) -> bool:
        return not self._samples and not self._reading.lamps["core"].strip("0")

    def forget(self) -> None:
        """Stop sampling. The lamps stay as they are."""
        self._watched.clear()

    def read(self, machines: Iterable[Machine]) -> Reading:
        now = time.monotonic()
        self._wanted_until = now + _LEASE
        instructions, requests = self._reading.instructions, [0] * CHANNELS
        for machine in machines:
            counts = _Seen(machine.instructions, machine.channel_requests[:CHANNELS])
            if before := self._watched.get(machine):
                instructions += counts.instructions - before.instructions
                trios = zip(requests, counts.channel_requests, before.channel_requests, strict=True)
                requests = [so_far + now - then for so_far, now, then in trios]
                before.instructions, before.channel_requests = counts.instructions, counts.channel_requests
            else:
                self.watch(machine)
        # Channels finish too soon to be caught at work, so they glow with how much they were asked to do.
        lamps = self._reading.lamps | self._average() | {"channels": _digits(n / (n + 2) for n in requests)}
        self._reading = replace(self._reading, lamps=lamps, instructions=instructions, seconds=now)
        return self._reading

    def _sample(self, machine: Machine, seen: _Seen) -> int | None:
        """The busier the machine, the longer the stride: a reading costs a hundred samples or so."""
        if self._watched.get(machine) is not seen:
            return None
        if time.monotonic() > self._wanted_until:
            self._watched.pop(machine, None)
            return None
        stride = _SHORTEST_STRIDE + self._sampled // 16
        self._sampled += stride
        if len(self._samples) < _MOST_SAMPLES:
            self._samples.append((stride, *_registers(machine)))
        return stride

    def _average(self) -> dict[str, str]:
        """The registers for which there is enough that is new."""
        if len(self._samples) < _FEWEST_SAMPLES:
            return {}
        samples, self._samples, self._sampled = self._samples, [], 0
        weights, *columns = zip(*samples, strict=True)
        lamps = {}
        for (name, width), values in zip(WIDTHS.items(), columns, strict=True):
            if name not in _WORDS:
                lamps[name] = _glow(values, width, weights)
                continue
            words = self._words[name]
            words.update(values)
            if len(words) >= CROWD:
                lamps[name] = _glow(list(words), width)
                words.clear()
        return lamps


def _registers(machine: Machine) -> tuple[int, ...]:
    """In the order of WIDTHS."""
    ic, in_b = machine.ic, machine.in_core_b
    operation, ac = machine.core[in_b * CORE_B + ic] >> 24, machine.ac_sign << 37 | machine.ac
    return ic, operation, ac, machine.mq, *machine.xr[1:], 1 if in_b else 2


def _glow(values: Sequence[int], width: int, weights: Sequence[int] | None = None) -> str:
    """Each bit is given 64 places of one long number, so that all are summed at once."""
    times = Counter[int]()
    for value, weight in zip(values, weights or [1] * len(values), strict=True):
        times[value] += weight
    sums, whole = sum(int(("0" * 15).join(f"{value:b}"), 16) * n for value, n in times.items()), times.total()
    return _digits((sums >> 64 * bit) % 2**64 / whole for bit in reversed(range(width)))


def _digits(shares: Iterable[float]) -> str:
    return "".join(str(round(share * BRIGHTEST)) for share in shares)
