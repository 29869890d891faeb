"""Leaves CTSS on for weeks of emulated time, across a New Year, with visitors coming and going.

It works on a copy of the installed system. Between visits the host's clock jumps, as if it had slept.
"""

import random
import re
import resource
import shutil
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import click

from ctss._disk.check import check
from ctss._disk.names import SYSTEM, FileName
from ctss._home.installation import Installation
from ctss._home.service import Service
from ctss._home.storage import Storage
from ctss._line import State
from ctss._session import Typist


@dataclass
class Result:
    problems: list[str] = field(default_factory=list)
    peak_mb: list[int] = field(default_factory=list)  # after each tenth of the visits
    report_records: int = 0


def soak(home: Path, start: datetime, days: float, visits: int) -> Result:
    result, chance, now = Result(), random.Random(7094), [start]
    with closing(Storage(home).open()) as disks:
        system = Installation(disks, now=lambda: now[0])
        service, thread = Service(system), system.thread
        forgotten = Typist(service.dial())
        forgotten.wait()
        talk(forgotten, 1965)
        for visit in range(visits):
            now[0] += timedelta(days=days / visits)
            while thread.call(lambda: thread.ctss.now) < now[0] - timedelta(seconds=1):
                time.sleep(0.002)
            result.problems += [f"{now[0]}: {problem}" for problem in _visit(service, now[0], chance)]
            if visit % max(visits // 10, 1) == 0:
                result.peak_mb.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
        if forgotten.line.read(0).state is not State.CLOSED:
            result.problems.append("the idle visitor was not logged out")
        result.problems += [line for line in thread.ctss.printed if re.search("ERROR|EXCEEDED|DELAY", line)]
        result.report_records = system.directory(SYSTEM)[FileName("REPORT", "TIMACC")].records
        system.stop()
        result.problems += check(disks)
    return result


def _visit(service: Service, now: datetime, chance: random.Random) -> list[str]:
    """Some log out, some hang up, and a few walk away and are logged out an hour later."""
    problems = []
    typist = Typist(service.dial())
    date, clock = re.findall(r"AT (\S+) +(\d+)\.", typist.wait())[0]
    shown = (
        datetime.strptime(f"{date} {int(clock):04}", "%m/%d/%y %H%M") if date[:2] <= "12" else datetime.min
    )
    if abs(shown - now) > timedelta(minutes=2):
        problems.append(f"CTSS says it is {date} {clock}")
    version = chance.choice([1965, 1966])
    if (reply := talk(typist, version)) != "IN WHAT WAY":
        problems.append(f"ELIZA said {reply!r}")
    if (manner := chance.random()) < 0.7:
        typist.log_out()
    elif manner < 0.95:
        typist.line.close()
    return problems


def talk(typist: Typist, version: int) -> str:
    """Log in to the shared CTSS as a visitor, and give ELIZA's first reply."""
    typist.expect_login(typist.type("login visitor"))
    if version == 1965:
        typist.type("r eliza", "200")
        return typist.type("Men are all alike.", "").splitlines()[0]
    typist.type("r doctor 200")
    return typist.type("Men are all alike.")


@click.command(help=__doc__)
@click.option("--days", default=30.0)
@click.option("--visits", default=2000)
def main(days: float, visits: int) -> None:
    Storage().require_installed()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copyfile(Storage().last_clean, Path(scratch, "disks.sqlite"))
        start = datetime(datetime.now().year + 1, 1, 1) - timedelta(days=days / 2)
        result = soak(Path(scratch), start, days, visits)
        size = Path(scratch, "disks.sqlite").stat().st_size / 1e6
    print("\n".join(result.problems) or "No problems.")
    print(f"Peak memory by tenths, MB: {result.peak_mb}")
    print(f"REPORT TIMACC has {result.report_records} records; the store has {size:.1f} MB.")
    sys.exit(bool(result.problems))


if __name__ == "__main__":
    main()
