"""The typewriters on the 7750's lines: the Model 37 Teletype and the IBM 1050.

No manual was at hand. The codes are what CTSS's adapter ADPI sends and expects, by its tables TACHAR and
T2CHAR. A character from the 7094 has a start bit at its right.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from .._errors import Error
from .._fields import TEXT, Count, Flag, Nanoseconds, many, number
from .._state import State, part
from .adapter import Adapter

if TYPE_CHECKING:
    from .transmission import TransmissionControl

END, COMPLETED = 0o3777, 0o3000
TWELVE_BITS = number(0o7777)
_DIAL, _END_OF_ID, _INTERRUPT, _QUIT, _HANG_UP = range(0o2001, 0o2006)
_LARGEST_COMPLETION = 31
_BREAK = 0o1000  # a pause this long drops the line
_PRINTER_OFF, _PRINTER_ON = "\x1b:", "\x1b;"
_ASCII = [~(code | code.bit_count() % 2 << 7) & 0o377 for code in range(0o200)]  # even parity, inverted
_ESCAPE = re.compile("\x1b.", re.DOTALL)


class Typewriter(State, kind="typewriter"):
    """One call on one line. Lines end with a line feed, both ways."""

    model = "37"
    _DEVICE = 7  # CTSS's number for the model
    _BITS = 10  # in a character, with its start and stop

    number: Annotated[int, number(0o777)]
    connected: Flag = True
    #: Off while the guest asks for a password. The guest never echoes, so heed this when you do.
    printer_on: Flag = True
    _control: Annotated["TransmissionControl", replace(part(Adapter), saved=False, compared=False)]
    _printed: Annotated[str, replace(TEXT, compared=False)] = ""  # and not yet read: the guest cannot tell
    _unprinted: Annotated[deque[int], many(TWELVE_BITS, deque)]  # with authentic timing
    _bit_ns: Nanoseconds = 10**9 // 150  # a Model 37 prints 15 characters a second
    _next_ns: Nanoseconds = 0  # when the first of those will have been printed
    _owed: Count = 0  # characters printed but not yet reported
    _held: Flag = False
    _pausing: Flag = False
    _escaped: Flag = False

    def __init__(self, control: "TransmissionControl", number: int) -> None:
        super().__init__()
        self._control, self.number = control, number

    @property
    def is_printing(self) -> bool:
        """Whether the 7750 has characters that are still to be printed. Only with authentic timing."""
        return bool(self._unprinted)

    @property
    def has_printed(self) -> bool:
        return bool(self._printed)

    def read(self) -> str:
        """What has been printed since the last call. The guest cannot tell whether anyone reads."""
        printed, self._printed = self._printed, ""
        return printed

    def set_rate(self, characters_per_second: float) -> None:
        """How fast it prints with authentic timing. `math.inf` is at once."""
        if not characters_per_second >= 1:
            raise Error(f"A typewriter cannot print at a rate of {characters_per_second}. Give 1 or more.")
        self._bit_ns = int(1e9 / self._BITS / characters_per_second)

    def hold(self, held: bool = True) -> None:
        """Stop telling the 7094 that its characters have been printed, so that it soon waits; or go on."""
        self._held = held
        self._complete()

    def type(self, text: str) -> None:
        self._send(*self._encode(text))

    def interrupt(self) -> None:
        self._send(_INTERRUPT)

    def quit(self) -> None:
        self._send(_QUIT)

    def hang_up(self) -> None:
        self._unprinted.clear()
        self._send(_HANG_UP)
        self.connected = False

    def _dial(self) -> None:
        self._send(_DIAL, self._DEVICE, *self._identity(f"{self.number:03}"), _END_OF_ID)

    def _identity(self, digits: str) -> Iterable[int]:
        return (~ord(digit) & 0o177 for digit in digits)

    def _encode(self, text: str) -> Iterable[int]:
        return [_ASCII[ord(character) & 0o177] for character in text]

    def _decode(self, code: int) -> str:
        return chr(~code & 0o177)

    def _send(self, *characters: int) -> None:
        if self.connected:
            self._control._queue(self.number, characters)

    def _complete(self) -> None:
        if self._owed >= (_LARGEST_COMPLETION if self._unprinted else 1) and not self._held:
            whole, rest = divmod(self._owed, _LARGEST_COMPLETION)
            self._owed = 0
            self._send(*(COMPLETED + n for n in [_LARGEST_COMPLETION] * whole + [rest] if n))

    def _receive(self, characters: list[int], now_ns: int | None) -> None:
        if now_ns is None:
            return self._print(characters)
        if characters and not self._unprinted:
            self._next_ns = now_ns + self._duration_ns(characters[0])
        return self._unprinted.extend(characters)

    def _duration_ns(self, character: int) -> int:
        return self._bit_ns * (character if self._pausing else self._BITS if character < 0o3770 else 0)

    def _catch_up(self, now_ns: int) -> None:
        while self._unprinted and self._next_ns <= now_ns:
            self._print([self._unprinted.popleft()])
            if self._unprinted:
                self._next_ns += self._duration_ns(self._unprinted[0])

    def _print(self, characters: list[int]) -> None:
        text, dropped = ["\x1b"] if self._escaped else [], False
        for character in characters:
            if self._pausing:
                self._pausing = False
                dropped |= character == _BREAK
            elif character == END:
                self._pausing = True
            elif 0 < character < 0o3770:
                text.append(self._decode(character >> 1))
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


# The 1050's characters by their codes, in each shift. A ~ is a code that prints nothing.
_LOWER = "~\x1b~~gxp7.,$#ctl3\t\v\n~evn5izr9a/j1~~\b~fwo6~~~0bsk2~~~~dum4hyq8&@- "
_UPPER = "~\x1b~~GXP>^|!\"CTL;\t\v\n~EVN%IZR(A?J=~~\b~FWO'~~~)BSK<~~~~DUM:HYQ*+\\_ "
_SHIFT_DOWN, _SHIFT_UP = 0o40, 0o43
_PRINTER_SWITCH = {0o61: _PRINTER_OFF, 0o62: _PRINTER_ON}
_KEYS = {key: code for shift in (_UPPER, _LOWER) for code, key in enumerate(shift) if key != "~"}


class Ibm1050(Typewriter, kind="1050"):
    """Its code has six bits and a parity bit, and the keyboard's shift is sent as a character."""

    model = "1050"
    _DEVICE, _BITS = 2, 9
    _bit_ns: Nanoseconds = round(1e9 / 134.5)  # the 2741's rate, which shares its table and its delays
    _shifted: Flag = False

    def _identity(self, digits: str) -> Iterable[int]:
        return (_KEYS[digit] for digit in digits)

    def _encode(self, text: str) -> Iterator[int]:
        if missing := next((key for key in text if key not in _KEYS), None):
            raise Error(f"A 1050 has no key for {missing!r}. Type the line without it.")
        for is_lower, keys in groupby(text, _LOWER.__contains__):
            codes = [_KEYS[key] for key in keys]
            for code in codes if is_lower else (_SHIFT_UP, *codes, _SHIFT_DOWN):
                yield code | code.bit_count() % 2 << 6

    def _decode(self, code: int) -> str:
        code &= 0o77
        if code in (_SHIFT_UP, _SHIFT_DOWN):
            self._shifted = code == _SHIFT_UP
        return _PRINTER_SWITCH.get(code) or (_UPPER if self._shifted else _LOWER)[code].strip("~")
