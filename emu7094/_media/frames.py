"""Frames of seven-track tape, a byte for each: six bits of data, and parity in 100.

Paul Pierce's P7B format adds 200 to a record's first frame. Column-binary decks are kept in the same way.
"""

import re

_FIRST = 0o200
_RECORD = re.compile(rb"[\x80-\xff][\x00-\x7f]*")
_DATA = bytes(frame & 0o77 for frame in range(256))
_IS_ODD = bytes((frame & 0o177).bit_count() % 2 for frame in range(256))
_WITH_PARITY = [bytes(code | (_IS_ODD[code] ^ odd) << 6 for code in _DATA) for odd in (0, 1)]

# In BCD mode the channel exchanges zones 1 and 3. It writes zero as 12, as a frame needs at least one bit.
_EXCHANGED = bytes(code ^ (code & 0o20) << 1 for code in _DATA)
_TO_TAPE = _EXCHANGED.replace(b"\0", b"\12")
_TO_CORE = _EXCHANGED.replace(b"\12", b"\0")


def data(frames: bytes) -> bytes:
    return frames.translate(_DATA)


def count_odd(frames: bytes) -> int:
    return frames.translate(_IS_ODD).count(1)


def with_parity(codes: bytes, odd: bool) -> bytes:
    return codes.translate(_WITH_PARITY[odd])


def bcd_to_tape(codes: bytes) -> bytes:
    return codes.translate(_TO_TAPE)


def bcd_to_core(codes: bytes) -> bytes:
    return codes.translate(_TO_CORE)


def begins_record(image: bytes) -> bool:
    return bool(image and image[0] & _FIRST)


def count_records(image: bytes) -> int:
    return len(image.translate(None, bytes(range(_FIRST))))


def split_records(image: bytes) -> list[bytes]:
    return _RECORD.findall(image)


def mark_first(frames: bytes) -> bytes:
    return bytes([frames[0] | _FIRST]) + frames[1:]
