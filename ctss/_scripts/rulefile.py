"""Translates a textbook rule file, of lines like `/regex/ && $1 => /reply/` or `s/regex/reply/`.

The textbook's Perl tries every rule in turn, while ELIZA goes by keywords. So all the rules are
kept in order under one entry, and a word from each rule is made a keyword that links to it.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .._letters import plain
from .._slices import in_slices
from . import original
from .cards import cells
from .cascade import Alternative, Substitution, chain, framed, reply_words
from .checks import long_patterns
from .model import Dictionary, Entry, Link, Rule, Template, words_in
from .problems import MAX_CELLS, Problem, Refusal, carry_on_after, error, warning
from .regex import NoEquivalent
from .respelling import FAREWELLS, FIRST, LAST, MOODS, NO_FAREWELL, respell
from .ruleline import case_clashes, keywords, translate_line
from .translation import Translation
from .written import WrittenEntry

# What the textbook's program prints of its own accord.
_GREETING = Template(
    words_in("I AM ELIZA , A PSYCHIATRIST . PLEASE SAY SOMETHING TO ME . SAY BYE TO FINISH .")
)
_FALLBACK = Template(words_in("PLEASE GO ON"))
_FAREWELL = Template(words_in("THANKS . SEE YOU AGAIN SOON"))

_HUB = "RULES"


def translate(lines: list[str], problems: list[Problem]) -> Translation:
    substitutions: list[Substitution] = []
    size = 0
    for number, line in enumerate((plain(line).strip() for line in in_slices(lines)), start=1):
        if not line or line[0] in "#;":
            continue
        try:
            substitutions.append(translate_line(line, number, problems))
        except NoEquivalent as reason:
            carry_on_after(error(number, str(reason)), problems)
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
    translation = _translation(substitutions, problems)
    problems += long_patterns(translation.for_1966)
    return translation


def _translation(substitutions: list[Substitution], problems: list[Problem]) -> Translation:
    written = WrittenEntry(_HUB, substitutions[0].line if substitutions else 1)
    written.rules = [each.written for each in substitutions]
    substitutions, fallback = _up_to_fallback(substitutions, problems)
    hears_marks = any(way.tests_mood for each in substitutions for way in each.alternatives)
    if not hears_marks:  # so a period stands for any end, on both programs
        substitutions = [
            replace(each, alternatives=[replace(way, marks="") for way in each.alternatives])
            for each in substitutions
        ]
    rules = [rule for each in substitutions for rule in each.rules]
    keyword_entries = tuple(_keyword_entries(substitutions))
    hub = Entry(_HUB, rules=(*rules, fallback))
    for_1966 = Dictionary(_GREETING, (hub, *keyword_entries), fallback)

    marks_ends = any(map(_is_anchored, rules))
    for_1965 = _with_ends_marked(for_1966) if marks_ends else for_1966
    if refusals := list(_beyond_1965(substitutions)):
        for_1966 = replace(for_1966, entries=(*keyword_entries, *chain(substitutions, fallback, _HUB)))
    elif marks_ends and any(isinstance(word, int) for word in reply_words(fallback)):
        refusals = [(fallback.line, "This cannot repeat the line in a file that has ^, $ or \\. in it.")]
    else:
        refusals = [
            (line, message.split(". ")[0] + ".") for line, message in original.wrong_replies(for_1965)
        ]
    problems += [Problem(line, "error", f"{cause} Use the 1966 ELIZA.", 1965) for line, cause in refusals]
    exact = None if refusals else for_1965
    return Translation(
        for_1966, exact, FAREWELLS, partial(respell, marks_ends=marks_ends), hears_marks, [written]
    )


def _up_to_fallback(
    substitutions: list[Substitution], problems: list[Problem]
) -> tuple[list[Substitution], Rule]:
    """The rules before the first that matches everything, and that one."""
    for place, each in enumerate(substitutions):
        for number, way in enumerate(each.alternatives):
            if way.rule.pattern == (0,) and not (each.hands_on or way.tests_mood):
                for later in substitutions[place + 1 : place + 2]:
                    message = f"Line {each.line} matches everything first. Put it last."
                    problems.append(warning(later.line, message))
                return [
                    *substitutions[:place],
                    replace(each, alternatives=each.alternatives[:number]),
                ], way.rule
    return substitutions, Rule((0,), (_FALLBACK,))


def _keyword_entries(substitutions: list[Substitution]) -> Iterator[Entry]:
    lines: dict[str, int] = {}
    for each in substitutions:
        for way in each.alternatives:
            for word in _keywords_for(way):
                lines.setdefault(word, each.line)
    for word, alias in NO_FAREWELL.items():
        yield Entry(word, rules=(Rule((word, 0), (_FAREWELL,)),), link=Link(_HUB))
        yield Entry(alias, word, link=Link(_HUB) if word in lines else None)
    for word, line in lines.items():
        if word not in (_HUB, *NO_FAREWELL):
            yield Entry(word, link=Link(_HUB), line=line)


def _keywords_for(way: Alternative) -> list[str]:
    """The longest word is the likeliest to pick the right clause."""
    if words := keywords(way.rule.pattern):
        return [max(words, key=len)]
    return [MOODS[mark] for mark in way.marks if way.tests_mood]


def _beyond_1965(substitutions: list[Substitution]) -> Iterator[tuple[int, str]]:
    """The rules that need PRE."""
    for each in substitutions:
        if each.hands_on and (each.repeats or each is not substitutions[-1]):
            yield each.line, "The program cannot repeat a rule, or hand its result on to the rules after it."
        elif any(way.tests_mood for way in each.alternatives):
            yield each.line, "The program cannot tell a question or an exclamation from a statement."


def _is_anchored(rule: Rule) -> bool:
    return rule.pattern[-1] != 0 or (rule.pattern[0] != 0 and rule.pattern[:2] != (1, 0))


def _with_ends_marked(script: Dictionary) -> Dictionary:
    hub, *others = script.entries
    rules = (*(framed(rule, (0, FIRST), (LAST, 0)) for rule in hub.rules[:-1]), script.none)
    return replace(script, entries=(replace(hub, rules=rules), *others))
