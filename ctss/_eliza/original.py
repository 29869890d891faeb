"""Weizenbaum's ELIZA of 1965, as Team ELIZA recovered it."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from emu7094 import CORE_B

from .._scripts.typed import fold
from .._supervisor.guest import Guest
from .edition import Edition
from .explain.explanation import Explanation
from .explain.original import from_core
from .original_core import WHOLE_CORE, Variables
from .program import WIDTH, Program, cleaned
from .source_maps import source_map
from .taught import taught_script

if TYPE_CHECKING:
    from .._scripts.script import Script

#: The replies that are not what the script's author meant, and what the visitor is told of each.
MISFIRES = {
    "link": "That is a link to another keyword's rules. The 1965 program prints it instead of following it.",
    "newkey": "NEWKEY is the script's order to try the next keyword. The 1965 program prints it instead.",
    "pre": "PRE is the script's order to reword the sentence. The 1965 program prints it instead, "
    "followed by the addresses of its lists as if they were letters.",
    "number": "The 1965 program reads a number as a number, and prints its bits as if they were letters. "
    "Spell numbers out.",
}
_RULE_TEXT = {"link": r"= ?[\w']+\Z", "newkey": r"NEWKEY\Z", "pre": r"PRE\b(?! ?[A-Z' ]*\Z)"}
_PROMPT = re.compile(r"\n*^INPUT\Z", re.MULTILINE)
_LESSON = re.compile(r"\s*(\+\s*\Z|\*\s+\S+\s*.*\()", re.DOTALL)
_IN_LESSON = "PLEASE INSTRUCT ME"


def is_in_lesson(reply: str) -> bool:
    return reply.endswith(_IN_LESSON)


class Original(Program):
    version, account, title, default_tape = 1965, "ELIZA", "Weizenbaum's 1965 ELIZA", 100
    minds_digits, turn_counter = True, "LIMIT"
    most_work = 100_000_000  # a reply takes 0.2 million, but 260 patterns on the longest line take over 20

    def commands(self, tape: int) -> list[str]:
        return ["r eliza", f"{tape:03}"]  # it reads three columns, in which a blank counts as a zero

    def lines_as_meant(
        self, typed: str, script: "Script | None", last_reply: str, digits: bool
    ) -> tuple[list[str], str | None]:
        teaching = is_in_lesson(last_reply) or bool(_LESSON.match(typed))
        text, notice = cleaned(typed, script, digits, teaching)
        if script and text and not teaching:
            text = script.as_typed(text, self.version)
        return self.lines_of(text), notice

    def lines_of(self, text: str) -> list[str]:
        return [*fold(text, WIDTH), ""] if text else []

    def lines_as_given(self, typed: str) -> list[str]:
        """An empty line ends an input. By itself it is an empty input, which ends ELIZA."""
        return super().lines_as_given(typed) + ([""] if typed else [])

    def wants_another_line(self, printed: str) -> bool:
        return not printed  # a full line or an open bracket has swallowed the empty one

    def is_meant_to_end(self, last_reply: str) -> bool:
        return last_reply.endswith("NUMBER OF THE NEW SCRIPT")  # which it writes out

    def reply_in(self, printed: str) -> str:
        return _PROMPT.sub("", printed)

    def explain(self, guest: Guest, edition: Edition | None, typed: str, reply: str) -> Explanation | None:
        return from_core(
            source_map(edition, self.account, only_main=True), guest.machine.core[CORE_B:], reply
        )

    def misfire(self, reply: str, why: Explanation | None, heard: Iterable[str]) -> str | None:
        if is_in_lesson(reply):
            return None
        for kind, shape in _RULE_TEXT.items():
            if re.match(shape, why.template if why else reply):
                return kind
        # Digits are rubbish, unless they are part of a word that was typed, such as R2D2.
        if words := re.findall(r"\S*\d\S*", reply):
            said = " ".join(heard).upper()
            if re.search(r"\d", said) and any(word.isdigit() or word not in said for word in words):
                return "number"
        return None

    def script_in(self, guest: Guest, edition: Edition | None, greeting: str) -> str:
        main = source_map(edition, self.account, only_main=True)
        return taught_script(Variables(main, guest.machine.core[CORE_B:], most_cells=WHOLE_CORE), greeting)

    def blame(self) -> str:
        return "That is a bug of the 1965 program. We keep it as it was found."


ORIGINAL = Original()
