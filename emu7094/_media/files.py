"""Reading and writing the host's files that stand for reels and decks."""

from pathlib import Path

from .._errors import MediaError
from .._paths import host_path


def read_image(path: str | Path, what: str, most_mb: int) -> bytes:
    try:
        with host_path(path).open("rb") as file:
            image = file.read(most_mb * 10**6 + 1)  # a pipe or a device has no size to ask for
    except OSError as error:
        raise MediaError(f"Cannot read the {what} {path}: {error.strerror}. Check its name.") from None
    if len(image) > most_mb * 10**6:
        raise MediaError(f"{path} is over {most_mb} MB, the limit for such a {what}. Check its name.")
    return image


def write_image(path: str | Path, what: str, image: bytes) -> None:
    try:
        host_path(path).write_bytes(image)
    except OSError as error:
        raise MediaError(f"Cannot write the {what} {path}: {error.strerror}. Choose another place.") from None
