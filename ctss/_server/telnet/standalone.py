"""A conversation as a typewriter line, for telnet callers when there is no CTSS."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..._errors import Error
from ..._line import Line, Output, State
from ..._slices import current_job
from ..limits import Share
from ..site import Site
from ..transcripts import Transcript


class StandAloneLine(Line):
    """For the event loop, so reading it never waits."""

    def __init__(self, site: Site, share: Share) -> None:
        """In a job."""
        self._run = partial(site.jobs.run, share)
        self._dialogue = site.conversations.start(site.conversations.select())
        self._transcript = Transcript(site.transcripts) if site.transcripts else None
        self._output = Output(self._dialogue.greeting + "\n", State.INPUT)
        self._notify: Callable[[], object] | None = None
        self._turn: asyncio.Task[None] | None = None

    def send(self, *lines: str) -> None:
        if self._output.state is State.INPUT:  # or else it is the second Enter, which the 1965 program wants
            self._output = replace(self._output, state=State.BUSY)
            self._turn = asyncio.create_task(self._answer(" ".join(lines)))

    async def _answer(self, line: str) -> None:
        try:
            self._tell(await self._run(partial(self._take_turn, line)), State.INPUT)
        except Error as error:
            self._tell("", State.INPUT, error)

    def _take_turn(self, line: str) -> str:
        turn = self._dialogue.take_turn(line)
        if turn and self._transcript:
            current_job().wait(partial(self._transcript.keep, self._dialogue.record))
        return f"{turn.reply}\n" if turn and turn.reply else ""

    def _tell(self, printed: str, state: State, refusal: Error | None = None) -> None:
        self._output = Output(self._output.text + printed, state, refusal=refusal)
        notify, self._notify = self._notify, None
        if notify:
            notify()

    def when_news(self, notify: Callable[[], object]) -> None:
        if self._output.is_news:
            notify()
        else:
            self._notify = notify

    def read(self, timeout: float | None = None) -> Output:
        output, self._output = self._output, Output("", self._output.state, is_news=False)
        return output

    def interrupt(self) -> None:
        self._tell("", self._output.state)

    def quit(self) -> None:
        self.close()

    def close(self) -> None:
        if self._turn:
            self._turn.cancel()
        self._dialogue.close()
        self._tell("", State.CLOSED)
