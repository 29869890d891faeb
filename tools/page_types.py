"""Writes the page's messages and the ids of its elements as types, for tsc to check it against."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from ctss._page import messages

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}
#: The browser has types of these names already.
_TAKEN = {"Text", "File"}


def _type(kind: Any) -> str:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, inner))
    if origin in (Union, UnionType):
        return " | ".join(map(_type, inner))
    if origin is list:
        return f"({_type(inner[0])})[]"
    if origin is dict:
        return f"Record<string, {_type(inner[1])}>"
    if is_typeddict(kind):
        return f"{kind.__name__}Message" if kind.__name__ in _TAKEN else str(kind.__name__)
    return _PLAIN.get(kind, "any")


def declarations() -> Iterator[str]:
    for kind in filter(is_typeddict, vars(messages).values()):
        fields = (
            f"{name}{'?' * (name in kind.__optional_keys__)}: {_type(field)};"
            for name, field in get_type_hints(kind).items()
        )
        yield f"type {_type(kind)} = {{ {' '.join(fields)} }};"
    for name, (request, answer) in messages.REQUESTS.items():
        yield f"interface Requests {{ {name}: [{_type(request)}, {_type(answer)}] }}"
    yield f"type Events = {_type(messages.Event)};"
    html = (Path(messages.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    for tag, name in re.findall(r'<(\w+)[^<>]* id="([\w-]+)"', html):
        yield f'interface Elements {{ "{name}": HTMLElementTagNameMap["{tag}"] }}'


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(declarations()) + "\n", encoding="utf-8")
