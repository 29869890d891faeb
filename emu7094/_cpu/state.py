"""Everything the processor remembers, core included, as one block of 64-bit integers.

Compiled code and Python share the block, and its bytes are the processor's snapshot.
"""

import ctypes
from enum import IntEnum
from typing import Annotated, get_args, get_type_hints

WORD = 0o777777_777777
SIGN = 0o400000_000000  # also P, where the accumulator holds it
MAGNITUDE = 0o377777_777777  # bits 1-35
AC_BITS = 0o1_777777_777777  # Q, P, 1-35
ADDRESS = 0o77777
DECREMENT = ADDRESS << 18
TAG = 0o700000
PREFIX = 0o700000_000000
RIGHT_HALF = 0o777777
CORE_B = 0o100000  # where the second core starts in `Cpu.core`
NEVER = 1 << 62  # later than any reading of the clock

WATCHES = 16
TRACE_LENGTH = 1024


class Request(IntEnum):
    """Why compiled code came back to Python early. Most are work for a channel."""

    NONE = 0
    RDS = 1
    WRS = 2
    BSR = 3
    BSF = 4
    WEF = 5
    REW = 6
    RUN = 7
    SDN = 8
    RCH = 9
    LCH = 10
    SCH = 11
    SCD = 12
    RESET = 13
    SENSE = 14
    BREAKPOINT = 15
    WATCHPOINT = 16


class Cpu(ctypes.Structure):
    """The registers. A flag is 0 or 1; a per-channel field has a bit for each, with A lowest."""

    # What a programmer sees
    ic: int
    ac: int  # Q, P, 1-35
    ac_sign: int
    mq: int
    si: int
    xr: Annotated[list[int], 8]  # by tag; 0 stays zero
    ac_overflow: int
    mq_overflow: int
    divide_check: int
    io_check: int
    lights: int  # bit n is sense light n
    switches: int  # bit n is sense switch n
    keys: int

    # Modes
    merged_tags: int  # a bit for each tag that names several registers: none with seven registers
    floating_trap: int
    transfer_trap: int
    select_trap: int
    copy_trap: int
    nullify: int
    usual_tags: int  # `merged_tags`, put aside while `nullify` sends every tag the slow way

    # The CTSS changes
    fetch_core: int  # 0 or CORE_B
    data_core: int
    relocation: int
    lowest: int
    highest: int
    relocation_armed: int
    protection_armed: int
    relocating: int
    user_mode: int

    # Traps from outside the program, and the channels' indicators
    enabled: int
    inhibited: int
    held: int  # the next instruction must run before any trap
    timer_trap: int
    command_trap: int
    end_of_file: int
    tape_check: int
    beginning_of_tape: int
    end_of_tape: int
    busy: int

    # Time, in instruction times
    clock: int
    instructions: int
    ticks: int
    tick_period: int
    next_tick: int

    # Running and stopping
    left: int  # instructions left in this slice, with the one that is running
    unused: int  # what was left when an instruction ended the slice
    deadline: int
    limit: int
    waiting: int  # nothing will change until a trap or a channel changes it
    skip_waits: int
    halted: int
    undefined: int  # the halt was for want of such an instruction
    halted_at: int
    resume_at: int
    injecting: int  # the next instruction is `injected`, from XEC or a trap cell
    injected: int
    request: int
    request_channel: int
    request_address: int

    page: Annotated[list[int], 256]  # see memory.py
    core: Annotated[list[int], 2 * CORE_B]

    # The debugger's
    debugging: int
    stopped_at: int  # the value of `instructions` at the last breakpoint, so that a run can leave it
    breakpoints: Annotated[list[int], 2 * CORE_B // 32]  # a bit a word
    watch_count: int
    watched: Annotated[list[int], WATCHES]
    watched_value: Annotated[list[int], WATCHES]
    traced: int
    trace: Annotated[list[int], 5 * TRACE_LENGTH]  # XR4, 2, 1 and place; instruction; AC; MQ; SI


#: Each field's length; None for a single integer.
FIELDS: dict[str, int | None] = {
    name: get_args(hint)[1] if get_args(hint) else None
    for name, hint in get_type_hints(Cpu, include_extras=True).items()
}
Cpu._fields_ = [(name, ctypes.c_int64 * n if n else ctypes.c_int64) for name, n in FIELDS.items()]
