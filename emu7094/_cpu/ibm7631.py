"""The 7631's registers, and a compiled short cut for nearly all that CTSS asks of it.

That is a seek, or one record, on a track that is at hand. _devices/file_control.py does all else, and puts
each track that it uses at hand.

An order is ten characters: operation (2), access, module, and an address (6) that starts with the track.
"""

import ctypes
from inspect import get_annotations
from typing import Annotated

from .._fields import COUNT, Flag, Word, number, optional
from .table import compiled, read_host, write_host

SEEK, RECORD = 80, 82  # in decimal, as IBM gives them
NO_TRANSFER = -1
#: The table of tracks at hand has so many entries, each of these words. That many keeps apart the first 400
#: tracks of each of CTSS's arms.
ENTRIES = 4800
BLOCK, IS_WRITABLE, WAS_WRITTEN, WORDS, RECORD_ENDS, ENTRY_LENGTH = range(6)


class FileRegisters(ctypes.Structure):
    # The last order
    operation: Annotated[int, number(99)]
    module: Annotated[int, number(9)]
    access: Annotated[int, number(9)]
    address: Word
    error: Word
    # The transfer
    writing: Flag
    passed: Annotated[int, optional(COUNT, NO_TRANSFER)]  # words so far

    # The host's addresses
    arm_tracks: int  # of the track that each arm is on
    at_hand: int  # of the table, or zero
    record: int  # of the words that `find_record` found
    record_length: int


FileRegisters._fields_ = [(name, ctypes.c_int64) for name in get_annotations(FileRegisters)]


def file_registers_at(address: int) -> FileRegisters:
    return FileRegisters.from_address(address)


@compiled
def digit(word: int, n: int) -> int:
    """Zero is sent as 12."""
    return (word >> 30 - 6 * n & 0o17) % 10


@compiled
def two_digits(word: int, n: int) -> int:
    return 10 * digit(word, n) + digit(word, n + 1)


@compiled
def address_in(first: int, second: int) -> int:
    return (first & 0o7777) << 24 | second >> 12


@compiled
def track_in(address: int) -> int:
    return 100 * two_digits(address, 0) + two_digits(address, 2)


@compiled
def _entry(f: FileRegisters, arm: int, track: int) -> int:
    """The host's address of a track's entry, or zero. An arm's number is its module and then its access."""
    block = 10_000 * arm + track
    entry = f.at_hand + 8 * ENTRY_LENGTH * (block % ENTRIES)
    return entry if f.at_hand and read_host(entry, BLOCK) == block else 0


@compiled
def take_order(f: FileRegisters, first: int, second: int) -> int:
    """Gives the operation, or zero if nothing was done. An order for a track at hand cannot be in error."""
    operation, access, module = two_digits(first, 0), digit(first, 2), digit(first, 3)
    arm, address = 10 * module + access, address_in(first, second)
    if operation == SEEK and _entry(f, arm, track_in(address)):
        write_host(f.arm_tracks, arm, track_in(address))
    elif operation == RECORD and _entry(f, arm, read_host(f.arm_tracks, arm)):
        f.operation, f.module, f.access, f.address = operation, module, access, address
    else:
        return 0
    f.error = 0
    return operation


@compiled
def find_record(f: FileRegisters, writing: bool) -> bool:
    """For a transfer that starts now."""
    arm = 10 * f.module + f.access
    entry = _entry(f, arm, read_host(f.arm_tracks, arm))
    if f.operation != RECORD or f.passed != NO_TRANSFER or not entry:
        return False
    if writing and not read_host(entry, IS_WRITABLE):
        return False
    words, ends = read_host(entry, WORDS), read_host(entry, RECORD_ENDS)
    n, start = 0, 2  # after the home address and the record's own
    while read_host(ends, n):
        end = read_host(ends, n)
        if read_host(words, start - 1) == f.address:
            if writing:
                write_host(entry, WAS_WRITTEN, 1)
            f.writing, f.record, f.record_length = writing, words + 8 * start, end - start
            return True
        n, start = n + 1, end + 1
    return False
