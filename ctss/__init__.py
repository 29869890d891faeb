"""CTSS and ELIZA on an emulated IBM 7094. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import (
    AccountError,
    BuildError,
    DiskError,
    Error,
    FileError,
    FullError,
    HungUpError,
    NotInstalledError,
    ReplayError,
    ScriptError,
    TimedOutError,
)
from ._findings import Finding
from ._version import VERSION as __version__

if TYPE_CHECKING:
    from ._eliza.record import Turn
    from ._home.conversation import Conversation
    from ._match.match import Match
    from ._session import Session
    from ._system import FileInfo, System
else:
    _MODULES = {
        "Conversation": "_home.conversation",
        "FileInfo": "_system",
        "Match": "_match.match",
        "Session": "_session",
        "System": "_system",
        "Turn": "_eliza.record",
    }

    def __getattr__(name):
        """These are imported when first used, since a browser has only the portable half."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)

    def __dir__():
        return __all__


__all__ = [
    "AccountError",
    "BuildError",
    "Conversation",
    "DiskError",
    "Error",
    "FileError",
    "FileInfo",
    "Finding",
    "FullError",
    "HungUpError",
    "Match",
    "NotInstalledError",
    "ReplayError",
    "ScriptError",
    "Session",
    "System",
    "TimedOutError",
    "Turn",
    "__version__",
]
