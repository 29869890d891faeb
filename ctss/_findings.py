"""What is wrong, or may be, at one place in a source."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Finding:
    """A fault in a source. `line` and `column` count from 1, in the file as it was given."""

    file: str
    line: int
    column: int
    severity: Severity
    message: str
    #: The lines that it is about.
    excerpt: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}"


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def with_excerpts(findings: Iterable[Finding]) -> str:
    return "\n".join(
        line for finding in findings for line in (str(finding), *(f"    {card}" for card in finding.excerpt))
    )
