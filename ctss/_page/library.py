"""Scripts, laid open for the page. A visitor's script is only ever text: its name is a label, not a path."""

from dataclasses import asdict
from typing import Any

from .._errors import ScriptError
from .._scripts.model import Dictionary, Entry, spaced
from .._scripts.problems import UNKNOWN_FORM, FaultyScript, Refusal
from .._scripts.script import parse_script
from .._scripts.text import text_of
from .._scripts.written import WrittenEntry

_MOST_PROBLEMS = 200


def decode(data: bytes) -> str:
    """The text of a dropped file, read as `ctss script check` would read it."""
    try:
        return text_of(data)
    except Refusal as refusal:
        raise ScriptError(str(refusal)) from None


def lay_open(source: str, name: str) -> dict[str, Any]:
    """The checker's messages; and if the script can be played, its dictionary and the program it needs.

    The dictionary is what the author wrote. For a script in another form, our translation comes as "working".
    """
    opened: dict[str, Any] = {"dictionary": None}
    try:
        script = parse_script(source, name)
        problems = list(script.problems)
        opened = {"dictionary": _dictionary(script), "version": script.version}
        if (written := script.translation.written) is not None:
            opened |= {"dictionary": _as_written(script, written), "working": opened["dictionary"]}
    except FaultyScript as failure:
        problems = failure.problems
        opened["is_other"] = any(problem.message == UNKNOWN_FORM for problem in problems)
    gravest = sorted(problems, key=lambda problem: (problem.severity != "error", problem.version or 0))
    return {"problems": list(map(asdict, gravest[:_MOST_PROBLEMS]))} | opened


def _dictionary(script: Dictionary) -> dict[str, Any]:
    """NONE and MEMORY come last, in the shape of entries."""
    entries = [
        *map(_entry, script.entries),
        _entry(Entry("NONE", rules=(script.none,), line=script.none.line)),
    ]
    if memory := script.memory:
        memos = [{"pattern": spaced(m.pattern), "answers": [str(m.template)[1:-1]]} for m in memory.memos]
        entries.append(_entry(Entry("MEMORY", line=memory.line)) | {"remembers": memory.word, "rules": memos})
    return {"form": "weizenbaum", "greeting": str(script.greeting)[1:-1], "entries": entries}


def _as_written(script: Dictionary, written: list[WrittenEntry]) -> dict[str, Any]:
    entries = [{"tags": (), "link": None} | asdict(entry) for entry in written]
    return {"form": "other", "greeting": str(script.greeting)[1:-1], "entries": entries}


def _entry(entry: Entry) -> dict[str, Any]:
    return {
        "word": entry.word,
        "line": entry.line,
        "rank": entry.rank,
        "substitution": entry.substitution,
        "tags": entry.tags,
        "link": entry.link and entry.link.word,
        "rules": [
            {"pattern": spaced(rule.pattern), "answers": [str(answer)[1:-1] for answer in rule.answers]}
            for rule in entry.rules
        ],
    }
