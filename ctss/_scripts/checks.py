"""Faults in a well-formed script that trouble either ELIZA."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from .model import Dictionary, OneOf, Pre, Tagged, Term
from .problems import MAX_TERMS, Problem, error, warning
from .text import is_marker

DELIMITERS = (".", ",", "BUT")

# Words that are seldom beside a number unless it is meant as one.
_BEFORE_A_NUMBER = re.compile(r"NUMBER|ROOM|PAGE|CHAPTER|LEVEL|STEP|PLATFORM|AGED?|COSTS?")
_AFTER_A_NUMBER = re.compile(
    r"(?:SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|YEAR|TIME|DOLLAR|POUND|EURO|CENT|MILE|DEGREE|POINT|THING|KIND)S?"
    r"|O'CLOCK|[AP]M|PERCENT|PEOPLE|CHILDREN|HUNDRED|THOUSAND|MILLION"
)
_BEFORE_A_COUNT = re.compile(
    r"HA[VS]E?|GOT|ARE|ONLY|JUST|ME|TAKES?|NEED|ADD|BUY|SELL|NAME|PICK|CHOOSE|FOR|IN"
)


def check(script: Dictionary) -> Iterator[Problem]:
    yield from _part_numbers(script)
    yield from _links(script)
    yield from _circles(script)
    yield from long_patterns(script)
    yield from _unused_tags(script)
    yield from _dead_words(script)
    yield from _unreachable(script)


def _part_numbers(script: Dictionary) -> Iterator[Problem]:
    """Numbers in replies that name no part of the pattern, or were probably meant as numbers."""
    for pattern, template in script.fillings():
        words = ("", *template.words, "")
        for before, part, after in zip(words, words[1:], words[2:], strict=False):
            if not isinstance(part, int):
                continue
            if not 1 <= part <= len(pattern):
                cause = f"Part {part} is out of range: its pattern has parts 1 to {len(pattern)}."
                yield error(template.line, f"{cause} Use one of those, or spell the number out.")
            elif _reads_as_number(str(before), term := pattern[part - 1], str(after)):
                meaning = f"the word {term}" if isinstance(term, str) else f"whatever {term} matched"
                cause = f"{part} here stands for part {part} of the pattern, so it prints {meaning}."
                yield warning(template.line, f"{cause} If you meant the number, spell it out.")


def _reads_as_number(before: str, term: Term, after: str) -> bool:
    if _BEFORE_A_NUMBER.fullmatch(before) or _AFTER_A_NUMBER.fullmatch(after):
        return True
    is_plural = bool(re.fullmatch(r"[A-Z]{2,}[^SU']S", after)) and after not in ("THIS", "DOES", "ALWAYS")
    # Nobody needs a number to print a word that is in the pattern, except as one of a run of parts.
    is_needless = isinstance(term, str) and not (before.isdigit() or after.isdigit())
    return is_needless or (is_plural and bool(_BEFORE_A_COUNT.fullmatch(before)))


def _links(script: Dictionary) -> Iterator[Problem]:
    keywords = {entry.word for entry in script.entries if entry.is_keyword}
    for link in script.links():
        if link.word not in keywords:
            lack = "has no rules" if link.word in script.by_word else "is not a keyword"
            yield error(
                link.line, f"The link {link} leads nowhere: {link.word} {lack}. Add it, or fix the link."
            )
    if (memory := script.memory) and memory.word not in keywords:
        yield warning(
            memory.line, f"Nothing is remembered, as {memory.word} is not a keyword. Give it a rule."
        )


def _circles(script: Dictionary) -> Iterator[Problem]:
    """Entries that are nothing but links to each other can never answer."""
    bare = {entry.word: entry.link for entry in script.entries if entry.link and not entry.rules}
    while bare:
        word, path = next(iter(bare)), {}
        while word in bare:
            path[word] = bare.pop(word)
            word = path[word].word
        if word in path:
            yield warning(path[word].line, f"The links from {word} go round for ever. Give one entry a rule.")


def long_patterns(script: Dictionary) -> Iterator[Problem]:
    for rule in script.rules_and_memos():
        if len(rule.pattern) > MAX_TERMS:
            yield error(
                rule.line, f"The pattern is over the limit of {MAX_TERMS} terms. Let 0 stand for some."
            )


def _unused_tags(script: Dictionary) -> Iterator[Problem]:
    tags = {tag for entry in script.entries for tag in entry.tags}
    for rule in script.rules_and_memos():
        for term in rule.pattern:
            if isinstance(term, Tagged) and not tags.intersection(term.tags):
                yield warning(rule.line, f"{term} matches no word. Give a word the tag: (WORD DLIST{term}).")


def _dead_words(script: Dictionary) -> Iterator[Problem]:
    """Words in patterns that the text will not have by then, unless the script itself puts them there."""
    swaps = {entry.word: entry.substitution for entry in script.entries if entry.substitution}
    rewritten = (answer.template.words for answer in script.answers() if isinstance(answer, Pre))
    written = {*swaps.values(), *chain.from_iterable(rewritten)}
    for rule in script.rules_and_memos():
        for term in rule.pattern:
            words = term.words if isinstance(term, OneOf) else (term,)
            if not words or not written.isdisjoint(words):
                continue
            if is_marker(term):
                cure = "For any words write 0; for one of several, (* THIS THAT); for a tag, (/TAG)."
                yield warning(rule.line, f"This never matches: {term} is a word that nobody can type. {cure}")
                break
            if all(word in swaps for word in words):
                yield warning(rule.line, f"This never matches: {_swapped(str(words[0]), script)}")
            elif term in DELIMITERS:
                yield warning(
                    rule.line, f"This never matches, as a clause ends before {term}. Match one clause."
                )
            elif term == "O" and "O" not in script.by_word:
                yield warning(rule.line, "Is the letter O meant for 0? Only a zero stands for any words.")

    linked = {link.word for link in script.links()}
    for entry in script.entries:  # where two words change places, the one that is left is the wrong one
        if entry.substitution and entry.word in written and entry.word not in linked:
            for rule in entry.rules:
                if entry.word in rule.pattern and entry.substitution not in rule.pattern:
                    yield warning(rule.line, f"This will seldom match: {_swapped(entry.word, script)}")


def _swapped(word: str, script: Dictionary) -> str:
    entry = script.by_word[word]
    new = entry.substitution
    return f"{word} has become {new} by then, as line {entry.line} says. Write {new} in the pattern."


def _unreachable(script: Dictionary) -> Iterator[Problem]:
    linked = {link.word for link in script.links()}
    for entry in script.entries:
        if entry.word in DELIMITERS and entry.word not in linked:
            yield warning(
                entry.line, f"{entry.word} ends a clause, so it is never looked up. Remove the entry."
            )
        for rule, following in pairwise(entry.rules):
            if rule.pattern == (0,):
                yield warning(
                    following.line, "This rule is never tried: (0) before it matches all. Put (0) last."
                )
