"""Telling from what CTSS printed that a command failed. It has no exit status."""

import re

COMPILE_ERROR = re.compile(r"^ *(TRANSLATION ERROR|ASSEMBLY FAILED|SOURCE ERROR - FAP)$", re.MULTILINE)
NO_SUCH_COMMAND = re.compile(r"^ '(\S+)' NOT FOUND\.$", re.MULTILINE)
#: UPDATE will not replace a file. It leaves its copy under the names that come first.
NOT_UPDATED = re.compile(
    r"^(?:(\d+) +(\d+) ALREADY EXISTS.*\n)? *(\S+) +(\S+) NOT TRANSMITTED\.$", re.MULTILINE
)
LOADERS = ("L", "LOAD", "NCLOAD", "VLOAD", "LOADGO", "LDABS")
_LOAD_ERRORS = (
    r"NEED(?: +\S{1,6})+|NO MAIN PROGRAM|PROG +\S+ +(?:ATTEMPTS TO|OVERLAPS CORE) .*|BSS TABLE OVERFLOW.*"
    r"|ILLEGAL CARD\.\. .*|CHECKSUM ERROR IN .*|MORE THAN \d+ MISSING ROUTINES.*|ERROR CODE \d+, DISK .*"
    r"|FILE +\S+ +BSS NOT FOUND|CARD +\d+ (?:OUT OF BOUND|ILLEGAL BINARY CARD).*"
)
_REFUSAL = re.compile(
    r"^ *(?:"
    r"(?:FILE +)?\S{1,6} +\S{1,6} NOT FOUND(?:, NO EXECUTION|\.)?|FILE +\S+ NOT FOUND\.|NAMES NOT FOUND"
    r"|FILE NOT RESTORED\.|(?:'\S+' )?ILLEGAL SEQUENCE OF COMMANDS\.?|CORRECT FORMAT IS .*"
    rf"|INPUT FILE HAS IMPROPER FORMAT\.?|{_LOAD_ERRORS}"  # the first is RUNOFF's
    r")$",
    re.MULTILINE,
)
_CRASH = re.compile(
    r"^ *(?:ERROR +\d+(?::| FOUND AT ).*|PROTECTION MODE VIOLATION AT .*|NO ERROR RETURN SPECIFIED.*"
    r"|EXIT FROM ERROR|\*{6} I/O +STATEMENT +BEGINS AT .*)$",  # the library gives up on a number or a format
    re.MULTILINE,
)
_SHOWING = ("PRINT", "PRINTF", "P")  # a file's text may say anything
_EDITORS = ("ED", "EDA", "EDB", "EDC", "EDL", "TYPSET", "QED")


def runcom_finished(printed: str, runcom: str) -> bool:
    """The whole line, since a remark may quote it."""
    return f"{runcom} HAS BEEN RUN" in map(str.strip, printed.splitlines())


def load_error(printed: str) -> str:
    """The lines in which a loader complains. After some of them RUNCOM carries on."""
    return "\n".join(re.findall(rf"^ *(?:{_LOAD_ERRORS})$", printed, re.MULTILINE))


def failure(command: list[str], printed: str) -> str | None:
    """The line that shows it. `command` is the words of the command that is running."""
    lines = printed.splitlines()
    if command[0] in _EDITORS:  # they say NOT FOUND as they start a new file
        printed = "\n".join(line for line in lines[:3] if NO_SUCH_COMMAND.match(line))
    elif command[0] in _SHOWING:
        printed = "\n".join(line for line in lines[:3] if line.endswith("NOT FOUND") or "NOT FOUND." in line)
    if found := NO_SUCH_COMMAND.search(printed) or COMPILE_ERROR.search(printed):
        return found[0].strip()
    if found := NOT_UPDATED.search(printed):
        return found[0].splitlines()[-1].strip()
    if command[0] == "RUNCOM" and command[1:] and runcom_finished(printed, command[1][-6:]):
        return None  # it stops at an error, so any such words were harmless, as DELETE's are
    before = printed.partition("\nEXECUTION.\n")[0]  # a user's program may say anything too
    found = _CRASH.search(printed) or _REFUSAL.search(before)
    return found[0].strip() if found else None
