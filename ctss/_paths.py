"""Where things are kept on the host."""

import os
import shlex
from pathlib import Path

from ._errors import FileError


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path that a person gave, made absolute, with `~` and links followed. It need not exist."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111  Path's raises for ~$draft.mad


def for_shell(path: Path) -> str:
    """For a command that the user is to type."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def data_folder(name: str) -> Path:
    """`eliza_src` or `disks`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name


def read_at_most(path: Path, most: int) -> bytes:
    """Up to one byte past the limit, so that the caller can refuse a file without reading all of it."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
