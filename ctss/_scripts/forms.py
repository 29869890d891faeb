"""Tells which form a script is written in, and reads it in that form."""

import re
from enum import Enum

from .._letters import plain
from .._slices import in_slices
from . import hayden, rulefile
from .checks import check
from .hayden import elizabot
from .hayden.dialects import ELIZABOT, dialect_of
from .hayden.reader import LABELLED, labelled_lines
from .lists import without_comment
from .parser import parse
from .problems import UNKNOWN_FORM, Problem, Refusal, has_errors, warning
from .ruleline import is_rule
from .translation import Translation

#: The start of a rule or of NONE, which other files seldom have.
_SIGN_OF_A_SCRIPT = re.compile(r"\(\s*(?:\(\s*0\s+\S|NONE\b)", re.IGNORECASE)


class _Form(Enum):
    LISTS = "lists in brackets"
    KEYS = "key:, decomp: and reasmb: lines"
    RULES = "rules with regular expressions"


def read(lines: list[str], problems: list[Problem]) -> Translation | None:
    """None if errors have left nothing to translate."""
    if elizabot.is_data_file(lines):
        return hayden.translate(list(elizabot.labelled_lines(lines, problems)), ELIZABOT, problems)
    form = _form_of_file(lines)
    lines = _without_other_forms(lines, form, problems)
    if form is _Form.KEYS:
        labelled = labelled_lines(lines, problems)
        return hayden.translate(labelled, dialect_of(labelled), problems)
    if form is _Form.RULES:
        return rulefile.translate(lines, problems)
    dictionary = parse(lines, problems)
    if not has_errors(problems):  # or else an entry that was skipped would seem to be missing
        problems += check(dictionary)
    return Translation(dictionary, dictionary)


def _form_of_line(line: str) -> _Form | None:
    line = plain(line).strip()
    if line.startswith("("):
        return _Form.LISTS
    return _Form.KEYS if LABELLED.match(line) else _Form.RULES if is_rule(line) else None


def _form_of_file(lines: list[str]) -> _Form:
    """That of its first line that has one. A title such as "Key: C major" has none."""
    labels = {found[1].lower() for line in in_slices(lines) if (found := LABELLED.match(plain(line).strip()))}
    passed_over = (None, _Form.KEYS) if labels.isdisjoint({"decomp", "reasmb"}) else (None,)
    form = next((form for form in map(_form_of_line, lines) if form not in passed_over), None) or _Form.LISTS
    if form is _Form.LISTS and not _is_in_brackets(lines):
        raise Refusal(1, UNKNOWN_FORM)
    return form


def _without_other_forms(lines: list[str], form: _Form, problems: list[Problem]) -> list[str]:
    """Empty each run of lines that were pasted in from another form, with one warning for the run."""
    kept, current, depth = [], form, 0
    for number, line in enumerate(in_slices(lines), start=1):
        other = None if depth > 0 else _form_of_line(line)
        if other and other not in (current, form):
            cause = f"From here it is written as {other.value}, but the script began as {form.value}."
            cure = "This part is ignored. Rewrite it in the first form, or give it a file of its own."
            problems.append(warning(number, f"{cause} {cure}"))
        current = other or current
        kept.append(line if current is form else "")
        if form is _Form.LISTS:
            code = without_comment(kept[-1])
            depth += code.count("(") - code.count(")")
    return kept


def _is_in_brackets(lines: list[str]) -> bool:
    """A title may stand before the greeting, but a file that is mostly outside brackets is something else."""
    code = [kept for line in lines if (kept := without_comment(plain(line)).strip())]
    if not code or code[0][0] == "(" or _SIGN_OF_A_SCRIPT.search(" ".join(code)):
        return True
    return 2 * sum(line[0] == "(" for line in code) >= len(code)
