"""Writes out the script that the 1965 program holds in core, with all that it has been taught.

The program can write its script itself, but that copy loses the greeting and the tags, and ends the program.
"""

import textwrap

from .._debugger.slip import BrokenListError, List
from .._errors import ScriptError
from .._programs.maps.model import Module
from .original_core import Variables, head, written

_WIDTH = 72


def taught_script(core: memoryview, main: Module | None, greeting: str) -> str:
    if not (main and main.variables):
        raise ScriptError(
            "ELIZA's script cannot be found in core, because the account ELIZA no longer has this program's "
            "source. Build it again with `ctss build --user eliza`."
        )
    try:
        program = Variables(core, main)
        lists = [f"({greeting})", *map(_entry, sorted(program.entries, key=head))]
        if memos := [written(memo) for memo in program.memos if list(memo)]:
            lists.append("\n".join([f"(MEMORY {program.keyword('MEMORY')}", *memos]) + ")")
    except BrokenListError:
        raise ScriptError(
            "ELIZA's lists are damaged, so its script cannot be read. Take back any turn with a number."
        ) from None
    return "".join(f"{_laid_out(text)}\n" for text in [*lists, "()"])


def _entry(entry: List) -> str:
    """A line for the keyword, and one for each pattern and each answer."""
    heading = [str(item) for item in entry if not isinstance(item, List)]
    if tags := entry.description:
        heading.append(f"DLIST{written(tags)}")
    return "\n".join(["(" + " ".join(heading), *map(_rule, entry.sublists)]) + ")"


def _rule(rule: List) -> str:
    """Without the number by which the program remembers whose turn it is among the answers."""
    if not rule.sublists:  # a link
        return written(rule)
    return "(" + "\n  ".join(map(written, rule.sublists)) + ")"


def _laid_out(text: str) -> str:
    lines = text.replace("\n", "\n  ").splitlines()
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False) for line in lines
    )
