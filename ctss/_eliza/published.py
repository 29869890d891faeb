"""Our ELIZA, after the paper that Weizenbaum published in 1966."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from emu7094 import CORE_B

from .._debugger.lists import length
from .._debugger.reading import Reading
from .._scripts.typed import fold
from .._supervisor.guest import Guest, run_until_input
from .bare import INSTRUCTION_LIMIT
from .edition import Edition
from .explain.explanation import Explanation
from .explain.published import from_report
from .program import WIDTH, Program, cleaned
from .source_maps import source_map

if TYPE_CHECKING:
    from .._scripts.script import Script

_WAIT = re.compile(r"\AW +\d+\.\d\n")


def _is_question(typed: str) -> bool:
    """*WHY asks the program about its last reply, and *FREE about its list space. They change nothing."""
    return typed.strip().upper() in ("*WHY", "*FREE")


class Published(Program):
    version, account, title, default_tape = 1966, "DOCTOR", "our 1966 ELIZA", 300
    most_work, turn_counter = INSTRUCTION_LIMIT, "TURN"

    def commands(self, tape: int) -> list[str]:
        return [f"r doctor {tape}"]

    def lines_as_meant(
        self, typed: str, script: "Script | None", last_reply: str, digits: bool
    ) -> tuple[list[str], str | None]:
        if _is_question(typed):
            return [typed.strip()], None
        text, notice = cleaned(typed, script, digits=True)
        return self.lines_of(script.as_typed(text) if script else text), notice

    def lines_of(self, text: str) -> list[str]:
        """A lone hyphen at the end of a line means that the input goes on."""
        lines = fold(text, WIDTH)
        return [f"{line} -" for line in lines[:-1]] + lines[-1:]

    def reply_in(self, printed: str) -> str:
        return _WAIT.sub("", printed)

    def explain(self, guest: Guest, edition: Edition | None, typed: str, reply: str) -> Explanation | None:
        if not reply or _is_question(typed):
            return None
        guest.send("*WHY")
        run_until_input(guest, self.most_work)
        if why := from_report(guest.read().replace("\r", "")):
            core = guest.machine.core[CORE_B if edition else 0 :]
            with suppress(LookupError):
                queue = Reading(source_map(edition, self.account, only_main=True), core).word("QUEUE")
                why.kept = length(core, queue)
        return why


PUBLISHED = Published()
