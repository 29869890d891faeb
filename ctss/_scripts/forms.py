"""Tells which form a script is written in, and reads it in that form."""

import re

from ctss._letters import plain
from ctss._scripts import hayden, rulefile
from ctss._scripts.checks import check
from ctss._scripts.model import Dictionary, Pre
from ctss._scripts.parser import parse
from ctss._scripts.problems import UNKNOWN_FORM, Problem, Refusal, has_errors
from ctss._scripts.ruleline import is_rule_file
from ctss._scripts.text import is_marker
from ctss._scripts.translation import Translation

#: The start of a rule or of NONE, which other files seldom have.
_SIGN_OF_A_SCRIPT = re.compile(r"\(\s*(?:\(\s*0\s+\S|NONE\b)", re.IGNORECASE)


def read(lines: list[str], problems: list[Problem]) -> tuple[Translation, bool]:
    """The script, and whether it had to be translated."""
    if hayden.is_hayden(lines):
        return hayden.translate(lines, problems), True
    if from_rules := is_rule_file(lines):
        translation = rulefile.translate(lines, problems)
    elif _is_in_brackets(lines):
        dictionary = parse(lines, problems)
        translation = Translation(
            dictionary, dictionary, version=1966 if _works_with_markers(dictionary) else None
        )
    else:
        raise Refusal(1, UNKNOWN_FORM)
    if not has_errors(problems):  # or else an entry that was skipped would seem to be missing
        problems += check(translation.for_1965)
    return translation, from_rules


def _works_with_markers(script: Dictionary) -> bool:
    answers = (answer for rule in script.rules() for answer in rule.answers if isinstance(answer, Pre))
    return any(is_marker(word) for answer in answers for word in answer.template.words)


def _is_in_brackets(lines: list[str]) -> bool:
    """A title may stand before the greeting, but a file that is mostly outside brackets is something else."""
    code = [line for line in (plain(line).partition(";")[0].strip() for line in lines) if line[:1] not in "#"]
    if not code or code[0][0] == "(" or _SIGN_OF_A_SCRIPT.search(" ".join(code)):
        return True
    return 2 * sum(line[0] == "(" for line in code) >= len(code)
