"""The 7750 programmed transmission control, running CTSS's program. It joins typewriters to a 7909.

Messages are 12-bit characters, three to a word. To the 7094: a sequence number, pairs of line and
character, and 3777. From it: a line, a count, and that many characters. No manual was at hand: the
format is what CTSS's supervisor sends and expects. The high-speed lines are not modelled.
"""

from array import array
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from typing import Annotated

from .._cpu.state import WORD
from .._errors import Error
from .._fields import Flag, WordArray, many, row
from .._state import part
from .adapter import Adapter
from .device import Words
from .typewriter import COMPLETED, END, TWELVE_BITS, Ibm1050, Typewriter

LINES = range(4, 63)

_LINE, _RESET = 0o2000, 0o3000
_PAIRS_PER_MESSAGE = 73
_MODELS = {kind.model: kind for kind in (Typewriter, Ibm1050)}
_LIST = many(part(Typewriter), lambda typewriters: {each.number: each for each in typewriters})
_TYPEWRITERS = replace(_LIST, dump=lambda by_number: _LIST.dump(by_number.values()))


class TransmissionControl(Adapter, kind="7750"):
    on_line: Flag = False
    _typewriters: Annotated[dict[int, Typewriter], _TYPEWRITERS]
    _inward: Annotated[deque[tuple[int, int]], many(row(TWELVE_BITS, TWELVE_BITS), deque)]
    _sequence: Annotated[int, TWELVE_BITS] = 0
    _message: WordArray
    _writing: Flag = False

    def _loaded(self) -> None:
        for typewriter in self._typewriters.values():
            typewriter._control = self

    def _describe(self) -> str:
        lines = " ".join(
            str(n) for n, typewriter in sorted(self._typewriters.items()) if typewriter.connected
        )
        return f"7750; lines in use: {lines or 'none'}"

    def _alarms_ns(self) -> list[int]:
        return [typewriter._next_ns for typewriter in self._typewriters.values() if typewriter._unprinted]

    def _catch_up(self, now_ns: int) -> None:
        for typewriter in self._typewriters.values():
            typewriter._catch_up(now_ns)

    def dial(self, number: int, model: str = "37") -> Typewriter:
        """Call in on a line, from a Model 37 Teletype or an IBM 1050. It identifies itself by its number."""
        if model not in _MODELS:
            raise Error(f"There is no typewriter of model {model!r}. Give {' or '.join(map(repr, _MODELS))}.")
        typewriter = self._typewriters[number] = _MODELS[model](self, number)
        typewriter._dial()
        return typewriter

    def _queue(self, number: int, characters: Sequence[int]) -> None:
        self._inward.extend(zip(repeat(_LINE + number), characters))
        self.calling = self.on_line and bool(self._inward)
        self._signal()

    def begin(self, writing: bool) -> None:
        self._writing, self._message = writing, array("q")
        if not writing:
            characters = [self._sequence]
            self._sequence = (self._sequence + 1) % 2048
            for _ in range(min(len(self._inward), _PAIRS_PER_MESSAGE)):
                characters += self._inward.popleft()
            characters += [END] * (3 - len(characters) % 3)
            triples = zip(characters[::3], characters[1::3], characters[2::3], strict=True)
            self._message.fromlist([a << 24 | b << 12 | c for a, b, c in triples])
            self.calling = bool(self._inward)

    def read(self, count: int) -> Words:
        words, self._message = self._message[:count], self._message[count:]
        return words

    def write(self, words: memoryview) -> None:
        self._message.extend(words)

    def end(self) -> None:
        if not self._writing or not self._message:
            return
        if self._message[0] == WORD:
            self.on_line, self.calling = True, bool(self._inward)
            return
        line, count, *characters = [c for w in self._message for c in (w >> 24, w >> 12 & 0o7777, w & 0o7777)]
        typewriter = self._typewriters.get(line & 0o777)
        if line & _RESET == _RESET:
            self._reset_line(line & 0o777)
        elif typewriter and typewriter.connected:
            typewriter._receive(characters[:count], self._now_ns())

    def _reset_line(self, number: int) -> None:
        if typewriter := self._typewriters.get(number):
            typewriter._owed = 0
            typewriter._unprinted.clear()
        self._inward = deque(
            pair for pair in self._inward if pair[0] != _LINE + number or pair[1] < COMPLETED
        )
        self.calling = self.on_line and bool(self._inward)
