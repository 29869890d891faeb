"""An explanation in words, for the shell and for notebooks."""

from typing import Any

_SOURCES = {
    "KEYWORD": "a keyword's rule",
    "MEMORY": "a sentence that was remembered earlier",
    "NONE": "the script's reply for a line with no keyword",
    "BUILT-IN": "a reply built into the program, since no pattern fitted",
    "ERROR": "the program gave up",
}


def reasons(why: dict[str, Any] | None, instructions: int, seconds: float) -> list[tuple[str, str]]:
    rows = []
    if why:
        rows += [
            ("from", _SOURCES.get(why["source"], why["source"])),
            ("keyword", ", then ".join(why["keys"])),
            ("dropped", " … ".join(filter(None, (why.get("dropped_before"), why.get("dropped_after"))))),
            ("clause", why["text"]),
            ("pattern", " ".join(why["pattern"])),
            *((f"part {number}", part or "(empty)") for number, part in enumerate(why["parts"], 1)),
            ("template", why["template"]),
        ]
    rows.append(("work", f"{instructions:,} instructions, or {seconds:.2f} s on a real 7094"))
    return [(name, value) for name, value in rows if value]
