"""Fits a script to the 1965 program, and says what that program cannot do.

Only what would crash it or print rubbish is changed. Its own bugs, such as printing NEWKEY, stay.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from .cards import CHUNK
from .model import (
    Answer,
    Dictionary,
    Entry,
    Link,
    NewKey,
    OneOf,
    Pre,
    Rule,
    Tagged,
    Template,
    Term,
    Word,
)
from .numerals import digit_by_digit
from .problems import Problem, warning
from .space import lack_of_space
from .text import is_marker

_Rule = TypeVar("_Rule", bound=Rule)
# Its reader takes a digit for a number unless a letter leads up to it.
_LOOSE_DIGITS = re.compile(r"(?<![A-Z0-9])[0-9]+")
# These are words by themselves to its reader, and a hyphen is a minus sign.
_SPLITTERS = re.compile(r"[-+$]")


def adapt(script: Dictionary) -> Dictionary:
    """The script as the 1965 program can safely read it."""
    entries: dict[str, Entry] = {}
    # A word that is respelled must not displace one that was spelled so already.
    for entry in sorted(script.entries, key=lambda entry: _name(entry.word) != entry.word):
        entries.setdefault(_name(entry.word), _entry(entry, script))
    memory = script.memory and replace(
        script.memory,
        word=_name(script.memory.word)[:CHUNK],  # it would copy the rest of the word as if that were a list
        memos=tuple(map(_rule, script.memory.memos)),
    )
    return Dictionary(_greeting(script.greeting), tuple(entries.values()), _rule(script.none), memory)


def _entry(entry: Entry, script: Dictionary) -> Entry:
    link, rules = _final_link(entry, script), tuple(map(_rule, filter(_can_match, entry.rules)))
    return replace(
        entry,
        word=_name(entry.word),
        substitution=entry.substitution and _name(entry.substitution),
        rank=entry.rank if rules or link else 0,
        tags=tuple(map(_name, entry.tags)),
        rules=rules,
        link=link and _link(link),
    )


def _final_link(entry: Entry, script: Dictionary) -> Link | None:
    """It follows one link only, so go straight to the entry that has rules, if any has."""
    link, seen = entry.link, set()
    while link and link.word not in seen:
        seen.add(link.word)
        if any(map(_can_match, script.by_word[link.word].rules)):
            return link
        link = script.by_word[link.word].link
    return None


def _can_match(rule: Rule) -> bool:
    """Its matcher would misread a bare list or a marker, and without PRE neither can match."""
    return not any(term == OneOf(()) or is_marker(term) for term in rule.pattern)


def _rule(rule: _Rule) -> _Rule:
    return replace(rule, pattern=tuple(map(_term, rule.pattern)), answers=tuple(map(_answer, rule.answers)))


def _term(term: Term) -> Term:
    match term:
        case OneOf(words):
            return OneOf(tuple(map(_name, words)))
        case Tagged(tags):
            return Tagged(tuple(map(_name, tags)))
        case str():
            return "," if term == "." else _name(term)
    return term


def _answer(answer: Answer) -> Answer:
    match answer:
        case Template():
            return _template(answer)
        case Link():
            return _link(answer)
        case Pre():
            return Pre(_template(answer.template), _link(answer.link), answer.line)
    return answer


def _link(link: Link) -> Link:
    return replace(link, word=_name(link.word))


def _name(word: str) -> str:
    """One word that stays one word, so that the parts of a pattern keep their numbers."""
    name = _spell_digits(_SPLITTERS.sub("", word)).replace(" ", "")
    return f"X{name}" if name != word and name in ("", "NONE", "MEMORY") else name


def _template(template: Template) -> Template:
    words: list[Word] = []
    for place, word in enumerate(template.words, start=1):
        if isinstance(word, int):
            words.append(word)
        elif word != ".":
            words += _spell_digits(word.replace("-", " ")).split()
        elif words and re.search(r"[A-Z][0-9]*$", str(words[-1])):
            words.append(".")
        elif place < len(template.words) and words[-1:] not in (["."], [","]):
            words.append(",")  # any other period would be read as a decimal point
    return replace(template, words=tuple(words))


def _greeting(greeting: Template) -> Template:
    """It is read as typed input is, so only numbers are a danger."""
    words = [piece for word in greeting.words for piece in _spell_digits(str(word)).split()]
    return replace(greeting, words=tuple(words))


def _spell_digits(word: str) -> str:
    return _LOOSE_DIGITS.sub(lambda run: f" {digit_by_digit(run[0]).upper()} ", word)


_Findings = Iterator[tuple[int, str]]


def shortcomings(script: Dictionary) -> Iterator[Problem]:
    for findings in (wrong_replies(script), _printed_hyphens(script), _memos(script)):
        yield from (warning(line, message, 1965) for line, message in findings)
    for entry in script.entries:
        if _name(entry.word).startswith("MEMORY"):
            cause = f"{entry.word} is taken for MEMORY, which stops the program as it loads."
            yield Problem(entry.line, "error", f"{cause} Use the 1966 ELIZA.", 1965)
    yield from lack_of_space(adapt(script))


def wrong_replies(script: Dictionary) -> _Findings:
    """The lines for which its replies may have other words than those of the 1966 program."""
    for find in (_unobeyed, _hidden_words, _hyphens, _numbers, _open_ends, _loose_counts):
        yield from ((line, message) for line, message in find(script) if line)  # the rest were supplied


def _unobeyed(script: Dictionary) -> _Findings:
    for answer in script.answers():
        if isinstance(answer, Pre):
            yield answer.line, "PRE is printed, with rubbish, instead of obeyed. Use the 1966 ELIZA."
        elif isinstance(answer, Link | NewKey):
            yield answer.line, f"{answer} is printed instead of obeyed. Use the 1966 ELIZA."


def _hidden_words(script: Dictionary) -> _Findings:
    first: dict[str, Entry] = {}
    for entry in script.entries:
        if (rival := first.setdefault(_name(entry.word)[:CHUNK], entry)) is not entry:
            reason = f"{rival.word} comes first with the same {CHUNK} letters"
            yield entry.line, f"{entry.word} is never found, as {reason}. Put the commoner word first."


def _hyphens(script: Dictionary) -> _Findings:
    for entry in script.entries:
        if _SPLITTERS.search(entry.word):
            yield entry.line, f"{entry.word} is never found: typed words are split at - + and $. Respell it."
        for rule in entry.rules:
            if any(_SPLITTERS.search(str(term)) for term in rule.pattern):
                cause = "A word with - + or $ in it never matches, as typed words are split."
                yield rule.line, f"{cause} Respell it."


def _printed_hyphens(script: Dictionary) -> _Findings:
    lines = [template.line for _, template in script.fillings() if "-" in str(template)]
    if lines:
        yield min(lines), f"Hyphens print as blanks, in this reply and {len(lines) - 1} more."


def _numbers(script: Dictionary) -> _Findings:
    for template in (script.greeting, *(template for _, template in script.fillings())):
        for word in template.words:
            if isinstance(word, str) and _LOOSE_DIGITS.search(word):
                yield template.line, f"The digits of {word} would print as rubbish, so they are spelled out."


def _open_ends(script: Dictionary) -> _Findings:
    """Its matcher ties neither a first word nor a last word to that end of the text."""
    for rule in script.rules():
        ends = {"before": rule.pattern[0], "after": rule.pattern[-1]}
        sides = [f"{side} {term}" for side, term in ends.items() if not isinstance(term, int)]
        if sides and _can_match(rule):
            yield rule.line, f"This pattern also matches with more words {' or '.join(sides)}."


def _loose_counts(script: Dictionary) -> _Findings:
    for rule in script.rules():
        if _overruns(rule.pattern):
            cure = "Put a word between every two 0s, and after a word write 1 1 for 2."
            yield rule.line, f"The counts in this pattern can run past the text and crash the program. {cure}"


def _overruns(pattern: tuple[Term, ...]) -> bool:
    """Its matcher takes a pattern in runs, each from a 0 to the next, and places a run by its first word."""
    shape = "".join(str(min(term, 2)) if isinstance(term, int) else "W" for term in pattern)
    return bool(re.search("0[12]*0|W[W1]*2|^(?!1(?:0|$))[12]+(?:0|$)", shape))


def _memos(script: Dictionary) -> _Findings:
    if script.memory and (entry := script.by_word.get(script.memory.word)):
        sure = (0, entry.substitution or entry.word, 0)
        for memo in script.memory.memos:
            if memo.pattern not in ((0,), sure):
                yield memo.line, f"A memo that does not match can crash the program. Use 0 {sure[1]} 0."
