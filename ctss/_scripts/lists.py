"""Reads the brackets of a script into nested lists that remember their lines."""

from dataclasses import dataclass, field

from .._slices import in_slices
from .problems import MAX_DEPTH, Problem, Refusal, warning
from .text import words_of


@dataclass
class List:
    line: int
    items: list["str | List"] = field(default_factory=list)
    last_line: int = 0
    indent: int = 0  # of its line

    @property
    def head(self) -> str | None:
        """The word that the list starts with, if it starts with one."""
        return self.items[0] if self.items and isinstance(self.items[0], str) else None

    @property
    def sublists(self) -> list["List"]:
        return [item for item in self.items if isinstance(item, List)]

    def __str__(self) -> str:
        """The start of the list, enough to find it by."""
        shown = [item if isinstance(item, str) else "(...)" for item in self.items[:4]]
        return f"({' '.join(shown)}{' ...' if len(self.items) > 4 else ''})"


def without_comment(line: str) -> str:
    return "" if line.lstrip().startswith("#") else line.partition(";")[0]


def read_lists(lines: list[str], problems: list[Problem]) -> list[List]:
    """The outermost lists."""
    top = List(0)
    open_lists = [top]
    warned_after = None  # one warning is enough for all the text between two lists
    for number, line in enumerate(in_slices(lines), start=1):
        for word in words_of(without_comment(line), number, problems, keep_markers=True):
            if word == "(":
                open_lists.append(List(number, indent=len(line) - len(line.lstrip())))
                open_lists[-2].items.append(open_lists[-1])
                if len(open_lists) - 1 > MAX_DEPTH:
                    raise _too_deep(open_lists[1], number)
            elif word == ")":
                if len(open_lists) == 1:
                    raise _closes_nothing(top, number)
                open_lists.pop().last_line = number
            elif len(open_lists) > 1:
                open_lists[-1].items.append(word)
            elif word != "START" and warned_after != len(top.items):
                warned_after = len(top.items)
                problems.append(warning(number, "Text outside brackets is ignored. Start a comment with ;"))
    if len(open_lists) > 1:
        raise _never_closed(open_lists[1], lines)
    return top.sublists


def _too_deep(outermost: List, line: int) -> Refusal:
    return Refusal(
        _unclosed(outermost).line,
        f"Brackets are nested deeper than the limit of {MAX_DEPTH} by line {line}. "
        "Add the ) that is missing here or soon after.",
    )


def _closes_nothing(top: List, line: int) -> Refusal:
    """An extra ) ends its entry early, and casts the entry's later rules adrift."""
    lists = top.sublists
    early = None
    while len(lists) > 1 and lists[-1].items and lists[-1].head in (None, "="):
        lists.pop()
        early = lists[-1].last_line
    if early and early != line:
        return Refusal(early, f"A ) too many ends {lists[-1]} here, before line {line}. Remove one.")
    return Refusal(line, "This ) closes nothing. Remove it, or add the ( that is missing before it.")


def _never_closed(outermost: List, lines: list[str]) -> Refusal:
    culprit = _unclosed(outermost)
    comment = lines[culprit.line - 1].partition(";")[2]
    if comment.count(")") > comment.count("("):
        cure = "A ; starts a comment, which hides the ) after it. Use a comma."
    elif next_entry := next((item for item in culprit.sublists if _is_entry(item, outermost)), None):
        place = f"before line {next_entry.line}, where the next entry begins"
        if culprit is not outermost:
            what, missing = ("rule", "))") if culprit in outermost.sublists else ("reply", ")))")
            cause = f"This {what} is never closed, nor is its entry, {outermost.head}."
            return Refusal(culprit.line, f"{cause} Add {missing} {place}.")
        cure = f"Add a ) {place}."
    else:
        cure = "Add a ) where it should end."
    return Refusal(culprit.line, f"The ( of {culprit} is never closed. {cure}")


def _is_entry(item: List, earlier: List) -> bool:
    """Whether it has rules, or is a link or substitution that starts as far left as an earlier entry."""
    if item.head in (None, "=", "PRE"):
        return False
    is_left = item.indent <= earlier.indent
    first = next(iter(item.sublists), None)
    if first and first.head is None:
        # A reply that lacks its brackets has swallowed the next rule, but is indented or has more words.
        second = item.items[1]
        return (isinstance(second, List) or second in ("=", "DLIST") or second.isdigit()) and is_left
    is_short = item.items[1:2] in (["="], ["DLIST"]) or bool(first and first.head == "=")
    return (is_short or item.head == "MEMORY") and is_left


def _unclosed(entry: List) -> List:
    """The part of an entry that lacks its ): the first that has swallowed what should follow it."""
    for rule in entry.sublists:
        if rule.head is not None:  # tags, a link, a memo, or the next entry
            break
        for place, part in enumerate(rule.sublists):
            inner = [item for item in part.sublists if item.head not in ("*", "/")]
            if place > 0 and (part.head is None or _is_entry(part, entry)):
                return rule
            if inner and part.head != "PRE":
                return part
    return entry
