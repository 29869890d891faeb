"""The errors that the package raises on purpose."""

from collections.abc import Iterable

from ._findings import Finding

HOW_TO_INSTALL = "`ctss install --kit KIT` installs it; the README says where kits are published."


class Error(Exception):
    """Something that the user can put right; the message gives the cause and the cure."""


class ScriptError(Error):
    """An ELIZA script that cannot be played."""


class NotInstalledError(Error):
    """CTSS is needed, and there is none."""


class KitError(Error):
    """A kit is missing, damaged, or not a kit."""


class DiskError(Error):
    """The disks cannot be used as they are."""


class FileError(Error):
    """A file cannot be found, read or written."""


class AccountError(Error):
    """There is no such account, or it cannot be made, removed or logged in to."""


class BuildError(Error):
    """A program did not build. `findings` has each fault that could be placed in a source."""

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class FullError(Error):
    """Every line is taken, or there are as many conversations as the system is set to hold."""


class ReplayError(Error):
    """A saved conversation would now go differently."""

    def __init__(self, message: str, turn: int = 0) -> None:
        super().__init__(message)
        #: The first turn that differs, counting from 1. The greeting is turn 0.
        self.turn = turn


class HungUpError(Error):
    """The line is closed, or CTSS has stopped."""


class TimedOutError(Error, TimeoutError):
    """CTSS did not come back for more typing in time."""
