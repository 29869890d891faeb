"""Data items: decimal, octal and Hollerith, as DEC, OCT, BCI and literals take them."""

import re
from fractions import Fraction

from .._bcd import text_to_words
from .._cpu.state import MAGNITUDE, SIGN, WORD
from .._errors import Error

_DECIMAL = re.compile(r"([-+]?)([0-9]{1,60}\.?[0-9]{0,60}|\.[0-9]{1,60})((?:(?:EE?|B)[-+]?[0-9]{1,3})*)")
_SCALE = re.compile(r"(EE?|B)([-+]?[0-9]+)")
_FRACTION_BITS = 27
_EXCESS = 0o200


def octal(item: str) -> int:
    match = re.fullmatch("([-+]?)([0-7]{1,12})", item or "0")
    if not match:
        raise Error(f"{item} is not an octal word. Give up to 12 digits from 0 to 7.")
    return (SIGN if match[1] == "-" else 0) | int(match[2], 8) & WORD


def decimal(item: str) -> list[int]:
    """An integer; floating point if it has a point or E, in two words if EE; fixed point if it has B."""
    match = _DECIMAL.fullmatch(item or "0")
    if not match:
        raise Error(f"{item} is not a decimal number. Write it like 12, -1.5, 3E-2, 1.5B4 or 1.0EE0.")
    sign = SIGN if match[1] == "-" else 0
    scales = {letter: int(power) for letter, power in _SCALE.findall(match[3])}
    value = Fraction(match[2]) * Fraction(10) ** scales.get("E", scales.get("EE", 0))
    if "B" not in scales and (scales or "." in match[2]):
        return [sign | word for word in _floating(item, value, 2 if "EE" in scales else 1)]
    magnitude = int(value * Fraction(2) ** (35 - scales.get("B", 35)))
    if magnitude > MAGNITUDE:
        raise Error(f"{item} does not fit in 35 bits. The largest integer is {MAGNITUDE}.")
    return [sign | magnitude]


def _floating(item: str, value: Fraction, words: int) -> list[int]:
    if not value:
        return [0] * words
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent += value >= Fraction(2) ** exponent
    fraction = int(value * Fraction(2) ** (_FRACTION_BITS * words - exponent))  # FAP does not round
    characteristics = [exponent + _EXCESS - _FRACTION_BITS * n for n in range(words)]
    if not all(0 <= characteristic <= 0o377 for characteristic in characteristics):
        raise Error(f"{item} is outside the range of floating point. Keep between 1E-38 and 1E38.")
    parts = divmod(fraction, 1 << _FRACTION_BITS)[-words:]
    return [c << _FRACTION_BITS | part for c, part in zip(characteristics, parts, strict=True)]


def hollerith(text: str, words: int) -> list[int]:
    """The first characters of a text, filled out with blanks."""
    return text_to_words(text[: 6 * words].ljust(6 * words))


def literal(text: str) -> int:
    """What follows the equals sign."""
    if text.startswith("H"):
        return hollerith(text[1:], 1)[0]
    if text.startswith("O"):
        return octal(text[1:])
    word, *more = decimal(text)
    if more:
        raise Error(f"={text} needs two words, and a literal has one. Use DEC, after EVEN.")
    return word
