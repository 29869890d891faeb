"""Writes out the script that the 1965 program holds in core, with all that it has been taught.

The program can write its script itself, but that copy loses the greeting and the tags, and ends the program.
"""

import textwrap

from .._debugger.lists import SlipList
from .._errors import ScriptError
from .original_core import Variables, head, written

_WIDTH = 72


def taught_script(program: Variables, greeting: str) -> str:
    if not program.has_source:
        raise ScriptError(
            "ELIZA's script cannot be found in core, because the account ELIZA no longer has this program's "
            "source. Build it again with `ctss build --user eliza`."
        )
    try:
        lists = [f"({greeting})", *map(_entry, sorted(program.entries(6), key=head))]
        if memos := [written(memo) for memo in program.memos if memo.cells]:
            lists.append("\n".join([f"(MEMORY {program.keyword('MEMORY')}", *memos]) + ")")
    except LookupError:
        raise ScriptError(
            "ELIZA's lists are damaged, so its script cannot be read. Take back any turn with a number."
        ) from None
    return "".join(f"{_laid_out(text)}\n" for text in [*lists, "()"])


def _entry(entry: SlipList) -> str:
    """A line for the keyword, and one for each pattern and each answer."""
    heading = [str(item) for item in entry.items() if not isinstance(item, SlipList)]
    if tags := entry.description:
        heading.append(f"DLIST{written(tags)}")
    return "\n".join(["(" + " ".join(heading), *map(_rule, entry.sublists)]) + ")"


def _rule(rule: SlipList) -> str:
    """Without the number by which the program remembers whose turn it is among the answers."""
    if not rule.sublists:  # a link
        return written(rule)
    return "(" + "\n  ".join(map(written, rule.sublists)) + ")"


def _laid_out(text: str) -> str:
    lines = text.replace("\n", "\n  ").splitlines()
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False) for line in lines
    )
