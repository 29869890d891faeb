"""Whole files between the host and CTSS, so that what comes out goes back in unchanged, and the reverse.

Text travels as text. The two kinds of binary file each have a wrapping, with its version in its first word:

- CTSS's words on the host are a line `CTSS-WORDS 1`, and then the words in octal.
- The host's bytes under CTSS are the word BYTES1, their number, and then four bytes to the word.
"""

import re
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from emu7094 import decode_text

from .._errors import FileError
from .._notices import progress
from .._paths import read_at_most
from . import codes, documents, text
from .accounts import DISK_QUOTA
from .layout import DATA
from .names import FileName, to_word

Kind = text.Form | Literal["binary"]
_WORDS_HEADER = b"CTSS-WORDS "
_BYTES = to_word("BYTES1")
_ALWAYS_BINARY = ("BSS", "SAVED", "TSSDC.")
_MOST_WORDS, _MOST_FILES = DISK_QUOTA * DATA, DISK_QUOTA  # a file takes a record at least
_LARGEST = 24 * 10**6  # bytes; a full account's words in octal take nearly that


def read_host_file(path: Path) -> bytes:
    data = read_at_most(path, _LARGEST)
    _check_size(len(data) <= _LARGEST, str(path))
    return data


def check_total(files: Mapping[FileName, Sequence[int]], source: str) -> None:
    """After each file that is read, so that a wrong folder is not read to its end."""
    if len(files) > _MOST_FILES:
        raise FileError(f"{source} has over {_MOST_FILES:,} files, which is too many. Check the name.")
    _check_size(sum(map(len, files.values())) <= _MOST_WORDS, source)


def _check_size(fits: bool, source: str) -> None:
    if not fits:
        raise FileError(
            f"{source} is larger than a CTSS account can hold, which is {text.MOST_LINES:,} lines of text, "
            f"or {4 * _MOST_WORDS / 10**6:.1f} MB of anything else. Split it, or check the name."
        )


def to_host(words: Sequence[int], name: FileName, exact: bool = False) -> str | bytes:
    """Text as a string, unless `exact`; anything else as bytes."""
    if (
        len(words) >= 2
        and words[0] == _BYTES
        and (words[1] + 3) // 4 == len(words) - 2
        and not any(word >> 32 for word in words[2:])
    ):
        return struct.pack(f">{len(words) - 2}I", *words[2:])[: words[1]]
    lines = None if exact or name.name2 in _ALWAYS_BINARY else text.to_text(words, name.name2)
    if lines is not None and (codes.UNKNOWN not in lines or name.name2 == documents.LISTING):
        return lines
    rows = (" ".join(f"{word:012o}" for word in words[n : n + 6]) + "\n" for n in range(0, len(words), 6))
    return _WORDS_HEADER + b"1\n" + "".join(rows).encode()


def to_bytes(words: Sequence[int], name: FileName, exact: bool = False) -> bytes:
    """As a file on the host."""
    content = to_host(words, name, exact)
    return content.encode() if isinstance(content, str) else content


def to_kept(words: Sequence[int], name: FileName) -> bytes:
    """The same for a copy to go back to. It is text only if that is sure to go back as it reads."""
    plain = ("typset",) if name.name2 == text.MEMO else ("cards", "lines")
    pieces = text.pieces(words, name.name2)
    is_plain = pieces is not None and all(p.form in plain and p.text[:-1].isprintable() for p in pieces)
    return to_bytes(words, name, exact=not is_plain)


def from_host(
    content: str | bytes, name: FileName, source: str, kind: Kind | None = None, old: Sequence[int] = ()
) -> list[int]:
    """Without a `kind`, bytes that hold a NUL are binary, and text takes the form of the `old` file."""
    _check_size(len(content) <= _LARGEST, source)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    decoded = decode_text(data)
    if decoded.startswith(_WORDS_HEADER.decode()):
        return _from_octal(decoded, source)
    if kind == "binary" or (kind is None and "\0" in decoded):
        _check_size(len(data) <= 4 * _MOST_WORDS, source)
        if kind is None:
            progress(f"{source} holds a NUL, so it goes in byte for byte and not as text.")
        padded = data + bytes(-len(data) % 4)
        return [_BYTES, len(data), *struct.unpack(f">{len(padded) // 4}I", padded)]
    return documents.from_text(decoded, name, source, kind, old)


def _from_octal(content: str, source: str) -> list[int]:
    _check_size(text.count_lines(content) <= _MOST_WORDS // 5, source)  # we write six words to a line
    header, *lines = text.at_line_ends(content)
    if header.split()[1:] != ["1"]:
        raise FileError(f"{source} begins {header[:40]!r}, a form from a later version of ctss. Upgrade it.")
    words = []
    for number, line in enumerate(lines, 2):
        if not re.fullmatch(r"(?:\s*+[0-7]{12}\b)*+\s*", line):
            raise FileError(
                f"{source}, line {number}: each word must be twelve octal digits. Get the file again."
            )
        words += [int(word, 8) for word in line.split()]
    return words
