"""`ctss eliza`"""

import time
from contextlib import suppress
from pathlib import Path

import click

from .._eliza import bare
from .._eliza.original import ORIGINAL
from .._eliza.record import Record, Turn
from .._errors import Error, HungUpError, ReplayError, ScriptError
from .._home.conversation import Conversation, Conversations, carries_on, saved_form
from .._home.storage import Storage
from .._notices import progress, warn
from .._paths import user_path
from .._saving import GrowingFile
from .._saving import save as save_file
from ._options import KIT_HELP, VERSIONS, UserPath, speed_option
from ._turns import AsCsv, AsJson, AsText, TurnPrinter, table
from ._typing import QUIT, TAKE_BACK, Keys

_FILE = UserPath(dir_okay=False)
_ACCEPT = "The file has not been touched. Add --accept-changes to go on with today's replies."


@click.command()
@click.option("--kit", metavar="KIT", help=f"Install first, if nothing is installed. {KIT_HELP}")
@click.option(
    "--version",
    type=VERSIONS,
    help="1965 is Weizenbaum's program, and the default once installed. 1966 is ours, after his paper.",
)
@click.option(
    "--script", metavar="N|FILE", help="A script's number (100, 200, 300), or a script or rule file."
)
@click.option("--account", metavar="NAME", help="Talk to the ELIZA that was built in this account.")
@click.option("--raw", is_flag=True, help="Type each line exactly as given: ? and @ wipe it out, as in 1965.")
@click.option("--why", is_flag=True, help="Show how each reply was made.")
@click.option("--json", "as_json", is_flag=True, help="Print an object a line.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option("--save", type=_FILE, help="Keep the conversation in this file, as it goes.")
@click.option("--resume", type=_FILE, help="Carry on the conversation that was saved in this file.")
@click.option("--accept-changes", is_flag=True, help="Resume even if ELIZA now answers differently.")
@click.option("--save-script", type=_FILE, help="At the end, write the script with all that it was taught.")
@click.option("--save-csv", "csv_file", type=_FILE, help="At the end, write the table for a spreadsheet.")
@speed_option
@click.option("--skip-loading", is_flag=True, help="At authentic speed, do not wait for the script to load.")
def eliza(
    kit: str | None,
    version: str | None,
    script: str | None,
    account: str | None,
    raw: bool,
    why: bool,
    as_json: bool,
    as_csv: bool,
    save: Path | None,
    resume: Path | None,
    accept_changes: bool,
    save_script: Path | None,
    csv_file: Path | None,
    speed: str,
    skip_loading: bool,
) -> None:
    """Talk to ELIZA. Each line is one input; Ctrl-Z takes the last turn back, and Ctrl-D ends."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    record = Record.read(user_path(resume)) if resume else None
    if record and (
        version not in (None, str(record.version))
        or raw > record.raw
        or (account and account.upper()) not in (None, record.account)
    ):
        raise click.UsageError(
            "A conversation resumes as it was begun. Leave out --version, --account and --raw."
        )
    outputs = [user_path(path) for path in (save, save_script, csv_file) if path]
    if len(set(outputs)) < len(outputs):
        raise click.UsageError("Give --save, --save-script and --save-csv a file each.")
    if kit is not None:
        _install_once(kit)
    conversations, keys = Conversations(authentic=speed == "authentic"), Keys(takes_back=True)
    printer = (AsJson if as_json else AsCsv if as_csv else AsText)(why)
    if record:
        doctor = _resume(conversations, record, script, accept_changes)
    else:
        doctor = conversations.start(conversations.select(script, int(version or 0) or None, account), raw)
    with doctor, suppress(KeyboardInterrupt):
        _introduce(doctor, keys)
        saver = _Saver(doctor, save)
        saver.save()
        if conversations.authentic and not (skip_loading or record):
            _wait_for_loading(doctor, keys)
        printer.begin(doctor)
        try:
            _converse(doctor, keys, printer, saver)
        finally:
            saver.save()
            if csv_file:
                save_file(csv_file, table(doctor).encode("utf-8-sig", "replace"))
            if save_script:
                save_file(save_script, doctor.script_text().encode())


def _install_once(kit: str) -> None:
    storage = Storage()
    if storage.is_installed:
        warn(f"Using the CTSS already in {storage.home}; `ctss install --replace` would start afresh.")
    else:
        from .._home.install.install import install

        install(kit, storage)


def _resume(conversations: Conversations, record: Record, script: str | None, accept: bool) -> Conversation:
    try:
        return conversations.resume(record, script, accept)
    except ReplayError as error:
        raise Error(f"{error} {_ACCEPT}") from None


class _Saver:
    """Does --save. A file is written over only by a conversation that carries it on."""

    def __init__(self, doctor: Conversation, path: Path | None) -> None:
        self._doctor, self._due_at = doctor, 0.0
        carried_on = path.read_bytes() if path and carries_on(doctor.record, path) else b""
        self._file = GrowingFile(path, carried_on) if path else None

    def save(self, may_wait: bool = False) -> None:
        """It may wait while more lines have come, or a long piped text would mostly be saving."""
        if self._file and ((began := time.monotonic()) >= self._due_at or not may_wait):
            self._file.save(saved_form(self._doctor.record))
            self._due_at = began + 5 * (time.monotonic() - began)


def _introduce(doctor: Conversation, keys: Keys) -> None:
    try:
        selection = doctor.selection
    except ScriptError as error:  # an old record's script, which still shows its turns
        return warn(str(error))
    if selection.warning:
        origin = "" if selection.account or selection.change else f" It was {selection.origin}."
        warn(f"{selection.warning}{origin} Script {doctor.script}.")
    elif doctor.system != "ctss":
        progress(f"{bare.NOTICE} Script {doctor.script}.")
    else:
        title = selection.program.title
        progress(
            f"{title[0].upper()}{title[1:]}, script {doctor.script}, under CTSS on an emulated IBM 7094."
        )
    if selection.name and (script := selection.script):
        warnings = script.warnings(doctor.version)
        for problem in warnings:
            if problem.version is None:
                warn(problem.describe(script.name))
        if count := sum(problem.version is not None for problem in warnings):
            cure = " --version 1966 plays it whole." if selection.program is ORIGINAL else ""
            warn(f"`ctss script check` lists {count} things in it that this ELIZA cannot do.{cure}")
    if keys.interactive:
        progress("Ctrl-Z takes the last turn back. Ctrl-D ends.")


def _wait_for_loading(doctor: Conversation, keys: Keys) -> None:
    seconds = doctor.template.cost.seconds
    how = "Esc" if keys.interactive else "--skip-loading"
    progress(f"A real 7094 takes {seconds:.0f} seconds to load this script. {how} skips the wait.")
    keys.wait(seconds)


def _converse(doctor: Conversation, keys: Keys, printer: TurnPrinter, saver: _Saver) -> None:
    while not doctor.ended and (typed := keys.line("> ")) is not None and typed != QUIT:
        if typed == TAKE_BACK:
            _take_back(doctor, keys)
        shown = None if typed == TAKE_BACK else _take_turn(doctor, typed)
        try:
            saver.save(may_wait=keys.has_more)
        finally:
            if shown:
                printer.show(*shown)


def _take_back(doctor: Conversation, keys: Keys) -> None:
    if not (turns := doctor.turns):
        return warn("[There is nothing to take back.]")
    number = turns[-1].cause or len(turns)  # to take back less would leave the damage
    doctor.rewind(len(turns) - number + 1)
    keys.offer(turns[number - 1].say)
    which = f"turn {number}" if number == len(turns) else f"turns {number} to {len(turns)}"
    warn(
        f"[Took back {which}. ELIZA last said: {turns[number - 2].reply if number > 1 else doctor.greeting}]"
    )


def _take_turn(doctor: Conversation, typed: str) -> tuple[int, Turn] | None:
    """The turn to show, and its number."""
    before = len(doctor.turns)
    try:
        doctor.say(typed)
    except HungUpError:
        raise
    except ReplayError as error:
        raise Error(f"{error} {_ACCEPT}") from None
    except Error as error:
        return before + 1, Turn(typed, "", str(error))
    return (len(turns), turns[-1]) if len(turns := doctor.turns) > before else None
