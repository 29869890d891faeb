"""An IBM 7094 with the changes made for CTSS. Only the names in `__all__` are public."""

from ._bcd import text_to_words, words_to_text
from ._devices.transmission import TransmissionControl, Typewriter
from ._errors import Error, MediaError
from ._machine import Machine, Stop
from ._media.disks import Disks, Module
from ._media.store import DamagedStoreError
from ._media.tape import Record, Tape

__all__ = [
    "DamagedStoreError",
    "Disks",
    "Error",
    "Machine",
    "MediaError",
    "Module",
    "Record",
    "Stop",
    "Tape",
    "TransmissionControl",
    "Typewriter",
    "text_to_words",
    "words_to_text",
]
