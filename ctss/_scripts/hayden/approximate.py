"""Translates a key:/decomp:/reasmb: file for the 1965 program, as nearly as a script without PRE can.

That program changes a word once, as it scans. So `pre` and `post` are done together, and the patterns are
reworded to suit.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

from ctss._scripts.checks import DELIMITERS
from ctss._scripts.hayden.reader import FALLBACK_KEY, Decomposition, File, Key
from ctss._scripts.model import Dictionary, Entry, Link, Memo, Memory, OneOf, Rule, Template, Term
from ctss._scripts.problems import MAX_NUMBER, Problem, warning

_NEVER_FOUND = (*DELIMITERS, "NONE", "MEMORY")
_DIFFERENCES = (
    "It tries only the best key of one clause, follows few gotos, changes pronouns before it matches, "
    "and replaces a word by one word only. Use the 1966 ELIZA for this script's own replies."
)


def approximate(file: File, problems: list[Problem]) -> Dictionary:
    problems.append(warning(1, _DIFFERENCES, 1965))
    plain_replies = [
        answer
        for each in file.keys[FALLBACK_KEY].decompositions
        if each.pattern == (0,) and not each.is_memory
        for answer in _replies(each, file)
    ]
    none = Rule((0,), tuple(plain_replies) or (Template(("TELL", "ME", "MORE")),))
    words = dict.fromkeys([*file.keys, *file.pre, *file.post])
    entries = {word: _entry(word, file) for word in words if word != FALLBACK_KEY}
    for first, *more in file.quits:
        phrase = tuple(_as_scanned(word, file) for word in (first, *more))
        entry = entries.get(first, Entry(first))
        rules = [Rule((0, *phrase, 0), (file.final,))]
        if not file.is_perl:  # the phrase must stand alone, and no pattern of 1965 can say so
            other = (Template(("PLEASE", "GO", "ON")),)
            rules[:0] = [Rule((1, 0, *phrase, 0), other), Rule((0, *phrase, 1, 0), other)]
        rank = MAX_NUMBER if file.is_perl and not more else entry.rank
        entries[first] = replace(entry, rank=rank, rules=(*rules, *entry.rules))
    found = {word: entry for word, entry in entries.items() if word not in _NEVER_FOUND}
    for word, entry in found.items():
        if entry.link and not (entry.link.word in found and found[entry.link.word].is_keyword):
            found[word] = replace(entry, link=None)
    return Dictionary(file.initial, tuple(found.values()), none, next(_memories(file), None))


def _as_scanned(word: str, file: File) -> str:
    other = file.post.get(word, ())
    return other[0] if len(other) == 1 else word


def _entry(word: str, file: File) -> Entry:
    meaning = file.after_pre((word,))
    keys = sorted((file.keys[each] for each in meaning if each in file.keys), key=lambda key: -key.rank)
    rank, line = (max(keys[0].rank, 0), keys[0].line) if keys else (0, 0)
    if len(meaning) > 1:
        rules = (_contracted(rule, word, file) for key in keys for rule in _rules(key, file))
        return Entry(word, rank=rank, rules=tuple(filter(None, rules)), line=line)
    other = _as_scanned(meaning[0], file)
    entry = Entry(word, None if other == word else other, rank, line=line)
    if not keys:
        return entry
    if keys[0].word != word and file.after_pre(meaning) == meaning:
        return replace(entry, link=Link(keys[0].word))
    return replace(entry, rules=tuple(_rules(keys[0], file)), link=_last_resort(keys[0]))


def _last_resort(key: Key) -> Link | None:
    """A goto that is all the answer to * is the one kind of link that the program follows."""
    for each in key.decompositions:
        if each.pattern == (0,) and not each.is_memory:
            first, *others = each.answers
            return first if isinstance(first, Link) and not others else None
    return None


def _rules(key: Key, file: File) -> Iterator[Rule]:
    for each in key.decompositions:
        if each.is_memory:
            continue
        if each.pattern == (0,) and _last_resort(key):
            return
        if replies := _replies(each, file):
            yield _rule(each, replies, file)


def _rule(decomposition: Decomposition, replies: list[Template], file: File) -> Rule:
    """The program ties no pattern to the ends of the text, so each is written with 0 at both."""
    pattern = [_term(term, file) for term in decomposition.pattern]
    if pattern[0] != 0:
        pattern.insert(0, 0)
        replies = [_renumbered(reply, after=0, by=1) for reply in replies]
    return Rule((*pattern, 0) if pattern[-1] != 0 else tuple(pattern), tuple(replies), decomposition.line)


def _term(term: Term, file: File) -> Term:
    if isinstance(term, OneOf):
        return OneOf(tuple(dict.fromkeys(_as_scanned(word, file) for word in term.words)))
    return _as_scanned(term, file) if isinstance(term, str) else term


def _renumbered(reply: Template, after: int, by: int) -> Template:
    words = (word + by if isinstance(word, int) and word > after else word for word in reply.words)
    return replace(reply, words=tuple(words))


def _replies(decomposition: Decomposition, file: File) -> list[Template]:
    """Its own replies or, if it has only a goto, those that would suit from where that leads."""
    first = decomposition.answers[0]
    if (own := _templates(decomposition)) or not isinstance(first, Link):
        return own
    targets = [each for each in file.keys[first.word].decompositions if not each.is_memory]
    same = (_templates(each) for each in targets if each.pattern == decomposition.pattern)
    general = (reply for each in targets if each.pattern == (0,) for reply in _templates(each))
    return next(same, []) or [reply for reply in general if all(isinstance(w, str) for w in reply.words)]


def _templates(decomposition: Decomposition) -> list[Template]:
    return [answer for answer in decomposition.answers if isinstance(answer, Template)]


def _contracted(rule: Rule, word: str, file: File) -> Rule | None:
    """The rule with the typed word, such as I'M, where its pattern spells that word out."""
    phrase = tuple(_as_scanned(each, file) for each in file.pre[word])
    for at in range(len(rule.pattern)):
        if rule.pattern[at : at + len(phrase)] == phrase:
            pattern = (*rule.pattern[:at], word, *rule.pattern[at + len(phrase) :])
            replies = (each for each in rule.answers if isinstance(each, Template))
            return Rule(
                pattern, tuple(_renumbered(each, at + 1, 1 - len(phrase)) for each in replies), rule.line
            )
    return None


def _memories(file: File) -> Iterator[Memory]:
    """A memo that does not match can crash the program, so only the pattern `* key *` will do."""
    for key in file.keys.values():
        for each in key.decompositions:
            usable = key.word not in (*_NEVER_FOUND, *file.pre) and any(_rules(key, file))
            if each.is_memory and each.pattern == (0, key.word, 0) and usable and _templates(each):
                pattern = (0, _as_scanned(key.word, file), 0)
                memos = (Memo(pattern, reply, reply.line) for reply in _templates(each))
                yield Memory(key.word, tuple(islice(cycle(memos), 4)), each.line)
