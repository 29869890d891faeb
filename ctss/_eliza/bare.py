"""Our ELIZA on a 7094 with no CTSS: a core image, a script on tape A1, and one typewriter on the 7750."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import emu7094

from .._errors import Error, ScriptError
from .._line import State
from .._paths import data_folder
from .._slices import run

NOTICE = (
    "This is our own 1966 ELIZA on a bare 7094, without CTSS. "
    "For Weizenbaum's, run `ctss install --kit KIT` (the README says where kits are published)."
)
IMAGE_NAME = "doctor.core"
MAP_NAME = "doctor.map"
IMAGE_FORMAT = "7094-core-image 1"
#: The program gives up a turn by itself well within this; the limit is for a fault in the program.
INSTRUCTION_LIMIT = 500_000_000

_CARD_COLUMNS = 80
_RECORD_CHARACTERS = 84


@dataclass(frozen=True)
class CoreImage:
    """A linked program. `disks/README.md` describes its file."""

    sources: str  # their digest
    start: int
    words: dict[int, int]

    @classmethod
    def read(cls, path: Path) -> Self:
        cure = "Reinstall the package, or run tools/make_image.py in a checkout."
        try:
            text = path.read_text(encoding="ascii")
            lines = [line for line in text.splitlines() if line and not line.startswith("#")]
            version, sources, start, *rows, end = lines
            if version != IMAGE_FORMAT:
                raise ValueError(f"it does not begin with {IMAGE_FORMAT!r}")
            words: dict[int, int] = {}
            for row in rows:
                address, *values = (int(field, 8) for field in row.split())
                words.update(enumerate(values, address))
            if end != f"end {len(words)}":
                raise ValueError("words are missing")
            if not all(0 <= at < emu7094.CORE_B and 0 <= word < 1 << 36 for at, word in words.items()):
                raise ValueError("a word does not fit in core")
            return cls(sources.removeprefix("sources "), int(start.removeprefix("start "), 8), words)
        except (OSError, ValueError) as error:
            raise Error(f"Cannot load the core image {path}: {error}. {cure}") from None


class BareEliza:
    """One conversation, on a machine of its own. Not thread-safe.

    `cards` is the script, in capitals. Raises ScriptError if the program refuses it.
    """

    def __init__(self, cards: Sequence[str]) -> None:
        image = CoreImage.read(data_folder("disks") / IMAGE_NAME)
        self.machine = emu7094.Machine()
        for address, word in image.words.items():
            self.machine.core[address] = word
        self.machine.tape("A1").mount(_script_tape(cards))
        self._typewriter = self.machine.add_typewriters("E").dial(emu7094.LINES[0])
        self.machine.start(image.start)
        #: The digest of the sources that the image was made from.
        self.sources = image.sources
        stop, self.greeting = self._run()
        if stop is emu7094.Stop.HALT:
            complaint = self.greeting.replace("*** ", "").replace("\n", ". ")
            raise ScriptError(f"ELIZA cannot play this script: {complaint}. Mend the script and try again.")

    @property
    def state(self) -> State:
        return State.INPUT if self.machine.halted_at is None else State.CLOSED

    def fork(self) -> Self:
        return deepcopy(self)

    def send(self, *lines: str) -> None:
        for line in lines:
            self._typewriter.type("".join(filter(str.isascii, line)) + "\n")

    def run(self, limit: int) -> emu7094.Stop:
        return run(self.machine, limit)

    def read(self) -> str:
        return self._typewriter.read()

    def type(self, line: str) -> str:
        """Type a line and a return. Gives the lines printed before the program waits again."""
        self.send(line)
        stop, printed = self._run()
        if stop is emu7094.Stop.HALT:
            raise Error(f"The 7094 has halted at {self.machine.halted_at:o}. Start a new conversation.")
        return printed

    def _run(self) -> tuple[emu7094.Stop, str]:
        stop = self.run(INSTRUCTION_LIMIT)
        if stop is emu7094.Stop.LIMIT:
            raise Error(
                f"ELIZA was still busy after {INSTRUCTION_LIMIT:,} instructions. Start a new conversation."
            )
        return stop, self.read().removesuffix("\n")


def _script_tape(cards: Sequence[str]) -> emu7094.Tape:
    records = []
    for number, card in enumerate(cards, 1):
        if len(card) > _CARD_COLUMNS:
            raise ScriptError(f"Card {number} of the script is over {_CARD_COLUMNS} columns long. Fold it.")
        try:
            records.append(emu7094.Record.from_text(card.ljust(_RECORD_CHARACTERS)))
        except emu7094.Error as error:
            raise ScriptError(f"Card {number} of the script: {error}") from None
    return emu7094.Tape([*records, None])
