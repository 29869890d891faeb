"""How each sort of value is put into JSON, and checked on its way back.

A snapshot may come from a stranger, and the compiled processor trusts its registers when it indexes core.
So nothing is loaded unchecked: a value that does not fit raises ValueError or TypeError.
"""

import base64
from array import array
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from enum import Enum
from math import inf
from typing import Any, NamedTuple

from ..._cpu.state import WORD
from ..._media.store import _little_endian


class Value(NamedTuple):
    dump: Callable[[Any], Any]
    load: Callable[[Any], Any]


#: An object's attributes. In the file they have the same names, less the underscore.
Layout = Mapping[str, Value]


def dump_attributes(thing: object, layout: Layout) -> dict[str, Any]:
    return {name.lstrip("_"): value.dump(getattr(thing, name)) for name, value in layout.items()}


def load_attributes(thing: object, layout: Layout, data: Mapping[str, Any]) -> None:
    """What an older snapshot lacks stays as it is in a new machine."""
    for name, value in layout.items():
        if name.lstrip("_") in data:
            setattr(thing, name, value.load(data[name.lstrip("_")]))


def checked(test: Callable[[Any], bool]) -> Value:
    """A value that JSON can hold as it is."""

    def load(value: Any) -> Any:
        if not test(value):
            raise ValueError(f"{value!r:.40} is out of range")
        return value

    return Value(lambda value: value, load)


def number(largest: int, least: int = 0) -> Value:
    return checked(lambda value: isinstance(value, int) and least <= value <= largest)


def optional(value: Value, absent: Any = None) -> Value:
    return Value(
        lambda thing: None if thing == absent else value.dump(thing),
        lambda data: absent if data is None else value.load(data),
    )


def member(kind: type[Enum]) -> Value:
    return Value(lambda value: value.name, lambda name: kind[name])


def many(value: Value, container: Callable[[Iterable[Any]], Any] = list) -> Value:
    return Value(lambda items: [*map(value.dump, items)], lambda data: container([*map(value.load, data)]))


def row(*values: Value) -> Value:
    return Value(
        lambda items: [value.dump(item) for value, item in zip(values, items, strict=True)],
        lambda data: tuple(value.load(item) for value, item in zip(values, data, strict=True)),
    )


def table(key: Value, value: Value) -> Value:
    """A dictionary, as a list of pairs."""
    pairs = many(row(key, value), dict)
    return Value(lambda mapping: pairs.dump(mapping.items()), pairs.load)


def _dump_bytes(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _load_characters(text: str) -> bytes:
    characters = base64.b64decode(text, validate=True)
    if max(characters, default=0) > 0o77:
        raise ValueError("a character has more than six bits")
    return characters


def _load_words(text: str) -> "array[int]":
    words = _little_endian(array("q", base64.b64decode(text, validate=True)))
    if words and not 0 <= min(words) <= max(words) <= WORD:
        raise ValueError("a word has more than 36 bits")
    return words


FLAG = number(1)
TEXT = checked(lambda value: isinstance(value, str) and not any("\ud800" <= c <= "\udfff" for c in value))
REAL = checked(lambda value: isinstance(value, int | float) and abs(value) < 1e30)
REAL_OR_INFINITY = optional(REAL, absent=inf)
TIME = Value(datetime.isoformat, datetime.fromisoformat)
#: Base 64 of a byte for each six-bit character.
CHARACTERS = Value(_dump_bytes, _load_characters)
#: Base 64 of little-endian 64-bit integers.
WORDS = Value(lambda words: _dump_bytes(_little_endian(array("q", bytes(words))).tobytes()), _load_words)
