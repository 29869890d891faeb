"""Kills CTSS at seeded moments, and checks that nothing saved a second before was lost.

It works on a copy of the installed system. With a kit, a third of the kills fall during an install.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import click

import ctss
from ctss._home.building.build import build
from ctss._paths import data_folder
from ctss._programs.folder import ProgramFolder

from ._installed import copy_of_system

GRACE = 1.0  # seconds
_FILES = 6


def _text(number: int) -> str:
    return "".join(f"VERSION {number} LINE {line}\n" for line in range(1 + number % 7 * 40))


def work(first: int) -> None:
    """The victim: builds for ever, while it edits and puts files and reports each one saved."""
    system = ctss.System()
    program = ProgramFolder.read(data_folder("eliza_src"), "BUSY")

    def keep_building() -> None:
        while True:
            build(system._service, program)

    if first % 3:
        threading.Thread(target=keep_building, daemon=True).start()
    line = system.login("guest")
    for number in itertools.count(first):
        name = f"F{number % _FILES}"
        if number % 2:
            system.put("guest", name, "TEXT", _text(number))
        else:
            for typed in ("edl new text", *_text(number).splitlines(), "", f"file {name}"):
                if line.run(typed).endswith("delete it?"):  # the old file, or the last victim's draft
                    line.run("yes")
            assert line.at_command_level
        print(number, time.time(), flush=True)


def trial(home: Path, seed: int, kit: str | None) -> list[str]:
    """One kill. Returns what was wrong afterwards."""
    chance, environment = random.Random(seed), os.environ | {"CTSS_HOME": str(home)}
    installing = kit is not None and seed % 3 == 2
    command = (
        ["ctss", "install", "--replace", "--kit", str(kit)]
        if installing
        else [__spec__.name, "--work", str(seed * 1000)]
    )
    before = _contents(home) if installing else {}
    with subprocess.Popen(
        [sys.executable, "-m", *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        cwd=Path(__file__).parents[1],
        text=True,
    ) as victim:
        assert victim.stdout
        first = "" if installing else victim.stdout.readline()
        time.sleep(chance.uniform(0, 4.5) if installing else chance.uniform(GRACE, 2.5))
        ended_by_itself = victim.poll() is not None
        victim.kill()
        killed_at, reports = time.time(), (first + victim.stdout.read()).splitlines()
    with ctss.System(home) as system:
        problems = system._service.check()
        with system.eliza(200) as doctor:
            problems += ["ELIZA does not answer"] * (doctor.say("Men are all alike.") != "IN WHAT WAY")
    after = _contents(home)
    if installing:
        return problems + ["the old system was changed"] * (after not in (before, {}))
    problems += ["the victim failed by itself"] * ended_by_itself
    for number, saved_at in (report.split() for report in reports):
        if float(saved_at) < killed_at - GRACE:
            text = after.get(f"F{int(number) % _FILES}", "NO 0")
            version = int(text.split()[1])
            if version < int(number) or text != _text(version):
                problems.append(f"version {number} of its file was lost")
    return problems


def _contents(home: Path) -> dict[str, str]:
    with ctss.System(home) as system:
        names = [file.name1 for file in system.files("guest") if file.name2 == "TEXT"]
        return {name: str(system.get("guest", name, "TEXT")) for name in names}


@click.command(help=__doc__)
@click.option("--kills", default=100)
@click.option("--kit")
@click.option("--work", "first", type=int, hidden=True)
def main(kills: int, kit: str | None, first: int | None) -> None:
    if first is not None:
        work(first)
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        home = copy_of_system(scratch)
        for seed in range(kills):
            kept = len(list(home.glob("kept/*.sqlite")))
            problems = trial(home, seed, kit)
            fell_back = len(list(home.glob("kept/*.sqlite"))) > kept and not (kit and seed % 3 == 2)
            failed += bool(problems or fell_back)
            print(
                f"kill {seed}: {'; '.join(problems) or ('fell back' if fell_back else 'sound')}", flush=True
            )
    print(f"{kills - failed} passed, {failed} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
