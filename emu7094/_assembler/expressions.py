"""FAP's expressions. They have no brackets, and an element that is left out is zero."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .._cpu.state import WORD
from .._errors import Error

#: Parentheses are ordinary characters in FAP's symbols, as in (IOH).
ELEMENT = re.compile(r"[A-Z0-9.()_]+")


@dataclass(frozen=True)
class Scope:
    """What the elements of an expression mean."""

    symbol: Callable[[str], int]
    location: int
    radix: int = 10

    def arithmetic(self, text: str) -> int:
        """An asterisk is the location where an element is due, and otherwise multiplies: so ** is zero."""
        total, term, operator, rest = 0, 0, "+", text
        while True:
            if rest.startswith("*"):
                value, rest = self.location, rest[1:]
            elif match := ELEMENT.match(rest):
                value, rest = self._element(match[0], self.radix), rest[match.end() :]
            elif operator in "*/" and rest[:1] in ("+", "-") and not text.removesuffix(rest).endswith("**"):
                raise Error(f"{text} has two operators together. Put the sign before the whole term.")
            else:
                value = 0
            if operator == "*":
                term *= value
            elif operator == "/":  # FAP divides by zero as by one, and its macros count on that
                term = abs(term) // (abs(value) or 1) * (-1 if term * (value or 1) < 0 else 1)
            else:
                total, term = total + term, value if operator == "+" else -value
            if abs(term) > WORD:
                raise Error(f"{text} does not fit in a word. Use smaller numbers.")
            if not rest:
                return total + term
            operator, rest = rest[0], rest[1:]
            if operator not in "+-*/":
                raise _malformed(text, operator)

    def boolean(self, text: str) -> int:
        """Numbers are octal. + is or, - is exclusive or, * is and, and / complements what follows."""
        total = 0
        for operator, term in re.findall(r"([-+])([^-+]*)", "+" + text):
            value = self._conjunction(term, text)
            total = total | value if operator == "+" else total ^ value
        return total

    def _conjunction(self, term: str, text: str) -> int:
        value = WORD
        for factor in term.split("*"):
            plain, *complemented = factor.split("/")
            if stray := ELEMENT.sub("", plain + "".join(complemented)):
                raise _malformed(text, stray[0])
            if plain or not complemented:
                value &= self._element(plain or "0", 8)
            for element in complemented:
                value &= ~self._element(element or "0", 8)
        return value

    def _element(self, element: str, radix: int) -> int:
        if not element.isdigit():
            return self.symbol(element)
        if radix == 8 and not re.fullmatch("[0-7]+", element):
            raise Error(f"{element} is not octal. Use the digits 0 to 7.")
        if len(element.lstrip("0")) > 12:
            raise Error(f"{element} does not fit in a word. Use a smaller number.")
        return int(element[-12:], radix)


def _malformed(text: str, character: str) -> Error:
    if character == "$":
        return Error(
            f"{text} names another subprogram, and this assembler links none. Define it in this file."
        )
    return Error(f"{character!r} cannot stand there in {text}. Join symbols and numbers with + - * or /.")
