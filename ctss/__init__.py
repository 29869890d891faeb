"""CTSS and ELIZA on an emulated IBM 7094. Only the names in `__all__` are public."""

from ._eliza.record import Turn
from ._errors import (
    AccountError,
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
from ._home.conversation import Conversation
from ._session import Session
from ._system import FileInfo, System
from ._version import VERSION as __version__

__all__ = [
    "AccountError",
    "Conversation",
    "DiskError",
    "Error",
    "FileError",
    "FileInfo",
    "FullError",
    "HungUpError",
    "NotInstalledError",
    "ReplayError",
    "ScriptError",
    "Session",
    "System",
    "TimedOutError",
    "Turn",
    "__version__",
]
