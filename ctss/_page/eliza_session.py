"""A conversation on a page: the login and loading as they were printed, then replies and their reasons."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from .._eliza.conversation import Conversation
from .._eliza.record import Turn, to_json
from .._errors import Error, FullError, HungUpError, TimedOutError
from .._line import State
from .._server import transcripts
from .._server.workers import Workers
from .panel import Panel
from .session import Message, PageSession

_Result = TypeVar("_Result")
#: These bound a conversation on a page, and so what it can cost to replay.
MOST_TURNS, MOST_INSTRUCTIONS = 1000, 2_000_000_000
TOO_LONG = "This conversation is as long as this server allows. Save it, and start another."
_PROGRESS_EVERY = 0.5  # seconds
_ONE_SLICE = -math.inf  # a deadline that has passed when it is first looked at


def opening(conversation: Conversation) -> list[Message]:
    """The marks on the paper before the first turn."""
    template = conversation._template
    marks = [*template.opening.paper, ("greeting", conversation.greeting), ("notice", template.warning)]
    return [{"kind": kind, "text": text} for kind, text in marks if text]


class ElizaSession(PageSession):
    """At authentic speed the machine runs at full speed, and what it printed is held back until it is due."""

    def __init__(
        self,
        conversation: Conversation,
        workers: Workers,
        panel: Panel,
        transcript: transcripts.Transcript | None,
        is_resumed: bool,
        keeps_paper: bool,
    ) -> None:
        self.conversation, self._panel, self._transcript = conversation, panel, transcript
        self._is_resumed, self._hurry = is_resumed, asyncio.Event()
        self._machine_in_use, self._has_brief_turns = asyncio.Lock(), True
        self._instructions = sum(turn.instructions for turn in conversation.turns)
        about = {name: getattr(conversation, name) for name in ("version", "script", "system")}
        about |= {"transcript": transcript.name} if transcript else {}
        super().__init__({"mode": "eliza"} | about, workers, keeps_paper)
        if is_resumed and keeps_paper:
            self._show_opening()
            self._show_greeting()
            for turn in conversation.turns:
                self._mark("said", turn.say)
                self._show(turn)

    def skip(self) -> None:
        self._hurry.set()

    async def between_turns(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `work(conversation, *arguments)` in a thread, while nothing else uses the conversation."""
        async with self._machine_in_use:
            return await self._workers.compute(work, self.conversation, *arguments)

    def _so_far(self) -> Message:
        """The page adds the turns to this heading, and the text of a script that is its own."""
        heading = replace(self.conversation._record, script_text=None, turns=[]).to_json()
        return super()._so_far() | {"heading": heading}

    async def _work(self) -> None:
        with self.conversation as conversation:
            if not self._is_resumed:
                self._show_opening()
                await self._wait(conversation._template.opening.cost.seconds, self._show_progress)
                self._show_greeting()
            if not conversation._template.is_ready:
                await self._workers.wait(conversation._template.make_ready)
            while not conversation.ended:
                self._set(State.INPUT)
                if (typed := await self._next_line()) is None:
                    break
                await self._take_turn(typed)

    def _show_opening(self) -> None:
        self._mark("notice", transcripts.NOTICE if self._transcript else "")
        for kind, text in self.conversation._template.opening.paper:
            self._mark(kind, text)

    def _show_progress(self, share: float) -> None:
        cost = self.conversation._template.opening.cost
        done = int(share * cost.instructions)
        self._tell({"event": "progress", "instructions": done, "share": share, "seconds": cost.seconds})

    def _show_greeting(self) -> None:
        self._mark("greeting", self.conversation.greeting)
        self._mark("notice", self.conversation._template.warning or "")

    async def _take_turn(self, typed: str) -> None:
        """A line that is not taken is followed by a fault, and no "turn" event."""
        conversation = self.conversation
        self._set(State.BUSY)
        self._mark("said", typed)
        try:
            if len(conversation.turns) >= MOST_TURNS or self._instructions > MOST_INSTRUCTIONS:
                raise FullError(TOO_LONG)
            turn = await self._run_turn(typed)
        except HungUpError:
            raise
        except Error as error:
            return self._mark("fault", str(error))
        if turn is None:
            return None
        self._instructions += turn.instructions
        self._panel.count(turn.instructions)
        if self._transcript:
            await self._workers.wait(self._transcript.keep, conversation)
        await self._wait(turn.seconds)
        self._show(turn)
        kept = {"transcript": self._transcript.name} if self._transcript else {}
        self._tell({"event": "turn", "number": len(conversation.turns), "turn": to_json(turn, False)} | kept)

    async def _run_turn(self, typed: str) -> Turn | None:
        """A turn that proves to be long is taken again in a thread, as all of the later ones are."""
        async with self._machine_in_use:
            if self._has_brief_turns and self.conversation._is_ready:
                with suppress(TimedOutError):
                    return await self._workers.compute_briefly(self._take_brief_turn, typed)
                self._has_brief_turns = False
            return await self._workers.compute(
                self.conversation._take_turn, typed, math.inf, self._panel.watch
            )

    def _take_brief_turn(self, typed: str) -> Turn | None:
        """Nobody is kept waiting for the lamps or for a checkpoint."""
        if self._workers.are_others_waiting:
            return self.conversation._take_turn(typed, _ONE_SLICE, keeps_checkpoint=False)
        return self.conversation._take_turn(typed, _ONE_SLICE, self._panel.watch)

    def _show(self, turn: Turn) -> None:
        details = {
            name: value for name, value in to_json(turn).items() if name not in ("say", "reply", "notice")
        }
        self._mark("reply", turn.reply, **{"why": None} | details)
        self._mark("notice", turn.notice or "")

    async def _wait(self, seconds: float, show_progress: Callable[[float], None] | None = None) -> None:
        """For as long as a real 7094 would have taken, unless the visitor skips it or leaves."""
        due = self._loop.time() + seconds * self.conversation._owner.authentic
        self._hurry.clear()
        while (left := due - self._loop.time()) > 0 and not (self._hurry.is_set() or self._is_ending):
            if show_progress:
                show_progress(1 - left / seconds)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), min(left, _PROGRESS_EVERY))
        if self._is_ending:
            raise HungUpError("The visitor has left.")

    def _cut_short(self) -> None:
        self._loop.call_soon_threadsafe(self._hurry.set)
