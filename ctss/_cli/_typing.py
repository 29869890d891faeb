"""Lines from the keyboard, with editing and history, or from a pipe."""

import sys
import time
from collections import deque

from emu7094 import piped_lines

QUIT = "\x1c"  # what Ctrl-\ gives
TAKE_BACK = "\n"  # what Ctrl-Z gives; no line can be this


class Keys:
    def __init__(self, takes_back: bool = False) -> None:
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._piped = piped_lines(sys.stdin.buffer)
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
