"""Times us and the peers on the same work.

The CTSS rows use a copy of the installed system, and s709 gets the same disks. Rows for what is not
named or not installed are left out.
"""

import math
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

import ctss
from ctss._home.install.moving import export_disks
from ctss._home.storage import Storage
from emu7094._paths import cache_home

from .._installed import copy_of_system
from .._sites import PYODIDE, chromium
from . import browser, conversations, debugger, processor, servers, system

_ROUNDS, _PEER_TRIES = 3, 5
_Result = TypeVar("_Result")


def _row(work: str, ours: float, unit: str, peer: str = "", theirs: float | None = None) -> None:
    scale = {"ms": 1000, "%": 100}.get(unit, 1)
    against = f"{peer} {theirs * scale:.4g} {unit} | {theirs / ours:.1f}" if theirs else " | "
    print(f"| {work} | {ours * scale:.4g} {unit} | {against} |", flush=True)


def _processors(peers: dict[str, str]) -> None:
    best_rates: dict[str, float] = {}
    for work in processor.programs():
        rounds, theirs = [], dict.fromkeys(peers, math.inf)
        for _ in range(_ROUNDS):  # in turn, so that a busy host slows all alike
            rounds.append(processor.ours(partial(processor.bare, work)))
            _, result, instructions = rounds[0]["interpreted"]
            for name, binary in peers.items():
                seconds, given = (processor.simh if name == "SIMH" else processor.s709)(binary, work)
                assert given == result, f"{name} gives {given:o} for {work.name}, and we give {result:o}"
                theirs[name] = min(seconds, theirs[name])
                best_rates[name] = max(instructions / seconds, best_rates.get(name, 0))
        assert all(timing[1:] == (result, instructions) for each in rounds for timing in each.values())
        _processor_rows(work.name, rounds, theirs)
    if Storage().is_installed:
        timings = processor.ours(processor.mad)
        assert len({timing.result for timing in timings.values()}) == 1
        instructions = timings["interpreted"].instructions
        at_best = {
            f"{name}, at its best rate above,": instructions / rate for name, rate in best_rates.items()
        }
        _processor_rows(f"{processor.MAD_PROGRAM.name} under CTSS", [timings], at_best)


def _processor_rows(work: str, rounds: list[dict[str, processor.Timing]], peers: dict[str, float]) -> None:
    for manner in rounds[0]:
        best = min(timings[manner] for timings in rounds)
        for name in peers or [""]:
            _row(f"{work}, {manner}, {best.mips:.0f} MIPS", best.seconds, "s", name, peers.get(name))


def _exported(home: Path, scratch: Path) -> Path:
    with ctss.System(home) as installed:
        export_disks(installed._service, scratch / "dasd", overwrite=True)
    return scratch / "dasd"


def _on_s709(binary: str, home: Path, scratch: Path, work: Callable[[servers.Server], _Result]) -> _Result:
    """On s709 a build now and then loses a file, with its own disks too. Then it gets new ones."""
    for _ in range(_PEER_TRIES):
        with servers.s709(binary, _exported(home, scratch)) as server:
            try:
                return work(server)
            except TimeoutError as error:
                print(f"s709 stopped at {str(error)[-80:]!r}.", file=sys.stderr)
    raise SystemExit("s709 did not finish the work. Leave --s709 out.")


def _systems(scratch: Path, s709: str | None) -> None:
    home = copy_of_system(scratch, "disks.*")
    shutil.copyfile(home / "as-installed.sqlite", home / "disks.sqlite")
    size = sum(path.stat().st_size for path in home.rglob("*")) / 1e6
    theirs = their_start = their_size = None
    if s709:
        their_size = sum(path.stat().st_size for path in _exported(home, scratch).iterdir()) / 1e6
        their_start = _on_s709(s709, home, scratch, system.boot_and_load)
        theirs = _on_s709(s709, home, scratch, system.measure_once_booted)
    for template in cache_home().glob("made/*/template_*"):
        template.unlink()
    first_start, *starts = (system.shell_to_greeting(home) for _ in range(1 + _ROUNDS))
    with servers.ours(home) as server:
        ours = system.measure(server)
        typing, in_step = (system.measure_class(server, ours.results, in_step) for in_step in (False, True))
        peak_mb = server.peak_mb
    assert not theirs or theirs.results == ours.results, (theirs, ours)
    for work, name, unit in (
        ("Compiling the SLIP library", "compile_slip", "s"),
        ("Loading script 200", "load_script", "ms"),
        ("One reply over telnet, median", "reply", "ms"),
        ("Idle with one user, share of a core", "idle_share", "%"),
    ):
        _row(work, getattr(ours, name), unit, "s709", getattr(theirs, name, None))
    alone = theirs.reply if theirs else None
    for manner, seconds in (("typing", typing), ("pressing Enter together", in_step)):
        _row(f"{system.CLASS} {manner}, 95th percentile", seconds, "ms", "s709 alone", alone)
    _row("Shell to greeting, installed", min(starts), "s", "s709", their_start)
    _row("The same with no template in the cache", first_start, "s", "s709", their_start)
    _row(f"Memory with {system.CLASS} users", peak_mb, "MB", "s709 alone", theirs.peak_mb if theirs else None)
    _row("The installed system on disk", size, "MB", "s709", their_size)


@click.command(help=__doc__)
@click.option("--simh", default=shutil.which("i7094"), help="SIMH's i7094; by default, the one on the PATH.")
@click.option("--s709", help="s709, built with -O2 and listening on loopback only.")
@click.option("--kit", help="Time a first install from this kit.")
@click.option("--only", type=click.Choice(["processor", "ctss", "conversations", "debugger", "browser"]))
def main(simh: str | None, s709: str | None, kit: str | None, only: str | None) -> None:
    s709 = s709 and str(Path(s709).resolve())
    print("| Work | Ours | Peer | Peer / ours |\n|---|---|---|---|")
    if only in (None, "processor"):
        _processors({name: binary for name, binary in (("SIMH", simh), ("s709", s709)) if binary})
    # The background translator may still be writing to the cache in it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if only in (None, "ctss") and Storage().as_installed.exists():
            _systems(Path(scratch), s709)
        if only in (None, "conversations") and Storage().is_installed:
            for row in conversations.rows(copy_of_system(Path(scratch, "conversations"))):
                _row(*row)
        if only in (None, "debugger") and Storage().is_installed:
            for row in debugger.rows(copy_of_system(Path(scratch, "debugger"))):
                _row(*row)
        if only in (None, "browser") and Storage().is_installed and PYODIDE.exists() and chromium():
            for against in browser.rows(copy_of_system(Path(scratch, "browser")), simh):
                _row(*against)
        if kit:
            seconds = system.shell_to_greeting(Path(scratch, "new"), "--kit", kit, cache=Path(scratch))
            _row("Kit to greeting, compiling included", seconds, "s")


if __name__ == "__main__":
    main()
