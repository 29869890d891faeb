"""Scripts of `key:`, `decomp:` and `reasmb:` lines, as Charles Hayden's Eliza and Chatbot::Eliza read."""

from ctss._scripts.hayden.approximate import approximate
from ctss._scripts.hayden.exact import exact
from ctss._scripts.hayden.reader import is_hayden, read
from ctss._scripts.problems import Problem, Unreadable, has_errors
from ctss._scripts.translation import Farewells, Translation

__all__ = ["is_hayden", "translate"]


def translate(lines: list[str], problems: list[Problem]) -> Translation:
    file = read(lines, problems)
    if has_errors(problems):
        raise Unreadable
    farewells = Farewells(tuple(file.quits), "anywhere" if file.is_perl else "alone", tuple(file.pre.items()))
    return Translation(exact(file), approximate(file, problems), farewells, version=1966, whole_input=True)
