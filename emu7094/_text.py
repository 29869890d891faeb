"""From the bytes of a host file to text."""

import re
from collections.abc import Iterator
from typing import Any

from ._errors import Error

_LONGEST = 16_000_000  # bytes in a piped line, or in all of a text in UTF-16, which is read whole
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "latin-1"]
_UNMARKED = ["utf-16-le", "utf-16-be"]


def decode_text(data: bytes, *, never_binary: bool = False) -> str:
    """Text in UTF-8, UTF-16, UTF-32, Windows-1252 or Latin-1, without its byte-order mark.

    Zero bytes come through as NULs, which show a binary file. With `never_binary` they are taken
    for UTF-16 that lacks its mark.
    """
    import chardet  # running a machine does not need it

    encodings = _ENCODINGS + _UNMARKED * never_binary
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings, prefer_superset=True)
    return data.decode(found["encoding"] or "cp1252", "replace")  # control codes get no verdict


def piped_lines(stream: Any) -> Iterator[list[str]]:
    """The lines of a buffered binary stream, with any line ends, in batches as they come."""
    rest = bytearray()
    while data := stream.read1(2**16):
        rest += data
        if b"\n" in data and not rest.startswith((b"\xff\xfe", b"\xfe\xff")):
            *whole, rest = rest.split(b"\n")
            yield [line for piece in whole for line in _lines(piece + b"\n")]
        elif len(rest) > _LONGEST:
            raise Error(f"The input has over {_LONGEST // 10**6} MB with no line end. Give a text in UTF-8.")
    if rest:
        yield _lines(rest)


def _lines(data: bytearray) -> list[str]:
    lines = re.split(r"\r\n?|\n", decode_text(bytes(data)))
    return lines if lines[-1] else lines[:-1]
