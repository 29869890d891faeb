"""A page's requests of the workshop. The page owns the program, and sends it as a change each time."""

from functools import partial

from .._eliza.edition import Edition
from .._eliza.workshop import workshop_of
from .._errors import BuildError
from .._findings import errors
from .._programs.check.checking import check
from .._store import MACHINE, STORE
from . import messages
from .think.run import WatchedRun

_MOST_FINDINGS, _MOST_PRINTED = 200, 4000


def sources(edition: Edition, request: messages.Eliza) -> messages.Sources:
    start = workshop_of(edition).start(request["version"])
    return {"files": start.sources, "library": start.library}


def build(edition: Edition, request: messages.Work) -> messages.Outcome:
    workshop, version, change = workshop_of(edition), request["version"], request["change"]
    program, workspace = workshop.program(version, change), workshop.start(version).workspace.scratch()
    found = [f for f in check(program, workspace, only=change) if f.file in change or f.severity == "error"]
    try:
        printed, is_built = workshop.build(version, change).printed, True
    except BuildError as error:
        places = {(f.file, f.line) for f in errors(found)}  # one message for a line is enough
        found, is_built = found + [f for f in error.findings if (f.file, f.line) not in places], False
        printed = "" if error.findings else str(error)
    findings: list[messages.Finding] = [
        {"file": f.file, "line": f.line, "column": f.column, "severity": f.severity, "message": f.message}
        for f in sorted(set(found), key=lambda finding: (finding.severity, finding))[:_MOST_FINDINGS]
    ]
    return {"is_built": is_built, "findings": findings, "printed": printed[-_MOST_PRINTED:]}


def run(edition: Edition, request: messages.Run, owner: object) -> messages.Message:
    """The store keeps one run for each owner."""
    product = (workshop := workshop_of(edition)).build(request["version"], request["change"])
    if (kept := STORE.get(owner)) and kept[0] is not product:
        STORE.take(owner)
    make = partial(WatchedRun, product, workshop.host)
    return STORE.made(owner, lambda: (product, make()), 4 * MACHINE)[1].answer(request)
