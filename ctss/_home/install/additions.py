"""What we add to the kit's CTSS: the file agent, room for a class, and the visitors' accounts."""

from importlib.resources import files as package_files

from emu7094 import Disks, Tape

from ..._disk import accounts, text
from ..._disk.accounts import ACCOUNTS, Account
from ..._disk.filesystem import DRUM_DEVICE, FileSystem
from ..._disk.names import PROBLEM, SYSTEM, FileName
from ..._disk.orders import MAILBOX, MAILBOX_WORDS, PORTER
from ..._disk.setup_tape import item
from ..._errors import DiskError
from .. import file_agent
from ..installation import Installation
from ..logins import FIRST_VISITOR_NUMBER, VISITOR_QUOTA, VISITORS

_AGENT_NUMBER = 9000
_USER_LIMIT = FileName("PRTYGP", "TIMACC")
_MOST_USERS = 40  # so that the lines, and not LOGIN, set the limit


def has_file_agent(disks: Disks) -> bool:
    files = FileSystem(disks)
    return PORTER in files.folders() and MAILBOX in files.directory(PORTER)


def file_agent_tape(disks: Disks) -> Tape:
    """For the setup program: the file agent's account, source and mailbox. With those it can do the rest."""
    files = FileSystem(disks)
    known = accounts.read(files)
    number = accounts.free_number((a for a in known.values() if a.name != PORTER.name), _AGENT_NUMBER)
    known[PORTER.name] = Account(
        PORTER.name, number, accounts.random_password(), PORTER.name, accounts.EVERYTHING
    )
    source = package_files("ctss._disk").joinpath("file_agent.mad").read_text().splitlines()
    directory = f"{PROBLEM:>6}{PORTER.name:6}"
    limits = [f"{_MOST_USERS:06}", f"{1:06}{_MOST_USERS:06}"]  # in all, and in party group 1
    records = []
    if PORTER not in files.folders():
        records += item("U", SYSTEM, FileName("UFD", "DATA"), text.to_cards([directory]))
    records += item("T", SYSTEM, ACCOUNTS, accounts.to_words(known.values()), accounts.RECORD_WORDS)
    records += item("T", SYSTEM, _USER_LIMIT, text.to_cards(limits))
    records += item("T", PORTER, FileName("PORTER", "MAD"), text.to_cards(source))
    records += item("B", PORTER, MAILBOX, [0] * MAILBOX_WORDS, 24)
    quotas = text.to_cards([f"{directory}{0:06}{accounts.DISK_QUOTA:06}{0:06}"])
    records += item("Q", SYSTEM, FileName("QUOTA", "DATA"), quotas)  # this kind ends the run
    return Tape([*records, None])


def add_accounts(system: Installation) -> None:
    typist = file_agent.log_in(system.thread, system.files)
    printed = "\n".join(typist.type(command) for command in ("mad porter", "ncload porter", "save porter"))
    typist.log_out()
    if "ERROR" in printed or ("PORTER", "SAVED") not in system.directory(PORTER):
        raise DiskError(
            f"CTSS could not compile the file agent, which moves files for the host. It said:\n{printed}"
        )
    with system.orders() as orders:
        known, folders = system.accounts(), system.look(system.files.folders)
        for name in VISITORS:
            known.pop(name, None)
            number = accounts.free_number(known.values(), FIRST_VISITOR_NUMBER)
            visitor = known[name] = Account(name, number, accounts.random_password(), name, accounts.NONE)
            if visitor.folder not in folders:
                orders.make_directory(visitor.folder)
            orders.set_quota(visitor.folder, VISITOR_QUOTA)
        system.write_accounts(orders, known)
        orders.hide(SYSTEM, ACCOUNTS)  # it has the passwords in clear, and the kit lets any user print it
        orders.set_quota(SYSTEM, accounts.DISK_QUOTA, DRUM_DEVICE)  # swapping needs it from the 15th ELIZA
