"""Programs in host files: FAP source, or lines of an octal address and an octal word."""

import re
from pathlib import Path

from .._errors import Error
from .._media.files import read_image
from .._text import decode_text
from .assembly import MOST_FAULTS_SHOWN, Program, assemble
from .constants import octal
from .statements import LONGEST_LINE

_MOST_MB, _MOST_LINES = 10, 100_000  # three times as many as core has words
_OCTAL_LINE = re.compile(r"([0-7]{1,6}):?\s+([-+]?[0-7]+)")


def read_text(path: str | Path) -> str:
    text = decode_text(read_image(path, "file", _MOST_MB))
    if "\0" in text:
        raise Error(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=_MOST_LINES)
    if len(lines) > _MOST_LINES and lines[-1]:
        raise Error(f"{path} has over {_MOST_LINES:,} lines, which is the limit. Check its name.")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise Error(f"{path}: line {number} has over {LONGEST_LINE:,} characters. Check the file's name.")
    return text


def read_program(path: str | Path) -> Program:
    text = read_text(path)
    lines = [line.partition("#")[0].strip() for line in re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))]
    numeric = sum(bool(re.match(r"[0-9]+:?\s+[-+]?[0-9]", line)) for line in lines)
    try:
        return _octal_program(lines) if 2 * numeric > sum(map(bool, lines)) else assemble(text)
    except Error as error:
        faults = [f"{path}: {fault}" for fault in str(error).split("\n")]
        if len(faults) > MOST_FAULTS_SHOWN:
            faults[MOST_FAULTS_SHOWN:] = [f"... and {len(faults) - MOST_FAULTS_SHOWN} more."]
        raise Error("\n".join(faults)) from None


def _octal_program(lines: list[str]) -> Program:
    """It starts at the first address. Those from 100000 up are in core B."""
    words, faults = {}, []
    for number, line in enumerate(lines, 1):
        match = _OCTAL_LINE.fullmatch(line)
        if match and int(match[1], 8) <= 0o177777 and len(match[2].lstrip("+-")) <= 12:
            words[int(match[1], 8)] = octal(match[2])
        elif line:
            faults.append(
                f"line {number}: {line!r} is not an address and a word. "
                "Write both in octal, as in 00100 050000000247, and # before a comment."
            )
    if faults:
        raise Error("\n".join(faults))
    return Program(words, next(iter(words)), {})
