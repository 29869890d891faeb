"""Finds where the loader put each deck, by matching the decks' words with a core image."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..decks import MAIN, TOP_OF_COMMON, TTR, Deck
from .model import ADDRESS

_FIELDS = ADDRESS << 18 | ADDRESS
_UNMISTAKABLE = 8  # words; a shorter deck that nothing calls may match by chance


class Placed(NamedTuple):
    deck: Deck
    origin: int
    #: How far the loader has moved common, which the compilers put at the top of core.
    common_shift: int = 0

    @property
    def end(self) -> int:
        return self.origin + self.deck.length

    def address(self, offset: int) -> int:
        """From one of the compiler's addresses to the loaded program's."""
        return offset + (self.common_shift if offset >= self.deck.common else self.origin) & ADDRESS


class Image:
    """A program as the loader left it, before it has run."""

    def __init__(self, words: Sequence[int]) -> None:
        self.words = words
        self._places: dict[int, list[int]] = defaultdict(list)
        for address, word in enumerate(words):
            self._places[word].append(address)

    def _origins(self, deck: Deck) -> list[int]:
        """Everywhere that the deck could be. Its rarest fixed word says where to look."""
        own = {n: word for n, word in deck.text.items() if deck.transfer_vector <= n < deck.length}
        fixed = [(self._places.get(word, ()), n) for n, (word, *moves) in own.items() if not any(moves)]
        places, offset = min(fixed, key=lambda pair: len(pair[0]), default=(range(len(self.words)), 0))
        return [at - offset for at in places if own and at >= offset and self._holds(deck, own, at - offset)]

    def _holds(self, deck: Deck, own: dict[int, tuple[int, int, int]], origin: int) -> bool:
        words = self.words
        if origin + max(own) >= len(words):
            return False
        for offset, (word, *moves) in own.items():
            found = words[origin + offset]
            if (found ^ word) & ~_FIELDS:
                return False
            for shift, sign in zip((18, 0), moves, strict=True):
                value = word >> shift & ADDRESS
                is_outside = sign * value & ADDRESS >= deck.length  # the loader may take it for common
                if not is_outside and (found >> shift) - value - sign * origin & ADDRESS:
                    return False
        return True

    def calls(self, placed: Iterable[Placed]) -> set[tuple[str, int]]:
        """The names in these decks' transfer vectors, each with the address that the loader gave it."""
        return {
            (name, self.words[at] & ADDRESS)
            for deck, origin, _ in placed
            for at, name in enumerate(deck.calls, origin)
            if self.words[at] & ~ADDRESS == TTR
        }

    def place(self, decks: Iterable[Deck]) -> list[Placed]:
        """The decks that are loaded, by address. Of two that fit equally well, the first is taken."""
        possible = [Placed(deck, origin) for deck in decks for origin in self._origins(deck)]
        calls = self.calls(possible)

        def is_called(placed: Placed) -> bool:
            entries = placed.deck.entries.items()
            return any(name == MAIN or (name, placed.origin + at) in calls for name, at in entries)

        chosen: list[Placed] = []
        for one in sorted(possible, key=lambda placed: not is_called(placed)):
            is_free = all(one.end <= other.origin or other.end <= one.origin for other in chosen)
            if is_free and (is_called(one) or len(one.deck.text) >= _UNMISTAKABLE):
                chosen.append(one)
        chosen.sort(key=lambda placed: placed.origin)
        shift = self._common_shift(chosen)
        return [one._replace(common_shift=shift) for one in chosen]

    def _common_shift(self, placed: Iterable[Placed]) -> int:
        shifts = Counter(
            self.words[origin + offset] - word & ADDRESS
            for deck, origin, _ in placed
            for offset, (word, _, sign) in deck.text.items()
            if sign > 0 and offset < deck.length and deck.common <= word & ADDRESS <= TOP_OF_COMMON
        )
        return shifts.most_common(1)[0][0] if shifts else 0
