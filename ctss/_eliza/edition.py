"""An installed system at one moment, as conversations see it."""

from collections.abc import Callable
from dataclasses import dataclass

from emu7094 import Disks

from .._disk.masters import Files
from .._host import Host
from .change import Change


@dataclass(frozen=True)
class Catalog:
    """The ELIZAs and scripts that visitors are given, by their contents."""

    #: The digest of each program, by its account, and of each script, by its number.
    programs: dict[str, str]
    tapes: dict[int, str]
    #: For each program that is not the kit's or ours, where it came from.
    foreign: dict[str, str]
    #: A digest of the kit's files, if the system was installed from one.
    kit: str | None


@dataclass(frozen=True)
class Built:
    """An ELIZA that was built in an account, or in the workshop."""

    account: str
    #: The first name of its SAVED file.
    name: str
    #: The program and the account's own scripts, under the names by which a visitor runs them.
    files: Files
    #: What was changed in the workshop.
    change: Change | None = None


@dataclass(frozen=True, eq=False)
class Edition:
    """A change to the catalog makes a new one."""

    catalog: Catalog
    #: Clean ones, with nothing unsaved. They are only read and forked.
    disks: Disks
    #: Gives the disks as they were before anyone had used them, if those have been kept.
    as_installed: Callable[[], Disks | None]
    host: Host
    #: If so, it stands in the catalog in place of the installed programs.
    built: Built | None = None
