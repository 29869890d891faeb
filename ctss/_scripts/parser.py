"""Makes a dictionary of a script's lists, by the grammar of the 1966 paper."""

from itertools import cycle, islice

from .._slices import in_slices
from .lists import List, read_lists
from .model import (
    Answer,
    Dictionary,
    Entry,
    Link,
    Memo,
    Memory,
    NewKey,
    OneOf,
    Pre,
    Rule,
    Tagged,
    Template,
    Term,
    Word,
)
from .problems import MAX_NUMBER, UNKNOWN_FORM, Problem, Refusal, error, warning
from .text import sentence, words_of

_MEMOS = 4
_LISP = ("DEFUN", "DEFVAR", "DEFPARAMETER", "DEFMACRO", "DEFINE", "DEFN", "IN-PACKAGE")
_STAND_IN_NONE = Rule((0,), (Template(("TELL", "ME", "MORE")),))


def parse(lines: list[str], problems: list[Problem]) -> Dictionary:
    lists = read_lists(lines, problems)
    if not lists:
        raise Refusal(1, "There is no script here. Start with a greeting in brackets, such as (HELLO).")
    if any(each.head in _LISP for each in lists) and not any(map(_has_a_rule, lists)):
        problems.clear()
        raise Refusal(1, UNKNOWN_FORM)
    if lists[0].sublists:
        raise Refusal(
            lists[0].line, "The first list is the greeting, and holds only words. Add one: (HELLO)."
        )
    greeting = Template(tuple(sentence(_printable(lists[0], problems))), lists[0].line)

    found: dict[str, Entry | Memory] = {}
    for source in in_slices(_up_to_end(lists[1:], problems)):
        try:
            part = _memory(source, problems) if source.head == "MEMORY" else _entry(source, problems)
        except Refusal as refusal:
            problems.append(refusal.problem)
            continue
        if part and (first := found.setdefault(str(source.head), part)) is not part:
            message = f"{source.head} already has an entry, on line {first.line}, so this one is ignored."
            problems.append(warning(source.line, f"{message} Merge them; accents do not tell words apart."))

    memory = found.pop("MEMORY", None)
    none = _none(found.pop("NONE", None), greeting.line, problems)
    entries = tuple(part for part in found.values() if isinstance(part, Entry))
    return Dictionary(greeting, entries, none, memory if isinstance(memory, Memory) else None)


def _has_a_rule(entry: List) -> bool:
    return any(rule.head is None and len(rule.items) == len(rule.sublists) > 1 for rule in entry.sublists)


def _up_to_end(lists: list[List], problems: list[Problem]) -> list[List]:
    for place, source in enumerate(lists):
        if not source.items:
            if any(later.items for later in lists[place:]):
                problems.append(
                    warning(source.line, "() ends the script, so the rest is ignored. Remove it.")
                )
            return lists[:place]
    return lists


def _entry(source: List, problems: list[Problem]) -> Entry | None:
    if source.head is None or source.head == "=":
        raise Refusal(source.line, "This belongs inside an entry. Look for a ) too many just before it.")
    word = _name(source.head, source.line)
    substitution, rank = None, 0
    tags: tuple[str, ...] = ()
    rules: list[Rule] = []
    link = None
    items = iter(source.items[1:])
    for item in items:
        if isinstance(item, List):
            if link:
                raise Refusal(item.line, f"Nothing can follow the link {link}. Put the link last.")
            if item.head == "=":
                link = _link(item)
            else:
                rules.append(_rule(item, word, problems))
        elif item == "=":
            substitution = _name(next(items, None), source.line)
        elif item == "DLIST":
            tags = _tags(next(items, None), source.line)
        elif item.isdigit():
            rank = _number(item, source.line)
        elif source.sublists or substitution:
            form = "(WORD = OTHER DLIST(/TAG) RANK RULES), with one word on each side of ="
            raise Refusal(source.line, f"{item} has no place in the entry for {word}. Write {form}")
        else:
            message = f"{source} is not an entry, and is ignored. If it is a reply, move it into its rule."
            problems.append(warning(source.line, message))
            return None
    if rank and not (rules or link):
        problems.append(warning(source.line, f"{word} has no rule, so its rank does nothing. Add a rule."))
        rank = 0
    return Entry(word, substitution, rank, tags, tuple(rules), link, source.line)


def _none(entry: Entry | Memory | None, line: int, problems: list[Problem]) -> Rule:
    form = "(NONE ((0) (A REPLY) (ANOTHER)))"
    if not isinstance(entry, Entry):
        reply = _STAND_IN_NONE.answers[0]
        problems.append(
            warning(line, f"With no NONE entry, a line without keywords gets {reply}. Add {form}.")
        )
        return _STAND_IN_NONE
    if [rule.pattern for rule in entry.rules] != [(0,)] or entry.link:
        zero = ": a zero, and not the letter O" if any("O" in rule.pattern for rule in entry.rules) else ""
        problems.append(error(entry.line, f"NONE takes one rule, with the pattern (0){zero}. Write {form}."))
        return _STAND_IN_NONE
    return entry.rules[0]


def _memory(source: List, problems: list[Problem]) -> Memory:
    if not source.sublists or len(source.items) != len(source.sublists) + 2:
        form = "(MEMORY WORD (PATTERN = REPLY) ...)"
        raise Refusal(source.line, f"MEMORY takes a keyword and {_MEMOS} memos. Write {form}.")
    word = _name(source.items[1], source.line)
    memos = [_memo(item, problems) for item in source.sublists]
    if len(memos) != _MEMOS:
        remedy = "these are repeated" if len(memos) < _MEMOS else "the rest are ignored"
        problems.append(warning(source.line, f"MEMORY takes {_MEMOS} memos, not {len(memos)}, so {remedy}."))
    return Memory(word, tuple(islice(cycle(memos), _MEMOS)), source.line)


def _memo(source: List, problems: list[Problem]) -> Memo:
    if "=" not in source.items:
        raise Refusal(source.line, f"The memo {source} has no =. Write (PATTERN = REPLY).")
    middle = source.items.index("=")
    pattern = _pattern(List(source.line, source.items[:middle]), problems)
    return Memo(pattern, (_reply(List(source.line, source.items[middle + 1 :]), problems),), source.line)


def _rule(source: List, keyword: str, problems: list[Problem]) -> Rule:
    if source.items and not source.sublists:
        is_pattern = "0" in source.items
        rule = f"({source} (A REPLY))" if is_pattern else f"((0) {source})"
        lack = "a pattern and its replies need brackets round them all" if is_pattern else "it has no pattern"
        raise Refusal(source.line, f"{source} is not a rule: {lack}. Write ({keyword} {rule}).")
    if len(source.items) < 2 or len(source.sublists) != len(source.items):
        raise Refusal(
            source.line, f"{source} is not a rule. Write ((PATTERN) (REPLY) ...), and count brackets."
        )
    pattern, *answers = source.sublists
    return Rule(_pattern(pattern, problems), tuple(_answer(each, problems) for each in answers), source.line)


def _pattern(source: List, problems: list[Problem]) -> tuple[Term, ...]:
    if not source.items:
        raise Refusal(source.line, "The pattern is empty. Write (0) to match anything.")
    return tuple(_term(item, source.line, problems) for item in source.items)


def _term(item: str | List, line: int, problems: list[Problem]) -> Term:
    if isinstance(item, str):
        return "." if item[0] in "?!" else _word(item, line)
    if item.head == "/":
        return Tagged(_tags(item, item.line))
    if item.head == "*" and len(item.items) > 1:
        return OneOf(tuple(_name(word, item.line) for word in item.items[1:]))
    cure = "Write a word without brackets, or (* THIS THAT), or (/TAG)."
    problems.append(warning(item.line, f"This rule never matches, as no word matches {item}. {cure}"))
    return OneOf(())


def _answer(source: List, problems: list[Problem]) -> Answer:
    match source.items:
        case ["=", *_]:
            return _link(source)
        case ["NEWKEY"]:
            return NewKey(source.line)
        case ["PRE", List() as template, List(items=["=", *_]) as link]:
            return Pre(_template(_words(template), template.line), _link(link), source.line)
        case ["PRE", *_]:
            raise Refusal(source.line, "PRE takes a template and a link. Write (PRE (NEW TEXT) (=WORD)).")
    return _reply(source, problems)


def _reply(source: List, problems: list[Problem]) -> Template:
    return _template(_printable(source, problems), source.line)


def _template(words: list[str], line: int) -> Template:
    if not (words := sentence(words)):
        raise Refusal(line, "The reply is empty. Put words in it, or remove it.")
    return Template(tuple(_word(word, line) for word in words), line)


def _printable(source: List, problems: list[Problem]) -> list[str]:
    return words_of(" ".join(_words(source)), source.line, problems)


def _link(source: List) -> Link:
    if len(source.items) != 2:
        raise Refusal(source.line, f"{source} is not a link. Write (=WORD), with one word.")
    return Link(_name(source.items[1], source.line), source.line)


def _tags(item: str | List | None, line: int) -> tuple[str, ...]:
    if not isinstance(item, List) or item.head != "/" or len(item.items) < 2:
        raise Refusal(line, "Tags are missing. Write (/TAG ...), with the slash.")
    return tuple(_name(tag, item.line) for tag in item.items[1:])


def _words(source: List) -> list[str]:
    if source.sublists:
        raise Refusal(
            source.line, f"The reply {source} has brackets inside it. Remove them, or add a ) before."
        )
    return [item for item in source.items if isinstance(item, str)]


def _name(item: str | List | None, line: int) -> str:
    if isinstance(item, str) and item.isdigit():
        raise Refusal(line, f"A script reads {item} as a number, but a word is needed here. Spell it out.")
    if not isinstance(item, str) or item[0] in "=*/.,?!":
        raise Refusal(line, f"A word is needed here, not {item or 'the closing bracket'}. Put one in.")
    return item


def _word(word: str, line: int) -> Word:
    return _number(word, line) if word.isdigit() else word


def _number(digits: str, line: int) -> int:
    if int(digits) > MAX_NUMBER:
        raise Refusal(
            line, f"{digits} is over the limit of {MAX_NUMBER}. Use a smaller number, or spell it out."
        )
    return int(digits)
