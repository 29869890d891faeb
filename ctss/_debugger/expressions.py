"""Expressions, written as in MAD. C's comparisons are understood too, and `*1234` is a word of core."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import emu7094

from .._programs.maps.model import ADDRESS, Mode
from .values import RefusedError, Scope, Value

Evaluate = Callable[[Scope], Value]
Operation = Callable[[Value, Value], Value]
_DOTTED = r"\.(?:NOT|AND|OR|ABS|LS|RS|LE|GE|NE|E|L|G|A|V)\."
_TOKEN = re.compile(
    rf"\s*(\$[^$]*\$|\.\.\.|{_DOTTED}|[=!<>]=|&&|\|\||[0-7]+K|[01]B|\d*(?!{_DOTTED}|\.\.\.)\.\d*(?:E[+-]?\d+)?"
    r"|[A-Z0-9]+|\S)"
)
_LONGEST = 200  # characters
_WORD = (1 << 36) - 1


def _divide(a: float, b: float) -> float:
    if not b:
        raise RefusedError("That divides by zero.")
    return int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b


def _on_numbers(operate: Callable[[Any, Any], float], *signs: str) -> dict[str, Operation]:
    return dict.fromkeys(signs, lambda a, b: Value.of(operate(a.number, b.number)))


def _on_bits(operate: Callable[[int, int], int], sign: str) -> dict[str, Operation]:
    return {sign: lambda a, b: Value(Mode.INTEGER, operate(a.word, b.word) & _WORD)}


#: From the loosest to the tightest, as MAD binds them.
_LEVELS = [
    _on_numbers(lambda a, b: bool(a or b), ".OR.", "||"),
    _on_numbers(lambda a, b: bool(a and b), ".AND.", "&&"),
    _on_numbers(operator.eq, ".E.", "==")
    | _on_numbers(operator.ne, ".NE.", "!=")
    | _on_numbers(operator.lt, ".L.", "<")
    | _on_numbers(operator.le, ".LE.", "<=")
    | _on_numbers(operator.gt, ".G.", ">")
    | _on_numbers(operator.ge, ".GE.", ">="),
    _on_numbers(operator.add, "+") | _on_numbers(operator.sub, "-"),
    _on_numbers(operator.mul, "*") | _on_numbers(_divide, "/"),
    _on_bits(operator.or_, ".V."),
    _on_bits(operator.and_, ".A."),
    _on_bits(lambda a, b: a << min(b, 36), ".LS.") | _on_bits(operator.rshift, ".RS."),
]
_COMPARISONS, _PRODUCTS = 2, 4


class Expression(NamedTuple):
    text: str
    evaluate: Evaluate
    #: The variables in it.
    names: list[str]


def parse(text: str) -> Expression:
    if len(text) > _LONGEST:
        raise RefusedError(f"An expression may have at most {_LONGEST} characters.")
    parser = _Parser(text.upper())
    try:
        return Expression(text.upper(), parser.whole(), parser.names)
    except RecursionError:
        raise RefusedError("That expression has too many brackets.") from None


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _TOKEN.findall(text)[::-1]
        self.names: list[str] = []

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else None

    def _error(self) -> RefusedError:
        if not self._tokens:
            return RefusedError(
                "An expression is missing or unfinished. Give one such as COUNT or KEY(I) + 1."
            )
        cure = " Compare with .E.; the debugger changes no variable." if self._tokens[-1] == "=" else ""
        return RefusedError(f"Cannot read {self._text} at {self._tokens[-1]}.{cure}")

    def whole(self) -> Evaluate:
        first = self._binary()
        if self._take("..."):
            first = _block(first, self._binary())
        if self._tokens:
            raise self._error()
        return first

    def _binary(self, level: int = 0) -> Evaluate:
        if level == len(_LEVELS):
            return self._operand()
        left = self._binary(level + 1)
        while sign := self._take(*_LEVELS[level]):
            left = _combine(_LEVELS[level][sign], left, self._binary(level + 1))
        return left

    def _operand(self) -> Evaluate:
        if self._take(".NOT.", "!"):
            denied = self._binary(_COMPARISONS)
            return lambda scope: Value.of(not denied(scope).number)
        if sign := self._take("-", ".ABS."):
            inner = self._binary(_PRODUCTS + 1)
            return lambda scope: Value.of(-inner(scope).number if sign == "-" else abs(inner(scope).number))
        if self._take("*"):
            if self._tokens and re.fullmatch("[0-7]+", self._tokens[-1]):
                self._tokens[-1] += "K"  # addresses are octal
            return _contents(self._operand())
        if self._take("("):
            inner = self._binary()
            if not self._take(")"):
                raise self._error()
            return inner
        if self._tokens and (value := _literal(self._tokens[-1])):
            self._tokens.pop()
            return lambda _: value
        return self._variable()

    def _name(self) -> str:
        if not self._tokens or not self._tokens[-1].isalnum():
            raise self._error()
        return str(self._tokens.pop())

    def _variable(self) -> Evaluate:
        within, name, subscripts = None, self._name(), []
        if self._take(":"):
            within, name = name, self._name()
        self.names.append(name)
        if self._take("("):
            subscripts.append(self._binary())
            while self._take(","):
                subscripts.append(self._binary())
            if not self._take(")"):
                raise self._error()
        return lambda scope: scope.value(
            scope.variable(name, within), [int(s(scope).number) for s in subscripts]
        )


def _literal(token: str) -> Value | None:
    if re.fullmatch(r"\$.{0,6}\$", token):
        try:
            return Value(Mode.TEXT, emu7094.text_to_words(token[1:-1] or " ")[0])
        except emu7094.Error as error:
            raise RefusedError(str(error)) from None
    if re.fullmatch(r"\$.*\$", token):
        raise RefusedError(f"A word holds six characters, and {token} has more.")
    if re.fullmatch("[0-7]+K", token):
        return Value(Mode.INTEGER, int(token[:-1], 8) & _WORD)
    if token in ("0B", "1B"):
        return Value.of(token == "1B")
    if re.fullmatch(r"(\d+\.\d*|\.\d+)(E[+-]?\d+)?", token):
        return Value.of(float(token))
    return Value.of(int(token)) if re.fullmatch("[0-9]+", token) else None


def _combine(operation: Operation, left: Evaluate, right: Evaluate) -> Evaluate:
    return lambda scope: operation(left(scope), right(scope))


def _contents(address: Evaluate) -> Evaluate:
    def evaluate(scope: Scope) -> Value:
        at = address(scope).word & ADDRESS
        return Value(Mode.INTEGER, scope.core[at], [at])

    return evaluate


def _block(first: Evaluate, last: Evaluate) -> Evaluate:
    def evaluate(scope: Scope) -> Value:
        one, other = first(scope), last(scope)
        if not one.addresses or not other.addresses:
            raise RefusedError("A block runs from one element to another, as in KEY(0)...KEY(5).")
        step = 1 if other.addresses[0] >= one.addresses[0] else -1
        return Value(one.mode, one.word, range(one.addresses[0], other.addresses[0] + step, step))

    return evaluate
