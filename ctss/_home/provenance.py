"""Where the accounts' files came from. It is kept in three of the disks' labels, each of them JSON.

builds      for each account: the program's full name, its origin, and a digest of each file that it put
sources     for each directory: each file's name on the host
originals   for ELIZA and DOCTOR: the digests of the programs that are the kit's and ours
"""

import hashlib
import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from emu7094 import Disks

from .._disk import sources
from .._disk.accounts import Account
from .._disk.filesystem import FileSystem
from .._disk.masters import ACCOUNTS
from .._disk.names import TAPE, FileName, Folder, to_host_name
from .._disk.orders import PORTER
from .._errors import FileError
from .._paths import data_folder, user_path
from .installation import Installation

KIT = "the kit"
ORIGINALS = "originals"
_BUILDS, _SOURCES = "builds", sources.LABEL
_CORE = 36  # where it starts in a SAVED file; the low half of the first word is its length


@dataclass(frozen=True)
class Build:
    name: str
    origin: str
    files: dict[FileName, str]


@dataclass(frozen=True)
class Origin:
    #: Whether ELIZA's program is the kit's, or DOCTOR's is ours, word for word.
    is_original: bool
    description: str


def digest(words: Sequence[int]) -> str:
    return hashlib.sha256(struct.pack(f"<{len(words)}q", *words)).hexdigest()[:16]


def program_digest(files: FileSystem, account: str) -> str | None:
    """A digest of the core in the account's master copy."""
    with suppress(FileError, IndexError):
        words = files.read(PORTER, FileName(account, "SAVED"))
        return digest(words[_CORE : _CORE + (words[0] & 0o77777)])
    return None


def _get(disks: Disks, label: str, key: str) -> Any:
    return json.loads(disks.labels.get(label, "{}")).get(key)


def _set(disks: Disks, label: str, key: str, value: Any) -> None:
    entries = json.loads(disks.labels.get(label, "{}"))
    if entries.get(key) != (value or None):
        disks.labels[label] = json.dumps({k: v for k, v in (entries | {key: value}).items() if v})


def _change(system: Installation, label: str, key: str, value: Any) -> None:
    system.look(lambda: _set(system.disks, label, key, value))


def _as_json(build: Build) -> dict[str, Any]:
    return {"name": build.name, "origin": build.origin, "files": {str(n): d for n, d in build.files.items()}}


def last_build(system: Installation, account: str) -> Build | None:
    record = system.look(lambda: _get(system.disks, _BUILDS, account))
    if not record:
        return None
    return Build(
        record["name"], record["origin"], {FileName(*n.split()): d for n, d in record["files"].items()}
    )


def record_build(system: Installation, account: str, build: Build) -> None:
    """Until this build is published, the program is still the last one's."""
    last = system.look(lambda: _get(system.disks, _BUILDS, account)) or {}
    _change(system, _BUILDS, account, last | _as_json(build))


def record_program(system: Installation, account: Account) -> None:
    """The master copy has just been made by the account's RUNCOM."""
    name, build = account.name, last_build(system, account.name)
    if name not in ACCOUNTS or not build:
        return
    program, present = (
        system.look(lambda: program_digest(system.files, name)),
        system.directory(account.folder),
    )
    is_unedited = all(
        file in present and digest(system.read(account.folder, file)) == known
        for file, known in build.files.items()
        if file.name1 != TAPE
    )
    record = system.look(lambda: _get(system.disks, _BUILDS, name))
    if program != record.get("program", [None])[0]:
        where = build.origin if is_unedited else f"the files in the account {name}"
        _change(system, _BUILDS, name, record | {"program": [program, where]})
    if name == "DOCTOR" and is_unedited and build.origin == str(user_path(data_folder("eliza_src"))):
        add_original(system, name, program)


def add_original(system: Installation, account: str, program: str | None) -> None:
    known = system.look(lambda: _get(system.disks, ORIGINALS, account)) or []
    _change(system, ORIGINALS, account, sorted({*known, program} - {None}))


def forget(system: Installation, folder: Folder) -> None:
    for label in (_BUILDS, _SOURCES):
        _change(system, label, folder.name, None)


def labels(system: Installation) -> list[str | None]:
    """Those that an origin depends on."""
    return [system.disks.labels.get(label) for label in (_BUILDS, ORIGINALS)]


def origin(system: Installation, account: str) -> Origin:
    disks = system.disks
    program, originals, record = system.look(
        lambda: (
            program_digest(system.files, account),
            _get(disks, ORIGINALS, account),
            _get(disks, _BUILDS, account),
        )
    )
    if program in (originals or []):
        return Origin(True, "built from the kit" if account == "ELIZA" else "built from eliza_src")
    built, where = (record or {}).get("program", [None, None])
    if program and built == program:
        changed = " with a changed library" * (where == KIT)
        return Origin(False, f"built from {where}{changed}")
    return Origin(False, f"put in the account {account} after CTSS was installed")


def mark_originals(disks: Disks, as_installed: Disks) -> None:
    """With CTSS stopped."""
    files = FileSystem(as_installed)
    programs = {account: program_digest(files, account) for account in ACCOUNTS}
    disks.labels[ORIGINALS] = json.dumps({account: [known] for account, known in programs.items() if known})


def presume_build(disks: Disks, account: str, build: Build) -> None:
    """With CTSS stopped, and unless the account has a record."""
    if not _get(disks, _BUILDS, account):
        _set(disks, _BUILDS, account, _as_json(build))


def host_names(system: Installation, folder: Folder) -> dict[FileName, str]:
    """Only those that the name under CTSS does not give."""
    return system.look(lambda: sources.host_names(system.disks, folder))


def note_host_names(
    system: Installation, folder: Folder, changed: Iterable[FileName], given: Mapping[FileName, str]
) -> None:
    names = host_names(system, folder) | {name: given.get(name, to_host_name(name)) for name in changed}
    unusual = {str(name): path for name, path in names.items() if path != to_host_name(name)}
    _change(system, _SOURCES, folder.name, unusual or None)
