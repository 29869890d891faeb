"""Unpacking a kit: only plain files, only inside the given folder, and only up to a stated size."""

import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..._errors import KitError

LARGEST = 256 * 2**20  # bytes, downloaded or unpacked; Team ELIZA's kit has 7 MB
MOST_FILES = 20_000
#: Before Windows 11, com1.tap is a serial port. Such a file is unpacked as _com1.tap, as 7-Zip does.
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|COM\d|LPT\d)(\..*)?", re.IGNORECASE)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


def too_large(source: str) -> KitError:
    return KitError(
        f"{source} holds more than {LARGEST // 2**20} MB or {MOST_FILES:,} files, which no kit does. "
        "If you trust it, unpack it yourself and name the folder."
    )


def check_sizes(sizes: Iterable[int], source: str) -> None:
    room = LARGEST
    for count, size in enumerate(sizes, 1):
        room -= size
        if room < 0 or count > MOST_FILES:
            raise too_large(source)


def safe_name(name: str, source: str) -> str:
    """The name to unpack a file under, on any platform."""
    parts = PurePosixPath(name.replace("\\", "/")).parts
    if not parts or ".." in parts or name[0] in "/\\" or any(PureWindowsPath(part).drive for part in parts):
        raise KitError(
            f"{source} has a file {name!r} that points outside its folder. Get the kit from elsewhere."
        )
    return "/".join(f"_{part}" if _DEVICE.fullmatch(part) else part for part in parts)


def unpack(path: Path, source: str, target: Path) -> bool:
    """False if it is not a tar or zip archive."""
    try:
        if tarfile.is_tarfile(path):
            _unpack_tar(path, source, target)
        elif zipfile.is_zipfile(path):
            _unpack_zip(path, source, target)
        else:
            return False
    except _DAMAGE as error:
        raise KitError(f"{source} is damaged or cut short ({error}). Get the kit again.") from None
    except (OSError, ValueError) as error:
        raise KitError(f"Cannot unpack {source}: {error}. Get the kit again, or make room.") from None
    return True


def _unpack_tar(path: Path, source: str, target: Path) -> None:
    with tarfile.open(path) as archive:
        check_sizes((member.size for member in archive), source)
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.2 has none
        for member in filter(tarfile.TarInfo.isreg, archive.getmembers()):
            member.name = safe_name(member.name, source)
            archive.extract(member, target, set_attrs=False)


def _unpack_zip(path: Path, source: str, target: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        check_sizes((member.file_size for member in archive.infolist()), source)
        for member in archive.infolist():
            if not member.is_dir() and not stat.S_ISLNK(member.external_attr >> 16):
                member.filename = safe_name(member.filename, source)
                archive.extract(member, target)
