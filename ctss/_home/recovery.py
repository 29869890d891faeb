"""After an unclean stop. CTSS would boot from such disks without a word, and then destroy them."""

from contextlib import closing, suppress
from datetime import datetime

from emu7094 import Disks, MediaError

from .._disk.check import check
from .._errors import DiskError
from .._notices import progress, warn
from .._supervisor.boot import Operator
from . import pending
from .storage import RUNNING, Storage

_PASSES = 3  # mending one fault can uncover another


def salvage(storage: Storage, disks: Disks) -> None:
    """Run CTSS's own salvager until our check agrees. The changes are left unsaved."""
    problems: list[str] = []
    pending.write_out(disks)
    for _ in range(_PASSES):
        Operator(disks, datetime.now()).salvage(storage.tape(disks, "salv4"))
        if not (problems := check(disks)):
            disks.labels.pop(RUNNING, None)
            return
    raise DiskError(f"The salvager could not mend the disks: {problems[0]}")


def salvaged_copy(storage: Storage) -> Disks:
    """In memory."""
    with closing(storage.open()) as disks:
        copy = disks.fork()
    salvage(storage, copy)
    return copy


def open_sound(storage: Storage) -> Disks:
    """The disks, salvaged if need be; or if that fails, the last clean ones."""
    disks = storage.open()
    if RUNNING not in disks.labels:
        return disks
    try:
        storage.tape(disks, "salv4")  # its absence is no reason to give these disks up
        progress("CTSS was not shut down last time. Running its salvager.")
        try:
            salvage(storage, disks)
        except DiskError as error:
            disks.close()
            kept = storage.restore()
            warn(f"{error}\nGoing back to the last clean disks. The damaged ones are kept as {kept}.")
            return storage.open()
        with suppress(MediaError):  # on a full host disk they can still be read and backed up
            disks.save()
    except BaseException:
        disks.close()
        raise
    return disks
