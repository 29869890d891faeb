"""A change to a program's sources. It holds only the new lines, so it is short, and is all its author's."""

import re
from collections.abc import Mapping
from typing import Any

from .._errors import FileError

#: For each file, its edits in order, or None if it is removed. An edit is [start, end, lines]: those lines
#: take the place of the old ones from `start` up to `end`, counted from 0. A new file is an edit of nothing.
Change = dict[str, Any]

MOST_FILES, MOST_LINES, _LONGEST_LINE = 60, 4000, 200
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,29}\.[a-z0-9]{1,6}")
_DAMAGED = "The change to the program is damaged. Ask for it again."


def check_change(change: Change) -> None:
    lines = []
    for name, edits in change.items():
        if not _NAME.fullmatch(name):
            raise FileError(f"{name[:40]!r} cannot be a source's name. Give one such as hello.mad.")
        if edits is not None and not (isinstance(edits, list) and all(map(_is_edit, edits))):
            raise FileError(_DAMAGED)
        lines += [(name, line) for edit in edits or [] for line in edit[2] or [""]]
    if len(change) > MOST_FILES or len(lines) > MOST_LINES:
        raise FileError(
            f"The workshop takes {MOST_LINES:,} new lines, in {MOST_FILES} files. `ctss build` takes more."
        )
    if long := next((name for name, line in lines if len(line) > _LONGEST_LINE), None):
        raise FileError(f"{long} has a line of over {_LONGEST_LINE} characters. A card has 80. Split it.")


def _is_edit(edit: object) -> bool:
    if not isinstance(edit, list) or list(map(type, edit)) != [int, int, list]:
        return False
    return all(isinstance(line, str) and "\n" not in line for line in edit[2])


def changed_lines(sources: Mapping[str, list[str]], change: Change) -> dict[str, list[str]]:
    """Of each file that is changed or added."""
    check_change(change)
    changed = {}
    for name, edits in change.items():
        old, new, done = sources.get(name, []), [], 0
        for start, end, lines in edits or []:
            if not done <= start <= end <= len(old):
                raise FileError(f"The change does not fit the {name} that is installed here.")
            new += old[done:start] + lines
            done = end
        if edits is not None:
            changed[name] = new + old[done:]
    return changed
