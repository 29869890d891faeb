"""Writes the files that users ask for."""

import os
from contextlib import suppress

from . import _durable as durable
from ._errors import FileError
from ._paths import user_path


def save_text(name: str | os.PathLike[str], text: str) -> None:
    """Whatever happens, the file is the old one or the new one, whole."""
    path = user_path(name)
    draft = path.with_name(f".ctss-{os.urandom(6).hex()}.draft")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be renamed over
            path.write_text(text, encoding="utf-8")
            return
        draft.write_text(text, encoding="utf-8")
        durable.rename(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
