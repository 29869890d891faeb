"""The sources, decks and listings in one directory, and the compilers that make those that are missing."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from emu7094 import Disks

from ..._disk import text
from ..._disk.filesystem import Entry, FileSystem
from ..._disk.names import FileName, Folder
from ..._disk.sources import READ_COLUMNS, Source, read_source
from ..._errors import Error, FileError
from ..._supervisor import private
from ..._supervisor.private import PrivateCtss
from ..decks import Deck, read_decks
from ..failures import COMPILE_ERROR
from ..mad import Statement
from .fap_listing import FapListing
from .listing import Listing
from .mad_listing import MadListing

_LISTINGS: dict[str, type[Listing]] = {"MAD": MadListing, "FAP": FapListing}
_COMPILED = re.compile(r"^ *LENGTH +\d", re.MULTILINE)
_MOST_WORK = 500_000_000  # instructions to compile one file; ELIZA's main program takes 2 million


class Directory:
    """`user` is an account whose home it is. Nothing is written but on a fork of the disks."""

    def __init__(self, disks: Disks, folder: Folder, user: str | None, now: datetime) -> None:
        self.folder, self.user, self._disks, self._now = folder, user, disks, now
        self._files = FileSystem(disks)
        self._sources: dict[FileName, Source] = {}
        self._compiled: dict[FileName, tuple[Deck, Listing] | None] = {}

    @cached_property
    def entries(self) -> dict[FileName, Entry]:
        return dict(sorted(self._files.directory(self.folder).items()))

    @cached_property
    def sources(self) -> list[FileName]:
        return [name for name in self.entries if name.name2 in _LISTINGS]

    def sources_named(self, name1: str) -> list[FileName]:
        return [source for source in self.sources if source.name1 == name1]

    @cached_property
    def decks(self) -> dict[str, list[Deck]]:
        """By the first name of their file."""
        found = {}
        for name in self.entries:
            with suppress(FileError):
                if name.name2 == "BSS":
                    found[name.name1] = read_decks(name.name1, self.read(name))
        return found

    def read(self, name: FileName) -> list[int]:
        entry, files = self.entries.get(name), self._files
        if entry and entry.records and not entry.target and not entry.is_open:  # spares reading the directory
            return files.contents(entry.first)[: entry.length]
        return files.read(self.folder, name)

    def source(self, name: FileName) -> Source:
        """It has no lines if it cannot be read."""
        if name not in self._sources:
            try:
                found = read_source(self._files, self.folder, name)
                lines = [line[:READ_COLUMNS].rstrip() for line in found.lines]
                self._sources[name] = Source(found.path, lines)
            except FileError:
                self._sources[name] = Source(str(name), [])
        return self._sources[name]

    def written(self, name: FileName) -> list[Statement]:
        return _LISTINGS[name.name2].written(name, lambda file: self.source(file).lines)

    def stored_listing(self, name: FileName) -> Listing | None:
        """What the last compilation with (LIST) left, which may be of some other version."""
        with suppress(FileError):
            return _listing(name, self.read(FileName(name.name1, "BCD")))
        return None

    def compiled(self, name: FileName) -> tuple[Deck, Listing] | None:
        """What a source compiles to today. None if it does not compile."""
        if name not in self._compiled:
            self._compiled[name] = None
            with suppress(Error):
                self._compiled[name] = self._compile(name) if self.user else None
        return self._compiled[name]

    def _compile(self, name: FileName) -> tuple[Deck, Listing] | None:
        ctss = self._ctss.fork()
        printed = ctss.command(f"{name.name2} {name.name1} (list)".lower(), _MOST_WORK)
        if COMPILE_ERROR.search(printed) or not _COMPILED.search(printed):
            return None
        decks = read_decks(name.name1, ctss.files.read(self.folder, FileName(name.name1, "BSS")))
        listing = _listing(name, ctss.files.read(self.folder, FileName(name.name1, "BCD")))
        return (decks[0], listing) if decks else None

    @cached_property
    def _ctss(self) -> PrivateCtss:
        return private.log_in(self._disks, self._now, self.user)


def _listing(source: FileName, words: list[int]) -> Listing:
    return _LISTINGS[source.name2]((text.to_text(words) or "").splitlines())
