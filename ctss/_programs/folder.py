"""A program on the host: a folder of MAD or FAP sources, perhaps with a make.runcom, or a single source."""

import graphlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from emu7094 import decode_text

from .._disk import text, transfer
from .._disk.names import FileName, from_host_name, is_shortened, plain_word
from .._disk.sources import LANGUAGES, Source
from .._errors import BuildError, FileError
from .._notices import warn
from .._paths import user_path
from .program import INSERTS, Program, is_printout, libraries_loaded

_KINDS = (*LANGUAGES, "RUNCOM", "MADTRN", "LISP", "DATA")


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


def names_under_ctss(paths: Iterable[Path]) -> dict[FileName, Path]:
    named: dict[FileName, Path] = {}
    for path in paths:
        name = from_host_name(path.name)
        if named.setdefault(name, path) != path:
            raise FileError(f"{path} and {named[name]} would both be {name} under CTSS. Rename one.")
    return named


def announce_short_names(paths: Mapping[FileName, str | Path]) -> None:
    for name, path in paths.items():
        if is_shortened(on_host := Path(path).name):
            warn(f"{on_host} is {name} under CTSS, where a name has at most six characters.")


@dataclass(frozen=True)
class ProgramFolder:
    account: str
    #: The name in full, which the account's may be short for. It is the account's if that was chosen.
    name: str
    #: Where it came from, in a message's words.
    origin: str
    program: Program
    paths: list[Path]
    is_account_chosen: bool = False

    @classmethod
    def read(cls, given: Path, account: str | None = None) -> Self:
        path = user_path(given)
        if path.is_file() and _is_make(path):
            return cls.read(_owner(path), account)
        paths = files_of(given)
        root, name = (path, path.name) if path.is_dir() else (path.parent, path.stem)
        program = read_program({file.relative_to(root).as_posix(): file for file in paths})
        chosen = account or plain_word(name)
        return cls(chosen.upper(), account or name, str(path), program, paths, bool(account))

    @property
    def publishes(self) -> set[str]:
        """The libraries that it copies to the common files."""
        return {words[2] for words in self.program.commands if words[0] == "UPDATE" and words[3:4] == ["BSS"]}


def files_of(given: Path) -> list[Path]:
    """The files of a folder, a source with those that it inserts, or a printout."""
    path = user_path(given)
    try:
        if path.is_dir():
            files = list(_program_files(path))
            if not any(_is_make(file) or _kind(file) in LANGUAGES for file in files):
                raise BuildError(f"{given} has no .mad or .fap file, and no make.runcom. Check the name.")
            return files
        if path.is_file() and _kind(path) in LANGUAGES:
            return _with_inserted(path)
        if path.is_file() and is_printout(_text(path)):
            return [path]
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # from Python 3.14, `exists` would hide any other cause
            raise BuildError(
                f"{given} is not a folder, nor a .mad or .fap file, nor a printout with a heading such as "
                "HELLO MAD above each source. Check the name."
            )
        raise BuildError(f"There is no folder or source {given}. Check the name.")
    except FileError as error:
        raise BuildError(str(error)) from None
    except OSError as error:
        raise BuildError(f"Cannot read {given}: {error.strerror}. Check the name.") from None


def read_program(paths: Mapping[str, Path]) -> Program:
    """From each file, by the name that messages give it."""
    try:
        return Program.of((shown, _text(path)) for shown, path in paths.items())
    except FileError as error:
        raise BuildError(str(error)) from None


def programs_in(given: Iterable[Path]) -> list[Program]:
    """To be checked, with each file named as it was given. Only a folder of programs gives more than one."""
    first, *others = (_owner(path) if _is_make(path) else path for path in given)
    if not others and user_path(first).is_dir() and (inner := _folders_beneath(first)):
        return [read_program(_as_given(first, files_of(folder))) for folder in inner]
    paths = {shown: path for one in (first, *others) for shown, path in _as_given(one, files_of(one)).items()}
    paths = {shown: path for path, shown in {path: shown for shown, path in paths.items()}.items()}
    return [read_program({s: path for s, path in paths.items() if not others or _kind(path) != "RUNCOM"})]


def _as_given(given: Path, files: list[Path]) -> dict[str, Path]:
    shown = given if user_path(given).is_dir() else given.parent
    return {(shown / os.path.relpath(file, user_path(shown))).as_posix(): file for file in files}


def sources_beside(given: Iterable[Path]) -> Program:
    """Those in the same folders as these files, as far as they can be read."""
    texts: dict[FileName, Source] = {}
    for folder in {path.parent for path in given if user_path(path).is_file()}:
        for path in sorted(p for p in user_path(folder).iterdir() if _kind(p) in LANGUAGES):
            with suppress(FileError):
                texts |= Program.of({(folder / path.name).as_posix(): _text(path)}).texts
    return Program(texts)


def _text(path: Path) -> str:
    return decode_text(transfer.read_host_file(path))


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
        for match in filter(None, map(INSERTS[kind].match, text.host_lines(_text(path), kind, path.name))):
            if match[2] in beside and beside[match[2]] not in found:
                found.append(beside[match[2]])
    return found


def find_folders(root: Path) -> list[ProgramFolder]:
    """Those beneath `root` that have sources and a make.runcom."""
    return [ProgramFolder.read(folder) for folder in _folders_beneath(root)]


def _folders_beneath(root: Path) -> list[Path]:
    owners = {_owner(path) for path in walk(user_path(root)) if _is_make(path)}
    return [folder for folder in sorted(owners) if any(_kind(path) in LANGUAGES for path in walk(folder))]


def in_build_order(programs: Iterable[ProgramFolder]) -> list[ProgramFolder]:
    """One that publishes a library comes before one that loads it."""
    folders: dict[str, ProgramFolder] = {}
    for folder in programs:
        if (other := folders.setdefault(folder.account, folder)) is not folder:
            raise BuildError(
                f"{other.origin} and {folder.origin} would both be built in the account {folder.account}. "
                "Build each by itself, and give one another account with --user NAME."
            )
    loads = {account: libraries_loaded(folder.program.commands) for account, folder in folders.items()}
    needs = {
        account: [name for name, other in folders.items() if name != account and other.publishes & loaded]
        for account, loaded in loads.items()
    }
    try:
        return [folders[account] for account in graphlib.TopologicalSorter(needs).static_order()]
    except graphlib.CycleError as error:
        names = " and ".join(sorted(set(error.args[1])))
        raise BuildError(f"{names} each load a library that the other publishes. Break the circle.") from None
