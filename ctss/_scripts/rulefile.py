"""Translates a textbook rule file, of lines like `/regex/ && $1 => /reply/` or `s/regex/reply/`.

The textbook's Perl tries every rule in turn, while ELIZA goes by keywords. So all the rules are
kept in order under one entry, and a word from each rule is made a keyword that links to it.
"""

from bisect import bisect_right
from dataclasses import replace

from ctss._letters import plain
from ctss._scripts.cards import cells
from ctss._scripts.cascade import Substitution, chain
from ctss._scripts.model import Dictionary, Entry, Link, Rule, Template, Term
from ctss._scripts.problems import MAX_CELLS, Problem, Refusal, error, warning
from ctss._scripts.regex import NoEquivalent
from ctss._scripts.ruleline import case_clashes, keywords, translate_line
from ctss._scripts.translation import Farewells, Translation

_FAREWELLS = ("BYE", "BYEBYE", "BYE-BYE")

# What the textbook's program prints of its own accord.
_GREETING = "I AM ELIZA , A PSYCHIATRIST . PLEASE SAY SOMETHING TO ME . SAY BYE TO FINISH ."
_FALLBACK = "PLEASE GO ON"
_FAREWELL = "THANKS . SEE YOU AGAIN SOON"

_MAX_REFUSALS = 20
_HUB = "RULES"


def translate(lines: list[str], problems: list[Problem]) -> Translation:
    substitutions: list[Substitution] = []
    size = refusals = 0
    for number, line in enumerate((plain(line).strip() for line in lines), start=1):
        if not line or line[0] in "#;":
            continue
        try:
            substitutions.append(translate_line(line, number, problems))
        except NoEquivalent as reason:
            problems.append(error(number, str(reason)))
            refusals += 1
            if refusals == _MAX_REFUSALS:
                raise Refusal(number, "Gave up here. Mend the rules above, and check again.") from None
            continue
        size += sum(len(rule.pattern) + len(str(rule.answers[0]).split()) for rule in substitutions[-1].rules)
        if size > MAX_CELLS:  # an underestimate, so reading on is of no use
            break

    def cells_up_to(last: int) -> int:
        return cells(_translation(substitutions[: last + 1], []).for_1966)

    if cells_up_to(len(substitutions)) > MAX_CELLS:
        fitting = bisect_right(range(len(substitutions)), MAX_CELLS, key=cells_up_to)
        cure = f"The {fitting} rules before it fit. Remove the rest, or simplify some."
        raise Refusal(
            substitutions[fitting].line, f"This rule passes the limit of {MAX_CELLS} list cells. {cure}"
        )
    problems += case_clashes(substitutions, lines)
    return _translation(substitutions, problems)


def _translation(substitutions: list[Substitution], problems: list[Problem]) -> Translation:
    rules = [rule for each in substitutions for rule in each.rules]
    fallback = Rule((0,), (_saying(_FALLBACK),))
    for place, rule in enumerate(rules):
        if rule.pattern == (0,):
            if later := [other.line for other in rules[place:] if other.line != rule.line]:
                problems.append(warning(later[0], f"Line {rule.line} matches everything first. Put it last."))
            rules, fallback = rules[:place], rule
            substitutions = [each for each in substitutions if each.line <= rule.line]
            break

    entries = {_HUB: Entry(_HUB, rules=(*rules, fallback))}
    for word in _FAREWELLS:
        entries[word] = Entry(word, rules=(Rule((word, 0), (_saying(_FAREWELL),)),), link=Link(_HUB))
    for rule in rules:
        word = max(keywords(rule.pattern), key=len)  # the longest is the likeliest to pick the right clause
        entries.setdefault(word, Entry(word, link=Link(_HUB), line=rule.line))
    script = Dictionary(_saying(_GREETING), tuple(entries.values()), fallback)
    translation = Translation(
        script, _specific_first(script), Farewells(tuple((word,) for word in _FAREWELLS))
    )

    handing_on = [
        each for each in substitutions if each.hands_on and (each.repeats or each is not substitutions[-1])
    ]
    if not handing_on:
        return translation
    difference = "This rule's result is printed at once: it is not repeated, or handed to the rules after it."
    problems += [warning(each.line, f"{difference} Use the 1966 ELIZA.", 1965) for each in handing_on]
    chained = (*script.entries[1:], *chain(substitutions, fallback, _HUB))
    return replace(translation, for_1966=replace(script, entries=chained), version=1966)


def _saying(text: str) -> Template:
    return Template(tuple(text.split()))


def _specific_first(script: Dictionary) -> Dictionary:
    """Reorder the rules for the 1965 program, whose patterns may stop short of the sentence's end.

    There (0 LOVE YOU) also takes "love you madly", so a later rule that asks for more goes before it.
    """
    hub = script.by_word[_HUB]
    waiting, rules = list(hub.rules), []
    while waiting:
        rule = waiting.pop(0)
        if isinstance(rule.pattern[-1], str):
            longer = [later for later in waiting if _covers((*rule.pattern, 1, 0), later.pattern)]
            waiting = [later for later in waiting if later not in longer]
            rules += longer
        rules.append(rule)
    entries = (replace(hub, rules=tuple(rules)) if entry is hub else entry for entry in script.entries)
    return replace(script, entries=tuple(entries))


def _covers(general: tuple[Term, ...], specific: tuple[Term, ...]) -> bool:
    """Whether every sentence that the specific pattern matches, the general one matches too."""
    reached = {0}
    for term in general:
        if term == 0:
            reached = set(range(min(reached), len(specific) + 1))
        else:
            fits = (n for n in reached if n < len(specific) and specific[n] != 0)
            reached = {n + 1 for n in fits if term in (1, specific[n])}
        if not reached:
            return False
    return len(specific) in reached
