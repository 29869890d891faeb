"""The 7094's six-bit character code, as it stands in core: six characters to a word."""

from array import array
from collections.abc import Iterable

from ._errors import Error

BLANK = 0o60
UNASSIGNED = "\ufffd"
#: The character for each code. The colon, question mark and exclamation mark are CTSS's additions.
CHARACTERS = "0123456789_='___+ABCDEFGHI?.):__-JKLMNOPQR!$*___ /STUVWXYZ_,(___".replace("_", UNASSIGNED)
CODES = {character: code for code, character in enumerate(CHARACTERS) if character != UNASSIGNED}

_HIGH_DIGIT = bytes(b"01234567"[code >> 3 & 7] for code in range(256))
_LOW_DIGIT = bytes(b"01234567"[code & 7] for code in range(256))


def pack(codes: bytes) -> "array[int]":
    """Words from six-bit codes, the first in the high bits. A short last word is filled with zeros."""
    codes += bytes(-len(codes) % 6)
    digits = bytearray(2 * len(codes))  # going by way of octal text keeps the loop out of Python
    digits[0::2], digits[1::2] = codes.translate(_HIGH_DIGIT), codes.translate(_LOW_DIGIT)
    return array("q", [int(digits[start : start + 12], 8) for start in range(0, len(digits), 12)])


def unpack(words: Iterable[int]) -> bytes:
    """The six-bit codes in some words."""
    return bytes(
        code
        for w in words
        for code in (w >> 30, w >> 24 & 63, w >> 18 & 63, w >> 12 & 63, w >> 6 & 63, w & 63)
    )


def encode(text: str) -> bytes:
    try:
        return bytes(CODES[character] for character in text)
    except KeyError as error:
        raise Error(f"{error.args[0]!r} has no BCD code. Use capitals, digits and {_PUNCTUATION}") from None


def decode(codes: bytes) -> str:
    return "".join([CHARACTERS[code] for code in codes])


def text_to_words(text: str) -> list[int]:
    """Text in BCD, six characters to a word, the last filled with blanks."""
    return pack(encode(text + " " * (-len(text) % 6))).tolist()


def words_to_text(words: Iterable[int]) -> str:
    """The characters in some words. A code that has none comes out as U+FFFD."""
    return decode(unpack(words))


_PUNCTUATION = " ".join(character for character in CODES if not character.isalnum() and character != " ")
