"""A snapshot's file: the line `emu7094 snapshot 1`, and then JSON compressed by zlib. It holds no code."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._channels.channel import Channel
from .._cpu.state import CORE_B
from .._errors import Error, MediaError
from .._fields import FLAG, TEXT, named, number, table
from .._machine import Machine
from .._media.files import read_image, write_image
from .._schedule import LETTER
from .._state import dump, load, part

FORMAT = 1
_HEADING = re.compile(rb"emu7094 snapshot ([0-9]{1,9})\n")
_MOST_MB = 128  # an installed CTSS takes 3
#: Of JSON. The bytes are those of two full 1302s; each column of a card is a value, and the card a group.
_MOST_BYTES, _MOST_VALUES, _MOST_GROUPS = 500 * 10**6, 20 * 10**6, 10**6
_TOO_LARGE = "more than a snapshot may hold"
_PIECE = 1 << 14  # it expands a thousandfold at most
_SYMBOLS = table(TEXT, number(1 << 62, -1 << 62))
_CHANNELS = named(LETTER, part(Channel))


def write_snapshot(path: str | Path, machine: Machine, symbols: dict[str, int], core: int) -> None:
    """The symbols are the console's, and name places in one core."""
    channels = {channel.number: channel for channel in machine._channels if type(channel) is not Channel}
    data: dict[str, Any] = {
        "processor": dump(machine._cpu),
        "channels": _CHANNELS.dump(channels),
        **dump(machine._schedule),
        "symbols": _SYMBOLS.dump(symbols),
        "symbols_in_b": bool(core),
    }
    text = json.dumps(data).encode()
    image = b"emu7094 snapshot %d\n" % FORMAT + zlib.compress(text)
    if _is_too_large([text]) or len(image) > _MOST_MB * 10**6:
        raise MediaError(f"The machine has {_TOO_LARGE}. `write` some tapes or cards, and `unmount` them.")
    write_image(path, "snapshot", image)


def read_snapshot(path: str | Path) -> tuple[Machine, dict[str, int], int]:
    image = read_image(path, "snapshot", _MOST_MB)
    heading = _HEADING.match(image)
    if not heading:
        raise MediaError(
            f"{path} is not a snapshot. Give a file that `save` wrote, or use `load` for a program."
        )
    if (version := int(heading[1])) > FORMAT:
        raise MediaError(
            f"{path} is in format {version}, from a later version of emu7094; this one knows "
            f"format {FORMAT}. Upgrade emu7094."
        )
    machine, packed = Machine(), memoryview(image)[heading.end() :]
    try:
        if _is_too_large(_expand(packed)):
            raise ValueError(f"it expands to {_TOO_LARGE}")
        data = json.loads(zlib.decompress(packed))
        load(machine._cpu, data["processor"])
        load(machine._schedule, data)
        machine._replace_channels(_CHANNELS.load(data["channels"]))
        return machine, _SYMBOLS.load(data["symbols"]), CORE_B * FLAG.load(data["symbols_in_b"])
    except (zlib.error, ValueError, TypeError, LookupError, AttributeError, RuntimeError, Error) as error:
        raise MediaError(
            f"{path} is damaged ({error}). Use another copy of it. The machine was not changed."
        ) from None


def _expand(packed: memoryview) -> Iterator[bytes]:
    expander = zlib.decompressobj()
    for start in range(0, len(packed), _PIECE):
        yield expander.decompress(packed[start : start + _PIECE])
        if expander.eof:
            return
    raise ValueError("it is cut short")


def _is_too_large(pieces: Iterable[bytes]) -> bool:
    """Whether JSON would take too much memory. It is told without keeping any."""
    size = values = groups = 0
    for piece in pieces:
        size += len(piece)
        if b"," in piece:  # much quicker than counting
            values += piece.count(b",")
            groups += piece.count(b"[") + piece.count(b"{")
        if size > _MOST_BYTES or values > _MOST_VALUES or groups > _MOST_GROUPS:
            return True
    return False
