"""Why the 1965 ELIZA said what it did, from its core. The program itself is left as it is.

After a reply its variables still name the rule, the parts and the template. They are trusted only if the
reply that they hold is the one that was printed.
"""

import re
from contextlib import suppress

from ..._debugger.lists import SlipList, length, name_read_by, read_list
from ..._programs.maps.model import SourceMap
from ..original_core import WHOLE_CORE, Variables, head, written
from .explanation import Explanation

_MEMORY_TURN = 4
_MOST_MEMORIES = 10  # that are shown, of the hundreds that a long conversation can have
_BUILT_IN = {1: "PLEASE CONTINUE", 2: "HMMM", 3: "GO ON , PLEASE", 4: "I SEE"}  # by LIMIT


def from_core(source_map: SourceMap, core: memoryview, reply: str) -> Explanation | None:
    """None if the core does not account for the reply, as after a lesson or a crash."""
    try:
        return _Program(source_map, core, most_cells=WHOLE_CORE).explain(reply)
    except LookupError:
        return None


def _same(one: str, other: str) -> bool:
    return "".join(one.split()) == "".join(other.split())


class _Program(Variables):
    def explain(self, reply: str) -> Explanation | None:
        turn, had_keyword = self.word("LIMIT"), bool(self.word("IT"))
        is_built_in = had_keyword and _same(_BUILT_IN.get(turn, "?"), reply)
        words, is_whole = self._legible_output()
        # A number, or a list in a PRE, is printed as rubbish. Only the words before it can be checked.
        begins_alike = "".join(reply.split()).startswith("".join(words.split()))
        could_be_new = bool(words) or (had_keyword and not is_built_in)
        if reply and (_same(words, reply) if is_whole else begins_alike and could_be_new):
            found = self._by_rule(had_keyword)
        elif is_built_in:
            found = Explanation("BUILT-IN", "core", keys=[self.keyword("KEYWRD")])
        elif not had_keyword and turn == _MEMORY_TURN:
            found = self._by_memo(reply)
        else:
            found = None
        if found:
            found.memories, found.kept = self._memories()
        return found

    def _legible_output(self) -> tuple[str, bool]:
        """The reply's words, as far as they are words, and whether that is all of it."""
        words: list[str] = []
        with suppress(LookupError):
            for item in self.list("OUTPUT", depth=0).items():
                if isinstance(item, str):
                    words.append(item)
                else:
                    break
            else:
                return " ".join(words), True
        return " ".join(words), False

    def _memories(self) -> tuple[list[str], int]:
        """The first few, up to any that a number has damaged; and how many there are."""
        memories, kept = [], 0
        with suppress(LookupError):
            kept = length(self.core, queue := self.word("MYLIST"))
            first = read_list(self.core, queue, _MOST_MEMORIES, depth=0)
            for cell in first.cells if first else ():
                if cell.sublist:
                    memories.append(self.named(cell.datum, 0).words)
        return memories, kept

    def _by_rule(self, had_keyword: bool) -> Explanation | None:
        choices = [cell.datum for cell in self.list("ES", depth=0).cells if cell.sublist]
        if self.word("TRANS") not in choices:
            return None
        keys = []
        if had_keyword:  # IT reads the entry that has the rule, which a link may have led to
            owner = head(self.named(name_read_by(self.core, self.word("IT")), 0))
            keys = list(dict.fromkeys([self.keyword("KEYWRD", owner), owner]))
        try:
            parts = [part.words for part in self.list("TEST", depth=1).items() if isinstance(part, SlipList)]
        except LookupError:
            parts = []
        return Explanation(
            "KEYWORD" if had_keyword else "NONE",
            "core",
            keys=keys,
            text=" ".join(filter(None, parts)),
            pattern=[written(term) for term in self.named(choices[0]).items()],
            parts=parts,
            template=" ".join(map(written, self.list("TRANS").items())),
            garbled=not parts,
        )

    def _by_memo(self, reply: str) -> Explanation | None:
        """The memory is gone from core once it is printed, so find the memo whose words fit it."""
        for memo in self.memos:
            items = list(memo.items())
            template = items[items.index("=") + 1 :] if "=" in items else []
            shape = "".join(".*" if isinstance(item, int) else re.escape(str(item)) for item in template)
            if template and re.fullmatch(re.sub(r"(\.\*)+", ".*", shape), "".join(reply.split())):
                shown = " ".join(map(written, template))
                pattern = [written(term) for term in items[: items.index("=")]]
                return Explanation("MEMORY", "core", pattern=pattern, template=shown, inferred=["template"])
        return None
