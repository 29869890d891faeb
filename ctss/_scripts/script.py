"""A script that has been read and checked, and the functions that read one."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ctss._errors import ScriptError
from ctss._paths import user_path
from ctss._scripts import forms, original
from ctss._scripts.cards import cells, punch
from ctss._scripts.model import Dictionary
from ctss._scripts.problems import (
    MAX_BYTES,
    MAX_CELLS,
    FaultyScript,
    Problem,
    Refusal,
    Unreadable,
    error,
    has_errors,
    in_order,
)
from ctss._scripts.text import text_of
from ctss._scripts.translation import Translation
from ctss._scripts.typed import clean

VERSIONS = (1965, 1966)


@dataclass(frozen=True, kw_only=True)
class Script(Dictionary):
    """A script without errors: its greeting, entries, none and memory, and what it takes to play it."""

    name: str
    source: str = field(default="", repr=False)  # the author's text, which `parse_script` takes again
    from_rules: bool = False  # translated from another form, in which even silence gets an answer
    version: int | None = None  # 1966, if the other program would play any of it differently
    translation: Translation = field(repr=False, compare=False)
    problems: tuple[Problem, ...] = ()  # the warnings, and any error that concerns one version only

    def as_played(self, version: int) -> Dictionary:
        """What that version of ELIZA is given. Raises FaultyScript if it is a translation and not exact."""
        if _known(version) == 1966:
            return self
        if self.translation.for_1965 is None:
            raise FaultyScript(self.name, list(self.problems))
        return original.adapt(self.translation.for_1965)

    def cards(self, version: int) -> list[str]:
        """The lines of the script tape: capitals that BCD has, within 72 columns, closed by ()."""
        return punch(self.as_played(version))

    def warnings(self, version: int) -> list[Problem]:
        wanted = (None, _known(version))
        return [problem for problem in self.problems if problem.version in wanted]

    def ends_on(self, typed: str) -> bool:
        """Whether the conversation is over once this line has been answered."""
        return self.translation.farewells.are_in(clean(typed)[0])

    @property
    def hears_marks(self) -> bool:
        """Whether `as_typed` must be given a line that still has its ? and !."""
        return self.translation.hears_marks

    def as_typed(self, cleaned: str, version: int = 1966) -> str:
        """A cleaned line, spelled as the cards for that version expect it."""
        respell = self.translation.respell
        return respell(cleaned, version) if respell else cleaned


def _known(version: int) -> int:
    if version not in VERSIONS:
        raise ValueError(f"There is no ELIZA of {version!r}. Choose 1965 or 1966.")
    return version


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
    except Unreadable:
        raise FaultyScript(name, problems) from None

    parts = translation.for_1966
    if not has_errors(problems):
        problems += _examine(translation)
    if has_errors(problems):
        raise FaultyScript(name, problems)
    return Script(
        parts.greeting,
        parts.entries,
        parts.none,
        parts.memory,
        name=name,
        source=source,
        from_rules=translation.written is not None,
        version=1966 if any(problem.version == 1965 for problem in problems) else None,
        translation=translation,
        problems=tuple(in_order(problems)),
    )


def check_script(data: bytes | str, name: str) -> list[Problem]:
    """Every error and warning, in order of line. Those with `.version` concern that ELIZA alone."""
    try:
        return list(parse_script(data, name).problems)
    except FaultyScript as failure:
        return failure.problems


def _examine(translation: Translation) -> list[Problem]:
    if (size := cells(translation.for_1966)) > MAX_CELLS:
        return [error(1, f"The script needs {size} list cells, over the limit of {MAX_CELLS}. Shorten it.")]
    return list(original.shortcomings(translation.for_1965)) if translation.for_1965 else []
