"""The two formats of a tape file, as lists of blocks in which None is a tape mark.

P7B is described in frames.py. SIMH's format has a 32-bit little-endian length before and after each
record, which is padded to an even length.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from . import frames

_P7B_MARKS = (b"\x8f", b"\x8f\x0f")  # some images keep the mark's check character
_CARD_IMAGES = (80, 160)  # the only usual records that are not whole words
_END_OF_MEDIUM, _ERASE_GAP, _FLAWED = 0xFFFF_FFFF, 0xFFFF_FFFE, 0x8000_0000
_HALF_GAP = 0xFFFE_FFFF  # two bytes of a gap that a record was written over, and two of the next whole one
_MOST_RECORDS = 250_000  # a full reel had room for the gaps of 38,400
_LONGEST = 0xFF_FFFF


class Block(NamedTuple):
    codes: bytes
    odd: bool
    flawed: bool


class BadImageError(Exception):
    """Its message completes a sentence that begins with the file's name."""


_FOREIGN = "is not a seven-track tape in P7B or SIMH format. Name a tape image"


def parse(image: bytes) -> list[Block | None]:
    """Tell the format from the contents."""
    if not image:
        return []
    try:
        records = list(islice(_simh_records(image), _MOST_RECORDS + 1))
    except BadImageError:
        if not _looks_like_p7b(image):
            raise
        _check_count(frames.count_records(image))
        records = _p7b_records(image)
    _check_count(len(records))
    return _blocks(records)


def _check_count(records: int) -> None:
    if records > _MOST_RECORDS:
        raise BadImageError(
            f"is not a seven-track tape, or has over {_MOST_RECORDS:,} records, the limit. Check its name"
        )


def _looks_like_p7b(image: bytes) -> bool:
    """A SIMH length may have 200 in its first byte too, but is soon repeated or upsets the parity."""
    if not frames.begins_record(image):
        return False
    if image[2:4] != bytes(2):
        return True
    length = int.from_bytes(image[:4], "little")
    return image[:4] not in image[4 + length : 9 + length] and frames.count_odd(image[:6]) == 0


def _p7b_records(image: bytes) -> list[tuple[bytes, bool] | None]:
    records = [None if record in _P7B_MARKS else (record, False) for record in frames.split_records(image)]
    if (last := records[-1]) and len(last[0]) % 6 and len(last[0]) not in _CARD_IMAGES:
        _blocks(records)  # a foreign file is not to be called truncated
        raise BadImageError(f"is truncated: record {len(records)} ends in the middle of a word. Get it again")
    return records


def _simh_records(image: bytes) -> Iterator[tuple[bytes, bool] | None]:
    place = 0
    while place < len(image):
        header, start = image[place : place + 4], place + 4
        value = int.from_bytes(header, "little")
        length = value & ~_FLAWED
        if value == _END_OF_MEDIUM:
            return
        if value == _HALF_GAP:
            place += 2
            continue
        if len(header) == 4 and value in (0, _ERASE_GAP):
            yield from [None] * (value == 0)
            place = start
            continue
        record = image[start : start + length]
        if not place and (length > _LONGEST or len(header) < 4 or not record.isascii()):
            raise BadImageError(_FOREIGN)
        padded = start + length + length % 2
        ends = [end for end in (padded, start + length) if image[end : end + 4] == header]  # s709 never pads
        if len(header) == 4 and ends and record.isascii():
            yield record, bool(value & _FLAWED)
            place = ends[0] + 4
        elif length <= _LONGEST and padded + 4 > len(image):
            raise BadImageError(f"is truncated: the record at byte {place} is cut short. Get it again")
        elif place:
            raise BadImageError(f"is damaged: the record at byte {place} is malformed. Get it again")
        else:
            raise BadImageError(_FOREIGN)


def _blocks(records: list[tuple[bytes, bool] | None]) -> list[Block | None]:
    """Most frames decide a record's parity. Real reels have a few wrong ones; other files have many."""
    blocks: list[Block | None] = []
    wrong = total = 0
    for record in records:
        if record is None:
            blocks.append(None)
            continue
        block, flagged = record
        odd = frames.count_odd(block)
        minority = min(odd, len(block) - odd)
        blocks.append(Block(frames.data(block), odd > minority, flagged or minority > 0))
        wrong, total = wrong + minority, total + len(block)
    if wrong > len(records) // 20 + total // 20 + 1:
        raise BadImageError(_FOREIGN)
    return blocks


def to_p7b(blocks: Iterable[Block | None]) -> bytes:
    image = bytearray()
    for block in blocks:
        image += frames.mark_first(frames.with_parity(block.codes, block.odd)) if block else _P7B_MARKS[0]
        if block and block.flawed:
            image[-1] ^= 0o100
    return bytes(image)


def to_simh(blocks: Iterable[Block | None]) -> bytes:
    image = bytearray()
    for block in blocks:
        if block:
            length = (len(block.codes) | _FLAWED * block.flawed).to_bytes(4, "little")
            padding = bytes(len(block.codes) % 2)
            image += length + frames.with_parity(block.codes, block.odd) + padding + length
        else:
            image += bytes(4)
    return bytes(image)
