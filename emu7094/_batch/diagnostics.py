"""IBM's diagnostic decks as a test: how each is run, and what a sound machine does.

A deck has passed when it reaches the place where it calls the next one, having halted and printed only as
expected. Getting there is not enough, because a deck reports a fault and carries on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .._errors import Error
from .._machine import Machine
from .._media.cards import read_deck
from .._paths import cache_home
from .job import INSTRUCTION_709_US, Job, Timing, prepare_drives, read_answer

_LIMIT = 50_000_000  # instructions; the longest deck needs half as many
_REPORT = re.compile("ERROR|TEST LOC|PROGRAM EXIT")


@dataclass(frozen=True)
class DeckResult:
    name: str
    passed: bool | None  # None if the deck is not there
    detail: str


@dataclass(frozen=True)
class Deck:
    name: str
    exit: int
    lines: int  # how many are printed, blank ones aside
    last_line: str = ""  # a part of it
    halts: str = ""  # in order: an address, with any actions after a colon, as for `emu7094 deck --at`
    keys: int = 0
    switches: tuple[int, ...] = ()
    timing: Timing = INSTRUCTION_709_US
    note: str = ""

    @property
    def title(self) -> str:
        return self.name + "".join(f" with switch {switch}" for switch in self.switches)


# The keys name the units to be tested. The sign says that the deck came from cards, not from tape A1.
_READER, _PUNCH, _PUNCH_AND_PRINTER = 0o400000_100001, 0o400000_100004, 0o400000_100006
_TAPE_A1, _SIX_TAPES = 0o400000_100030, 0o400000_105110
_NO_DRUM = 0o200000_000000

# docs/conformance.md says what is wrong with each.
_9B53B_MENDED = """
    75430=004600075432 75502=062160176350 75527=002000075531 76255=064400000000 76262=054400000000
    76263=054000000000 75337=060100076334 75461=060100076334 75606=056000076334
    225=007400476523 273=007400476523 614=007400476523 776=007400476523
    77526=000500000000 3471=777777777777 2074=077400100010 2075=077400400030
"""

_9M01B = Deck("9m01b", 0o6624, 1, "DIAGNOSTIC 9M01")
_9COMB = Deck("9comb", 0o2360, 1, "DIAGNOSTIC 9COM", "17", _NO_DRUM)
DECKS = (
    _9M01B,
    replace(_9M01B, halts="6347 6357 6370 6402 6427:keys=777777777777 6441:keys=0", switches=(5,)),
    Deck("9m02a", 0o5235, 1, "DIAGNOSTIC 9M02"),
    Deck("9m03a", 0o6574, 2, "32K CAPACITY", "0"),
    Deck("9m04a", 0o4265, 0),
    Deck("9m05b", 0o6311, 1, "DIAGNOSTIC 9M05", "77772"),
    Deck("9m21a", 0o16217, 1, "DIAGNOSTIC 9M21"),
    Deck("9s01ha", 0o246, 1, "9S01H", "77772"),
    Deck("9s01la", 0o77750, 1, "9S01L", "23"),
    Deck("9s04ha", 0o246, 2, "PASS COMPLETE"),
    Deck("9s04la", 0o76242, 2, "PASS COMPLETE"),
    Deck("9s05ha", 0o236, 2, "PASS COMPLETE"),
    Deck("9s05la", 0o76333, 2, "PASS COMPLETE"),
    _9COMB,
    replace(_9COMB, lines=2, last_line="MODE OK", halts="17 1423:reset 1520:load-tape 1611", switches=(5,)),
    Deck(
        "xcomc",
        0o12036,
        4,
        "XCOMC FINISHED",
        "77772 77772 27723:11327=016200011332,11716=477200001202,go=12244 12247 11461:reset 11612:load-tape",
        keys=0o400000_000002,
        note="Misassembled words were mended.",  # its transfer, EMTM at 12243, TQP at 11327 and RUN at 11716
    ),
    Deck("9c01a", 0o1207, 3, "PASS COMPLETE", "5517", _READER),
    Deck("9c02a", 0o1207, 3, "PASS COMPLETE", "5517", _READER),
    Deck("9r01a", 0o1753, 2, "PASS COMPLETE", "5517 620:read-punched 1407", _PUNCH),
    Deck(
        "9p01c",
        0o7747,
        659,
        "PASS COMPLETE ON ALL CHANNELS",
        "7561:7777=002000000001,6773=177777206776,5=010000000026 26:10450=100000000000,go=27",
        keys=0o100002,
        note="Its second part was loaded specially, and two words were changed.",
    ),
    Deck("9b01a", 0o2461, 74, "PASS COMPLETE", "5517", _PUNCH_AND_PRINTER),
    Deck("9b03b", 0o2254, 2, "PASS COMPLETE", "37", 0o400000_100000),
    Deck(
        "9b53b",
        0o1422,
        2,
        "PASS COMPLETE",
        "75320:" + ",".join(_9B53B_MENDED.split()),
        keys=0o400000_204010,
        timing="authentic",
        note="Mistyped words were mended.",
    ),
    Deck("9t01a", 0o3215, 7, "PASS COMPLETE", "5517", _SIX_TAPES),
    Deck("9t02b", 0o1721, 3, "ALL UNITS", "5517", _SIX_TAPES),
    Deck("9t03a", 0o757, 8, "ALL UNITS", "5517", _SIX_TAPES),
    Deck("9t05a", 0o3147, 12, "ALL UNITS", "5517", _TAPE_A1),
    # It does arithmetic while a tape is read, and counts on that being slower than a loop of TIX.
    Deck("9sy1a", 0o5525, 98, "PASS COMPLETE", "5553", _SIX_TAPES | _PUNCH_AND_PRINTER, timing=30),
)


def cache_folder() -> Path:
    """Where the user keeps IBM's decks and system tapes."""
    return cache_home() / "decks"


def check_decks(folder: Path | None = None) -> Iterator[DeckResult]:
    """Run each deck that is in the folder, or with None in the cache folder."""
    if folder is not None and not folder.is_dir():
        raise Error(f"There is no folder {folder}. Name the one that holds the .dck files.")
    for deck in DECKS:
        yield check_deck(deck, folder or cache_folder())


def check_deck(deck: Deck, folder: Path) -> DeckResult:
    path = folder / f"{deck.name}.dck"
    if not path.is_file():
        return DeckResult(deck.title, None, f"there is no {path}")
    try:
        job = run_deck(deck, path)
    except Error as error:
        return DeckResult(deck.title, False, str(error))
    fault = _fault(deck, job)
    return DeckResult(deck.title, not fault, fault or f"{job.outcome} {deck.note}".rstrip())


def run_deck(deck: Deck, path: Path) -> Job:
    machine = Machine()
    prepare_drives(machine, deck.timing)
    machine.keys = deck.keys
    machine.printer.ejects_full_pages = False
    for switch in deck.switches:
        machine.set_switch(switch)
    machine.reader.feed(read_deck(path), last=True)
    machine.load_cards()
    halts = (halt.partition(":") for halt in deck.halts.split())
    answers = [read_answer(halt, actions or "start") for halt, _, actions in halts]
    job = Job(machine, answers=answers, stop_at=deck.exit, limit=_LIMIT)
    job.run()
    return job


def _fault(deck: Deck, job: Job) -> str:
    lines = [" ".join(line.split()) for line in job.machine.printer.lines if line]
    if report := next(filter(_REPORT.search, lines), None):
        return f"It reported: {report}"
    if job.stop != "address":
        return job.outcome
    if job.answers:
        return f"It did not halt at {job.answers[0].halt:05o}."
    if len(lines) != deck.lines or deck.last_line not in "".join(lines[-1:]):
        return f"It should print {deck.lines} lines, and printed {len(lines)}: {' / '.join(lines[-3:])}"
    return ""
