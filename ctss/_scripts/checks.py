"""Faults in a well-formed script that trouble either ELIZA."""

from collections.abc import Iterator
from itertools import pairwise

from ctss._scripts.model import Dictionary, Memo, Pre, Rule, Tagged
from ctss._scripts.problems import MAX_TERMS, Problem, error, warning
from ctss._scripts.text import is_marker

DELIMITERS = (".", ",", "BUT")


def check(script: Dictionary) -> Iterator[Problem]:
    yield from _part_numbers(script)
    yield from _links(script)
    yield from _circles(script)
    yield from _patterns(script)
    yield from _markers(script)
    yield from _unreachable(script)


def _part_numbers(script: Dictionary) -> Iterator[Problem]:
    for pattern, template in script.fillings():
        for word in template.words:
            if isinstance(word, int) and not 1 <= word <= len(pattern):
                yield error(
                    template.line,
                    f"Part {word} is out of range: its pattern has parts "
                    f"1 to {len(pattern)}. Use one of those, or spell the number out.",
                )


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


def _patterns(script: Dictionary) -> Iterator[Problem]:
    tags = {tag for entry in script.entries for tag in entry.tags}
    rules: list[Rule | Memo] = [*script.rules(), *(script.memory.memos if script.memory else ())]
    for rule in rules:
        if len(rule.pattern) > MAX_TERMS:
            yield error(
                rule.line, f"The pattern is over the limit of {MAX_TERMS} terms. Let 0 stand for some."
            )
        for term in rule.pattern:
            if isinstance(term, Tagged) and not tags.intersection(term.tags):
                yield warning(rule.line, f"{term} matches no word. Give a word the tag: (WORD DLIST{term}).")


def _markers(script: Dictionary) -> Iterator[Problem]:
    """Symbols are cleaned out of typed lines, so only a script can put one in the text."""
    written = {entry.substitution for entry in script.entries} | {
        word
        for rule in script.rules()
        for answer in rule.answers
        if isinstance(answer, Pre)
        for word in answer.template.words
    }
    for rule in script.rules():
        if stray := [term for term in rule.pattern if is_marker(term) and term not in written]:
            cure = "For any words write 0; for one of several, (* THIS THAT); for a tag, (/TAG)."
            yield warning(rule.line, f"This never matches: {stray[0]} is a word that nobody can type. {cure}")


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
