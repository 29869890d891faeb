"""Makes the map of a SAVED program from what is on the disks, which it leaves as they are.

The object decks say what is loaded, and where. A source is believed to be a deck's only if the compiler
agrees: by a stored listing that has both, or by compiling it again to the same deck.
"""

import hashlib
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from emu7094 import Disks

from ..._disk.accounts import read as read_accounts
from ..._disk.filesystem import FileSystem
from ..._disk.names import PROBLEM, FileName, Folder
from ..._disk.orders import PORTER
from ..._errors import AccountError, FileError
from ..._host import Host
from ..._notices import progress
from ..._slices import pause
from ..decks import MAIN, SAVED_HEADER, Deck
from .directory import Directory
from .listing import Listing
from .model import ADDRESS, Module, SourceMap
from .placing import Image, Placed

_LIBRARIES = Folder(PROBLEM, "CMFL04")
_SLIP = "SLIP"  # the account in which the kit builds that library
_LOADERS_TABLE = "MOVIE)"  # the library calls for it as for a routine, and the loader supplies it
_SAVED = 3  # the prefix of a SAVED file's first word


def _saved_core(words: Sequence[int], name: FileName) -> Sequence[int]:
    if len(words) <= SAVED_HEADER or words[0] >> 33 != _SAVED:
        raise FileError(f"{name} is not a program that SAVE wrote. Load the program and save it again.")
    return words[SAVED_HEADER : SAVED_HEADER + (words[0] & ADDRESS)]


def map_program(disks: Disks, user: str, program: str, host: Host, only_main: bool = False) -> SourceMap:
    """The map of an account's PROGRAM SAVED. `disks` are clean ones, which nobody else is using."""
    name = FileName(program, "SAVED")
    directories = _directories(disks, host, user, None if only_main else program)
    core = _saved_core(directories[0].read(name), name)
    digest = hashlib.sha256(f"{program} {disks.labels.get('sources')}".encode() + array("q", core).tobytes())
    for directory in directories:
        for file in directory.entries:
            pause()
            with suppress(FileError):
                if file.name2 in ("MAD", "FAP", "BSS"):
                    digest.update(f"{directory.folder}{file}".encode() + array("q", directory.read(file)))
    if kept := host.read_cache(key := f"map {digest.hexdigest()} {only_main}"):
        return SourceMap.from_json(kept.decode())
    if not only_main:  # which is quick, and is wanted in the middle of a conversation
        progress(f"Matching {name} with its sources, on a copy of the system")
    made = _Mapper(core, directories, program).map(only_main)
    host.write_cache(key, made.to_json().encode())
    return made


def map_master_copy(
    disks: Disks, account: str, with_sources: Disks, host: Host, only_main: bool
) -> SourceMap:
    """What visitors are given from an account. Its main program alone takes much less time.

    Visitors may be shown this map, so it draws on no other account's sources but SLIP's.
    """
    name = FileName(account, "SAVED")
    core = _saved_core(FileSystem(disks).read(PORTER, name), name)
    own, *others = _directories(with_sources, host, account, None if only_main else account)
    shared = [directory for directory in others if directory.user == _SLIP or directory.folder == _LIBRARIES]
    return _Mapper(core, [own, *shared], account).map(only_main)


def map_core(disks: Disks, user: str, core: Sequence[int], host: Host) -> SourceMap:
    """The map of a core image that was linked, by whatever means, from one account's decks."""
    return _Mapper(core, _directories(disks, host, user), user.upper()).map()


def _directories(disks: Disks, host: Host, user: str, program: str | None = None) -> list[Directory]:
    """The user's. For a program, also the one that it is linked to, the other accounts', and CMFL04."""
    files = FileSystem(disks)
    accounts = read_accounts(files)
    if user.upper() not in accounts:
        raise AccountError(f"There is no account {user.upper()}. `ctss user list` shows the accounts.")
    own = accounts[user.upper()]
    users = {account.folder: account.name for account in accounts.values()} | {own.folder: own.name}
    folders = [own.folder]
    if program:
        entry = files.directory(own.folder).get(FileName(program, "SAVED"))
        folders += [entry.target[0]] if entry and entry.target else []
        existing = files.folders()
        folders += [f for f in sorted(users) if f in existing and not f.name.startswith("CMFL")]
        folders += [_LIBRARIES]
    return [Directory(disks, folder, users.get(folder), host.now()) for folder in dict.fromkeys(folders)]


@dataclass
class _Mapper:
    core: Sequence[int]
    directories: list[Directory]
    program: str
    _map: SourceMap = field(default_factory=lambda: SourceMap([], {}, []))
    _names: dict[tuple[Folder, FileName], str] = field(default_factory=dict)
    #: Where each deck came from, and the first name of its file.
    _homes: dict[Deck, tuple[Directory, str]] = field(default_factory=dict)

    def map(self, only_main: bool = False) -> SourceMap:
        image, own = Image(self.core), self.directories[0]
        for directory in self.directories:
            pause()
            for name in sorted(directory.decks, key=lambda name: (name != self.program, name)):
                self._homes |= dict.fromkeys(directory.decks[name], (directory, name))
        placed = image.place(self._in_order())
        has_main = any(MAIN in one.deck.entries for one in placed)
        if not has_main or (not only_main and _missing(image, placed)):  # decks may be gone, or made again
            loaded = {
                name for directory, name in (self._homes[one.deck] for one in placed) if directory is own
            }
            for source in own.sources:
                if source.name1 not in loaded and (compiled := own.compiled(source)):
                    self._homes[compiled[0]] = own, source.name1
            placed = image.place(self._in_order())
        for one in placed:
            pause()
            if MAIN in one.deck.entries or not only_main:
                self._map.modules.append(self._module(one))
        self._add_unknown(image, placed)
        return self._map

    def _in_order(self) -> list[Deck]:
        """Of two decks that are alike, the one beside its source is to be preferred."""
        return sorted(self._homes, key=lambda deck: not Directory.sources_named(*self._homes[deck]))

    def _module(self, placed: Placed) -> Module:
        deck, origin, _ = placed
        directory, name = self._homes[deck]
        main_first = sorted(deck.entries.items(), key=lambda entry: entry[0] != MAIN)  # FAP's may have others
        entries = {name if entry == MAIN else entry: origin + at for entry, at in main_first}
        is_alone = len(directory.decks.get(name, ())) <= 1
        module = Module(
            name if is_alone else next(iter(entries), name),
            origin,
            min(origin + deck.length, ADDRESS + 1),
            entries,
            is_main=MAIN in deck.entries,
        )
        named = directory.sources_named(name) if is_alone else []
        is_own = directory is self.directories[0]
        # One of the user's that no source is named for may have been combined with others, and then deleted.
        likely = named or (directory.sources if is_own else [])
        if found := _source_of(deck, directory, named, likely):
            self._describe(module, placed, directory, *found)
        elif named:
            self._describe_as_it_was(module, placed, directory, named[0])
        else:
            module.is_library = not is_own
        return module

    def _describe(
        self, module: Module, placed: Placed, directory: Directory, source: FileName, listing: Listing
    ) -> None:
        module.name, module.file = source.name1, self._file(directory, source)
        matched = listing.matched_with(directory.written(source))
        listing.describe(
            module, placed, [(self._file(directory, w.file), w.line, w.last) if w else None for w in matched]
        )

    def _describe_as_it_was(
        self, module: Module, placed: Placed, directory: Directory, source: FileName
    ) -> None:
        """If the listing is as old as the program, it stands in for the source."""
        listing, shown = directory.stored_listing(source), "by name and disassembly"
        if listing and listing.is_of(placed.deck):
            file = module.file = f"{source.name1.lower()}.bcd"
            self._map.sources[file] = [line[1:].rstrip() for line in listing.lines]
            listing.describe(
                module, placed, [(file, listed.line, listed.last) for listed in listing.statements]
            )
            shown = f"from its listing, {file}"
        self._warn_of_age(directory.source(source).name, shown)

    def _warn_of_age(self, file: str, shown: str) -> None:
        warning = (
            f"{self.program} SAVED is older than its source: {file} has changed since, so that part is shown "
            f"{shown}. Build the program again."
        )
        self._map.warnings += [warning] if warning not in self._map.warnings else []

    def _file(self, directory: Directory, name: FileName) -> str:
        """The name that the map knows a file by: the author's, with the account's if that is taken."""
        if (directory.folder, name) not in self._names:
            source = directory.source(name)
            is_taken = source.name in self._map.sources
            shown = f"{directory.folder.name.lower()}/{source.path}" if is_taken else source.name
            self._names[directory.folder, name], self._map.sources[shown] = shown, source.lines
        return self._names[directory.folder, name]

    def _add_unknown(self, image: Image, placed: list[Placed]) -> None:
        """A routine that no deck accounts for is known by its callers' name for it."""
        missing = _missing(image, placed)
        bounds = sorted({len(self.core), *(one.origin for one in placed), *missing})
        for address, name in missing.items():
            end = next((bound for bound in bounds if bound > address), address + 1)
            self._map.modules.append(Module(name, address, end, {name: address}))
        self._map.modules.sort(key=lambda module: module.address)
        has_main = self._map.main is not None
        for deck, (directory, name1) in self._homes.items():
            is_its_main = MAIN in deck.entries and name1 == self.program and directory is self.directories[0]
            if (is_its_main and not has_main) or not deck.entries.keys().isdisjoint(missing.values()):
                for source in directory.sources_named(name1):
                    self._warn_of_age(directory.source(source).name, "by name and disassembly")
        if not has_main and not self._map.warnings:
            self._map.warnings.append(
                f"No source here compiles to the main program of {self.program} SAVED. It is older than its "
                "source, was made elsewhere, or was saved after it had run. Build the program again."
            )


def _missing(image: Image, placed: list[Placed]) -> dict[int, str]:
    return {
        address: name
        for name, address in sorted(image.calls(placed))
        if name != _LOADERS_TABLE and not any(one.origin <= address < one.end for one in placed)
    }


def _source_of(
    deck: Deck, directory: Directory, named: list[FileName], likely: list[FileName]
) -> tuple[FileName, Listing] | None:
    for source in named:
        listing = directory.stored_listing(source)
        if listing and listing.is_of(deck) and listing.is_from(directory.written(source)):
            return source, listing
    for source in likely:
        if (compiled := directory.compiled(source)) and compiled[0].is_like(deck):
            return source, compiled[1]
    return None
