"""A script that has been read and checked, and the functions that read one."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from .._errors import ScriptError
from .._paths import user_path
from . import forms, original
from .cards import cells, punch
from .model import Dictionary
from .problems import (
    MAX_BYTES,
    MAX_CELLS,
    FaultyScript,
    Problem,
    Refusal,
    error,
    has_errors,
    in_order,
)
from .text import text_of
from .translation import Translation
from .typed import clean


@dataclass(frozen=True, kw_only=True)
class Script(Dictionary):
    """A script without errors: its greeting, entries, none and memory, and what it takes to play it."""

    name: str
    source: str = field(default="", repr=False)  # the author's text, which `parse_script` takes again
    translation: Translation = field(repr=False, compare=False)
    problems: tuple[Problem, ...] = ()  # the warnings, and any error that concerns one version only

    @property
    def from_rules(self) -> bool:
        """Whether it is translated from another form, in which even silence gets an answer."""
        return self.translation.written is not None

    @property
    def version(self) -> int | None:
        """1966, if the other program would play any of it differently."""
        return 1966 if any(problem.version == 1965 for problem in self.problems) else None

    def as_played(self, version: int) -> Dictionary:
        """What that version of ELIZA is given. Raises FaultyScript if it is a translation and not exact."""
        if version == 1966:
            return self
        if self.translation.for_1965 is None:
            raise FaultyScript(self.name, list(self.problems))
        return original.adapt(self.translation.for_1965)

    def cards(self, version: int) -> list[str]:
        """The lines of the script tape: capitals that BCD has, within 72 columns, closed by ()."""
        return punch(self.as_played(version))

    def warnings(self, version: int) -> list[Problem]:
        return [problem for problem in self.problems if problem.version in (None, version)]

    def ends_on(self, typed: str) -> bool:
        """Whether the conversation is over once this line has been answered."""
        return self.translation.farewells.are_in(clean(typed)[0])

    @property
    def hears_marks(self) -> bool:
        """Whether `as_typed` must be given a line that still has its ? and !."""
        return self.translation.hears_marks

    def as_typed(self, cleaned: str, version: int = 1966) -> str:
        """A cleaned line, spelled as the cards for that version expect it."""
        return self.translation.respell(cleaned, version)


def read_script(path: str | os.PathLike[str]) -> Script:
    """Read a script or a rule file. Raises ScriptError if it cannot be read or played."""
    return parse_script(read_file(path), Path(path).name)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a script file, up to one past the limit on size."""
    try:
        with user_path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as failure:
        raise ScriptError(f"Cannot read the script {path}: {failure.strerror}. Check the path.") from None


def parse_script(data: bytes | str, name: str) -> Script:
    """Read the contents of a script or a rule file. Raises FaultyScript, a ScriptError."""
    problems: list[Problem] = []
    try:
        source = text_of(data)
        translation = forms.read(source.split("\n"), problems)
    except Refusal as refusal:
        raise FaultyScript(name, [*problems, refusal.problem]) from None
    if translation and not has_errors(problems):
        problems += _examine(translation)
    if not translation or has_errors(problems):
        raise FaultyScript(name, problems)
    parts = translation.for_1966
    return Script(
        parts.greeting,
        parts.entries,
        parts.none,
        parts.memory,
        name=name,
        source=source,
        translation=translation,
        problems=tuple(in_order(problems)),
    )


def _examine(translation: Translation) -> list[Problem]:
    if (size := cells(translation.for_1966)) > MAX_CELLS:
        return [error(1, f"The script needs {size} list cells, over the limit of {MAX_CELLS}. Shorten it.")]
    return list(original.shortcomings(translation.for_1965)) if translation.for_1965 else []
