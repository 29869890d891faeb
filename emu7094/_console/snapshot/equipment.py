"""The channels and all that hangs on them.

The names here are the file's. When an attribute is renamed or changes its meaning, go on reading the old
one: tests/console keeps a snapshot of each format.
"""

from collections import deque
from datetime import datetime
from typing import Any

from ..._channels.channel import ADDRESS_AND_CORE, BIT_19, Channel
from ..._channels.ibm7289 import DrumChannel
from ..._channels.ibm7607 import DataChannel, _State
from ..._channels.ibm7909 import ProgramChannel
from ..._cpu.state import ADDRESS, CORE_B, NEVER, WORD, Request
from ..._cpu.table import CHANNELS
from ..._devices.chronolog import Chronolog
from ..._devices.file_control import FileControl
from ..._devices.tape_drive import TapeDrive
from ..._devices.transmission import TransmissionControl, Typewriter
from ..._devices.unit import Unit
from ..._devices.unit_record import CardPunch, CardReader, Printer
from ..._machine import Machine
from ..._media.cards import COLUMNS
from ..._media.tape import Record, Tape
from .disks import DISKS
from .values import (
    CHARACTERS,
    FLAG,
    REAL,
    REAL_OR_INFINITY,
    TEXT,
    TIME,
    WORDS,
    Layout,
    Value,
    dump_attributes,
    load_attributes,
    many,
    member,
    number,
    optional,
    row,
    table,
)


def _load_drum_field(text: str) -> memoryview:
    words = WORDS.load(text)
    if len(words) != CORE_B:
        raise ValueError("a drum is the wrong size")
    return memoryview(words)


_PLACE, _COUNT, _TWELVE_BITS = number(ADDRESS_AND_CORE), number(1 << 40), number(0o7777)
_CARD = row(*[_TWELVE_BITS] * COLUMNS)
_RECORD_PARTS = row(CHARACTERS, FLAG, FLAG)
_RECORD = Value(
    lambda record: _RECORD_PARTS.dump((record.characters, record.binary, record.flawed)),
    lambda data: Record(*_RECORD_PARTS.load(data)),
)
_RECORDS = many(optional(_RECORD), Tape)
_UNIT: Layout = {"free_us": REAL, "_record": WORDS}

#: What each kind of equipment is called in the file, and what is saved of it.
LAYOUTS: dict[type, tuple[str, Layout]] = {
    DataChannel: (
        "7607",
        {
            "_state": member(_State),
            "_request": member(Request),
            "_unit_address": number(0o777),
            "_length": optional(_COUNT),
            "_position": _COUNT,
            "_first_word_us": REAL,
            "_operation": number(7),
            "_count": number(ADDRESS),
            "_skipping": number(BIT_19),
            "_data": optional(number(WORD)),
            **dict.fromkeys(("_address", "_location"), _PLACE),
            **dict.fromkeys(("_writing", "_record_passed", "_trap_due"), FLAG),
        },
    ),
    TapeDrive: (
        "729",
        {
            **_UNIT,
            "tape": optional(Value(lambda tape: _RECORDS.dump(tape.records), _RECORDS.load)),
            "position": _COUNT,
            "_inches": REAL,
            "_marker": REAL_OR_INFINITY,
            **dict.fromkeys(("high_density", "_binary", "_writing", "_misread"), FLAG),
        },
    ),
    CardReader: ("711", {**_UNIT, "hopper": many(_CARD, deque), "_attended": FLAG, "_run_out": FLAG}),
    CardPunch: ("721", {**_UNIT, "stacker": many(_CARD)}),
    Printer: (
        "716",
        {
            **_UNIT,
            "lines": many(TEXT),
            **dict.fromkeys(("_echoing", "_binary", "_right_half_next", "_right_half"), FLAG),
        },
    ),
    Chronolog: ("Chronolog", {**_UNIT, "_epoch": TIME}),
    DrumChannel: (
        "7289",
        {
            "_fields": table(number(31), Value(WORDS.dump, _load_drum_field)),
            "_selected": optional(member(Request)),
        },
    ),
    ProgramChannel: (
        "7909",
        {
            "_assembly": number(WORD),
            "_transfer": number(3),
            "_sensed": many(number(WORD)),
            **dict.fromkeys(("_address", "_location"), _PLACE),
            **dict.fromkeys(("_counter", "_mode", "_conditions"), number(0o177)),
            **dict.fromkeys(("_running", "_interrupted", "_trapped"), FLAG),
        },
    ),
    FileControl: (
        "7631",
        {
            "_arms": table(row(number(9), number(9)), number(9999)),
            "_operation": number(99),
            "_writing": FLAG,
            "_passed": optional(_COUNT),
            "_format_stream": WORDS,
            **dict.fromkeys(("_module", "_access"), number(9)),
            **dict.fromkeys(("_address", "_error"), number(WORD)),
        },
    ),
    TransmissionControl: (
        "7750",
        {
            "_inward": many(row(_TWELVE_BITS, _TWELVE_BITS), deque),
            "_sequence": _TWELVE_BITS,
            "_message": WORDS,
            **dict.fromkeys(("on_line", "calling", "_writing"), FLAG),
        },
    ),
    Typewriter: (
        "typewriter",
        {
            "number": number(0o777),
            "_printed": TEXT,
            "_owed": _COUNT,
            **dict.fromkeys(("connected", "printer_on", "_pausing", "_escaped"), FLAG),
        },
    ),
}
_KINDS = {name: kind for kind, (name, _) in LAYOUTS.items()}


def _dump(thing: object, **parts: Any) -> dict[str, Any]:
    name, layout = LAYOUTS[type(thing)]
    return {"kind": name, **dump_attributes(thing, layout), **parts}


def _load(thing: object, data: dict[str, Any]) -> None:
    load_attributes(thing, LAYOUTS[type(thing)][1], data)


def dump_equipment(machine: Machine) -> dict[str, Any]:
    schedule, channels = machine._schedule, dict(zip(CHANNELS, machine._channels, strict=False))
    alarms = {_alarm(channel): letter for letter, channel in channels.items()}
    return {
        "channels": {letter: _dump_channel(c) for letter, c in channels.items() if type(c) is not Channel},
        "instruction_us": schedule.instruction_us,
        "due": [[alarms[action], time] for action, time in schedule._due.items()],
    }


def load_equipment(machine: Machine, data: dict[str, Any]) -> None:
    for letter, channel in data["channels"].items():
        _load_channel(machine, letter, channel)
    machine._schedule.instruction_us = REAL.load(data["instruction_us"])
    for letter, time in data["due"]:
        action = _alarm(machine._channels[CHANNELS.index(letter)])
        if not action:
            raise ValueError(f"channel {letter} cannot be waiting")
        machine._schedule.after(number(NEVER).load(time) - machine.clock, action)


def _alarm(channel: Channel) -> Any:
    """The one action that this channel puts on the schedule."""
    if isinstance(channel, DataChannel):
        return channel._wake
    return channel._run if isinstance(channel, ProgramChannel) else None


def _dump_channel(channel: Channel) -> dict[str, Any]:
    if isinstance(channel, DataChannel):
        selected = next((f"{address:o}" for address, u in channel.units.items() if u is channel._unit), None)
        units = {f"{address:o}": _dump(unit) for address, unit in channel.units.items()}
        return _dump(channel, units=units, selected=selected)
    if not isinstance(channel, ProgramChannel):
        return _dump(channel)
    adapter = channel.adapter
    if isinstance(adapter, FileControl):
        return _dump(channel, adapter=_dump(adapter, disks=DISKS.dump(adapter.disks)))
    assert isinstance(adapter, TransmissionControl)
    return _dump(channel, adapter=_dump(adapter, typewriters=[*map(_dump, adapter._typewriters.values())]))


def _load_channel(machine: Machine, letter: str, data: dict[str, Any]) -> None:
    kind = _KINDS[data["kind"]]
    if kind is DataChannel:
        channel = machine._data_channel(letter)
        for address, unit in data["units"].items():
            _load(_unit(machine, channel, int(address, 8), _KINDS[unit["kind"]]), unit)
        if data["selected"]:
            channel._unit = channel.units[int(data["selected"], 8)]
    elif kind is DrumChannel:
        machine.add_drums(letter)
    else:
        _load_adapter(machine, letter, data["adapter"])
    _load(machine._channels[CHANNELS.index(letter)], data)


def _unit(machine: Machine, channel: DataChannel, address: int, kind: type) -> Unit:
    if kind is Chronolog:
        channel.attach(address, Chronolog(machine._cpu, datetime.max))  # its time is about to be loaded
    if type(channel.units[address]) is not kind:
        raise ValueError(f"unit {address:o} is of the wrong kind")
    return channel.units[address]


def _load_adapter(machine: Machine, letter: str, data: dict[str, Any]) -> None:
    if _KINDS[data["kind"]] is TransmissionControl:
        control = machine.add_typewriters(letter)
        _load(control, data)
        for saved in data["typewriters"]:
            typewriter = Typewriter(control, 0)
            _load(typewriter, saved)
            control._typewriters[typewriter.number] = typewriter
        return
    machine.add_disks(letter, DISKS.load(data["disks"]))
    channel = machine._channels[CHANNELS.index(letter)]
    assert isinstance(channel, ProgramChannel) and isinstance(channel.adapter, FileControl)
    _load(channel.adapter, data)
    channel.adapter.resume()
