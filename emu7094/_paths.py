"""The host's paths."""

import os
from pathlib import Path


def host_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. Path's own method raises an error for a file such as ~draft.fap."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_there(path: Path) -> bool:
    """From Python 3.14, Path.exists also says no to a name that is too long or a folder that is barred."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def cache_home() -> Path:
    if chosen := os.environ.get("EMU7094_CACHE"):
        return host_path(chosen)
    import platformdirs  # a host that hands over the core need not have it

    return platformdirs.user_cache_path("emu7094", appauthor=False)
