"""The listing that `MAD NAME (LIST)` leaves: the source, the storage map, then each statement's words."""

import re
from contextlib import suppress

from ..._disk.names import FileName
from .. import mad
from ..decks import TTR
from .listing import Lines, Listed, Listing, Reader, to_word
from .model import ADDRESS, Function, Mode, Module, Statement, Variable
from .placing import Placed

_MODES = list(Mode)
_HEADING = re.compile(r"0([A-Z]+)\b")
_BEGINS = re.compile(r"PROGRAM BEGINS +([0-7]{5})")
_STORAGE = re.compile(r"(\S+) +([0-7]{5}) ([A ])[CE ](\d)")
_CONSTANT = re.compile(r"([0-7]{5}) ([+-][0-7]{12})")
_WORD = re.compile(r"([0-7]{5}) .{3} ([+-][0-3] [0-7]{5} [0-7] [0-7]{5})")
_CARD, _NUMBER = slice(6, 78), slice(83, 87)
_TRA, _AXT_4 = 0o002000_000000, 0o077400_400000
_LINKAGE = 2  # words at an entry, which call the prologue that copies the arguments' addresses
_EPILOGUE = 4  # words at the end of a function, of which the first is the return cell

_DECLARES = {mode.upper().replace(" ", ""): mode for mode in _MODES[:5]}
_NAME = r"[A-Z][A-Z0-9]*"


class MadListing(Listing):
    def __init__(self, lines: list[str]) -> None:
        super().__init__(lines)
        self._storage: dict[str, tuple[int, bool, Mode]] = {}  # offset, whether an array, mode
        self._begins, section, number = 0, "", ""
        for n, line in enumerate(lines, 1):
            if heading := _HEADING.match(line):
                section = heading[1]
                if begins := _BEGINS.search(line):
                    self._begins = int(begins[1], 8)
            elif section == "VARIABLE":
                for name, offset, array, mode in _STORAGE.findall(line):
                    self._storage[name] = int(offset, 8), array == "A", _MODES[min(int(mode), 4)]
            elif section == "ABSOLUTE":
                self.words |= {int(offset, 8): to_word(word) for offset, word in _CONSTANT.findall(line)}
            elif section == "PROGRAM" and line[1:2].isdigit() and self.statements:
                words = {int(offset, 8): to_word(word) for offset, word in _WORD.findall(line)}
                self.statements[-1].words |= words
                self.words |= words
            elif section == "PROGRAM" and (card := line[_CARD]).strip():
                if line[_NUMBER] != number or not self.statements:
                    self.statements.append(Listed(n, n, card[:10].replace(" ", ""), ""))
                number, statement = line[_NUMBER], self.statements[-1]
                statement.last, statement.text = n, statement.text + card[11:].replace(" ", "")

    @staticmethod
    def written(name: FileName, read: Reader) -> list[mad.Statement]:
        return list(mad.statements(name, read))

    def describe(self, module: Module, placed: Placed, lines: Lines) -> None:
        module.language = "MAD"
        first = self._begins + module.is_main  # a main program's first word calls .SETUP
        code = [[n for n in listed.words if first <= n < placed.deck.length] for listed in self.statements]
        labels: list[str] = []
        for listed, offsets, where in zip(self.statements, code, lines, strict=True):
            labels += [listed.label] if listed.label else []
            if not offsets or not where:
                continue
            starts = [*map(placed.address, self._starts(listed, offsets))]
            span = placed.address(offsets[0]), placed.address(offsets[-1]) + 1
            module.statements.append(Statement(*where, *span, starts))
            if starts:
                module.labels |= dict.fromkeys(labels, starts[0])
                labels = []
        self._describe_functions(module, placed, code)
        self._describe_variables(module, placed)

    def _starts(self, listed: Listed, offsets: list[int]) -> list[int]:
        keyword, rest = mad.divide(listed.text)
        if keyword in ("ENTRYTO", "OTHERWISE"):
            return []
        if keyword == "INTERNALFUNCTION":  # a transfer round it, and then perhaps the whole function
            return offsets[1 + _LINKAGE :][:1] if "=" in rest else []
        if keyword == "ORWHENEVER" and listed.words[offsets[0]] & ~ADDRESS == _TRA:
            return offsets[1:2]  # that transfer ends the clause before
        if keyword == "THROUGH":  # the transfer at the foot of the loop comes back into it
            later = (word for at, word in self.words.items() if at > offsets[-1])
            targets = {word & ADDRESS for word in later if word & ~ADDRESS == _TRA}
            return [offsets[0], *sorted(targets.intersection(offsets[1:]))]
        return offsets[:1]

    def _describe_functions(self, module: Module, placed: Placed, code: list[list[int]]) -> None:
        modes, normal = self._declared_modes()
        unfinished: list[tuple[int, str]] = []  # where each begins, and its heading
        for listed, offsets in zip(self.statements, code, strict=True):
            keyword, rest = mad.divide(listed.text)
            if keyword == "EXTERNALFUNCTION":
                unfinished.append((0, rest))
            elif keyword == "INTERNALFUNCTION" and offsets:
                unfinished.append((offsets[0] + 1, rest))
            if keyword in ("ENTRYTO", "INTERNALFUNCTION"):  # an internal function is called through a TTR
                for word in listed.words.values():
                    if word & ~ADDRESS == TTR:
                        module.entries[rest.partition(".")[0]] = placed.address(word & ADDRESS)
            is_last = keyword == "ENDOFFUNCTION" or (keyword == "INTERNALFUNCTION" and "=" in rest)
            if is_last and unfinished and len(offsets) >= _EPILOGUE:
                start, heading = unfinished.pop()
                names = re.findall(rf"({_NAME})(\.?)", heading.partition("(")[2].partition(")")[0])
                arguments = {name: Mode.FUNCTION if dot else modes.get(name, normal) for name, dot in names}
                cell = max((at for at in offsets if listed.words[at] == _AXT_4), default=offsets[-_EPILOGUE])
                places = placed.address(start), placed.address(offsets[-1]) + 1, placed.address(cell)
                module.functions.append(Function(*places, arguments))

    def _declared_modes(self) -> tuple[dict[str, Mode], Mode]:
        """The storage map leaves arguments out, so their modes come from the declarations."""
        modes: dict[str, Mode] = {}
        normal = Mode.FLOATING
        for keyword, rest in (mad.divide(listed.text) for listed in self.statements):
            if keyword == "NORMALMODEIS":
                normal = _DECLARES.get(mad.divide(rest)[0], normal)
            elif keyword in _DECLARES:
                modes |= dict.fromkeys(re.findall(_NAME, rest), _DECLARES[keyword])
        return modes, normal

    def _describe_variables(self, module: Module, placed: Placed) -> None:
        sizes: dict[str, int] = {}
        vectors: dict[str, int] = {}
        for listed in self.statements:
            keyword, rest = mad.divide(listed.text)
            if keyword == "VECTORVALUES" and (name := re.split(r"[(=]", rest)[0]) in self._storage:
                lowest = min((n for n in listed.words if n != self._begins), default=ADDRESS)
                sizes[name] = max(sizes.get(name, 1), self._storage[name][0] - lowest + 1)
            elif keyword in ("DIMENSION", "PROGRAMCOMMON", "ERASABLE", *_DECLARES):
                for name, last, vector, index in re.findall(
                    rf"({_NAME})\((\d+)(?:,({_NAME})\(?(\d*))?", rest
                ):
                    sizes[name] = max(sizes.get(name, 1), int(last) + 1)
                    with suppress(KeyError):
                        vectors[name] = placed.address(self._storage[vector][0] - int(index or 0))
        for name, (offset, is_array, mode) in self._storage.items():
            size = sizes.get(name) or (self._room_below(offset) if is_array else 1)
            module.variables[name] = Variable(mode, placed.address(offset), size, -1, vectors.get(name))

    def _room_below(self, offset: int) -> int:
        below = [other for other, _, _ in self._storage.values() if other < offset < self._begins]
        return offset - max(below, default=offset - 1)
