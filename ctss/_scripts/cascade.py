"""Chains s/old/new/ rules, so that one which rewrites part of a line hands the line on to those after it.

Each such rule is an entry, and so is each run of rules that replace the whole line. The text starts with
+SAME until a rule has changed it, and with +NEW after. +AT marks how far a rule has got along the line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ctss._scripts.model import Entry, Link, OneOf, Pre, Rule, Template, Word
from ctss._scripts.translation import rewriting


@dataclass(frozen=True)
class Alternative:
    """One way in which an expression can match."""

    rule: Rule
    keeps_start: bool  # the rule's first part is the text before the match, which starts its reply
    keeps_end: bool  # and likewise its last part


@dataclass(frozen=True)
class Substitution:
    """One line of a rule file."""

    line: int
    alternatives: list[Alternative]
    hands_on: bool  # it is s/old/new/, and leaves some of the line as it was
    repeats: bool  # it has the flag g, and no ^

    @property
    def rules(self) -> list[Rule]:
        return [each.rule for each in self.alternatives]


def chain(substitutions: list[Substitution], fallback: Rule, first: str) -> Iterator[Entry]:
    """The entries of the cascade, of which `first` takes the line as typed."""
    stages = [list(run) for _, run in groupby(substitutions, lambda each: each.hands_on and each.line)]
    yield Entry(first, rules=(rewriting("0", "+SAME 1", "+S0"),))
    for number, stage in enumerate(stages):
        name, following = f"+S{number}", f"+S{number + 1}"
        if stage[0].hands_on:
            yield Entry(name, rules=(rewriting("1 0", "1 +AT 2", f"+R{number}"),))
            done = rewriting("0 +AT 0", "1 3", following)
            yield Entry(f"+R{number}", rules=(*_rewritings(stage[0], f"+R{number}", following), done))
        else:
            rules = (_flagged(rule) for each in stage for rule in each.rules)
            yield Entry(name, rules=tuple(rules), link=Link(following))
    changed = [] if fallback.line else [Rule(("+NEW", 0), (Template((2,)),))]
    yield Entry(f"+S{len(stages)}", rules=(*changed, _flagged(fallback)))


def _shifted(rule: Rule, by: int) -> list[Word]:
    words = (word for reply in rule.answers if isinstance(reply, Template) for word in reply.words)
    return [word + by if isinstance(word, int) else word for word in words]


def _flagged(rule: Rule) -> Rule:
    return Rule((1, *rule.pattern), (Template(tuple(_shifted(rule, 1)), rule.line),), rule.line)


def _rewritings(substitution: Substitution, name: str, following: str) -> Iterator[Rule]:
    """Every alternative is tried at +AT before that moves on, so that the leftmost match wins."""
    firsts = []
    for each in substitution.alternatives:
        pattern, words = each.rule.pattern, _shifted(each.rule, 2)
        if each.keeps_start:
            firsts.append(pattern[1])
            pattern, words = (1, 0, "+AT", *pattern[1:]), [2, *words[1:]]
        else:
            pattern = (1, "+AT", *pattern)
        if again := substitution.repeats and each.keeps_end:
            words.insert(-1, "+AT")
        answer = Pre(Template(("+NEW", *words), each.rule.line), Link(name if again else following))
        yield Rule(pattern, (answer,), each.rule.line)
    literal = tuple(dict.fromkeys(word for word in firsts if isinstance(word, str)))
    if literal and len(literal) == len(set(firsts)):
        yield rewriting((0, "+AT", 1, 0, OneOf(literal), 0), "1 3 4 2 5 6", name)
    elif firsts:
        yield rewriting("0 +AT 1 0", "1 3 2 4", name)
