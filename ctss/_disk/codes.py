"""CTSS's three character codes. Decoding gives None for words that are not in the code.

Six-bit is the 7094's own. Twelve-bit is the typewriters', by the supervisor's table TACHAR: 100 is added
for the other case. Nine-bit is ASCII, which came late, with QED and ARCHIV.
"""

import re
import string
from collections.abc import Iterator, Sequence

from emu7094 import Record, words_to_text

UNKNOWN = "\ufffd"  # stands for a six-bit code that has no character
_NULL, _RETURN, _TAB = 0o57, 0o55, 0o72
_BCD = {code: words_to_text([code])[-1] for code in range(0o100)}
_SIX = _BCD | {_NULL: "", _RETURN: "\n", _TAB: "\t"}
_SIX_CODES = {character: code for code, character in _BCD.items() if character != UNKNOWN}
#: What can be punched on a card.
CARD_CHARACTERS = frozenset(_SIX_CODES)

_SPECIAL = 0o400  # the supervisor adds this to most punctuation as it is typed, and ignores it in printing
_TWELVE_CODES = {
    **{character: code for character, code in _SIX_CODES.items() if character not in "?!"},
    **{letter.lower(): 0o100 + _SIX_CODES[letter] for letter in string.ascii_uppercase},
    **{"\t": _TAB, "\f": 0o52, "\b": 0o135, "&": 0o120, '"': 0o137, "?": 0o156},
    **{"|": 0o500, "]": 0o501, "\\": 0o502, ";": 0o503, "#": 0o504, "%": 0o505, "@": 0o506},
    **{"^": 0o512, "\a": 0o513, "!": 0o514, "~": 0o534, "_": 0o540, "<": 0o552, "[": 0o553},
    **{">": 0o555, "`": 0o560, "\v": 0o572, "{": 0o573, "}": 0o574},
}
_SILENT = (_NULL, 0o157, 0o117, 0o175, 0o132, 0o133)  # nulls; the printer off and on; the ribbon's colours
_TWELVE = {
    **{code & ~_SPECIAL: character for character, code in _TWELVE_CODES.items()},
    **{_RETURN: "\n", 0o107: "\n"},
    **dict.fromkeys(_SILENT, ""),
}
_TWELVE |= {code | _SPECIAL: character for code, character in _TWELVE.items() if code >= 0o100}
#: What both of the wider codes have: all of ASCII that prints or moves the paper.
TYPEWRITER_CHARACTERS = frozenset(_TWELVE_CODES)

_END_OF_TEXT = 0o3  # ASCII's. QED fills a file's last word with it and zeros, and ARCHIV with zeros alone.
_ASCII_FILLING = re.compile("(?<=\n)[\0\3]\0{0,2}")


def _unpack(words: Sequence[int], bits: int) -> Iterator[int]:
    mask, shifts = (1 << bits) - 1, range(36 - bits, -1, -bits)
    return (word >> shift & mask for word in words for shift in shifts)


def _pack(codes: list[int], bits: int, filler: int) -> list[int]:
    words, per_word = [0] * -(-len(codes) * bits // 36), 36 // bits
    codes = codes + [filler] * (-len(codes) % per_word)
    for place in range(per_word):
        words = [word << bits | code for word, code in zip(words, codes[place::per_word], strict=True)]
    return words


def from_six_bit(words: Sequence[int]) -> str:
    return Record.from_words(words).characters.decode("ascii").translate(_SIX)


def to_six_bit(text: str) -> list[int]:
    return _pack([_SIX_CODES[character] for character in text], 6, _NULL)


def from_twelve_bit(words: Sequence[int]) -> str | None:
    try:
        return "".join(map(_TWELVE.__getitem__, _unpack(words, 12)))
    except KeyError:
        return None


def to_twelve_bit(text: str) -> list[int]:
    return _pack([_TWELVE_CODES[character] for character in text], 12, _NULL)


def is_plain_six_bit(words: Sequence[int]) -> bool:
    """Whether an editor could have written this line: it has nulls only at its end."""
    codes = Record.from_words(words).characters.rstrip(bytes([_NULL]))
    return all(_SIX[code] not in ("", "\n", UNKNOWN) for code in codes)


SIX_BIT_NULLS, TWELVE_BIT_NULLS = _pack([_NULL], 6, _NULL), _pack([_NULL], 12, _NULL)


def from_ascii(words: Sequence[int]) -> str | None:
    if any(word & 0o600600_600600 for word in words):
        return None
    return _ASCII_FILLING.sub("", bytes(_unpack(words, 9)).decode("ascii"))


def to_ascii(text: str) -> list[int]:
    return _pack([*text.encode("ascii"), *([_END_OF_TEXT] if len(text) % 4 else [])], 9, 0)
