"""Reads files of cases. A case has a name and one or more trials, each a state before and a state after."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .._cpu.state import ADDRESS
from .._errors import Error
from .notation import State, notation_of, parse_name

FORMAT = 1
FOLDER = Path(__file__).with_name("cases")
MARKS = ("ctss", "disputed", "unsettled")
_START = 0o100
_COUNTS = {"steps": 1, "ticks": 0}  # settings of the trial itself, and their defaults


@dataclass(frozen=True)
class Trial:
    line: int
    before: State
    after: State  # only what changes
    ignored: frozenset[str | int] = frozenset()
    steps: int = 1
    ticks: int = 0  # of the interval timer, before the first step


@dataclass(frozen=True)
class Case:
    name: str
    group: str
    file: Path
    marks: tuple[str, ...]
    trials: list[Trial] = field(default_factory=list)


def read_cases(folder: Path = FOLDER) -> list[Case]:
    files = sorted(folder.glob("*.txt"))
    if not files:
        raise Error(f"There are no case files (*.txt) in {folder}. Name a folder that --export has filled.")
    return [case for file in files for case in read_file(file)]


def read_file(file: Path) -> list[Case]:
    try:
        text = file.read_text(encoding="utf-8")
    except (OSError, UnicodeError) as error:
        raise Error(f"Cannot read {file}: {error}. A case file is UTF-8 text.") from None
    lines = _logical_lines(text)
    if next(lines, (0, ""))[1] != f"format {FORMAT}":
        raise Error(f"{file} is not a case file that this version reads. One begins with 'format {FORMAT}'.")
    reader = _Reader(file)
    for number, line in lines:
        try:
            reader.take(number, line)
        except ValueError as error:
            raise Error(f"{file}, line {number}: {error}.") from None
    for case in reader.cases:
        if not case.trials:
            raise Error(f"{file}: {case.name!r} has no trial. Put an indented 'BEFORE -> AFTER' under it.")
    return reader.cases


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments and blank lines. A line that starts with an arrow ends the line before."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].rstrip()
        if lines and line.lstrip().startswith("->"):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        elif line:
            lines.append((number, line))
    return iter(lines)


class _Reader:
    def __init__(self, file: Path) -> None:
        self.cases: list[Case] = []
        self._file = file
        self._group = file.stem
        self._given: State = {}
        self._defined: dict[str, list[str]] = {}

    def take(self, number: int, line: str) -> None:
        keyword, _, rest = line.partition(" ")
        if line[0].isspace():
            if not self.cases:
                raise ValueError("this trial belongs to no case. Put a name above it, not indented")
            self.cases[-1].trials.append(self._trial(number, line))
        elif keyword == "group":
            self._group = rest
        elif keyword == "given":
            self._given = _state(self._items(rest))
        elif keyword == "define":
            name, _, items = rest.partition(" ")
            self._defined[name] = self._items(items)
        else:
            self.cases.append(self._case(line))

    def _items(self, text: str) -> list[str]:
        items = []
        for item in text.split():
            if item[0] == "@" and item not in self._defined:
                raise ValueError(f"{item} is not defined. Put 'define {item} ...' above it")
            items += self._defined.get(item, [item])
        return items

    def _case(self, line: str) -> Case:
        marks = tuple(re.findall(r" \[(.*?)\]", line))
        for mark in marks:
            if mark not in MARKS:
                raise ValueError(f"[{mark}] is not a mark. Use {', '.join(MARKS)}")
        return Case(line.partition(" [")[0], self._group, self._file, marks)

    def _trial(self, number: int, line: str) -> Trial:
        if line.count("->") != 1:
            raise ValueError("a trial needs one arrow. Write BEFORE -> AFTER")
        left, right = map(self._items, line.split("->"))
        counts = {name: _take_count(left, name, default) for name, default in _COUNTS.items()}
        before: State = {"ic": _START} | self._given | _state(item for item in left if "=" in item)
        for n, word in enumerate(item for item in left if "=" not in item):
            place = before.get("fetch_core", 0) | before["ic"] + n & ADDRESS
            before[place] = _setting(f"{place & ADDRESS:o}={word}")[1]
        after: State = {"ic": before["ic"] + counts["steps"] & ADDRESS}
        after |= _state(item for item in right if not item.endswith("=?"))
        ignored = frozenset(_name(item[:-2]) for item in right if item.endswith("=?"))
        return Trial(number, before, after, ignored, **counts)


def _take_count(items: list[str], name: str, default: int) -> int:
    for item in items:
        if item.startswith(f"{name}="):
            if not re.fullmatch(f"{name}=[0-9]{{1,4}}", item):
                raise ValueError(f"cannot read {item!r}. Give a decimal count below 10000")
            items.remove(item)
            return int(item.partition("=")[2])
    return default


def _state(items: Iterable[str]) -> State:
    return dict(map(_setting, items))


def _name(text: str) -> str | int:
    try:
        return parse_name(text)
    except ValueError as error:
        raise ValueError(f"cannot read {text!r}. Give {error}") from None


def _setting(item: str) -> tuple[str | int, int]:
    text, _, value = item.partition("=")
    name = _name(text)
    try:
        return name, notation_of(name).parse(value)
    except ValueError as error:
        raise ValueError(f"cannot read {item!r}. Give {error}") from None
