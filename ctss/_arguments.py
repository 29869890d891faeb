"""Checks the arguments of the public methods against their annotations, so that a slip is named at once."""

import inspect
from collections.abc import Callable
from functools import wraps
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_TAKEN_FOR: dict[type, tuple[type, ...]] = {float: (Real,), bytes: (bytes, bytearray), bool: (object,)}


def checked(method: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    parameters = inspect.signature(method).parameters
    wanted = {name: _classes(one.annotation) for name, one in parameters.items() if name != "self"}
    taken = {
        name: tuple(c for kind in kinds for c in _TAKEN_FOR.get(kind, [kind]))
        for name, kinds in wanted.items()
    }

    @wraps(method)
    def call(*given: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        for name, value in (*zip(parameters, given, strict=False), *named.items()):
            if name in taken and not isinstance(value, taken[name]):
                kinds = " or ".join("None" if kind is NoneType else kind.__name__ for kind in wanted[name])
                raise TypeError(f"{method.__qualname__}: {name} must be {kinds}, not {type(value).__name__}")
        return method(*given, **named)

    return call


def _classes(annotation: Any) -> list[type]:
    if (outer := get_origin(annotation)) in (Union, UnionType):
        return [kind for choice in get_args(annotation) for kind in _classes(choice)]
    return [type(get_args(annotation)[0]) if outer is Literal else outer or annotation]
