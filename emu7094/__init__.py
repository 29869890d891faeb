"""An IBM 7094 with the changes made for CTSS. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._bcd import text_to_words, words_to_text
from ._cache import Cache
from ._cpu.running import use_core
from ._cpu.state import CORE_B
from ._cpu.timing import AUTHENTIC_TICK, CYCLE_US, INSTRUCTION_US, TICKS_PER_SECOND
from ._devices.transmission import LINES, TransmissionControl
from ._devices.typewriter import Typewriter
from ._errors import Error, MediaError
from ._key_frame import KeyFrame
from ._machine import Machine, Stop
from ._media.disks import Disks, Module
from ._media.off_line import listing
from ._media.store import DamagedStoreError
from ._media.tape import Record, Tape
from ._pacer import Pacer
from ._text import decode_text, piped_lines

if TYPE_CHECKING:
    from ._assembler.assembly import Program, assemble
    from ._assembler.disassembly import disassemble
    from ._console.console import Console
else:
    _TOOLS = {
        "Console": "_console.console",
        "Program": "_assembler.assembly",
        "assemble": "_assembler.assembly",
        "disassemble": "_assembler.disassembly",
    }

    def __getattr__(name):
        """The tools are imported when first used: running a machine needs none of them."""
        if name not in _TOOLS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_TOOLS[name]}", __name__), name)


__all__ = [
    "AUTHENTIC_TICK",
    "CORE_B",
    "CYCLE_US",
    "INSTRUCTION_US",
    "LINES",
    "TICKS_PER_SECOND",
    "Cache",
    "Console",
    "DamagedStoreError",
    "Disks",
    "Error",
    "KeyFrame",
    "Machine",
    "MediaError",
    "Module",
    "Pacer",
    "Program",
    "Record",
    "Stop",
    "Tape",
    "TransmissionControl",
    "Typewriter",
    "assemble",
    "decode_text",
    "disassemble",
    "listing",
    "piped_lines",
    "text_to_words",
    "use_core",
    "words_to_text",
]
