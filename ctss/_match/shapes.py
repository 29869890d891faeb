"""What a script could say, from its templates alone. This only guides the trials on the 7094."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from .._letters import plain
from .._scripts.model import Dictionary, Template, spaced

#: The 1965 program's own, which ours has too.
_BUILT_IN = ("PLEASE CONTINUE", "HMMM", "GO ON PLEASE", "I SEE")
MEMORY, NONE, BUILT_IN = "MEMORY", "NONE", "BUILT-IN"
_DISTINCTIVE = 3  # words of a template, which are enough to know it by whatever fills its parts


def squeezed(text: str) -> str:
    """Blanks, case and line breaks do not count, and nor do the marks that a 7094 cannot print."""
    return re.sub(r"[\s?!]", "", plain(text).upper())


def words_of(text: str) -> list[str]:
    return re.findall(r"[A-Z0-9']+", plain(text).upper())


def letters_apart(one: str, other: str) -> int:
    edits = SequenceMatcher(None, squeezed(one), squeezed(other), autojunk=False).get_opcodes()
    return sum(max(end - start, last - first) for kind, start, end, first, last in edits if kind != "equal")


@dataclass(frozen=True)
class Shape:
    """One of a script's replies."""

    #: A keyword, or MEMORY, NONE or BUILT_IN.
    key: str
    pattern: str
    template: str
    #: The runs of words that stand between its parts.
    runs: tuple[str, ...]

    def filling(self, words: Sequence[str]) -> list[str] | None:
        """The words that its parts would have to be, for it to give these."""
        rest, filling = f" {' '.join(words)} ", list[str]()
        first, *later = (f" {run} " if run else " " for run in self.runs)
        if not rest.startswith(first) or not (later or rest == first):
            return None
        rest = rest[len(first) - 1 :]
        for n, run in enumerate(later, 1):
            part, found, rest = rest.rpartition(run) if n == len(later) else rest.partition(run)
            if not found or (n == len(later) and rest):
                return None
            filling, rest = filling + part.split(), f" {rest}"
        return filling

    @property
    def size(self) -> int:
        return sum(len(run.split()) for run in self.runs)


class Shapes:
    def __init__(self, script: Dictionary | None) -> None:
        """With no script, only the program's own replies are known."""
        self._shapes = sorted(_shapes(script), key=lambda shape: -shape.size)
        self._entries = script.by_word if script else {}

    def heard(self, line: str) -> set[str]:
        """The words of a line that could come back in a reply."""
        words = words_of(line)
        swaps = (self._entries[word].substitution or "" for word in words if word in self._entries)
        return {*words, *words_of(spaced(swaps))}

    def fitting(self, reply: str, heard: set[str], heard_before: set[str]) -> list[Shape]:
        """Those that could have given a reply, the most distinctive first."""
        words = words_of(reply)
        return [
            shape
            for shape in self._shapes
            if (filling := shape.filling(words)) is not None
            and (
                shape.size >= _DISTINCTIVE
                or set(filling) <= (heard_before if shape.key == MEMORY else heard)
                or (shape.size and shape.key == MEMORY)
            )
        ]

    def hands_on(self, key: str) -> bool:
        """Whether some of a keyword's answers lead to other rules."""
        rules = self._entries[key].rules if key in self._entries else ()
        return any(not isinstance(answer, Template) for rule in rules for answer in rule.answers)


def _shapes(script: Dictionary | None) -> Iterator[Shape]:
    yield from (Shape(BUILT_IN, "", reply, (reply,)) for reply in _BUILT_IN)
    if script is None:
        return
    rules = [(NONE, script.none), *((entry.word, rule) for entry in script.entries for rule in entry.rules)]
    rules += [(MEMORY, memo) for memo in (script.memory.memos if script.memory else ())]
    for key, rule in rules:
        for answer in rule.answers:
            if isinstance(answer, Template):
                marked = " ".join("|" if isinstance(word, int) else word for word in answer.words)
                runs = tuple(" ".join(words_of(run)) for run in marked.split("|"))
                yield Shape(key, spaced(rule.pattern), str(answer)[1:-1], runs)
