"""What can be wrong with a script, and the limits that it must keep within."""

from dataclasses import dataclass
from typing import Literal

from .._errors import ScriptError

MAX_BYTES = 256 * 1024
MAX_DEPTH = 12  # a script needs four levels; the slack lets a few lost brackets be named as such
MAX_TERMS = 60  # MAXTRM in eliza_src/common.mad; the 1965 program has room for 100
MAX_NUMBER = 32767  # a number must fit the address of a machine word
MAX_CELLS = 9800  # what the 1966 program sets aside for a script

UNKNOWN_FORM = (
    "This is not a script in any form that ELIZA knows. Write lists in brackets, starting with a greeting; "
    "or key:, decomp: and reasmb: lines; or rules such as s/pattern/reply/."
)

_SHOWN, _MOST_ERRORS = 10, 20


@dataclass(frozen=True)
class Problem:
    """An error stops a script from being played; a warning does not."""

    line: int
    severity: Literal["error", "warning"]
    message: str
    version: int | None = None  # the one ELIZA that it concerns, if not both

    def describe(self, name: str) -> str:
        scope = f" ({self.version} only)" if self.version else ""
        return f"{name}, line {self.line}: {self.severity}{scope}: {self.message}"


def error(line: int, message: str) -> Problem:
    return Problem(line, "error", message)


def warning(line: int, message: str, version: int | None = None) -> Problem:
    return Problem(line, "warning", message, version)


def has_errors(problems: list[Problem]) -> bool:
    """Whether neither ELIZA can play the script."""
    return any(problem.severity == "error" and problem.version is None for problem in problems)


def in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.line)


class Refusal(Exception):
    """Gives up on the file, or the part of it, that is being read."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.problem = error(line, message)


def carry_on_after(refused: Problem, problems: list[Problem]) -> None:
    """Note a line that cannot be read. After many such, give up on the file."""
    problems.append(refused)
    if sum(problem.severity == "error" for problem in problems) >= _MOST_ERRORS:
        raise Refusal(refused.line, "Gave up here. Mend the lines above, and check again.")


class FaultyScript(ScriptError):
    """A script with errors. The message lists the first few; `problems` has all, warnings too."""

    def __init__(self, name: str, problems: list[Problem]) -> None:
        self.problems = in_order(problems)
        errors = [problem.describe(name) for problem in self.problems if problem.severity == "error"]
        if len(errors) > _SHOWN:
            errors[_SHOWN:] = [f"... and {len(errors) - _SHOWN} more; `ctss script check` lists them all."]
        super().__init__("\n".join(errors))
