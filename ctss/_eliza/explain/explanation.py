"""The reasons for a reply, in the same form for both programs."""

from dataclasses import dataclass, field


@dataclass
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
    #: How many it has put by, after this turn.
    kept: int = 0
    #: Those of these fields that the host worked out, because the program does not keep them.
    inferred: list[str] = field(default_factory=list)
    #: If some of the line was thrown away: the clause that was kept, as typed, and what was on each side.
    clause: str = ""
    dropped_before: str = ""
    dropped_after: str = ""
    #: The turn, from 1, at which a memory was made; 0 if that is not known.
    remembered_turn: int = 0
    #: Whether a number has damaged the 1965 program's list of parts, so that they cannot be read.
    garbled: bool = False
