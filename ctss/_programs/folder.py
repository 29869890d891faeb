"""A program on the host: a folder of MAD or FAP sources, perhaps with a make.runcom, or a single source."""

import graphlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from emu7094 import decode_text

from .._disk import sources, text, transfer
from .._disk.names import TAPE, FileName, from_host_name, is_shortened, plain_word
from .._disk.sources import LANGUAGES
from .._errors import BuildError, FileError
from .._notices import warn
from .._paths import user_path
from . import mad

MAKE = FileName("MAKE", "RUNCOM")
_KINDS = (*LANGUAGES, "RUNCOM", "MADTRN", "LISP", "DATA")
#: A card that inserts a file: all before the name, and the name.
_INSERTS = {
    "MAD": re.compile(r"(.{10}[^R] *INSERT *FILE +)(\S+)"),
    "FAP": re.compile(r"([^*].{6}INSERT +)(\S+)"),
}


def walk(root: Path) -> Iterator[Path]:
    """The files beneath a folder, in order, but for hidden ones."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _kind(path: Path) -> str:
    return path.suffix[1:].upper()


def _is_make(path: Path) -> bool:
    return path.name.lower() == "make.runcom"


def _owner(make: Path) -> Path:
    return make.parent.parent if make.parent.name.lower() == "runcom" else make.parent


def runcom_commands(lines: Iterable[str]) -> list[list[str]]:
    """The words of each command."""
    return [line.split() for line in lines if line.strip()[:1] not in "$*"]


def libraries_loaded(commands: list[list[str]]) -> set[str]:
    """From the common files."""
    return {name for words in commands for flag, name in pairwise(words) if flag == "(SYS)"}


def inserted_files(name: FileName, cards: list[str]) -> set[FileName]:
    if name.name2 == "MAD":
        return {statement.inserts for statement in mad.own_statements(name, cards) if statement.inserts}
    matches = (_INSERTS["FAP"].match(card) for card in cards if name.name2 == "FAP")
    return {FileName(match[2], "FAP") for match in matches if match}


def names_under_ctss(paths: Iterable[Path]) -> dict[FileName, Path]:
    named: dict[FileName, Path] = {}
    for path in paths:
        name = from_host_name(path.name)
        if named.setdefault(name, path) != path:
            raise FileError(f"{path} and {named[name]} would both be {name} under CTSS. Rename one.")
    return named


def announce_short_names(paths: Mapping[FileName, Path]) -> None:
    for name, path in paths.items():
        if is_shortened(path.name):
            warn(f"{path.name} is {name} under CTSS, where a name has at most six characters.")


@dataclass(frozen=True)
class ProgramFolder:
    account: str
    #: The name in full, which the account's may be short for. It is the account's if that was chosen.
    name: str
    #: Where it came from, in a message's words.
    origin: str
    root: Path
    paths: dict[FileName, Path]
    #: The words of each command in its make.runcom, if it has one.
    commands: list[list[str]]
    is_account_chosen: bool = False

    @classmethod
    def read(cls, given: Path, account: str | None = None) -> Self:
        path = user_path(given)
        try:
            if path.is_dir():
                root, name, paths = path, path.name, names_under_ctss(_program_files(path))
            elif path.is_file() and _is_make(path):
                return cls.read(_owner(path), account)
            elif path.is_file() and _kind(path) in LANGUAGES:
                root, name, paths = path.parent, path.stem, names_under_ctss(_with_inserted(path))
            else:
                with suppress(FileNotFoundError, NotADirectoryError):
                    path.stat()  # from Python 3.14, `exists` would hide any other cause
                    raise BuildError(f"{given} is not a folder, nor a .mad or .fap file. Check the name.")
                raise BuildError(f"There is no folder or source {given}. Check the name.")
            commands = runcom_commands(_lines(paths, MAKE)) if MAKE in paths else []
        except FileError as error:
            raise BuildError(str(error)) from None
        except OSError as error:
            raise BuildError(f"Cannot read {given}: {error.strerror}. Check the name.") from None
        if MAKE not in paths and not any(name.name2 in LANGUAGES for name in paths):
            raise BuildError(f"{given} has no .mad or .fap file, and no make.runcom. Check the name.")
        chosen = account or plain_word(name)
        return cls(chosen.upper(), account or name, str(path), root, paths, commands, bool(account))

    @property
    def publishes(self) -> set[str]:
        """The libraries that it copies to the common files."""
        return {words[2] for words in self.commands if words[0] == "UPDATE" and words[3:4] == ["BSS"]}

    @property
    def loads(self) -> set[str]:
        return libraries_loaded(self.commands)

    @property
    def uses_common_files(self) -> bool:
        return any(words[0] in ("UPDATE", "COMFIL", "COPY") for words in self.commands)

    @property
    def host_names(self) -> dict[FileName, str]:
        return {name: path.relative_to(self.root).as_posix() for name, path in self.paths.items()}

    def files(self) -> dict[FileName, list[int]]:
        """As card images. A file that cannot be made cards is left out if the build does not need it."""
        named = {word for words in self.commands for word in words} | {MAKE.name1, TAPE}
        files, host_names = {}, self.host_names
        for name, shown in host_names.items():
            try:
                lines = sources.lay_out(_lines(self.paths, name), name.name2, shown)
                text.check_lines(lines, shown, text.CARD_COLUMNS)
                files[name] = text.to_cards(lines)
            except FileError as error:
                if name.name1 in named or (MAKE not in self.paths and name.name2 in LANGUAGES):
                    raise BuildError(str(error)) from None
                warn(f"Left out: {error}")
            transfer.check_total(files, self.origin)
        return files


def _program_files(folder: Path) -> Iterator[Path]:
    files = list(walk(folder))
    inner = {_owner(path) for path in files if _is_make(path)} - {folder}  # those are programs of their own
    for path in files:
        is_tape = path.stem.lower() == "tape" and path.suffix
        if (_kind(path) in _KINDS or is_tape) and inner.isdisjoint(path.parents):
            yield path


def _with_inserted(source: Path) -> list[Path]:
    """A source, and those beside it that it inserts."""
    kind = _kind(source)
    beside = {path.stem.upper(): path for path in source.parent.iterdir() if _kind(path) == kind}
    found = [source]
    for path in found:
        for match in filter(None, map(_INSERTS[kind].match, _host_lines(path))):
            if match[2] in beside and beside[match[2]] not in found:
                found.append(beside[match[2]])
    return found


def _host_lines(path: Path) -> list[str]:
    return text.host_lines(decode_text(transfer.read_host_file(path)), _kind(path), path.name)


def _lines(paths: Mapping[FileName, Path], name: FileName) -> list[str]:
    """Where it names a file whose name was shortened, it has the short one."""
    lines = _host_lines(paths[name])
    short = {path.stem.upper(): name.name1 for name, path in paths.items() if is_shortened(path.name)}
    if short and name.name2 == "RUNCOM":
        return [re.sub(r"(?<=\s)\S+", lambda word: short.get(word[0], word[0]), line) for line in lines]
    if short and (insert := _INSERTS.get(name.name2)):
        return [
            m[1] + short[m[2]].ljust(len(m[2])) + line[m.end() :]
            if (m := insert.match(line)) and m[2] in short
            else line
            for line in lines
        ]
    return lines


def find_folders(root: Path) -> list[ProgramFolder]:
    """Those beneath `root` that have sources and a make.runcom."""
    owners = {_owner(path) for path in walk(user_path(root)) if _is_make(path)}
    return [
        ProgramFolder.read(folder)
        for folder in sorted(owners)
        if any(_kind(path) in LANGUAGES for path in walk(folder))
    ]


def in_build_order(programs: Iterable[ProgramFolder]) -> list[ProgramFolder]:
    """One that publishes a library comes before one that loads it."""
    folders: dict[str, ProgramFolder] = {}
    for folder in programs:
        if (other := folders.setdefault(folder.account, folder)) is not folder:
            raise BuildError(
                f"{other.origin} and {folder.origin} would both be built in the account {folder.account}. "
                "Build each by itself, and give one another account with --user NAME."
            )
    needs = {
        account: [
            name for name, other in folders.items() if name != account and other.publishes & folder.loads
        ]
        for account, folder in folders.items()
    }
    try:
        return [folders[account] for account in graphlib.TopologicalSorter(needs).static_order()]
    except graphlib.CycleError as error:
        names = " and ".join(sorted(set(error.args[1])))
        raise BuildError(f"{names} each load a library that the other publishes. Break the circle.") from None
