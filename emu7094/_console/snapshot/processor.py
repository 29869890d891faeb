"""The processor and core. The debugger's settings belong to the console, and are not saved."""

import ctypes
from typing import Any

from ..._cpu.memory import _FORBIDDEN
from ..._cpu.state import AC_BITS, ADDRESS, CORE_B, NEVER, WORD, Cpu
from .values import FLAG, WORDS, Layout, Value, checked, dump_attributes, load_attributes, many, number


def _fields(names: str, value: Value) -> dict[str, Value]:
    return dict.fromkeys(names.split(), value)


def _integers(values: Any) -> Any:
    return (ctypes.c_int64 * len(values))(*values)  # the processor refuses one of the wrong length


LAYOUT: Layout = {
    "ac": number(AC_BITS),
    "xr": many(number(ADDRESS), _integers),
    "page": many(number(2 * CORE_B, _FORBIDDEN), _integers),
    "core": Value(WORDS.dump, lambda text: _integers(WORDS.load(text))),
    **_fields("mq si keys enabled injected", number(WORD)),
    **_fields("ic relocation lowest highest halted_at resume_at", number(ADDRESS)),
    **_fields("fetch_core data_core", checked(lambda value: value in (0, CORE_B))),
    **_fields("lights switches merged_tags usual_tags", number(0o377)),
    **_fields("command_trap end_of_file tape_check beginning_of_tape end_of_tape busy", number(0xFFFF)),
    **_fields("clock instructions ticks tick_period", number(NEVER // 4)),
    "next_tick": number(NEVER),
    **_fields("ac_sign ac_overflow mq_overflow divide_check io_check", FLAG),
    **_fields("floating_trap transfer_trap select_trap copy_trap nullify", FLAG),
    **_fields("relocation_armed protection_armed relocating user_mode", FLAG),
    **_fields("inhibited held timer_trap waiting halted undefined injecting", FLAG),
}


def dump_processor(cpu: Cpu) -> dict[str, Any]:
    return dump_attributes(cpu, LAYOUT)


def load_processor(cpu: Cpu, data: dict[str, Any]) -> None:
    load_attributes(cpu, LAYOUT, data)
    starts = [(n % 128 << 8) + offset for n, offset in enumerate(cpu.page) if offset != _FORBIDDEN]
    if not all(0 <= start <= 2 * CORE_B - 0o400 for start in starts):
        raise ValueError("a block is mapped outside core")
    if cpu.next_tick != NEVER and (not cpu.tick_period or cpu.next_tick < cpu.clock - 2):
        raise ValueError("the timer is behind the clock")
