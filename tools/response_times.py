"""Puts scripted users on a CTSS with authentic timing, and measures how long they wait, in emulated time.

A response lasts from the end of a typed line until the user's program waits again. All the rest counts as
thinking: the printing of the answer, the user's thought, and the typing.
"""

import itertools
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import click

from ctss._disk import text
from ctss._disk.names import FileName
from ctss._home.logins import VISITORS
from ctss._supervisor import kernel
from ctss._supervisor.private import PrivateCtss, dial, furnish
from ctss._supervisor.running import RunningCtss
from emu7094 import INSTRUCTION_US, Disks, Typewriter

from ._installed import clean_disks

THINKING, SERVICE = 35.0, 0.8  # Scherr's means in seconds, as a textbook reports them
_WARM_UP = 600  # seconds that are not counted, while the users fall out of step
_LOOK = 0.02  # seconds between looks at a user who is waiting
_WANTS_TYPING = (kernel.DEAD, kernel.DORMANT, kernel.INPUT_WAIT)

_PROGRAM = [
    "           INTEGER I, SUM",
    "           SUM = 0",
    "           THROUGH ADD, FOR I=1,1,I.G.100",
    "ADD        SUM = SUM + I*I",
    "           PRINT RESULTS SUM",
    "           END OF PROGRAM",
]
#: What a user types, over and over, and a part of what each line must make CTSS print.
Script = Sequence[tuple[str, str]]
PROGRAMMER: Script = [
    ("listf", "SQUARE"),
    ("edc square mad", "Edit"),
    ("l sum = 0", "SUM = 0"),
    ("c /0/1/", "SUM = 1"),
    ("c /1/0/", "SUM = 0"),
    ("file", "R "),
    ("mad square", "LENGTH"),
    ("loadgo square", "338350"),
    ("print square mad", "END OF PROGRAM"),
]
PATIENT: Script = [  # the empty line ends an input
    (f"{line}\n", "INPUT")
    for line in (
        "men are all alike",
        "well, my dog made me come here",
        "i am unhappy about the weather",
        "perhaps i could learn to get along with my sister",
        "you are afraid of me",
    )
]


@dataclass
class User:
    typewriter: Typewriter
    script: Script
    steps: Iterator[tuple[str, str]] = field(init=False)
    expected: str = ""
    types_at: float = 0.0
    typed_at: float | None = None  # while waiting for a response
    answered_at: float | None = None
    responses: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.steps = itertools.cycle(self.script)


class Room:
    """A CTSS, and its users at IBM 1050s."""

    def __init__(self, disks: Disks, scripts: Sequence[Script], seed: int) -> None:
        self._ctss = RunningCtss(disks.fork(), datetime(1965, 12, 1, 9)).boot()
        self._random = random.Random(seed)
        # Every account is made first, since the program that makes them takes up one of CTSS's 30 places.
        callers = [self._dial(name) for name in VISITORS[: len(scripts)]]
        self.users = [self._log_in(caller, script) for caller, script in zip(callers, scripts, strict=True)]
        self._ctss.set_authentic_timing()
        self._start = self._ctss.machine.clock
        self.busy = 0.0  # seconds in which CTSS was running or swapping for someone
        for user in self.users:
            user.types_at = self._think()

    def _dial(self, name: str) -> PrivateCtss:
        caller = dial(self._ctss, name, model="1050")
        furnish(self._ctss, caller.account, {FileName("SQUARE", "MAD"): text.to_cards(_PROGRAM)})
        return caller

    def _log_in(self, caller: PrivateCtss, script: Script) -> User:
        caller.log_in()
        if script is PATIENT:
            caller.command("r eliza")
            _expect("INPUT", caller.command("200"))
        return User(caller.typewriter, script)

    @property
    def _now(self) -> float:
        return (self._ctss.machine.clock - self._start) * INSTRUCTION_US / 1e6

    def _think(self) -> float:
        return self._random.expovariate(1 / THINKING)

    def run(self, seconds: float) -> None:
        machine = self._ctss.machine
        while (now := self._now) < _WARM_UP + seconds:
            for user in self.users:
                if user.typed_at is not None:
                    self._watch(user, user.typed_at, now)
                elif user.types_at <= now and not user.typewriter.is_printing:
                    _expect(user.expected, user.typewriter.read())
                    line, user.expected = next(user.steps)
                    user.typewriter.type(line + "\n")
                    user.typed_at = now
            pause = max(_LOOK, min(user.types_at for user in self.users) - now)
            machine.run(until=machine.clock + math.ceil(pause * 1e6 / INSTRUCTION_US))
            if now > _WARM_UP and pause == _LOOK and (machine.ic or machine.in_core_b):
                self.busy += _LOOK

    def _watch(self, user: User, typed_at: float, now: float) -> None:
        """The supervisor's tables can be believed only when it has settled, which may be a swap later."""
        supervisor = self._ctss.kernel
        slot = supervisor.user_on(user.typewriter.number)
        if slot is None:
            raise click.ClickException(f"CTSS hung up on a user: {user.typewriter.read()[-300:]}")
        if supervisor.status(slot) not in _WANTS_TYPING:
            user.answered_at = None
        elif user.answered_at is None:
            user.answered_at = now
        elif supervisor.settled and not user.typewriter._control.calling:
            if typed_at > _WARM_UP:
                user.responses.append(user.answered_at - typed_at)
            user.types_at, user.typed_at, user.answered_at = user.answered_at + self._think(), None, None

    def responses(self, script: Script | None = None) -> list[float]:
        return [time for user in self.users if script in (None, user.script) for time in user.responses]


def _expect(expected: str, printed: str) -> None:
    if expected not in printed:
        raise click.ClickException(f"CTSS should have printed {expected!r}, but printed {printed!r}.")


def queueing_model(users: int, service: float = SERVICE) -> float:
    """The mean response by Scherr's model: one server, with exponential times for thinking and service."""
    response = queue = 0.0
    for n in range(1, users + 1):  # mean-value analysis
        response = service * (1 + queue)
        queue = n * response / (THINKING + response)
    return response


def _summary(times: list[float]) -> str:
    if len(times) < 2:
        return "too few"
    ninth = statistics.quantiles(times, n=10)[-1]
    return f"{statistics.mean(times):.1f} / {statistics.median(times):.1f} / {ninth:.1f}"


@click.command(help=__doc__)
@click.argument("counts", nargs=-1, type=click.IntRange(1, 30), metavar="[USERS]...")
@click.option("--hours", type=click.FloatRange(0, 12, min_open=True), default=1.0, show_default=True)
@click.option("--all-eliza", is_flag=True, help="Everyone talks to ELIZA, and not just one user.")
@click.option("--seed", default=1, show_default=True)
def main(counts: tuple[int, ...], hours: float, all_eliza: bool, seed: int) -> None:
    disks = clean_disks()
    click.echo("Times are in seconds. Three together are the mean / the median / the 90th percentile.\n")
    click.echo(
        "| Users | Lines | Work a line | Response | ELIZA's alone | Model, Scherr's work | Model, this work |"
    )
    click.echo("|---|---|---|---|---|---|---|")
    for count in counts or (1, 10, 20, 30):
        room = Room(disks, [PATIENT] + [PATIENT if all_eliza else PROGRAMMER] * (count - 1), seed)
        room.run(hours * 3600)
        times = room.responses()
        work = room.busy / max(len(times), 1)
        measured = [f"{len(times):,}", f"{work:.2f}", _summary(times), _summary(room.responses(PATIENT))]
        modelled = [f"{queueing_model(count, service):.1f}" for service in (SERVICE, work)]
        click.echo(f"| {count} | {' | '.join(measured + modelled)} |")


if __name__ == "__main__":
    main()
