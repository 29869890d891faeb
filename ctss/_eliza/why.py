"""Why ELIZA said what it did, as the running program has it."""

import re
from dataclasses import dataclass, field

_NAME_COLUMNS = 9
_TERM = re.compile(r"\([^)]*\)|\S+")


@dataclass(frozen=True)
class Explanation:
    #: KEYWORD, MEMORY, NONE, BUILT-IN or ERROR.
    source: str
    #: "report" if the program told us, or "core" if its lists were read.
    evidence: str
    #: The keywords that were tried, in order. The rule belongs to the last.
    keys: list[str] = field(default_factory=list)
    #: How many more there were before the last.
    omitted: int = 0
    #: The clause that was kept, after substitutions.
    text: str = ""
    pattern: list[str] = field(default_factory=list)
    #: What each term of the pattern matched.
    parts: list[str] = field(default_factory=list)
    template: str = ""
    #: The sentences that MEMORY has put by, if they are known.
    memories: list[str] = field(default_factory=list)
    #: Those of these fields that the host worked out, because the program does not keep them.
    inferred: list[str] = field(default_factory=list)


def from_report(report: str) -> Explanation | None:
    """From what our ELIZA prints for *WHY. None if it has made no reply yet."""
    fields = {
        line[:_NAME_COLUMNS].strip(): " ".join(line[_NAME_COLUMNS:].split())
        for line in report.replace("\n ", " ").splitlines()
    }
    if fields.get("SOURCE", "GREETING") == "GREETING":
        return None
    return Explanation(
        fields["SOURCE"],
        "report",
        keys=fields.get("KEYS", "").split(),
        omitted=int(fields.get("OMITTED", 0)),
        text=fields.get("TEXT", ""),
        pattern=_TERM.findall(fields.get("PATTERN", "")),
        parts=[value for name, value in fields.items() if name.startswith("PART ")],
        template=fields.get("TEMPLATE", ""),
    )
