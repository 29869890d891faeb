"""A page's conversation. The page owns its record, and any host can start it again from that."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from .._eliza.dialogue import Dialogue
from .._eliza.dialogues import Dialogues
from .._eliza.record import Record, Turn, to_json
from .._eliza.template import template_for
from .._errors import Error, FullError
from .._slices import current_job
from .messages import LONGEST_INPUT, Answered, Mark, Message, ScriptChoice, Start, Started, Think
from .panel import Panel

if TYPE_CHECKING:
    from .think.watcher import Watcher

#: These bound a conversation on a page, and so what it can cost to replay.
MOST_TURNS, MOST_INSTRUCTIONS = 1000, 2_000_000_000
_TOO_LONG = "This conversation is as long as the page allows. Save it, and start another."
_TOO_LONG_TO_REPLAY = "That conversation is too long for the page to replay. `ctss eliza --resume` takes any."
_LONGEST_NAME = 60


class Transcript(Protocol):
    name: str

    def keep(self, record: Record, line: str | None) -> None:
        """Log the last turn, which has just been typed, unless the line of that name has been logged."""


class ElizaSession:
    def __init__(
        self, dialogue: Dialogue, panel: Panel, transcript: Transcript | None, held: ExitStack
    ) -> None:
        self.dialogue, self._panel, self._transcript, self._held = dialogue, panel, transcript, held
        self._instructions = sum(turn.instructions for turn in dialogue.record.turns)
        self._watcher: Watcher | None = None

    def started(self) -> Started:
        template = self.dialogue.template
        self._panel.light(self.dialogue)
        return {
            "heading": replace(self.dialogue.record, script_text=None, turns=[]).to_json(),
            "opening": opening(self.dialogue),
            "loading": {"instructions": template.cost.instructions, "seconds": template.cost.seconds},
            "transcript": self._transcript.name if self._transcript else None,
        }

    def type(self, text: str, digits: bool, line: str | None) -> Answered:
        record = self.dialogue.record
        if len(record.turns) >= MOST_TURNS or self._instructions > MOST_INSTRUCTIONS:
            raise FullError(_TOO_LONG)
        if turn := self.dialogue.take_turn(text, digits, self._panel.watch):
            self._instructions += turn.instructions
            self._panel.count(turn.instructions)
            if self._transcript:
                current_job().wait(partial(self._transcript.keep, record, line and line[:_LONGEST_NAME]))
        return {
            "turn": to_json(turn) if turn else None,
            "number": len(record.turns),
            "transcript": self._transcript.name if self._transcript else None,
        }

    def think(self, request: Think) -> Message:
        if self._watcher is None:
            from .think.watcher import Watcher  # most visitors never need the debugger

            self._watcher = Watcher(self.dialogue)
            self._held.callback(self._watcher.close)
        return self._watcher.answer(request)

    def close(self) -> None:
        self._held.close()


def label(request: ScriptChoice) -> str:
    """A visitor's script is only ever text: its name is a label, not a path."""
    return "".join(filter(str.isprintable, request.get("name", "")[:_LONGEST_NAME])) or "script"


def opening(dialogue: Dialogue) -> list[Mark]:
    """The marks on the paper before the first turn."""
    marks = [
        *dialogue.template.paper,
        ("greeting", dialogue.greeting),
        ("notice", dialogue.selection.warning),
    ]
    return [{"kind": kind, "text": text} for kind, text in marks if text]


def begin(dialogues: Dialogues[Any], request: Start) -> Callable[[], Dialogue]:
    """Load the script that is asked for, and give the function that starts the conversation."""
    accepts = request.get("accept_changes", False)
    heading: Message = {"version": request["version"], "script": request.get("tape", label(request))}
    heading |= {"script_text": request.get("text", "")} | ({"cards": None} if accepts else {})
    heading |= {"change": request.get("change") or None}
    record = Record.from_json(request.get("record", {"turns": []}) | heading, "That")
    if record.account is not None:  # a visitor may not run what is in someone's account
        raise Error(
            "That conversation was with a program of someone's own. `ctss eliza --resume` carries it on."
        )
    if len(record.turns) > MOST_TURNS or any(len(turn.say) > LONGEST_INPUT for turn in record.turns):
        raise Error(_TOO_LONG_TO_REPLAY)
    template_for(selection := dialogues.select_recorded(record))
    spent = [0]

    def count(turn: Turn) -> None:
        spent.append(spent[-1] + turn.instructions)
        if len(spent) <= len(record.turns) and spent[-1] > MOST_INSTRUCTIONS:
            raise Error(_TOO_LONG_TO_REPLAY)  # the last turn may pass the limit, as it did when it was typed

    return partial(dialogues.replay, selection, record, accepts, count)
