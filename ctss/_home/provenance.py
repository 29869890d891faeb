"""Where the accounts' files came from. It is kept in two of the disks' labels, each of them JSON.

builds      for each account: the program's full name, its origin, and a digest of each file that it put
originals   for ELIZA and DOCTOR: the digests of the programs that are the kit's and ours
"""

import json
from typing import NamedTuple

from emu7094 import Disks

from .._digests import digest
from .._disk import labels
from .._disk.accounts import Account
from .._disk.filesystem import FileSystem
from .._disk.masters import ACCOUNTS
from .._disk.names import TAPE, FileName
from .._disk.orders import PORTER
from .._paths import data_folder, user_path
from .._programs.decks import SAVED_HEADER

KIT = "the kit"
BUILDS, ORIGINALS = "builds", "originals"


class Build(NamedTuple):
    name: str
    origin: str
    files: dict[FileName, str]


def program_digest(files: FileSystem, account: str) -> str | None:
    """A digest of the core in the account's master copy."""
    words = files.read_if_any(PORTER, FileName(account, "SAVED"))
    return digest(words[SAVED_HEADER:][: words[0] & 0o77777]) if words else None


def last_build(disks: Disks, account: str) -> Build | None:
    if not (record := labels.read(disks, BUILDS).get(account)):
        return None
    files = {FileName(*name.split()): known for name, known in record["files"].items()}
    return Build(record["name"], record["origin"], files)


def record_build(disks: Disks, account: str, build: Build) -> None:
    """Until this build is published, the program is still the last one's."""
    files = {str(name): known for name, known in build.files.items()}
    earlier = labels.read(disks, BUILDS).get(account, {})
    labels.set_entry(disks, BUILDS, account, earlier | build._asdict() | {"files": files})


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
    record = labels.read(disks, BUILDS)[name]
    if program != record.get("program", [None])[0]:
        where = build.origin if is_unedited else f"the files in the account {name}"
        labels.set_entry(disks, BUILDS, name, record | {"program": [program, where]})
    if name == "DOCTOR" and is_unedited and build.origin == str(user_path(data_folder("eliza_src"))):
        add_original(disks, name, program)


def add_original(disks: Disks, account: str, program: str | None) -> None:
    known = labels.read(disks, ORIGINALS).get(account, [])
    labels.set_entry(disks, ORIGINALS, account, sorted({*known, program} - {None}))


def foreign_origin(files: FileSystem, account: str) -> str | None:
    """Where visitors' ELIZA or DOCTOR came from. None if it is the kit's or ours, word for word."""
    program = program_digest(files, account)
    if program in labels.read(files.disks, ORIGINALS).get(account, []):
        return None
    built, where = labels.read(files.disks, BUILDS).get(account, {}).get("program", [None, None])
    if program and built == program:
        changed = " with a changed library" * (where == KIT)
        return f"built from {where}{changed}"
    return f"put in the account {account} after CTSS was installed"


def mark_originals(disks: Disks, as_installed: Disks) -> None:
    """With CTSS stopped."""
    files = FileSystem(as_installed)
    programs = {account: program_digest(files, account) for account in ACCOUNTS}
    disks.labels[ORIGINALS] = json.dumps({account: [known] for account, known in programs.items() if known})
