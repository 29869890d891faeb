"""The sorts of value that a machine's state is made of: how each is copied, compared, and kept in JSON.

A snapshot may come from a stranger, and the compiled processor trusts its registers when it indexes core.
So nothing is loaded unchecked: a value that does not fit raises ValueError or TypeError.
"""

import base64
import copy
import operator
import sys
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from functools import partial
from typing import Annotated, Any, TypeAlias

Memo: TypeAlias = dict[int, Any]  # of `copy.deepcopy`
_LARGEST_WORD = 2**36 - 1


@dataclass(frozen=True)
class Field:
    dump: Callable[[Any], Any]
    load: Callable[[Any], Any]
    #: None for a value that cannot change, which forks share.
    copy: Callable[[Any, Memo], Any] | None = None
    same: Callable[[Any, Any], bool] = operator.eq
    #: Makes the first value of a container.
    empty: Callable[[], Any] | None = None
    #: Makes what stands, in a comparison, for a part that a dictionary lacks.
    unused: Callable[[], Any] = lambda: None
    saved: bool = True
    compared: bool = True


def _copy_container(container: Any, memo: Memo) -> Any:
    if id(container) not in memo:
        memo[id(container)] = copy.copy(container)
    return memo[id(container)]


def checked(test: Callable[[Any], bool]) -> Field:
    """A value that JSON can hold as it is."""

    def load(value: Any) -> Any:
        if not test(value):
            raise ValueError(f"{value!r:.40} is out of range")
        return value

    return Field(lambda value: value, load)


def number(largest: int, least: int = 0) -> Field:
    return checked(lambda value: isinstance(value, int) and least <= value <= largest)


def optional(field: Field, absent: Any = None) -> Field:
    return replace(
        field,
        dump=lambda value: None if value == absent else field.dump(value),
        load=lambda data: absent if data is None else field.load(data),
        same=lambda one, other: one == other if absent in (one, other) else field.same(one, other),
    )


def member(kind: type[Enum]) -> Field:
    return Field(lambda value: value.name, lambda name: kind[name])


def many(field: Field, container: Callable[[Iterable[Any]], Any] = list) -> Field:
    return Field(
        lambda items: [*map(field.dump, items)],
        lambda data: container([*map(field.load, data)]),
        copy.deepcopy if field.copy else _copy_container,
        empty=partial(container, ()),
    )


def row(*fields: Field) -> Field:
    """A tuple."""
    return Field(
        lambda items: [field.dump(item) for field, item in zip(fields, items, strict=True)],
        lambda data: tuple(field.load(item) for field, item in zip(fields, data, strict=True)),
    )


def table(key: Field, value: Field) -> Field:
    """A dictionary, kept as a list of pairs."""
    pairs = many(replace(row(key, value), copy=value.copy), dict)
    return replace(pairs, dump=lambda mapping: pairs.dump(mapping.items()))


def named(key: Field, value: Field) -> Field:
    """A dictionary whose keys are kept as text."""
    pairs = table(key, value)
    return replace(
        pairs, dump=lambda items: dict(pairs.dump(items)), load=lambda data: pairs.load(data.items())
    )


def little_endian(words: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        words = words[:]
        words.byteswap()
    return words


def _dump_bytes(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _load_characters(text: str) -> bytes:
    characters = base64.b64decode(text, validate=True)
    if max(characters, default=0) > 0o77:
        raise ValueError("a character has more than six bits")
    return characters


def _dump_words(words: Any) -> str:
    return _dump_bytes(little_endian(array("q", bytes(words))).tobytes())


def _load_words(text: str) -> "array[int]":
    words = little_endian(array("q", base64.b64decode(text, validate=True)))
    if words and not 0 <= min(words) <= max(words) <= _LARGEST_WORD:
        raise ValueError("a word has more than 36 bits")
    return words


FLAG = number(1)
COUNT = number(1 << 40)
ONE_WORD = number(_LARGEST_WORD)
NANOSECONDS = number(1 << 70)
TEXT = checked(lambda value: isinstance(value, str) and not any("\ud800" <= c <= "\udfff" for c in value))
REAL = checked(lambda value: isinstance(value, int | float) and abs(value) < 1e30)
DATE = Field(datetime.isoformat, datetime.fromisoformat)
#: Base 64 of a byte for each six-bit character.
CHARACTERS = Field(_dump_bytes, _load_characters)
#: Base 64 of little-endian 64-bit integers.
WORDS = Field(_dump_words, _load_words, _copy_container, empty=partial(array, "q"))

Flag = Annotated[bool, FLAG]
Count = Annotated[int, COUNT]
Word = Annotated[int, ONE_WORD]
Nanoseconds = Annotated[int, NANOSECONDS]
Real = Annotated[float, REAL]
WordArray = Annotated["array[int]", WORDS]
