"""The record of a conversation: its program, its script and its turns. Replaying it makes the machine again.

It is stored as JSON. Beside what the person wrote, it holds what the machine got: the lines that were typed,
and the cards of a script of one's own. So no change in how those are made can change a conversation.
"""

import json
import re
from dataclasses import MISSING, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, get_args

from emu7094 import decode_text

from .._csv import Word, csv_row
from .._errors import FileError
from .._line import LONGEST_LINE
from .._paths import read_at_most
from .change import Change
from .explain.card import reasons

FORMAT = 3
_MOST_BYTES = 64_000_000
_CURE = "Give a file that `ctss eliza --save`, `Conversation.save` or the page's Save JSON wrote."
_TYPES = {int: "a number", str: "text in quotes", bool: "true or false", dict: "an object", list: "a list"}
_STORED_AS = {"why": dict, "change": dict, "seconds": float | int, "typed": list, "cards": list}
_LONGEST = {"typed": LONGEST_LINE, "cards": 80}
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
    #: The lines that were typed to the 7094. None if the turn was saved before format 3.
    typed: list[str] | None = None
    #: Whether numbers were put into words, and whether they were asked to be left as digits.
    spelled: bool = False
    digits: bool = False
    #: If a number has spoiled this reply, the turn that had it, counted from 1.
    cause: int | None = None

    def _repr_html_(self) -> str:
        from .._notebook import card  # slow to import

        said = [("you", self.say), ("ELIZA", self.reply), ("note", self.notice or "")]
        return card(said + reasons(self.why, self.instructions, self.seconds))


def to_json(turn: Turn) -> dict[str, Any]:
    """Fields that have nothing to say are left out."""
    values = {name: value for name, value in vars(turn).items() if value or value == []}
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
    cards: list[str] | None = None
    program_digest: str | None = None
    script_digest: str | None = None
    #: Our version, and a digest of the kit's files.
    release: str | None = None
    kit: str | None = None
    #: In which the program was built, if it is not an installed one.
    account: str | None = None
    #: What was changed in the source of the installed program, if it was built in the workshop.
    change: Change | None = None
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
        read = [Turn(**_checked(turn, Turn, f"{name}, turn {n},")) for n, turn in enumerate(turns, 1)]
        return cls(**heading, turns=read if number == FORMAT else list(map(_upgraded, read)))

    @classmethod
    def read(cls, path: Path) -> Self:
        data = read_at_most(path, _MOST_BYTES)
        if len(data) > _MOST_BYTES:
            raise FileError(f"{path} is over {_MOST_BYTES // 10**6} MB, too large to resume. {_CURE}")
        try:
            saved = json.loads(decode_text(data))
        except (ValueError, RecursionError):
            raise FileError(f"{path} is not JSON, or has been cut short. {_CURE}") from None
        return cls.from_json(saved, str(path))


def _upgraded(turn: Turn) -> Turn:
    """Before format 3, a turn did not hold its lines, and numbers were always typed as digits."""
    return replace(turn, digits=True) if any(map(str.isnumeric, turn.say)) else turn


def _checked(saved: object, kind: type[Turn] | type[Record], where: str) -> dict[str, Any]:
    """The saved values that the class has fields for."""
    if not isinstance(saved, dict):
        raise FileError(f'{where} is damaged: it should have "say" and "reply", in braces. Correct it.')
    values = {}
    for item in fields(kind):
        types: Any = _STORED_AS.get(item.name, item.type)
        if (value := saved.get(item.name)) is None:
            if item.default is MISSING and item.default_factory is MISSING:
                raise FileError(f'{where} is damaged: it has no "{item.name}". Correct it.')
        elif types is list and isinstance(value, list) and not _are_lines(value, _LONGEST[item.name]):
            raise FileError(
                f'{where} is damaged: "{item.name}" has a line that no 7094 was given. Correct it.'
            )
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


def _are_lines(lines: list[object], longest: int) -> bool:
    return all(isinstance(line, str) and re.fullmatch(f"[\t -~]{{0,{longest}}}", line) for line in lines)
