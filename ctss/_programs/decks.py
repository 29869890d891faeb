"""Relocatable (BSS) object decks, as MAD and FAP write them. A library is such decks end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from emu7094 import words_to_text

from .._errors import FileError

MAIN = "000000"  # the name of a main program's entry
TTR = 0o002100_000000  # what the loader puts in a transfer vector
TOP_OF_COMMON = 0o77461  # where the compilers start it; it runs downwards
SAVED_HEADER = 36  # words before a SAVED file's core; the address of the first is the core's length
_ADDRESS = 0o77777
_WORD = (1 << 36) - 1
_CARD_WORDS = 28
#: The bits of a card's prefix, as CTSS's loader tests them. With neither of the first two, it is absolute.
_PROGRAM_CARD, _TEXT_CARD, _UNCHECKED = 4, 2, 1


@dataclass(eq=False)
class Deck:
    """Its first words, the transfer vector, are the names of the routines that it calls."""

    length: int = 0
    transfer_vector: int = 0
    common: int = _ADDRESS + 1  # addresses from here up are in common
    entries: dict[str, int] = field(default_factory=dict)
    #: For each offset, the word, and whether the origin is added to (1) or taken from (-1) each field.
    text: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    #: Words for fixed addresses, such as VECTOR VALUES gives to common.
    preset: dict[int, int] = field(default_factory=dict)

    @property
    def calls(self) -> list[str]:
        return [_name(self.text[n][0]) if n in self.text else "" for n in range(self.transfer_vector)]

    def is_like(self, other: "Deck") -> bool:
        return vars(self) == vars(other)

    def placed(self, origin: int) -> dict[int, int]:
        """Its words by address, once relocated, with common left at the top of core."""

        def move(value: int, sign: int) -> int:
            return value if sign * value & _ADDRESS >= self.common else value + sign * origin & _ADDRESS

        return self.preset | {
            origin + offset: word & ~(_ADDRESS << 18 | _ADDRESS)
            | move(word >> 18 & _ADDRESS, decrement) << 18
            | move(word & _ADDRESS, address)
            for offset, (word, decrement, address) in sorted(self.text.items())
        }


def read_decks(name: str, words: Sequence[int]) -> list[Deck]:
    decks: list[Deck] = []
    for start in range(0, len(words) - _CARD_WORDS + 1, _CARD_WORDS):
        control, checksum, *body = words[start : start + _CARD_WORDS]
        kind, count = control >> 33, control >> 18 & 0o37
        used = body[: count + 2 * (kind & ~_UNCHECKED == _TEXT_CARD)]
        is_program = bool(kind & _PROGRAM_CARD)
        is_wrong = checksum and not kind & _UNCHECKED and (control + sum(used) - checksum) % _WORD
        if not count:
            continue
        if is_wrong or (len(used) < 2 if is_program else not decks):
            raise FileError(f"Card {start // _CARD_WORDS + 1} of {name} BSS is damaged. Build it again.")
        if not is_program and not kind & _TEXT_CARD:
            decks[-1].preset |= dict(enumerate(used, control & _ADDRESS))
            continue
        if not is_program:
            moves, text = _relocations(used[0] << 36 | used[1]), decks[-1].text
            for offset, word in enumerate(used[2:], control & _ADDRESS):
                text[offset] = word, next(moves, 0), next(moves, 0)
            continue
        if not decks or decks[-1].text:  # more entries than one card holds go on the next
            sizes, common, *used = used
            decks.append(Deck(sizes & _ADDRESS, sizes >> 18 & _ADDRESS, common & _ADDRESS or _ADDRESS + 1))
        for entry, offset in zip(used[::2], used[1::2], strict=False):
            decks[-1].entries[_name(entry)] = offset & _ADDRESS
    return decks


def _name(word: int) -> str:
    return words_to_text([word]).strip()


def _relocations(bits: int) -> Iterator[int]:
    """A code for each field in turn: 0 fixed, 10 moves with the program, 11 moves against it."""
    stream = iter(f"{bits:072b}")
    for bit in stream:
        yield 0 if bit == "0" else 1 if next(stream, "0") == "0" else -1
