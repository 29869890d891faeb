"""Serves what RQUEST has queued, with CTSS's disk editor, DSKEDT. It needs a machine, so it is given a copy.

It writes tapes for the off-line machines: A3 for the printer, B4 for the punch with a card on B2 to name each
deck, and B1 to be carried to another CTSS.
"""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from emu7094 import Disks, Record, Tape, listing

from .._disk import text
from .._disk.filesystem import HEADER, PRIVATE, PROTECTED, TEMPORARY, FileSystem
from .._disk.names import FileName, Folder, to_name
from .._errors import FileError
from .boot import Operator

REQUESTS = FileName("OUTPUT", "RQUEST")
_OUT_OF_SIGHT = FileName("OUTPUT", "(WAIT)")
_AS_TEXT = ("PRINT", "PRNDEL", "SSPRNT", "SSPRDL", "DPUNCH", "DPUDEL")
_FLIP_CARDS = 6  # before each deck; their holes spell its owner's name, to be read by eye
_CARD_FRAMES = 160


@dataclass(frozen=True)
class Deck:
    request: str  # DPUNCH, BPUNCH or 7PUNCH
    name: FileName
    #: Lines of text for DPUNCH. The others are in column binary, two frames to a column.
    cards: str | Tape


@dataclass(frozen=True)
class Batch:
    requests: list[int]  # the words of OUTPUT RQUEST that were served
    log: list[str]  # each request, and any complaint about it
    pages: str
    decks: list[Deck]
    carry: Tape | None
    #: The text of files in both cases that were printed or punched as capitals, which garbles them.
    documents: dict[FileName, str]
    #: The files that were to be deleted, as they were.
    deleted: dict[FileName, list[int]]


def serve(disks: Disks, program: Tape, folder: Folder, now: datetime) -> Batch:
    """One directory's requests. The disks must be clean, and are not changed."""
    before, after = FileSystem(disks), FileSystem(disks.fork())
    requests = before.read(folder, REQUESTS)
    for other in after.folders().keys() - {folder}:
        _hide_requests(after, other)
    tapes = {drive: Tape() for drive in ("A3", "B1", "B2", "B4")}
    operator = Operator(after.disks, now)
    operator.edit_disks(program, tapes)
    return Batch(
        requests,
        [line.strip() for line in operator.printed if line[:6].isspace() and "SWT 4" not in line][:-1],
        "".join(f"{line}\n" for line in listing(tapes["A3"])),
        list(_decks(tapes["B2"], tapes["B4"])),
        tapes["B1"] if tapes["B1"].records else None,
        dict(_documents(before, folder, requests)),
        _deleted(before, after, folder, requests),
    )


def _hide_requests(files: FileSystem, folder: Folder) -> None:
    if REQUESTS in files.directory(folder) and (directory := files.folder(folder)):
        words = files.contents(directory.first)
        for start in range(HEADER, len(words), 7):
            if tuple(words[start : start + 2]) == REQUESTS.words:
                words[start : start + 2] = _OUT_OF_SIGHT.words
        files.overwrite_chain(directory.first, words)


def _decks(names: Tape, punch: Tape) -> Iterator[Deck]:
    decks = (list(filter(None, run)) for is_deck, run in groupby(punch.records, bool) if is_deck)
    for card, deck in zip(filter(None, names.records[1:]), decks, strict=False):
        request, name = to_name(card.words[0]), FileName(*map(to_name, card.words[5:7]))
        if (cards := deck[_FLIP_CARDS:]) and request == "DPUNCH":
            yield Deck(request, name, "".join(f"{card.text.rstrip()}\n" for card in cards))
        elif cards:
            frames = (card.characters.ljust(_CARD_FRAMES, b"\0")[:_CARD_FRAMES] for card in cards)
            yield Deck(request, name, Tape(Record(columns, binary=True) for columns in frames))


def _named(requests: list[int], kinds: Container[str]) -> set[FileName]:
    cards = (card[6:72].split() for card in text.from_cards(requests) if card[:6].strip() in kinds)
    return {FileName(*pair) for words in cards for pair in zip(words[::2], words[1::2], strict=False)}


def _documents(files: FileSystem, folder: Folder, requests: list[int]) -> Iterator[tuple[FileName, str]]:
    for name in sorted(_named(requests, _AS_TEXT)):
        with suppress(FileError):
            words = files.read(folder, name)
            forms = {piece.form for piece in text.pieces(words, name.name2) or []}
            if forms not in ({"cards"}, {"lines"}) and (content := text.to_text(words, name.name2)):
                yield name, content


def _deleted(
    before: FileSystem, after: FileSystem, folder: Folder, requests: list[int]
) -> dict[FileName, list[int]]:
    """PRNDEL and its fellows make a file temporary. DELETE never closes its file, so it leaves no trace."""
    named, left = _named(requests, ("DELETE",)), after.directory(folder)
    return {
        name: before.read(folder, name)
        for name, entry in before.directory(folder).items()
        if name != REQUESTS
        and entry.device in (1, 2)
        and not entry.mode & (TEMPORARY | PRIVATE | PROTECTED)
        and (name in named or name not in left or left[name].mode & TEMPORARY)
    }
