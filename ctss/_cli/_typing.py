"""Lines from the keyboard, with editing and history, or from a pipe."""

import sys
import time
from collections import deque
from collections.abc import Iterator

from emu7094 import decode_text

from .._disk.text import at_line_ends
from .._errors import Error

QUIT = "\x1c"  # what Ctrl-\ gives
TAKE_BACK = "\n"  # what Ctrl-Z gives; no line can be this
_LONGEST = 16_000_000  # bytes in a piped line, or in all of a text in UTF-16, which is read whole


class Keys:
    def __init__(self, takes_back: bool = False) -> None:
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._piped = _piped_batches()
        if self.interactive:
            from prompt_toolkit import PromptSession
            from prompt_toolkit.history import DummyHistory
            from prompt_toolkit.key_binding import KeyBindings

            keys = KeyBindings()
            keys.add("c-\\")(lambda event: event.app.exit(result=QUIT))
            if takes_back:
                keys.add("c-z")(lambda event: event.app.exit(result=TAKE_BACK))
            self._open: PromptSession[str] = PromptSession(key_bindings=keys)
            self._secret: PromptSession[str] = PromptSession(is_password=True, history=DummyHistory())
        self._pasted = deque[str]()
        self._offered = ""

    def line(self, prompt: str = "", secret: bool = False) -> str | None:
        """None at the end of the input. Ctrl-C raises KeyboardInterrupt."""
        if not self.interactive:
            self._pasted.extend([] if self._pasted else next(self._piped, []))
            return self._pasted.popleft() if self._pasted else None
        if not self._pasted:
            offered, self._offered = self._offered, ""
            try:
                typed = (self._secret if secret else self._open).prompt(prompt, default=offered)
            except EOFError:
                return None
            self._pasted.extend([typed] if typed == TAKE_BACK else typed.removesuffix("\n").split("\n"))
        return self._pasted.popleft()

    @property
    def has_more(self) -> bool:
        """Whether the next line has come already, so that `line` will not wait."""
        return bool(self._pasted)

    def offer(self, text: str) -> None:
        """Start the next line with this, to be edited."""
        self._offered = text

    def wait(self, seconds: float) -> None:
        """At a keyboard, Esc or Enter ends the wait early."""
        if not self.interactive:
            return time.sleep(seconds)
        import asyncio

        from prompt_toolkit import Application
        from prompt_toolkit.key_binding import KeyBindings
        from prompt_toolkit.layout import Layout, Window

        keys = KeyBindings()
        for key in ("escape", "enter"):
            keys.add(key, eager=True)(lambda event: event.app.exit())
        keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt()))
        waiting = Application[None](Layout(Window(height=1)), key_bindings=keys, erase_when_done=True)

        def set_alarm() -> None:
            asyncio.get_running_loop().call_later(seconds, waiting.exit)

        waiting.run(pre_run=set_alarm)


def _piped_batches() -> Iterator[list[str]]:
    """The lines that have come, each time. In UTF-8, UTF-16 or Windows's code page, with any line end."""
    rest = bytearray()
    while data := sys.stdin.buffer.read1(2**16):  # type: ignore[union-attr]
        rest += data
        if b"\n" in data and not rest.startswith((b"\xff\xfe", b"\xfe\xff")):
            *whole, rest = rest.split(b"\n")
            yield [line for piece in whole for line in _lines(piece + b"\n")]
        elif len(rest) > _LONGEST:
            raise Error(f"The input has over {_LONGEST // 10**6} MB with no line end. Give a text in UTF-8.")
    if rest:
        yield _lines(rest)


def _lines(data: bytearray) -> list[str]:
    lines = at_line_ends(decode_text(bytes(data)))
    return lines if lines[-1] else lines[:-1]
