"""A caller's keys, made into lines. Keys wait here until the guest wants a line, and only then are echoed."""

import codecs
import re
from collections import deque

from ..._letters import plain
from ..._line import LONGEST_LINE

_CURSOR_KEY = re.compile(r"\x1b(?:\[[0-?]{0,16}[ -/]?[@-~]|O[A-Z])")
_CURSOR_KEY_BEGUN = re.compile(r"\x1b(?:\[[0-?]{0,16}[ -/]?|O)?\Z")
_RUB_OUT = "\b \b"
_END_OF_TRANSMISSION = "\x04"


class Keyboard:
    def __init__(self) -> None:
        #: Set by Ctrl-D on an empty line.
        self.wants_to_leave = False
        #: How many characters of the last line were beyond LONGEST_LINE.
        self.excess = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._begun = ""  # a cursor key whose end is in a later packet
        self._waiting: deque[str] = deque()
        self._line: list[str] = []
        self._over = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def press(self, keys: bytes) -> None:
        text = self._begun + self._decoder.decode(keys)
        self._begun = begun[0] if (begun := _CURSOR_KEY_BEGUN.search(text)) else ""
        self._waiting.extend(_CURSOR_KEY.sub("", text.removesuffix(self._begun)))

    def finish(self) -> None:
        """The caller will send no more, so a last line with no Enter counts."""
        if self._waiting[-1] != "\n" if self._waiting else self._line:
            self._waiting.append("\n")

    def clear(self) -> None:
        self._waiting.clear()
        self._begun, self._line, self._over = "", [], 0

    def take(self) -> tuple[str | None, str]:
        """The next line if it is complete, and the echo of the keys used up."""
        echo: list[str] = []
        while self._waiting:
            key = self._waiting.popleft()
            if key == "\n":
                line, self._line, self.excess, self._over = "".join(self._line), [], self._over, 0
                return line, "".join(echo)
            echo.append(self._edit(key))
        return None, "".join(echo)

    def take_empty_line(self) -> bool:
        return bool(self._waiting and self._waiting[0] == "\n" and self._waiting.popleft())

    def _edit(self, key: str) -> str:
        if key in "\b\x7f":
            if self._over:
                self._over -= 1
                return ""
            return _RUB_OUT * len(self._line.pop()) if self._line else ""
        if key == "\x15":
            erased, self._line, self._over = len(self._line), [], 0
            return _RUB_OUT * erased
        if key == _END_OF_TRANSMISSION and not self._line:
            self.wants_to_leave = True
        if key < " " and key != "\t":
            return ""
        if len(self._line) >= LONGEST_LINE:
            self._over += 1
            return "\a" if self._over == 1 else ""
        typed = (
            key
            if key.isascii()
            else "".join(filter(str.isascii, plain(key)))[: LONGEST_LINE - len(self._line)]
        )
        self._line += typed
        return typed
