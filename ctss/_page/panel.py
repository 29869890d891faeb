"""The operator's panel that all pages see. It shows a conversation's machine, or else the shared CTSS."""

from emu7094 import Machine

from .._eliza.dialogue import Dialogue
from .._supervisor.lamps import Lamps, Reading
from .messages import PanelEvent

FRAME = 0.2  # seconds between readings


class Panel:
    """One reading serves every page, and no machine is sampled while nobody looks."""

    def __init__(self) -> None:
        self.is_watched = False
        self._lamps, self._instructions = Lamps(), 0  # of the conversations
        self._sampled: Machine | None = None

    def light(self, dialogue: Dialogue) -> None:
        """If the lamps are still dark, sample a turn on a copy of the conversation's machine."""
        if self.is_watched and self._lamps.are_dark:
            self.watch((eliza := dialogue.eliza_after(0)).guest.machine)
            eliza.take(eliza.input_for("Hello"))

    def watch(self, machine: Machine) -> None:
        """A machine is about to take a turn. Sampling slows it, so one for each reading is enough."""
        if self.is_watched and self._sampled is None:
            self._sampled = machine
            self._lamps.watch(machine)

    def count(self, instructions: int) -> None:
        self._instructions += instructions

    def read(self, shared: Reading, users: int, visits: int) -> PanelEvent:
        sampled, self._sampled = self._sampled, None
        own = self._lamps.read([sampled] if sampled else [])
        self._lamps.forget()
        return {
            "event": "panel",
            "lamps": shared.lamps if users and not sampled else own.lamps,
            "instructions": shared.instructions + self._instructions,
            "seconds": own.seconds,
            "visits": visits,
            "users": users,
        }
