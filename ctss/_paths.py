"""Where things are kept on the host."""

import os
import shlex
from pathlib import Path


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
