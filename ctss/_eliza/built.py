"""Any ELIZA that has been built in an account, run as a visitor runs the installed ones."""

from collections.abc import Sequence
from dataclasses import replace

from emu7094 import Disks, text_to_words

from .._digests import digest
from .._disk import accounts
from .._disk.filesystem import TEMPORARY, FileSystem
from .._disk.names import TAPE, FileName
from .._errors import AccountError, FileError
from .edition import Built, Edition
from .original import ORIGINAL
from .published import PUBLISHED

_OURS = text_to_words("*WHY")[0]  # a program that knows this word is started and explained as ours is


def built_edition(installed: Edition, disks: Disks, account: str) -> Edition:
    """`disks` are clean ones, of the caller's own, on which the account has the program."""
    files, account = FileSystem(disks), account.upper()
    if (found := accounts.read(files).get(account)) is None:
        raise AccountError(f"There is no account {account}. `ctss build FOLDER` makes one, with its program.")
    own = [
        name
        for name, entry in files.directory(found.folder).items()
        if not (entry.target or entry.mode & TEMPORARY)
    ]
    name = _program_among([name.name1 for name in own if name.name2 == "SAVED"], account)
    saved = files.read(found.folder, FileName(name, "SAVED"))
    program = PUBLISHED if _OURS in saved else ORIGINAL
    tapes = {
        tape: files.read(found.folder, tape) for tape in own if tape.name1 == TAPE and tape.name2.isdigit()
    }
    catalog = replace(
        installed.catalog,
        programs={program.account: digest(saved)},
        tapes=dict(
            sorted((installed.catalog.tapes | {int(n.name2): digest(w) for n, w in tapes.items()}).items())
        ),
        foreign={program.account: f"built in the account {account}"},
    )
    disks.save()  # a fork saves to memory
    built = Built(account, name, {FileName(program.account, "SAVED"): saved, **tapes})
    return replace(installed, catalog=catalog, disks=disks, built=built)


def _program_among(names: Sequence[str], account: str) -> str:
    likely = [name for name in (ORIGINAL.account, PUBLISHED.account, account) if name in names] or names
    if not likely:
        raise FileError(f"The account {account} has no saved program. Build one with `ctss build`.")
    if likely is names and len(names) > 1:
        raise FileError(f"{account} has several programs: {', '.join(names)}. Save its ELIZA as ELIZA SAVED.")
    return likely[0]
