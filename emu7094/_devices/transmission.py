"""The 7750 programmed transmission control, running CTSS's program, with Model 37 Teletypes on its lines.

Messages are 12-bit characters, three to a word. To the 7094: a sequence number, pairs of line and
character, and 3777. From it: a line, a count, and that many characters. No manual was at hand: the
format is what CTSS's supervisor sends and expects. The 1050 and the high-speed lines are not modelled.
"""

import re
from array import array
from collections import deque
from collections.abc import Sequence

from .._cpu.state import WORD
from .adapter import Adapter, Words

LINES = range(4, 63)
#: A typewriter with more than this many characters unread stops telling the 7094 that it has printed them.
BACKLOG = 8192

_LINE, _RESET, _END = 0o2000, 0o3000, 0o3777
_DIAL, _END_OF_ID, _INTERRUPT, _QUIT, _HANG_UP, _COMPLETED = 0o2001, 0o2002, 0o2003, 0o2004, 0o2005, 0o3000
_MODEL_37 = 7
_PAIRS_PER_MESSAGE = 73
_LARGEST_COMPLETION = 31
_BREAK = 0o1000  # a pause this long drops the line
_PRINTER_OFF, _PRINTER_ON = "\x1b:", "\x1b;"
_ESCAPE = re.compile("\x1b.", re.DOTALL)


def _line_code(character: str) -> int:
    """ASCII with even parity, inverted."""
    code = ord(character) & 0o177
    return ~(code | code.bit_count() % 2 << 7) & 0o377


class Typewriter:
    """One call on one line. Lines end with a line feed, both ways."""

    def __init__(self, control: "TransmissionControl", number: int) -> None:
        self.number = number
        self.connected = True
        #: Off while the guest asks for a password. The guest never echoes, so heed this when you do.
        self.printer_on = True
        self._control = control
        self._printed = ""
        self._owed = 0  # characters printed but not yet reported
        self._pausing = self._escaped = False

    @property
    def has_printed(self) -> bool:
        return bool(self._printed)

    def read(self) -> str:
        """What has been printed since the last call."""
        printed, self._printed = self._printed, ""
        self._complete()
        return printed

    def type(self, text: str) -> None:
        self._send(*map(_line_code, text))

    def interrupt(self) -> None:
        self._send(_INTERRUPT)

    def quit(self) -> None:
        self._send(_QUIT)

    def hang_up(self) -> None:
        self._send(_HANG_UP)
        self.connected = False

    def _send(self, *characters: int) -> None:
        if self.connected:
            self._control._queue(self.number, characters)

    def _complete(self) -> None:
        if self._owed and len(self._printed) <= BACKLOG:
            whole, rest = divmod(self._owed, _LARGEST_COMPLETION)
            self._owed = 0
            self._send(*(_COMPLETED + n for n in [_LARGEST_COMPLETION] * whole + [rest] if n))

    def _print(self, characters: list[int]) -> None:
        text, dropped = ["\x1b"] if self._escaped else [], False
        for character in characters:
            if self._pausing:
                self._pausing = False
                dropped |= character == _BREAK
            elif character == _END:
                self._pausing = True
            elif 0 < character < 0o3770:
                text.append(chr(~character >> 1 & 0o177))
        printed = _ESCAPE.sub(self._obey, "".join(text))
        self._escaped = printed.endswith("\x1b")
        self._printed += printed.removesuffix("\x1b")
        self._owed += len(characters)
        self._complete()
        if dropped:
            self.hang_up()

    def _obey(self, escape: re.Match[str]) -> str:
        """The other escapes change the ribbon's colour."""
        if escape[0] in (_PRINTER_OFF, _PRINTER_ON):
            self.printer_on = escape[0] == _PRINTER_ON
        return ""


class TransmissionControl(Adapter):
    def __init__(self) -> None:
        self.on_line = False
        self._typewriters: dict[int, Typewriter] = {}
        self._inward: deque[tuple[int, int]] = deque()
        self._sequence = 0
        self._message = array("q")
        self._writing = False

    def dial(self, number: int) -> Typewriter:
        """Call in on a line. It identifies itself by its number."""
        typewriter = self._typewriters[number] = Typewriter(self, number)
        identity = (~ord(digit) & 0o177 for digit in f"{number:03}")
        typewriter._send(_DIAL, _MODEL_37, *identity, _END_OF_ID)
        return typewriter

    def _queue(self, number: int, characters: Sequence[int]) -> None:
        self._inward.extend((_LINE + number, character) for character in characters)
        self.calling = self.on_line and bool(self._inward)
        self.signal(0)

    def begin(self, writing: bool) -> None:
        self._writing, self._message = writing, array("q")
        if not writing:
            characters = [self._sequence]
            self._sequence = (self._sequence + 1) % 2048
            for _ in range(min(len(self._inward), _PAIRS_PER_MESSAGE)):
                characters += self._inward.popleft()
            characters += [_END] * (3 - len(characters) % 3)
            triples = zip(characters[::3], characters[1::3], characters[2::3], strict=True)
            self._message.extend(a << 24 | b << 12 | c for a, b, c in triples)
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
        line, count, *characters = (c for w in self._message for c in (w >> 24, w >> 12 & 0o7777, w & 0o7777))
        typewriter = self._typewriters.get(line & 0o777)
        if line & _RESET == _RESET:
            self._forget_completions(line & 0o777)
        elif typewriter and typewriter.connected:
            typewriter._print(characters[:count])

    def _forget_completions(self, number: int) -> None:
        if typewriter := self._typewriters.get(number):
            typewriter._owed = 0
        self._inward = deque(
            pair for pair in self._inward if pair[0] != _LINE + number or pair[1] < _COMPLETED
        )
        self.calling = self.on_line and bool(self._inward)
