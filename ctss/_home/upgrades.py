"""Brings a system that an earlier release stored up to date. Each step does nothing unless it is needed."""

import hashlib
import json
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from emu7094 import Disks, MediaError

from .._digests import digest
from .._disk import labels
from .._disk.filesystem import FileSystem
from .._disk.names import TAPE, FileName
from .._disk.orders import PORTER
from .._errors import DiskError, Error
from .._notices import progress, warn
from .._paths import data_folder
from . import provenance
from .installation import Installation
from .provenance import Build
from .storage import DISK_EDITOR, RUNNING, Storage

if TYPE_CHECKING:
    from .service import Service

_WRITE_VERSION, _LOGGED = 18, b"\2"  # the byte of SQLite's header that says a store has a write-ahead log
_MAKE = FileName("MAKE", "RUNCOM")
_DOCTOR, _PROGRAM = "DOCTOR", FileName("DOCTOR", "SAVED")
#: Our own programs that today's scripts cannot use: the first DOCTOR cannot be asked for a memory.
_OUTDATED = ("a204b5c58ff7ccd8",)


def upgrade(storage: Storage, disks: Disks) -> None:
    """Of sound disks, with CTSS stopped. On a full host disk, what is not saved waits for another start."""
    with suppress(OSError):
        _make_private(storage)
    with suppress(Error, MediaError, OSError):
        _mend_last_clean(storage, disks)
    before = dict(disks.labels)
    _record_what_was_installed(storage, disks)
    _group_the_roster(disks)
    with suppress(Error, OSError):
        _keep_disk_editor(storage, disks)
    with suppress(MediaError):
        if disks.labels != before:
            disks.save()


def before_going_back(storage: Storage) -> None:
    """To the last clean disks, which may need mending."""
    with suppress(DiskError), closing(storage.open()) as present:
        if RUNNING not in present.labels:
            _mend_last_clean(storage, present)


def _make_private(storage: Storage) -> None:
    """Only the folder was private, and not if the user had made it."""
    for path in (storage.disks, storage.last_clean, storage.as_installed, storage.kept):
        if path.exists() and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _mend_last_clean(storage: Storage, disks: Disks) -> None:
    """Renew it from these sound disks, if the first release opened it and so let an old log damage it."""
    with suppress(FileNotFoundError), storage.last_clean.open("rb") as file:
        if file.read(_WRITE_VERSION + 1)[-1:] != _LOGGED:
            return
    try:
        with storage.backup(storage.last_clean) as sound:
            storage.keep(sound, storage.last_clean)
    except DiskError:
        storage.keep(disks, storage.last_clean)


def _record_what_was_installed(storage: Storage, disks: Disks) -> None:
    """The first release kept no record of the programs that it installed, but it kept the disks."""
    if provenance.ORIGINALS in disks.labels:
        return
    with suppress(Error), storage.backup(storage.as_installed) as as_installed:
        if as_installed.labels.get("kit") == disks.labels.get("kit"):
            _record_builds(disks, FileSystem(as_installed))
            return provenance.mark_originals(disks, as_installed)
    provenance.mark_originals(disks, disks)


def _record_builds(disks: Disks, installed: FileSystem) -> None:
    for folder in installed.folders():
        if _MAKE in (names := installed.directory(folder)) and not provenance.last_build(disks, folder.name):
            put = {n: digest(installed.read(folder, n)) for n in names if n.name2 in ("MAD", "FAP", "RUNCOM")}
            origin = "eliza_src" if folder.name == _DOCTOR else provenance.KIT
            provenance.record_build(disks, folder.name, Build(folder.name, origin, put))


def _group_the_roster(disks: Disks) -> None:
    """Format 1 did not say who had been added together, so all its members count as one class."""
    roster = labels.read(disks, "roster")
    if roster.get("format") == 1:
        everyone = ["", [account for account, _, _ in roster["members"]]]
        disks.labels["roster"] = json.dumps(roster | {"format": 2, "classes": [everyone]})


def _keep_disk_editor(storage: Storage, disks: Disks) -> None:
    """Earlier releases left it in the kit. If that is no longer a folder here, `ctss output` asks for it."""
    if storage.has_tape(disks, DISK_EDITOR):
        return
    kit = labels.read(disks, "kit")
    for name, sha256 in kit.get("sha256", {}).items():
        is_setup = (setup := Path(kit["source"], name)).name == "setup.tap" and setup.is_absolute()
        if is_setup and hashlib.sha256(setup.read_bytes()).hexdigest() == sha256:
            storage.keep_tape(disks, DISK_EDITOR, setup.with_name(f"{DISK_EDITOR}.tap"))


def renew_our_program(storage: Storage, system: Installation) -> None:
    """Rebuild DOCTOR if it is, word for word, an outdated one of ours. This one step boots CTSS."""
    if system.look(lambda: provenance.program_digest(system.files, _DOCTOR)) not in _OUTDATED:
        return
    try:
        if _DOCTOR in system.accounts() and not _has_own_program(system):
            progress("Rebuilding DOCTOR, our 1966 ELIZA, which an earlier release installed.")
            _rebuild_doctor(storage, system)
    except Error as error:
        warn(f"DOCTOR could not be rebuilt, and will be tried again at the next start. {error}")


def _has_own_program(system: Installation) -> bool:
    folder = system.account(_DOCTOR).folder
    is_there = _PROGRAM in system.directory(folder)
    return is_there and system.read(folder, _PROGRAM) != system.read(PORTER, _PROGRAM)


def _rebuild_doctor(storage: Storage, system: Installation) -> None:
    """On a copy, so that a failure changes nothing. Scripts stay, and so do all sources if one was edited."""
    from .._programs.folder import ProgramFolder
    from .building.build import build
    from .service import Service  # most starts never need these

    service = Service(system, storage)
    before, last = _files(service), service.last_build(_DOCTOR)
    copy = Installation(system.clean_disks())
    try:
        build(scratch := Service(copy), ProgramFolder.read(data_folder("eliza_src"), _DOCTOR))
        after, record = _files(scratch), scratch.last_build(_DOCTOR)
    finally:
        copy.stop()
    put = last.files.items() if last else ()
    if last and record and all(digest(before.get(n, [])) == known for n, known in put if n.name1 != TAPE):
        changed = {n: words for n, words in after.items() if n != _PROGRAM and words != before.get(n)}
        service.write(_DOCTOR, changed, keep=False)
        service.delete(_DOCTOR, list(before.keys() - after.keys()))
        service.record_build(_DOCTOR, record)
    renewed = provenance.program_digest(copy.files, _DOCTOR)
    system.look(lambda: provenance.add_original(system.disks, _DOCTOR, renewed))
    service.write(_DOCTOR, {_PROGRAM: after[_PROGRAM]})


def _files(service: "Service") -> dict[FileName, list[int]]:
    entries = service.directory(_DOCTOR).items()
    return {name: service.read(_DOCTOR, name) for name, e in entries if not e.target and name.name1 != TAPE}
