"""Chains s/old/new/ rules, so that one which rewrites part of a line hands the line on to those after it.

Each such rule is an entry, and so is each run of rules that replace the whole line. The text starts with
two words of ours. The first is +SAME until a rule has changed the line, and +NEW after. The second tells how
the sentence ends: as one of MOODS, or +SAY, or +STOP once a rule has put a period there. +AT marks how far a
rule has got along the line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from .model import Entry, Link, OneOf, Pre, Rule, Template, Term, Word
from .respelling import MOODS
from .translation import rewriting
from .written import WrittenRule

_HEADING = 2
_ENDINGS = MOODS | {".": "+STOP"}


@dataclass(frozen=True)
class Alternative:
    """One way in which an expression can match."""

    rule: Rule
    keeps_start: bool  # the rule's first part is the text before the match, which starts its reply
    keeps_end: bool  # and likewise its last part
    marks: str  # the sentence must end in one of these, if there are any

    @property
    def tests_mood(self) -> bool:
        """A period is taken as typed, since people leave it out. ? and ! are not."""
        return bool(self.marks) and "." not in self.marks


@dataclass(frozen=True)
class Substitution:
    """One line of a rule file."""

    line: int
    alternatives: list[Alternative]
    hands_on: bool  # it is s/old/new/, and leaves some of the line as it was
    repeats: bool  # it has the flag g, and no ^
    last_mark: str  # the . ? or ! that ends its reply, if any does
    written: WrittenRule

    @property
    def rules(self) -> list[Rule]:
        return [each.rule for each in self.alternatives]


def chain(substitutions: list[Substitution], fallback: Rule, first: str) -> Iterator[Entry]:
    """The entries of the cascade, of which `first` takes the line as typed."""
    stages = [list(run) for _, run in groupby(substitutions, lambda each: each.hands_on and each.line)]
    moody = rewriting((OneOf(tuple(MOODS.values())), 0), "+SAME 1 2", "+S0")
    yield Entry(first, rules=(moody, rewriting("0", "+SAME +SAY 1", "+S0")))
    for number, stage in enumerate(stages):
        name, following = f"+S{number}", f"+S{number + 1}"
        if stage[0].hands_on:
            yield Entry(name, rules=(rewriting(f"{_HEADING} 0", "1 +AT 2", f"+R{number}"),))
            done = rewriting("0 +AT 0", "1 3", following)
            yield Entry(f"+R{number}", rules=(*_rewritings(stage[0], f"+R{number}", following), done))
        else:
            rules = (framed(way.rule, _heading(way.marks)) for each in stage for way in each.alternatives)
            yield Entry(name, rules=tuple(rules), link=Link(following))
    changed = [Rule(("+NEW", "+STOP", 0), (Template((3, ".")),)), Rule(("+NEW", 1, 0), (Template((3,)),))]
    unmatched = framed(fallback, _heading(""))
    yield Entry(f"+S{len(stages)}", rules=(unmatched,) if fallback.line else (*changed, unmatched))


def _heading(marks: str) -> tuple[Term, ...]:
    if not marks or set(marks) == set(_ENDINGS):
        return (1, 1)
    return (1, OneOf((*(_ENDINGS[mark] for mark in marks), *["+SAY"] * ("." in marks))))


def reply_words(rule: Rule) -> list[Word]:
    return [word for reply in rule.answers if isinstance(reply, Template) for word in reply.words]


def _shifted(rule: Rule, by: int) -> list[Word]:
    return [word + by if isinstance(word, int) else word for word in reply_words(rule)]


def framed(rule: Rule, before: tuple[Term, ...], after: tuple[Term, ...] = ()) -> Rule:
    """The rule with more terms round its pattern, and the same reply."""
    reply = Template(tuple(_shifted(rule, len(before))), rule.line)
    return Rule((*before, *rule.pattern, *after), (reply,), rule.line)


def _rewritings(substitution: Substitution, name: str, following: str) -> Iterator[Rule]:
    """Every alternative is tried at +AT before that moves on, so that the leftmost match wins."""
    firsts = []
    for each in substitution.alternatives:
        pattern, words = each.rule.pattern, _shifted(each.rule, _HEADING + 1)
        if each.keeps_start:
            firsts.append(pattern[1])
            pattern, words = (0, "+AT", *pattern[1:]), [_HEADING + 1, *words[1:]]
        else:
            pattern = ("+AT", *pattern)
        mood: Word = "+SAY" if each.marks else _HEADING
        if substitution.last_mark and not each.keeps_end:  # later rules take it for the end, not for a word
            mood, words = _ENDINGS[substitution.last_mark], words[:-1] if words[-1] == "." else words
        if again := substitution.repeats and each.keeps_end:
            words.insert(-1, "+AT")
        answer = Pre(Template(("+NEW", mood, *words), each.rule.line), Link(name if again else following))
        yield Rule((*_heading(each.marks), *pattern), (answer,), each.rule.line)
    literal = tuple(dict.fromkeys(word for word in firsts if isinstance(word, str)))
    if literal and len(literal) == len(set(firsts)):
        yield rewriting((0, "+AT", 1, 0, OneOf(literal), 0), "1 3 4 2 5 6", name)
    elif firsts:
        yield rewriting("0 +AT 1 0", "1 3 2 4", name)
