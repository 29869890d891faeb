"""A program as text: its sources, its data, and perhaps a make.runcom."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Self

from .._disk import sources, text, transfer
from .._disk.names import TAPE, FileName, from_host_name, is_shortened
from .._disk.sources import LANGUAGES, READ_COLUMNS, Fault, Source
from .._errors import BuildError, FileError
from .._findings import Finding, Severity
from . import mad

MAKE = FileName("MAKE", "RUNCOM")
#: The words of each command.
Commands = list[list[str]]
#: A card that inserts a file: all before the name, and the name.
INSERTS = {
    "MAD": re.compile(r"(.{10}[^R] *INSERT *FILE +)(\S+)"),
    "FAP": re.compile(r"([^*].{6}INSERT +)(\S+)"),
}
_MOST_COMMANDS = 10_000
_END = re.compile(r"^.{7} *(END|E'[MN])\b")
_HEADING = re.compile(r"\s*([A-Z0-9]{1,6}) +(MAD|FAP)(?: +[\d/.: -]+(?:PAGE +\d+)?)?")  # a date, or a number


class Program:
    def __init__(self, texts: Mapping[FileName, Source], repeats: Iterable[Finding] = ()) -> None:
        self.texts, self._repeats = dict(texts), list(repeats)

    @classmethod
    def of(cls, texts: Mapping[str, str] | Iterable[tuple[str, str]]) -> Self:
        """From the text of each file, by a name such as hello.mad. A printout gives several sources."""
        found: dict[FileName, Source] = {}
        short, sizes, repeats = {}, {}, []
        for path, content in texts.items() if isinstance(texts, Mapping) else texts:
            for name, source in _sources_in(path, content):
                if (other := found.setdefault(name, source)) is not source and source.start:
                    message = f"{name} is also at {other.path}:{other.start or 1}. Remove or rename one."
                    repeats.append(Finding(path, source.start, 1, "error", message))
                elif other is not source:
                    raise FileError(f"{path} and {other.path} would both be {name} under CTSS. Rename one.")
                if not source.start and is_shortened(source.name):
                    short[PurePosixPath(path).stem.upper()] = name.name1
                sizes[name] = range(len(source.lines) * text.CARD_WORDS)
                transfer.check_total(sizes, "The program")
        return cls({name: _with_short_names(name, source, short) for name, source in found.items()}, repeats)

    @cached_property
    def _punched(self) -> dict[FileName, tuple[list[str], list[Fault]]]:
        return {name: sources.punch(source.lines, name.name2) for name, source in self.texts.items()}

    def cards(self, name: FileName) -> list[str]:
        """Card N is line N of its text. A file that the program lacks has none."""
        return self._punched[name][0] if name in self.texts else []

    def faults(self, name: FileName) -> list[Finding]:
        """What keeps a file from being punched as it was written."""
        cards, faults = self._punched[name]
        found = [self.finding(name, f.line, "error", f.message, column=f.column) for f in faults]
        faulty, room = {fault.line for fault in faults}, text.CARD_COLUMNS
        return found + [
            self.finding(name, line, "error", sources.too_long(card, room), column=room + 1)
            for line, card in enumerate(cards, 1)
            if len(card) > room and line not in faulty and name.name2 not in LANGUAGES
        ]

    @cached_property
    def files(self) -> dict[FileName, list[int]]:
        """As card images. One that has faults is left out, unless the build needs it."""
        return {
            name: text.to_cards(card[: text.CARD_COLUMNS] for card in self.cards(name))
            for name in self.texts
            if self.needs(name) or not self.faults(name)
        }

    @property
    def clashes(self) -> list[Finding]:
        """Sources that cannot be in one directory, or compiled there."""
        twins = (n for n in self.modules if n.name2 == "FAP" and FileName(n.name1, "MAD") in self.modules)
        message = "{0} FAP and {0} MAD would both compile to {0} BSS. Rename one."
        return self._repeats + [self.finding(name, 1, "error", message.format(name.name1)) for name in twins]

    @property
    def errors(self) -> list[Finding]:
        """All that keeps the files that it needs from reaching the compilers as they were written."""
        return self.clashes + [
            fault for name in filter(self.needs, self.texts) for fault in self.faults(name)
        ]

    def needs(self, name: FileName) -> bool:
        return name in self._used or name.name1 in self._named

    @cached_property
    def _named(self) -> set[str]:
        return {word for words in self.commands for word in words} | {MAKE.name1, TAPE}

    @cached_property
    def _used(self) -> set[FileName]:
        return {part for module in self.modules for part in self.parts(module)}

    @cached_property
    def commands(self) -> Commands:
        return self.commands_of(MAKE.name1)

    def commands_of(self, runcom: str, within: tuple[str, ...] = ()) -> Commands:
        """Of a RUNCOM, with the commands of any that it runs in that one's place."""
        found: Commands = []
        for card in self.cards(FileName(runcom[-6:], MAKE.name2)):
            words = card[:READ_COLUMNS].split()
            is_inner = len(words) == 2 and words[0] == "RUNCOM" and words[1] not in (runcom, *within)
            if is_inner and (inner := self.commands_of(words[1], (runcom, *within))):
                found += inner
            elif words and words[0][0] not in "$*":
                found.append(words)
            if len(found) > _MOST_COMMANDS:
                raise BuildError(f"{runcom} RUNCOM has more than {_MOST_COMMANDS:,} commands. Split it.")
        return found

    @cached_property
    def modules(self) -> list[FileName]:
        """The sources that its RUNCOM compiles, or with none, all that no other inserts."""
        if MAKE in self.texts:
            return self.compiled_by(self.commands)
        inserted = self.inserted
        return [name for name in self.texts if name.name2 in LANGUAGES and name not in inserted]

    @property
    def inserted(self) -> set[FileName]:
        """The files that its sources insert."""
        return {file for name in self.texts for file in inserted_files(name, self.cards(name))}

    def compiled_by(self, commands: Commands) -> list[FileName]:
        return [name for name in dict.fromkeys(map(compiled_by, commands)) if name and name in self.texts]

    def parts(self, module: FileName) -> list[FileName]:
        """A source, and those of the program's files that it inserts."""
        found = [module]
        for name in found:
            found += sorted(inserted_files(name, self.cards(name)).intersection(self.texts).difference(found))
        return found

    def lacks(self, name: FileName, card: str) -> set[FileName]:
        """The file that a card inserts, if the program does not have it."""
        return inserted_files(name, [card]).difference(self.texts)

    def finding(
        self,
        name: FileName,
        line: int,
        severity: Severity,
        message: str,
        *,
        last: int = 0,
        word: str = "",
        column: int = 0,
    ) -> Finding:
        """About the cards from `line` to `last`. It points at `word`, if they have it."""
        source, pattern = self.texts[name], rf"(?<![A-Z0-9]){re.escape(word)}(?![A-Z0-9])" if word else r"\S"
        lines = source.lines[line - 1 : max(line, last)]
        places = ((line + n, m.start() + 1) for n, s in enumerate(lines) if (m := re.search(pattern, s)))
        indent = len(lines[0]) - len(lines[0].lstrip()) if lines else 0
        line, column = (line, column) if column else next(places, (line, indent + 1))
        excerpt = tuple(shown[: max(column + 20, 80)].rstrip() for shown in lines)
        return Finding(
            source.path, source.start + line * bool(source.lines) or 1, column, severity, message, excerpt
        )


def _sources_in(path: str, content: str) -> Iterator[tuple[FileName, Source]]:
    """In a printout each source follows a heading, such as ELIZA MAD, which its later pages may repeat."""
    kind = PurePosixPath(path).suffix[1:].upper()
    lines, raw = text.host_lines(content, kind, path), text.at_line_ends(content)
    headings = [] if kind == MAKE.name2 or PurePosixPath(path).stem.lower() == "tape" else _headings(lines)
    before = lines[: headings[0][0] - 1] if headings else lines
    if not headings or (kind in LANGUAGES and any(_END.search(line) for line in before)):  # or else a title
        yield from_host_name(PurePosixPath(path).name), Source(path, before)
    if not headings:
        return
    pages = {start for start, _ in headings}
    starts = [head for n, head in enumerate(headings) if not n or head[1] != headings[n - 1][1]]
    ends = [start for start, _ in starts[1:]] + [len(lines) + 1]
    for (start, name), end in zip(starts, ends, strict=True):
        own = "\n".join("" if n + 1 in pages else raw[n] for n in range(start, end - 1))
        yield name, Source(path, text.host_lines(own, name.name2, path), start)


def _headings(lines: list[str]) -> list[tuple[int, FileName]]:
    """Within a FAP source, TRA FAP is an instruction."""
    written = [(n, line) for n, line in enumerate(lines, 1) if line]
    return [
        (n, FileName(match[1], match[2]))
        for (_, last), (n, line) in pairwise([(0, "END"), *written])
        if (match := _HEADING.fullmatch(line)) and (match.start(1) != 7 or "END" in last.split()[:2])
    ]


def is_printout(content: str) -> bool:
    return bool(_headings(text.host_lines(content)))


def _with_short_names(name: FileName, source: Source, short: Mapping[str, str]) -> Source:
    """Where it names a file whose name was shortened, it has the short one."""
    lines = source.lines
    if short and name.name2 == MAKE.name2:
        lines = [re.sub(r"(?<=\s)\S+", lambda word: short.get(word[0], word[0]), line) for line in lines]
    elif short and (insert := INSERTS.get(name.name2)):
        lines = [
            m[1] + short[m[2]].ljust(len(m[2])) + line[m.end() :]
            if (m := insert.match(line)) and m[2] in short
            else line
            for line in lines
        ]
    return Source(source.path, lines, source.start)


def compiled_by(command: list[str]) -> FileName | None:
    return FileName(command[1][-6:], command[0]) if command[0] in LANGUAGES and command[1:] else None


def libraries_loaded(commands: Commands) -> set[str]:
    """From the common files."""
    words = ([word for word in command if word != "(LIBE)"] for command in commands)
    return {name for command in words for flag, name in pairwise(command) if flag == "(SYS)"}


def uses_common_files(commands: Commands) -> bool:
    return any(words[0] in ("UPDATE", "COMFIL", "COPY") for words in commands)


def inserted_files(name: FileName, cards: list[str]) -> set[FileName]:
    if name.name2 == "MAD":
        return {statement.inserts for statement in mad.own_statements(name, cards) if statement.inserts}
    matches = (INSERTS["FAP"].match(card) for card in cards if name.name2 == "FAP")
    return {FileName(match[2], "FAP") for match in matches if match}
