"""What neither program keeps, worked out from the lines that were typed. `inferred` names each such key."""

import re
from collections import deque
from collections.abc import Sequence
from functools import cache

from ..record import Turn
from .explanation import Explanation

_MAY_HAVE_CLAUSES = re.compile(r"[.,]|BUT")
_TOKEN = re.compile(r"[.,]|[^ .,]+")


def infer_clauses(why: Explanation, lines: Sequence[str]) -> None:
    """The program keeps the first clause that has a keyword, so the best keyword is in no earlier one.

    With no keyword, it throws away each clause that ends, and may be left with no words at all.
    """
    typed = " ".join(line.removesuffix(" -") for line in lines).upper()
    if why.source == "MEMORY" or not _MAY_HAVE_CLAUSES.search(typed):
        return
    tokens = _TOKEN.findall(typed)
    splits_hyphens = why.evidence == "core"  # to the 1965 program a hyphen is a word
    words = [token.split("-") if splits_hyphens else [token] for token in tokens]
    has_keyword = why.keys and why.keys[0] != "NONE"
    found = (
        next((n for n, pieces in enumerate(words) if why.keys[0] in pieces), None)
        if has_keyword
        else len(tokens)
    )
    if found is None:
        return
    ends = [n for n, token in enumerate(tokens) if token in (".", ",", "BUT")]
    first = max((n + 1 for n in ends if n < found), default=0)
    last = min((n for n in ends if n > found), default=len(tokens))
    why.dropped_before, why.dropped_after = _dropped(tokens[:first]), _dropped(tokens[last:])
    if why.dropped_before or why.dropped_after:
        why.clause = _spelled(tokens[first:last])
        why.inferred += ["clause", "dropped_before", "dropped_after"]


def _spelled(tokens: list[str]) -> str:
    return re.sub(r" ([.,])", r"\1", " ".join(tokens))


def _dropped(tokens: list[str]) -> str:
    """A full stop alone is no loss."""
    return _spelled(tokens) if set(tokens) - {".", ","} else ""


def infer_origin(why: Explanation, reply: str, earlier: Sequence[Turn]) -> None:
    """Find the turn at which a memory was made. The 1966 program has kept its words, but not the 1965 one."""
    if why.source != "MEMORY":
        return
    if number := _oldest_memory(earlier):
        why.remembered_turn = number
        why.inferred += ["remembered_turn"]
        if why.text:
            return
        if parts := _parts_that_give(reply, why, text := (earlier[number - 1].why or {})["text"]):
            why.text, why.parts = text, parts
            why.inferred += ["text", "pattern", "parts"]
    if not why.parts:
        why.pattern = []


def _oldest_memory(turns: Sequence[Turn]) -> int:
    """Memories come back in order, and each turn says how many there are after it. 0 if that is not known."""
    queue, is_sure = deque[int](), True
    for number, turn in enumerate(turns, 1):
        if turn.crashed:
            queue, is_sure = deque(), True
        elif turn.why and "kept" in turn.why:
            is_recall = turn.why["source"] == "MEMORY"
            queue.extend([number if is_sure else 0] * (turn.why["kept"] + is_recall - len(queue)))
            while len(queue) > turn.why["kept"]:
                queue.popleft()
            is_sure = True
        elif turn.why or turn.cause:  # it may have made one, unseen
            is_sure = False
    return queue[0] if queue else 0


def _parts_that_give(reply: str, why: Explanation, text: str) -> list[str] | None:
    if (parts := _cut(why.pattern, text.split())) is None:
        return None
    numbered = {str(number): part for number, part in enumerate(parts, 1)}
    filled = "".join(numbered.get(word, word) for word in why.template.split())
    return parts if filled.replace(" ", "") == "".join(reply.split()) else None


def _cut(pattern: list[str], words: list[str]) -> list[str] | None:
    """Each 0 takes as few words as it can. A tag is taken to fit any word, since the reply is the check."""

    @cache
    def rest(term: int, start: int) -> list[str] | None:
        if term == len(pattern):
            return [] if start == len(words) else None
        wanted = pattern[term]
        if wanted == "0":
            ends = range(start, len(words) + 1)
        elif wanted.isdigit():
            ends = range(start + int(wanted), min(start + int(wanted), len(words)) + 1)
        elif start < len(words) and (wanted.startswith("(/") or words[start] in wanted.strip("(*)").split()):
            ends = range(start + 1, start + 2)
        else:
            return None
        for end in ends:
            if (later := rest(term + 1, end)) is not None:
                return [" ".join(words[start:end]), *later]
        return None

    return rest(0, 0)
