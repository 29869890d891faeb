"""Why the 1965 ELIZA said what it did, from a copy of its core. The program itself is left as it is.

After a reply its variables still name the rule, the parts and the template. They are trusted only if the
reply that they hold is the one that was printed.
"""

import re
from dataclasses import replace

from emu7094 import words_to_text

from .slip import BrokenListError, List, is_name
from .why import Explanation

#: Where the MAD compiler's storage map puts the variables of the main program, wherever that is loaded.
_VARIABLES = {
    "ES": 0o74,  # the rule
    "IT": 0o101,  # zero if there was no keyword
    "KEY": 0o145,  # the hash table; MAD's arrays run downwards
    "KEYWRD": 0o146,  # the first six letters of the keyword
    "LIMIT": 0o147,  # counts turns from 1 to 4
    "MYLIST": 0o152,  # the memories
    "MYTRAN": 0o157,  # the four memos, from 1
    "OUTPUT": 0o161,
    "TEST": 0o174,  # the parts
    "TRANS": 0o175,  # the template
}
_BUCKETS = 33  # the last is NONE's
_MEMOS = range(1, 5)
_MEMORY_TURN = 4
_BUILT_IN = {1: "PLEASE CONTINUE", 2: "HMMM", 3: "GO ON , PLEASE", 4: "I SEE"}  # by LIMIT


def from_core(image: bytes, reply: str) -> Explanation | None:
    """None if the core does not account for the reply, as after a lesson or a crash."""
    try:
        return _Program(memoryview(image).cast("q")).explain(reply)
    except BrokenListError:
        return None


def _same(one: str, other: str) -> bool:
    return "".join(one.split()) == "".join(other.split())


class _Program:
    def __init__(self, core: memoryview) -> None:
        self._core = core
        self._origin = self._find_table() - _VARIABLES["KEY"]

    def _find_table(self) -> int:
        """KEY is the first long run of list names in core. JUNK, just below it, names a list too."""
        run = 0
        for address, word in enumerate(self._core):
            run = run + 1 if is_name(self._core, word) else 0
            if run == _BUCKETS + 1:
                return address
        raise BrokenListError

    def _word(self, variable: str, index: int = 0) -> int:
        return self._core[(self._origin + _VARIABLES[variable] - index) % len(self._core)]

    def _list(self, variable: str, index: int = 0) -> List:
        return List.named(self._core, self._word(variable, index))

    def explain(self, reply: str) -> Explanation | None:
        turn, had_keyword = self._word("LIMIT"), bool(self._word("IT"))
        output = self._list("OUTPUT")
        # The lists in a PRE are printed as rubbish, after the word itself.
        if reply and _same(output.words, reply.split()[0] if output.sublists else reply):
            found = self._by_rule(had_keyword)
        elif had_keyword and _same(_BUILT_IN.get(turn, "?"), reply):
            found = Explanation("BUILT-IN", "core", keys=[self._keyword()])
        elif not had_keyword and turn == _MEMORY_TURN:
            found = self._by_memo(reply)
        else:
            found = None
        return found and replace(found, memories=[memory.words for memory in self._list("MYLIST").sublists])

    def _entries(self) -> list[List]:
        return [entry for n in range(_BUCKETS) for entry in self._list("KEY", n).sublists]

    def _keyword(self) -> str:
        start = words_to_text([self._word("KEYWRD")]).strip()
        return next((word for word in map(_head, self._entries()) if word[:6] == start), start)

    def _by_rule(self, had_keyword: bool) -> Explanation | None:
        rule, template = self._list("ES"), self._list("TRANS")
        if template not in rule.sublists:
            return None
        owners = [_head(entry) for entry in self._entries() if rule in entry.sublists]
        parts = [part.words for part in self._list("TEST").sublists]
        return Explanation(
            "KEYWORD" if had_keyword else "NONE",
            "core",
            keys=list(dict.fromkeys([self._keyword(), *owners])) if had_keyword else [],
            text=" ".join(filter(None, parts)),
            pattern=[_written(term) for term in rule.sublists[0]],
            parts=parts,
            template=" ".join(map(_written, template)),
        )

    def _by_memo(self, reply: str) -> Explanation | None:
        """The memory is gone from core once it is printed, so find the memo whose words fit it."""
        for memo in (self._list("MYTRAN", n) for n in _MEMOS):
            items = list(memo)
            template = items[items.index("=") + 1 :] if "=" in items else []
            shape = "".join(".*" if isinstance(item, int) else re.escape(str(item)) for item in template)
            if template and re.fullmatch(re.sub(r"(\.\*)+", ".*", shape), "".join(reply.split())):
                written = " ".join(map(_written, template))
                return Explanation("MEMORY", "core", template=written, inferred=["template"])
        return None


def _head(entry: List) -> str:
    return str(next(iter(entry), ""))


def _written(item: str | int | List) -> str:
    """As in a script. Only PRE has lists two deep, and there the depth ends."""
    if not isinstance(item, List):
        return str(item)
    return (
        "(" + " ".join(f"({inner.words})" if isinstance(inner, List) else str(inner) for inner in item) + ")"
    )
