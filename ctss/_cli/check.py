"""`ctss check`"""

import json
import sys
from datetime import datetime
from pathlib import Path

import click

from .._disk.accounts import DISK_QUOTA
from .._disk.orders import FileOrders
from .._findings import Finding, errors
from .._home.ownership import connect
from .._home.storage import Storage
from .._notices import progress, warn
from .._programs.check import checking
from .._programs.folder import programs_in, sources_beside
from .._programs.program import Program
from .._programs.workspace import PrivateWorkspace
from .._supervisor import private
from ._options import UserPath

_FIELDS = ("file", "line", "column", "severity", "message")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=UserPath())
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("--cross-reference", is_flag=True, help="List who calls, sets and reads each name, instead.")
def check(sources: tuple[Path, ...], as_json: bool, cross_reference: bool) -> None:
    """Find the faults and the slips of copying in MAD and FAP sources. It changes nothing.

    SOURCE is a file, a folder, or a whole printout with a heading such as HELLO MAD above each source.
    Several are taken as one program. The status is 1 if there is an error.
    """
    programs = programs_in(sources)
    if cross_reference:
        for program in programs:
            _print_cross_reference(program, as_json)
        return
    workspace, beside = _workspace(), sources_beside(sources)
    found = [finding for program in programs for finding in checking.check(program, workspace, beside)]
    for finding in found:
        click.echo(json.dumps({name: getattr(finding, name) for name in _FIELDS}) if as_json else finding)
    progress(_summary(found))
    sys.exit(1 if errors(found) else 0)


def _workspace() -> PrivateWorkspace | None:
    if not Storage().is_installed:
        warn(
            "CTSS is not installed, so this leaves out what MAD and FAP would say, and which routines "
            "the libraries lack. `ctss install --kit KIT` installs it."
        )
        return None
    with connect() as service:
        ctss, orders = private.log_in(service.clean_disks(), datetime.now()), FileOrders()
    orders.set_quota(ctss.account.folder, 4 * DISK_QUOTA)  # a visitor has room only for a small program
    private.carry_out(ctss.ctss, orders)
    return PrivateWorkspace(ctss)


def _summary(found: list[Finding]) -> str:
    counts = {"error": (wrong := len(errors(found))), "warning": len(found) - wrong}
    return " and ".join(f"{count} {what}{'s' * (count != 1)}" for what, count in counts.items()) + "."


def _print_cross_reference(program: Program, as_json: bool) -> None:
    for name, roles in checking.cross_reference(program).items():
        lines = (f"    {role:9}{' '.join(places)}" for role, places in roles.items())
        click.echo(json.dumps({"name": name, **roles}) if as_json else "\n".join([name, *lines]))
