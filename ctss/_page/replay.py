"""Makes a conversation again from the record that a page has kept, at a bounded cost."""

from .._eliza.conversation import Conversation
from .._eliza.conversations import Conversations
from .._eliza.record import Record, Turn
from .._errors import Error
from .._scripts import Script
from .eliza_session import MOST_INSTRUCTIONS, MOST_TURNS
from .messages import LONGEST_INPUT

_TOO_LONG = "That conversation is too long for this server to replay. `ctss eliza --resume` takes any."


def replay(
    conversations: Conversations, version: int, script: int | Script, saved: object, accept_changes: bool
) -> Conversation:
    """In a thread. Of the record, only the greeting, the turns and "raw" count."""
    heading = {"version": version, "script": 0, "script_text": None}
    record = Record.from_json(saved | heading if isinstance(saved, dict) else None, "That")
    if len(record.turns) > MOST_TURNS or any(len(turn.say) > LONGEST_INPUT for turn in record.turns):
        raise Error(_TOO_LONG)
    spent: list[int] = []

    def count(turn: Turn) -> None:
        if len(spent) < len(record.turns) - 1 and sum(spent) + turn.instructions > MOST_INSTRUCTIONS:
            raise Error(_TOO_LONG)  # the last turn may pass the limit, as it did when it was typed
        spent.append(turn.instructions)

    return conversations.resume(record, script, accept_changes, count)
