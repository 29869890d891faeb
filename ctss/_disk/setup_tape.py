"""The tapes that the stand-alone setup program loads, on which CTSS and restored programs are published.

An item is a header record, its data and a tape mark. One more mark ends the tape. The header has 14 words:
two names, a letter for the kind, the words to a record, and the directory.

T  cards        C  lines, to which it adds the marks     B  any words        I  core from 24, to be SAVED
U  cards that name new directories      L  cards of links       Q  cards of quotas, after which it stops
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from emu7094 import Record, Tape

from .._errors import FileError
from . import text
from .names import FileName, Folder, to_name, to_word

Link = tuple[Folder, FileName]
_KINDS = ("T", "C", "B", "I", "U", "L", "Q")
_HEADER_WORDS, _BINARY_CARD, _LONGEST_RECORD = 14, 28, 432
_BLANKS = to_word("")
_ENTRY, _STATE_WORDS = 0o24, 35  # of a SAVED file: where it starts, and the registers before its core
#: After its core: location 77777, and empty blocks of options and of commands.
_SAVED_END = [0, 0o464763_000002, 0, 0, 0o234644_000174, *[0] * 0o174]


@dataclass
class Directory:
    """What a tape has for one directory. A later item takes the place of an earlier one of its name."""

    files: dict[FileName, list[int]] = field(default_factory=dict)
    links: dict[FileName, Link] = field(default_factory=dict)
    sets_quota: bool = False


def item(
    kind: str, folder: Folder, name: FileName, words: Sequence[int], per_record: int = text.CARD_WORDS
) -> list[Record | None]:
    header = [*name.words, to_word(kind), per_record, *folder.words, *[_BLANKS] * 8]
    data = (words[start : start + per_record] for start in range(0, len(words), per_record))
    return [Record.from_words(header, False), *(Record.from_words(part, kind == "B") for part in data), None]


def write(folder: Folder, files: Mapping[FileName, Sequence[int]], links: Mapping[FileName, Link]) -> Tape:
    """Setup fills a short record out, so a file's records have a length that divides its own."""
    records = []
    for name, words in files.items():
        pieces = text.pieces(words, name.name2)
        if pieces is not None and all(piece.form == "cards" for piece in pieces):
            records += item("T", folder, name, words)
        else:
            size = next(n for n in range(_BINARY_CARD, 0, -1) if len(words) % n == 0)
            records += item("B", folder, name, words, size)
    if links:
        cards = [
            [*name.words, *there.words, *file.words, *[_BLANKS] * 8] for name, (there, file) in links.items()
        ]
        records += item("L", folder, FileName("LINKS", "DAT"), [word for card in cards for word in card])
    return Tape([*records, None])


def read(tape: Tape, source: str) -> dict[Folder, Directory]:
    found: dict[Folder, Directory] = {}
    for header, data in _items(tape, source):
        name, kind = FileName(*map(to_name, header[:2])), to_name(header[2])
        if kind in "UQ":
            for card in _cards(data):
                found.setdefault(Folder(*card[:2]), Directory()).sets_quota |= kind == "Q"
            continue
        directory = found.setdefault(Folder(*map(to_name, header[4:6])), Directory())
        if kind == "L":
            for card in _cards(data):
                directory.files.pop(name := FileName(*card[:2]), None)
                directory.links[name] = Folder(*card[2:4]), FileName(*card[4:])
        else:
            directory.links.pop(name, None)
            directory.files[name] = _file(kind, header[3], data)
    if not found:
        raise FileError(f"{source} has no files on it. Check the name.")
    return found


def _items(tape: Tape, source: str) -> Iterator[tuple[list[int], list[Record]]]:
    """A spare tape mark is passed over, since people join whole tapes end to end."""
    records: list[Record] = []
    for number, record in enumerate(tape.records, 1):
        if record is None:
            if records:
                yield records[0].words, records[1:]
            records = []
        elif record.flawed:
            raise FileError(f"{source} is damaged: record {number} has bad parity. Get the tape again.")
        elif not records and not _is_header(record):
            raise FileError(
                f"{source} is not a CTSS setup tape: record {number} should name a file. "
                "If the tape came in an archive, unpack that first."
            )
        else:
            records.append(record)
    if records:
        raise FileError(f"{source} is cut short, in {' '.join(records[0].text[:12].split())}. Get it again.")


def _is_header(record: Record) -> bool:
    words = record.words
    if record.binary or len(words) != _HEADER_WORDS or (kind := to_name(words[2])) not in _KINDS:
        return False
    return kind not in "TB" or 0 < words[3] <= _LONGEST_RECORD


def _cards(records: Iterable[Record]) -> Iterator[list[str]]:
    """The first six fields of each that is not blank."""
    cards = ([*map(to_name, _fit(record, 6, _BLANKS))] for record in records)
    return filter(any, cards)


def _fit(record: Record, length: int, filler: int) -> list[int]:
    return (record.words + [filler] * length)[:length]


def _file(kind: str, per_record: int, records: list[Record]) -> list[int]:
    if kind == "C":
        return [word for record in records for word in text.marked(record.words)]
    if kind == "I":
        core = [*[0] * _ENTRY, *(word for record in records for word in record.words)]
        return [
            3 << 33 | _STATE_WORDS << 18 | len(core),
            _ENTRY,
            *[0] * (_STATE_WORDS - 1),
            *core,
            *_SAVED_END,
        ]
    return [word for record in records for word in _fit(record, per_record, _BLANKS if kind == "T" else 0)]
