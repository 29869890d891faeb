"""ELIZA scripts as people have them: read, checked, and punched for the 7094."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
else:

    def __getattr__(name):
        """The readers are imported when first used: typing to an installed script needs none of them."""
        for module in ("model", "problems", "script") if name in __all__ else ():
            if hasattr(found := import_module(f".{module}", __name__), name):
                return getattr(found, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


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
