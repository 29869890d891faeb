"""A part of the machine declares its state once. Forks, snapshots and comparisons all read that.

    class Counter(Unit, kind="counter"):
        _count: Annotated[int, number(99)] = 0

A snapshot calls the part by its `kind`, and each field by its name less the underscore. Users keep
snapshots, so go on reading a field that is renamed. One that a snapshot lacks takes its first value.
"""

import copy
from collections.abc import Iterator, Mapping
from inspect import get_annotations
from typing import Any, ClassVar, Self, TypeVar

from ._fields import Field, Memo

_KINDS: dict[str, type["State"]] = {}
_Part = TypeVar("_Part", bound="State")


def declared(cls: type) -> dict[str, Field]:
    """The annotations of a class that end in a `Field`."""
    last = {name: getattr(hint, "__metadata__", [None])[-1] for name, hint in get_annotations(cls).items()}
    return {name: field for name, field in last.items() if isinstance(field, Field)}


class State:
    """Any attribute that is not declared is wiring, which the part's owner makes again after a copy."""

    _kind: ClassVar[str] = ""
    _declared: ClassVar[dict[str, Field]] = {}
    _first: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, kind: str = "") -> None:
        fields = declared(cls)
        first = {name: vars(cls)[name] for name in fields if name in vars(cls)}
        for name in first:
            delattr(cls, name)  # Python reads an instance's attribute faster if its class has none
        cls._kind, cls._declared, cls._first = kind, cls._declared | fields, cls._first | first
        if kind:
            _KINDS[kind] = cls

    def __init__(self) -> None:
        first = self._first
        for name, field in self._declared.items():
            if name in first:
                setattr(self, name, first[name])
            elif field.empty:
                setattr(self, name, field.empty())

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = memo[id(self)] = _unwired(type(self))
        for name, field in self._declared.items():
            value = getattr(self, name)
            setattr(twin, name, field.copy(value, memo) if field.copy else value)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """Most fields still have their first values, and those are left out."""
        first = self._first.get
        state = {
            name: value for name in self._declared if (value := getattr(self, name)) is not first(name, ...)
        }
        return _unwired, (type(self),), state

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        for name, value in {**self._first, **state}.items():
            setattr(self, name, value)

    def _loaded(self) -> None:
        """After loading from a snapshot: work out what was not saved, and refuse what does not agree."""


def _unwired(cls: type[_Part]) -> _Part:
    return cls.__new__(cls)


def dump(thing: Any) -> dict[str, Any]:
    fields = thing._declared.items()
    return {name.lstrip("_"): field.dump(getattr(thing, name)) for name, field in fields if field.saved}


def load(thing: Any, data: Mapping[str, Any]) -> None:
    for name, field in thing._declared.items():
        if field.saved and (name.lstrip("_") in data or not hasattr(thing, name)):
            setattr(thing, name, field.load(data[name.lstrip("_")]))
    thing._loaded()


def part(base: type[State]) -> Field:
    """A channel or a device, of any kind that is a `base`."""

    def load_part(data: Mapping[str, Any]) -> State:
        cls = _KINDS[data["kind"]]
        if not issubclass(cls, base):
            raise ValueError(f"a {cls._kind} is out of its place")
        thing = _unwired(cls)
        State.__init__(thing)
        load(thing, data)
        return thing

    return Field(lambda thing: {"kind": thing._kind, **dump(thing)}, load_part, copy.deepcopy)


def differences(one: Any, other: Any, path: str) -> Iterator[str]:
    """The dotted names of the fields in which two parts differ."""
    if type(one) is not type(other):
        yield path
        return
    for name, field in one._declared.items():
        if not field.compared:
            continue
        mine, theirs, where = getattr(one, name), getattr(other, name), f"{path}.{name.lstrip('_')}"
        if isinstance(mine, State):
            yield from differences(mine, theirs, where)
        elif isinstance(mine, dict) and any(isinstance(value, State) for value in (mine | theirs).values()):
            for key in mine | theirs:
                first, second = (parts.get(key) or field.unused() for parts in (mine, theirs))
                yield from differences(first, second, f"{where}[{key}]")
        elif not field.same(mine, theirs):
            yield where
