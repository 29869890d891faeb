"""The record of a conversation: its program, its script and its turns. Replaying it makes the machine again.

It is stored as JSON. Format 1 has no "format" key, no script text and no digests.
"""

import json
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args

from emu7094 import decode_text

from .._csv import Word, csv_row
from .._errors import FileError

FORMAT = 2
_MOST_BYTES = 64_000_000
_CURE = "Give a file that `ctss eliza --save`, `Conversation.save` or the page's Save JSON wrote."
_TYPES = {int: "a number", str: "text in quotes", bool: "true or false", dict: "an object"}
CSV_COLUMNS = ("turn", "say", "reply", "notice", "crashed", "misfire", "keyword", "instructions", "seconds")


@dataclass(frozen=True)
class Turn:
    """One input, and what came of it."""

    say: str
    reply: str
    #: What the host changed, or what went wrong.
    notice: str | None = None
    #: Whether ELIZA stopped or looped. If so, it was started again.
    crashed: bool = False
    #: "link", "newkey", "pre" or "number", if the 1965 program printed what no author meant.
    misfire: str | None = None
    #: Whether the script took the input for a farewell.
    ended: bool = False
    instructions: int = 0
    #: How long a real 7094's processor would have taken over them.
    seconds: float = 0.0
    why: dict[str, Any] | None = None


def to_json(turn: Turn, with_why: bool = True) -> dict[str, Any]:
    """Fields that have nothing to say are left out."""
    values = {name: value for name, value in vars(turn).items() if value and (with_why or name != "why")}
    return {"say": turn.say, "reply": turn.reply} | values


def to_csv(number: int, turn: Turn) -> str:
    """A row under CSV_COLUMNS."""
    keyword = ((turn.why or {}).get("keys") or [""])[-1]
    outcome = turn.notice, int(turn.crashed), Word(turn.misfire or ""), Word(keyword)
    return csv_row(number, turn.say, turn.reply, *outcome, turn.instructions, turn.seconds)


@dataclass
class Record:
    version: int
    #: A tape's number, or the name of a script of one's own.
    script: int | str
    system: str = "ctss"
    greeting: str = ""
    raw: bool = False
    script_text: str | None = None
    program_digest: str | None = None
    script_digest: str | None = None
    turns: list[Turn] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        heading = {name: value for name, value in vars(self).items() if value is not None}
        return {"format": FORMAT} | heading | {"turns": list(map(to_json, self.turns))}

    @classmethod
    def from_json(cls, saved: object, name: str) -> Self:
        """`name` is for messages."""
        if not isinstance(saved, dict):
            raise FileError(f"{name} is not a saved conversation. {_CURE}")
        if isinstance(number := saved.get("format", 1), int) and number > FORMAT:
            raise FileError(f"{name} was saved by a later version of ctss. Upgrade it. Nothing was changed.")
        if "paper" in saved and "turns" not in saved:
            raise FileError(f"{name} is the paper of a plain CTSS line, which cannot be resumed. {_CURE}")
        if not isinstance(turns := saved.get("turns"), list):
            raise FileError(f'{name} is not a saved conversation: it has no list of "turns". {_CURE}')
        heading = _checked(saved | {"turns": None}, cls, name)
        return cls(
            **heading, turns=[Turn(**_checked(t, Turn, f"{name}, turn {n},")) for n, t in enumerate(turns, 1)]
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                data = file.read(_MOST_BYTES + 1)
        except OSError as error:
            raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        if len(data) > _MOST_BYTES:
            raise FileError(f"{path} is over {_MOST_BYTES // 10**6} MB, too large to resume. {_CURE}")
        try:
            saved = json.loads(decode_text(data))
        except (ValueError, RecursionError):
            raise FileError(f"{path} is not JSON, or has been cut short. {_CURE}") from None
        return cls.from_json(saved, str(path))


def _checked(saved: object, kind: type[Turn] | type[Record], where: str) -> dict[str, Any]:
    """The saved values that the class has fields for."""
    if not isinstance(saved, dict):
        raise FileError(f'{where} is damaged: it should have "say" and "reply", in braces. Correct it.')
    values = {}
    for item in fields(kind):
        types: Any = {"why": dict, "seconds": float | int}.get(item.name, item.type)
        if (value := saved.get(item.name)) is None:
            if item.default is MISSING and item.default_factory is MISSING:
                raise FileError(f'{where} is damaged: it has no "{item.name}". Correct it.')
        elif isinstance(value, types):
            values[item.name] = value
        else:
            wanted = " or ".join(
                words for type_, words in _TYPES.items() if type_ in (get_args(types) or [types])
            )
            raise FileError(
                f'{where} is damaged: "{item.name}" is {json.dumps(value)[:40]}, and should be {wanted}. '
                "Correct it."
            )
    return values
