"""From FILE:LINE, a routine or a label to an address in the program."""

import re
from pathlib import PurePosixPath

from .._disk.names import from_host_name
from .._errors import FileError
from .._programs.maps.model import ADDRESS, Module, SourceMap
from .values import RefusedError, unknown


def file_named(source_map: SourceMap, name: str) -> str:
    """In either case, with or without its suffix, and by its author's name or by its name under CTSS."""
    wanted = name.lower()
    for file in source_map.sources:
        if wanted == file.lower():
            return file
    for file in source_map.sources:
        if wanted in _short_names(file):
            return file
    raise unknown("source file", wanted, source_map.sources)


def _short_names(file: str) -> set[str]:
    path = PurePosixPath(file.lower())
    try:
        name1, name2 = (name.lower() for name in from_host_name(path.name))
    except FileError:
        return {path.name, path.stem}
    return {path.name, path.stem, name1, f"{name1}.{name2}", f"{name1} {name2}"}


def line_named(source_map: SourceMap, text: str, file: str | None) -> tuple[str, int] | None:
    """FILE:LINE, or LINE in the given file. None if the text is neither."""
    if not (match := re.fullmatch(r"(?:(.+?) *: *)?([0-9]{1,9})", text)):
        return None
    file = file_named(source_map, match[1]) if match[1] else file
    if file is None:
        raise RefusedError("There is no source here. Give the file too, as FILE:LINE.")
    if not 1 <= int(match[2]) <= len(source_map.sources[file]):
        raise RefusedError(f"{file} has no line {match[2]}. It has {len(source_map.sources[file])} lines.")
    return file, int(match[2])


def names(source_map: SourceMap) -> set[str]:
    return {name for module in source_map.modules for name in (*module.entries, *module.labels)}


def addresses(source_map: SourceMap, text: str, here: int) -> set[int]:
    """A line with no code stands for the next that has some. An inserted line may be in several modules."""
    if re.fullmatch(r"\*[0-7]{1,5}", text):
        return {int(text[1:], 8)}
    current = source_map.statement_at(here)
    if place := line_named(source_map, text, current.file if current else None):
        file, line = place
        later = [s for s in source_map.statements if s.file == file and s.last >= line and s.starts]
        if not later:
            raise RefusedError(f"{file} has no statement to run at line {line} or after it.")
        first = min(statement.line for statement in later)
        return {statement.starts[0] for statement in later if statement.line == first}
    within, _, name = text.upper().replace(" ", "").rpartition(":")
    return {_named(source_map, within, name, source_map.module_at(here))}


def _named(source_map: SourceMap, within: str, name: str, current: Module | None) -> int:
    modules = source_map.modules
    if within:
        modules = [m for m in modules if within in (m.name, *m.entries)] or [
            m for m in modules if m.file == file_named(source_map, within)
        ]
    is_routine, name = name.endswith("."), name.removesuffix(".")
    modules = sorted(modules, key=lambda module: module is not current)
    if modules[:1] == [current] and current and name in current.labels and not is_routine:
        return current.labels[name]
    for module in modules:
        if name in module.entries:
            return first_statement(module, module.entries[name])
    owners = [module for module in modules if name in module.labels]
    if len(owners) == 1 or any(module.is_main for module in owners):
        return max(owners, key=lambda module: module.is_main).labels[name]
    if owners:
        choices = ", ".join(f"{module.name}:{name}" for module in owners[:8])
        raise RefusedError(f"{len(owners)} routines have the label {name}. Say whose: {choices}.")
    if name == "MAIN" and (main := source_map.main):
        return first_statement(main, next(iter(main.entries.values())))
    raise unknown("routine or label", name, names(source_map))


def first_statement(module: Module, entry: int) -> int:
    """MAD begins a routine with words of its own, and goes round any internal function that follows."""
    if module.language != "MAD":
        return entry & ADDRESS
    function = module.function_at(entry)
    return min(
        (at for at in module.starts if at >= entry and module.function_at(at) == function), default=entry
    )
