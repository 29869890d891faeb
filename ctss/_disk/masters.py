"""The master copies of the programs and scripts, which the file agent holds, and visitors' links to them."""

from collections.abc import Mapping, Sequence

from emu7094 import Disks

from . import labels
from .filesystem import Entry
from .names import FileName, Folder
from .orders import PORTER, FileOrders

LABEL = "exhibits"
ACCOUNTS = ("ELIZA", "DOCTOR")
Files = Mapping[FileName, Sequence[int]]


def shown(disks: Disks) -> dict[FileName, str]:
    """Each master copy, and the account that it came from."""
    return {FileName(*name.split()): owner for name, owner in labels.read(disks, LABEL).items()}


def reset_visitor(
    orders: FileOrders, disks: Disks, folder: Folder, directory: dict[FileName, Entry], own: Files
) -> None:
    """Leave a visitor's directory with only the links and these files: nothing of the last visitor's."""
    missing = shown(disks).keys() - own.keys()
    for name, entry in directory.items():
        if name in missing and entry.target == (PORTER, name):
            missing.remove(name)
        else:
            orders.delete(folder, entry)
    for name in sorted(missing):
        orders.link(folder, name, PORTER)
    for name, words in own.items():
        orders.put(folder, {}, name, words)
