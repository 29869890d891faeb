"""The 711 card reader, the 721 punch and the 716 printer. Each moves 24 words of row binary at a time."""

from array import array
from collections import deque
from collections.abc import Iterable

from .._media import cards
from .._media.cards import Card
from .unit import Unit

_RIGHT_HALF_HUB = 9  # on the SHARE control panel: print in columns 73-120 of the line before


class CardReader(Unit):
    def __init__(self) -> None:
        self.hopper: deque[Card] = deque()

    def feed(self, deck: Iterable[Card | str]) -> None:
        """Add cards to the hopper. Text is punched first."""
        self.hopper.extend([cards.punch(card) if isinstance(card, str) else card for card in deck])

    def read(self) -> "array[int] | None":
        return array("q", cards.to_rows(self.hopper.popleft())) if self.hopper else None


class CardPunch(Unit):
    def __init__(self) -> None:
        self.stacker: list[Card] = []

    def write(self, words: "array[int]", binary: bool) -> None:
        self.stacker += [cards.from_rows(words[start : start + 24]) for start in range(0, len(words), 24)]


class Printer(Unit):
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._continuing = False

    def sense(self, hub: int) -> bool:
        self._continuing |= hub == _RIGHT_HALF_HUB
        return False

    def write(self, words: "array[int]", binary: bool) -> None:
        for start in range(0, len(words) or 1, 24):
            text = cards.interpret(cards.from_rows(words[start : start + 24]))
            if self._continuing and self.lines:
                text = self.lines.pop().ljust(72) + text
            self.lines.append(text.rstrip())
            self._continuing = False
