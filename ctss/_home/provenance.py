"""Where the accounts' files came from. It is kept in three of the disks' labels, each of them JSON.

builds      for each account: the program's full name, its origin, and a digest of each file that it put
sources     for each directory: each file's name on the host
originals   for ELIZA and DOCTOR: the digests of the programs that are the kit's and ours
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from emu7094 import Disks

from .._digests import digest
from .._disk import sources
from .._disk.accounts import Account
from .._disk.filesystem import FileSystem
from .._disk.masters import ACCOUNTS
from .._disk.names import TAPE, FileName, Folder, to_host_name
from .._disk.orders import PORTER
from .._paths import data_folder, user_path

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


def program_digest(files: FileSystem, account: str) -> str | None:
    """A digest of the core in the account's master copy."""
    words = files.read_if_any(PORTER, FileName(account, "SAVED"))
    return digest(words[_CORE : _CORE + (words[0] & 0o77777)]) if words else None


def _get(disks: Disks, label: str, key: str) -> Any:
    return json.loads(disks.labels.get(label, "{}")).get(key)


def _set(disks: Disks, label: str, key: str, value: Any) -> None:
    entries = json.loads(disks.labels.get(label, "{}"))
    if entries.get(key) != (value or None):
        disks.labels[label] = json.dumps({k: v for k, v in (entries | {key: value}).items() if v})


def last_build(disks: Disks, account: str) -> Build | None:
    if not (record := _get(disks, _BUILDS, account)):
        return None
    files = {FileName(*name.split()): known for name, known in record["files"].items()}
    return Build(record["name"], record["origin"], files)


def record_build(disks: Disks, account: str, build: Build) -> None:
    """Until this build is published, the program is still the last one's."""
    files = {str(name): known for name, known in build.files.items()}
    _set(disks, _BUILDS, account, (_get(disks, _BUILDS, account) or {}) | vars(build) | {"files": files})


def record_program(files: FileSystem, account: Account) -> None:
    """The master copy has just been made by the account's RUNCOM."""
    disks, name = files.disks, account.name
    if name not in ACCOUNTS or not (build := last_build(disks, name)):
        return
    program, present = program_digest(files, name), files.directory(account.folder)
    is_unedited = all(
        file in present and digest(files.read(account.folder, file)) == known
        for file, known in build.files.items()
        if file.name1 != TAPE
    )
    record = _get(disks, _BUILDS, name)
    if program != record.get("program", [None])[0]:
        where = build.origin if is_unedited else f"the files in the account {name}"
        _set(disks, _BUILDS, name, record | {"program": [program, where]})
    if name == "DOCTOR" and is_unedited and build.origin == str(user_path(data_folder("eliza_src"))):
        add_original(disks, name, program)


def add_original(disks: Disks, account: str, program: str | None) -> None:
    known = _get(disks, ORIGINALS, account) or []
    _set(disks, ORIGINALS, account, sorted({*known, program} - {None}))


def forget(disks: Disks, folder: Folder) -> None:
    for label in (_BUILDS, _SOURCES):
        _set(disks, label, folder.name, None)


def labels(disks: Disks) -> list[str | None]:
    """Those that an origin depends on."""
    return [disks.labels.get(label) for label in (_BUILDS, ORIGINALS)]


def origin(files: FileSystem, account: str) -> Origin:
    program = program_digest(files, account)
    if program in (_get(files.disks, ORIGINALS, account) or []):
        return Origin(True, "built from the kit" if account == "ELIZA" else "built from eliza_src")
    built, where = (_get(files.disks, _BUILDS, account) or {}).get("program", [None, None])
    if program and built == program:
        changed = " with a changed library" * (where == KIT)
        return Origin(False, f"built from {where}{changed}")
    return Origin(False, f"put in the account {account} after CTSS was installed")


def mark_originals(disks: Disks, as_installed: Disks) -> None:
    """With CTSS stopped."""
    files = FileSystem(as_installed)
    programs = {account: program_digest(files, account) for account in ACCOUNTS}
    disks.labels[ORIGINALS] = json.dumps({account: [known] for account, known in programs.items() if known})


def note_host_names(disks: Disks, folder: Folder, given: Mapping[FileName, str]) -> None:
    names = sources.host_names(disks, folder) | dict(given)
    unusual = {str(name): path for name, path in names.items() if path != to_host_name(name)}
    _set(disks, _SOURCES, folder.name, unusual)
