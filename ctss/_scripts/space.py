"""How many of its list cells the 1965 program needs for a script.

It reads an entry, and then copies it into its table with SLIP's LSSCPY. So for a moment it holds the
entry twice, with a note of each sublist that has been copied and a queue of those still to do.
"""

import re
from collections import deque
from collections.abc import Iterator

from .cards import chunks, entry_listings
from .model import Dictionary, spaced
from .problems import Problem, warning

#: The cells that are free when the kit's ELIZA SAVED starts to read a script, found by bisection.
ROOM = 7348
_LONGEST_LINE = 120  # cells, for all the words and characters that a typed line may have
_SLACK = 250  # for a few memories, and the lists of a match
_TOKEN = re.compile(r"DLIST\(|[A-Z0-9']+|\S")


def lack_of_space(script: Dictionary) -> Iterator[Problem]:
    """`script` is as the 1965 program gets it."""
    kept, most = cells_needed(script)
    cure = "Shorten the script, or use the 1966 ELIZA."
    if most > ROOM:
        need = f"Loading the script takes {most} list cells of the {ROOM} that there are"
        yield Problem(1, "error", f"{need}, and ends in SPACE EXHAUSTD. {cure}", 1965)
    elif ROOM - kept < _cells_to_talk(script):
        left = f"The script leaves only {ROOM - kept} list cells"
        yield warning(1, f"{left}, so a conversation may end in SPACE EXHAUSTD. {cure}", 1965)


def _cells_to_talk(script: Dictionary) -> int:
    """The line, its parts and the largest reply; and the counter that each rule gets when first used."""
    replies = (
        sum(_LONGEST_LINE if isinstance(word, int) else chunks(word) for word in template.words)
        for _, template in script.fillings()
    )
    return 2 * _LONGEST_LINE + max(replies, default=0) + sum(1 for _ in script.rules()) + _SLACK


def cells_needed(script: Dictionary) -> tuple[int, int]:
    """The cells that the script fills, and the most that are in use while it is read."""
    kept = sum(map(chunks, _TOKEN.findall(spaced(script.greeting.words))))
    most = 2 * kept
    for lines in entry_listings(script):
        size, copying = _measure(" ".join(lines))
        most = max(most, kept + size + copying)
        kept += size
    return kept, most


def _measure(entry: str) -> tuple[int, int]:
    """The cells of an entry, and the most more that it takes to copy it."""
    sizes, inner, path = [0], [list[int]()], [0]
    for token in _TOKEN.findall(entry):
        if token == ")":
            path.pop()
            continue
        sizes[path[-1]] += 0 if token == "DLIST(" else chunks(token)  # the header names a list of tags
        if token.endswith("("):
            inner[path[-1]].append(len(sizes))
            path.append(len(sizes))
            sizes.append(0)
            inner.append([])
    used = most = 0
    waiting = deque(inner[0])
    while waiting:  # level by level; a sublist takes a header, two cells of notes, and two while it waits
        copied = waiting.popleft()
        waiting += inner[copied]
        used += sizes[copied] + 3 * len(inner[copied])
        most = max(most, used + 2 * len(waiting))
    return sum(sizes) + len(sizes) - 1, most
