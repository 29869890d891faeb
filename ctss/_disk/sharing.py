"""Lets every account run both ELIZAs, and link to them and to the libraries.

Under CTSS that takes links and permits. They are made when a command that needs them is typed, so that a
directory has nothing in it that its user did not ask for.
"""

import re

from emu7094 import text_to_words

from .accounts import Account
from .filesystem import FileSystem
from .masters import ACCOUNTS, shown
from .names import PROBLEM, TAPE, FileName, Folder
from .orders import PORTER, FileOrders
from .text import to_text

_RUN = re.compile(rf"\s*(?:R|RESUME)\s+({'|'.join(ACCOUNTS)})(?:\s.*)?")
_LINK = re.compile(rf"\s*LINK\s+\S+\s+\S+\s+{PROBLEM}\s+(\w+)(?:\s.*)?")
_PERMITS = FileName("PERMIT", "FILE")
_PERMITTED = {
    "CMFL04": [FileName("*", "BSS")],
    "SLIP": [FileName("SLIP", "BSS")],
    **{name: [FileName(name, "SAVED"), FileName(TAPE, "*")] for name in ACCOUNTS},
}
_SIX_WORDS = 0o777777_000005  # the line mark before each permit, as the PERMIT command writes it
_TO_ANYONE = text_to_words("     *     *000104")  # any problem, any programmer; read-only and protected


def needs_preparing(command: str) -> bool:
    return bool(_RUN.fullmatch(command.upper()) or _LINK.fullmatch(command.upper()))


def prepare(system: FileSystem, orders: FileOrders, account: Account, command: str) -> None:
    if run := _RUN.fullmatch(command.upper()):
        _link_program(system, orders, account.folder, FileName(run[1], "SAVED"))
    elif (link := _LINK.fullmatch(command.upper())) and link[1] in _PERMITTED:
        _permit(system, orders, Folder(PROBLEM, link[1]))


def _link_program(system: FileSystem, orders: FileOrders, folder: Folder, program: FileName) -> None:
    """With the scripts. A user's own file of any of those names is left as it is."""
    files, masters = system.directory(folder), shown(system.disks)
    is_own = program in files and not files[program].target
    if program in masters and not is_own and not _is_built_there(system, folder, program):
        for name in sorted(masters.keys() - files.keys()):
            if name == program or name.name1 == TAPE:
                orders.link(folder, name, PORTER)


def _is_built_there(system: FileSystem, folder: Folder, program: FileName) -> bool:
    """Whether the directory's RUNCOM makes a program of that name, for which no other may stand in."""
    commands = to_text(system.read_if_any(folder, FileName("MAKE", "RUNCOM")) or []) or ""
    return bool(re.search(rf"(?m)^ *(MAD|FAP|SAVE) +{program.name1}\b", commands))


def _permit(system: FileSystem, orders: FileOrders, folder: Folder) -> None:
    """Unless the directory's owner has given permits of their own."""
    if folder in system.folders() and _PERMITS not in (files := system.directory(folder)):
        words = [word for name in _PERMITTED[folder.name] for word in (_SIX_WORDS, *name.words, *_TO_ANYONE)]
        orders.put(folder, files, _PERMITS, words)
        orders.hide(folder, _PERMITS)
