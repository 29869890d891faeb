"""What the host must know about an ELIZA to type to it and to read its replies."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .._line import check_typable
from .._scripts.typed import clean
from .._supervisor.guest import Guest
from .edition import Edition
from .explain.explanation import Explanation

if TYPE_CHECKING:
    from .._scripts.script import Script

WIDTH = 70  # of a typed line; the original reads 73 characters


class Program(ABC):
    #: The year that users know it by.
    version: int
    #: The account that it is built in, which is also its command's name.
    account: str
    title: str
    default_tape: int
    #: The variable that counts turns from 1 to 4. A memory comes back only at 4.
    turn_counter: str
    #: The instructions that one input may take before the program is taken to be in a loop.
    most_work: int
    #: Whether a number damages its lists. If so, numbers are typed in words unless digits are asked for.
    minds_digits = False

    @abstractmethod
    def commands(self, tape: int) -> list[str]:
        """What to type at CTSS to start it."""

    @abstractmethod
    def lines_as_meant(
        self, typed: str, script: "Script | None", last_reply: str, digits: bool
    ) -> tuple[list[str], str | None]:
        """The lines to type for what a person wrote, and a notice if something that matters was changed."""

    @abstractmethod
    def lines_of(self, text: str) -> list[str]:
        """The lines in which one input is typed, however long it is."""

    def lines_as_given(self, typed: str) -> list[str]:
        lines = typed.split("\n")
        for line in lines:
            check_typable(line)
        return lines

    def wants_another_line(self, printed: str) -> bool:
        """Whether, having printed this for a whole input, it still waits for the input's end."""
        return False

    def is_meant_to_end(self, last_reply: str) -> bool:
        """Whether, having printed this, it ends after the next input."""
        return False

    @abstractmethod
    def reply_in(self, printed: str) -> str:
        """Without the prompt, or CTSS's line that a command has begun."""

    @abstractmethod
    def explain(self, guest: Guest, edition: Edition | None, typed: str, reply: str) -> Explanation | None:
        """Straight after the reply to that input."""

    def misfire(self, reply: str, why: Explanation | None, heard: Iterable[str]) -> str | None:
        """Which of MISFIRES a reply is, if any. `heard` is all that has been said."""
        return None

    def script_in(self, guest: Guest, edition: Edition | None, greeting: str) -> str | None:
        """The script as the program now holds it, if it is a program that can be taught."""
        return None

    def blame(self) -> str:
        """For a crash, if the program is as it was published."""
        return ""


def cleaned(
    typed: str, script: "Script | None", digits: bool, teaching: bool = False
) -> tuple[str, str | None]:
    if not typed.strip() and script and script.from_rules:
        return ".", None  # a rule file answers silence with its fallback
    return clean(typed, teaching, digits=digits, marks=bool(script and script.hears_marks))
