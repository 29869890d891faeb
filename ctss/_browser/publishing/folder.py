"""Writes a site into its folder. A list there names the files that are ours; no other is touched."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..._digests import digest
from ..._errors import FileError
from ..._saving import save

LIST, FORMAT = "ctss-site.json", 1


def published_in(folder: Path) -> dict[str, str]:
    """Each file of the last site, and its digest. Hidden files alone, such as .git, count as none."""
    if not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir()):
        return {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        listed = json.loads((folder / LIST).read_bytes())
        if listed["format"] > FORMAT:
            raise FileError(f"A later version of ctss wrote {folder}. Upgrade it, or name a new folder.")
        files = dict(listed["files"])
        if all((folder / name).resolve().is_relative_to(folder) for name in files):
            return files
    raise FileError(f"{folder} holds files that `ctss publish` did not write. Name a new or empty folder.")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """In order, so the page must come last: until then a server gives the old site whole."""
    old, new = published_in(folder), {name: digest(data) for name, data in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    _write_list(folder, new | old)
    for name, data in files.items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        if (present := _digest_of(path)) != new[name]:
            save(path, data, keep=present != old.get(name))
    for name in old.keys() - new.keys():
        if _digest_of(path := folder / name) == old[name]:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()  # if that was its last
    _write_list(folder, new)


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def _write_list(folder: Path, files: Mapping[str, str]) -> None:
    save(folder / LIST, json.dumps({"format": FORMAT, "files": files}, indent=1).encode(), keep=False)
