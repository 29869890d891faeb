"""ELIZA scripts as people have them: read, checked, and punched for the 7094."""

from ctss._scripts.model import (
    Answer,
    Dictionary,
    Entry,
    Link,
    Memo,
    Memory,
    NewKey,
    OneOf,
    Pre,
    Rule,
    Tagged,
    Template,
    Term,
)
from ctss._scripts.problems import FaultyScript, Problem
from ctss._scripts.script import VERSIONS, Script, check_script, parse_script, read_file, read_script

__all__ = [
    "VERSIONS",
    "Answer",
    "Dictionary",
    "Entry",
    "FaultyScript",
    "Link",
    "Memo",
    "Memory",
    "NewKey",
    "OneOf",
    "Pre",
    "Problem",
    "Rule",
    "Script",
    "Tagged",
    "Template",
    "Term",
    "check_script",
    "parse_script",
    "read_file",
    "read_script",
]
