"""Installs CTSS by running the kit's own programs on the emulator.

The new disks stay in memory until all is well, so a failure leaves the installed system as it was.
"""

import json
from collections.abc import Iterable
from datetime import datetime

from emu7094 import Disks

from ..._disk.layout import open_disks
from ..._disk.masters import ACCOUNTS
from ..._errors import DiskError, Error, KitError
from ..._notices import progress, warn
from ..._paths import data_folder, for_shell, user_path
from ..._programs.folder import ProgramFolder, in_build_order
from ..._supervisor.boot import Operator
from .. import provenance
from ..building.build import build
from ..installation import Installation
from ..logins import Logins
from ..recovery import salvage
from ..service import Service
from ..storage import DISK_EDITOR, Storage
from .additions import add_accounts, file_agent_tape, has_file_agent
from .kit import FILE_TAPES, LICENCES, Kit, licences

OUR_ACCOUNT = "DOCTOR"


def install(source: str, storage: Storage, replace: bool = False) -> None:
    with storage.owned(), storage.scratch() as scratch:
        if storage.is_installed and not replace:
            raise Error(
                f"CTSS is already installed in {storage.home}, and may hold users' files. "
                "To start afresh add --replace, which keeps a copy of the old disks."
            )
        kit, disks = Kit.fetch(source, scratch), open_disks(None)
        origin = source if "://" in source or not user_path(source).exists() else str(user_path(source))
        note_origin(disks, origin, commit=kit.commit, sha256=kit.digests())
        keep_tapes(storage, disks, kit)
        try:
            _load_tapes(kit, disks)
            complete(storage, disks, kit.programs)
        except DiskError as error:
            if isinstance(error.__context__, OSError):
                raise
            raise KitError(f"{error}\nThe kit is damaged, or is another version. Get it again.") from None
        put_in_place(storage, disks)
        storage.keep(disks, storage.as_installed)


def note_origin(disks: Disks, source: str, **details: object) -> None:
    now = datetime.now().isoformat(timespec="seconds")
    disks.labels["kit"] = json.dumps({"source": source, "installed": now} | details)


def keep_tapes(storage: Storage, disks: Disks, kit: Kit) -> None:
    """The kit may be gone by the time these, and its licences, are needed."""
    disks.labels[LICENCES] = json.dumps(licences(kit.root))
    for name in ("setup", "salv4"):
        storage.keep_tape(disks, name, kit.paths[name])
    if kit.disk_editor.is_file():
        storage.keep_tape(disks, DISK_EDITOR, kit.disk_editor)


def _load_tapes(kit: Kit, disks: Disks) -> None:
    tapes = kit.tapes
    progress("Making the master directory and writing the boot loader")
    Operator(disks, datetime.now()).set_up(tapes["dsetup"], ["SETMFD 1 8", "QUIT"])
    Operator(disks, datetime.now()).set_up(tapes["dsetup"], ["LOADER 0", "QUIT"], A2=tapes["loader"])
    for number, name in enumerate(FILE_TAPES, 1):
        progress(f"Loading tape {number} of {len(FILE_TAPES)}: {name}")
        try:
            Operator(disks, datetime.now()).set_up(tapes["setup"], B2=tapes[name])
        except DiskError as error:
            raise DiskError(f"{name}.tap could not be loaded. {error}") from None


def complete(storage: Storage, disks: Disks, programs: Iterable[ProgramFolder]) -> None:
    """From a plain CTSS to ours, with these programs and our own ELIZA built on it."""
    salvage(storage, disks)  # the setup program leaves some counts stale
    if not has_file_agent(disks):
        Operator(disks, datetime.now()).set_up(storage.tape(disks, "setup"), B2=file_agent_tape(disks))
        salvage(storage, disks)
    progress("Booting CTSS")
    system = Installation(disks)
    try:
        add_accounts(system)
        service = Service(system)
        ours = [ProgramFolder.read(data_folder("eliza_src"), OUR_ACCOUNT)]
        for program in in_build_order([*programs, *([] if OUR_ACCOUNT in system.accounts() else ours)]):
            build(service, program)
        for name in system.accounts().keys() & ACCOUNTS:
            service.publish(name)
        Logins(system).clear_visitors()  # which gives them their links
    finally:
        system.stop()
    provenance.mark_originals(disks, disks)


def put_in_place(storage: Storage, disks: Disks) -> None:
    if kept := storage.replace(disks):
        warn(f"The old disks are kept. To go back to them: ctss disk restore {for_shell(kept)}")
