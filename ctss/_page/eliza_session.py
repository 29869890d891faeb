"""A conversation that a page holds on the server. The page owns its record, and can always start it again."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from .._eliza.conversation import Conversation
from .._eliza.record import Turn, to_json
from .._errors import FullError, TimedOutError
from .._server import transcripts
from .._server.workers import Workers
from .messages import IDLE, Answered, Event, Mark, Started
from .panel import Panel

_Result = TypeVar("_Result")
#: These bound a conversation on a page, and so what it can cost to replay.
MOST_TURNS, MOST_INSTRUCTIONS = 1000, 2_000_000_000
TOO_LONG = "This conversation is as long as this server allows. Save it, and start another."
_ONE_SLICE = -math.inf  # a deadline that has passed when it is first looked at


def opening(conversation: Conversation) -> list[Mark]:
    """The marks on the paper before the first turn."""
    template = conversation._template
    marks = [*template.opening.paper, ("greeting", conversation.greeting), ("notice", template.warning)]
    return [{"kind": kind, "text": text} for kind, text in marks if text]


class ElizaSession:
    """For the event loop's thread, and one request at a time."""

    def __init__(
        self,
        conversation: Conversation,
        workers: Workers,
        panel: Panel,
        transcript: transcripts.Transcript | None,
        when_over: Callable[["ElizaSession"], None],
    ) -> None:
        self.conversation, self._workers, self._panel = conversation, workers, panel
        self._transcript, self._when_over = transcript, when_over
        self.listener: Callable[[Event], None] | None = None
        self._is_over, self._has_brief_turns = False, True
        self._instructions = sum(turn.instructions for turn in conversation.turns)
        self._idle = asyncio.get_running_loop().call_later(IDLE, self._free)
        if not conversation._template.is_ready:  # while the greeting is printed; a turn would meet any fault
            workers.wait(conversation._template.make_ready).add_done_callback(lambda job: job.exception())

    def started(self) -> Started:
        cost = self.conversation._template.opening.cost
        return {
            "heading": replace(self.conversation._record, script_text=None, turns=[]).to_json(),
            "opening": opening(self.conversation),
            "loading": {"instructions": cost.instructions, "seconds": cost.seconds},
            "transcript": self._transcript.name if self._transcript else None,
        }

    async def type(self, typed: str) -> Answered:
        conversation = self.conversation
        if len(conversation.turns) >= MOST_TURNS or self._instructions > MOST_INSTRUCTIONS:
            raise FullError(TOO_LONG)
        if turn := await self._run_turn(typed):
            self._instructions += turn.instructions
            self._panel.count(turn.instructions)
            if self._transcript:
                await self._workers.wait(self._transcript.keep, conversation._record)
            if turn.ended:
                self.close()
        return {
            "turn": to_json(turn) if turn else None,
            "number": len(conversation.turns),
            "transcript": self._transcript.name if self._transcript else None,
        }

    async def compute(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `work(conversation, *arguments)` in a thread."""
        self._idle.cancel()
        try:
            return await self._workers.compute(work, self.conversation, *arguments)
        finally:
            self._wait_for_typing()

    def close(self) -> None:
        if not self._is_over:
            self._is_over, self.listener = True, None
            self._idle.cancel()
            self.conversation.close()
            self._when_over(self)

    def _wait_for_typing(self) -> None:
        self._idle = asyncio.get_running_loop().call_later(IDLE, self._free)

    def _free(self) -> None:
        if self.listener:
            self.listener({"event": "freed"})
        self.close()

    async def _run_turn(self, typed: str) -> Turn | None:
        """A turn that proves to be long is taken again in a thread, as all of the later ones are."""
        if self._has_brief_turns and self.conversation._is_ready:
            self._idle.cancel()
            try:
                with suppress(TimedOutError):
                    return await self._workers.compute_briefly(self._take_brief_turn, typed)
            finally:
                self._wait_for_typing()
            self._has_brief_turns = False
        return await self.compute(Conversation._take_turn, typed, math.inf, self._panel.watch)

    def _take_brief_turn(self, typed: str) -> Turn | None:
        """Nobody is kept waiting for the lamps or for a checkpoint."""
        if self._workers.are_others_waiting:
            return self.conversation._take_turn(typed, _ONE_SLICE, keeps_checkpoint=False)
        return self.conversation._take_turn(typed, _ONE_SLICE, self._panel.watch)
