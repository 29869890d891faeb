"""Every address inside CTSS that the host uses. They hold for the supervisor MIT8C0 of kit 1.0.11.

The names are the supervisor's own, from its COMMON storage and its load map.
"""

import calendar
from array import array
from collections import defaultdict
from datetime import datetime

from emu7094 import AUTHENTIC_TICK, Machine, text_to_words

from .._disk.filesystem import HEADER, Unwritten
from .._disk.layout import DATA, DISK_TRACKS, DRUM, UNITS
from .._disk.names import Folder, to_name
from .._errors import DiskError

ENTRY_HALT = 0o130  # where the supervisor waits for Start once it is loaded
USER_SLOTS = range(3, 41)  # 0 to 2 are the background, the dump daemon and FIB

_IDLE_LOOP = 0o002000_000000  # TRA 0
_LOADER_YEAR, _KIT_YEAR = 0o135623, 0o0205  # in core B, while the boot loader is there
_READ_CLOCK = 0o300002  # the left half of the IORT that reads the Chronolog
_CYCLE = 0o1776
_LEFT = 0o7376  # in the decrement, the free blocks of the input buffer
_SCANNER_FREQL, _SCANNER_DAYS = 0o31542, 0o31544  # when a directory was last opened; the midnights passed
_USED, _DIRPNT = 0o31703, 0o31705  # whether the scanner has one open; its status table
_DAYS = 0o33445  # this and the next four are of the cache of directory entries, the "sticky registers"
_NSTICK = 0o33452
_TOTAL = 0o33457  # how often it has been asked
_STICKY = range(0o33460, 0o33460 + 50 * 13, 13)  # the entries
_FREQ = 2  # in each, its time of last use in quarter ticks; odd if it has changed
_DRUMUT, _DISKUT = 0o45163, 0o45177  # a bit for each track, from the left, which is 1 if it is free
_USER_OF_LINE = 0o63247  # by line; minus if nobody is connected
_ENBWD = 0o77777
_STATUS = 0o77726  # by user, as are the next
_PROBN = 0o76500
_PROGN = 0o76427
_UNAME = 0o76356
_SWAP = 0o74616
_QUANTM = range(0o74560, 0o74563)  # ticks that a program may run at the top priority; its most; its least
_RCLKSW = 0o74536
_USER = 0o74502
_DATE = 0o74501
_DATEYR = 0o74500
_SYSNAM = 0o74477
_TIMNOW = 0o74476
_CLKTIM = 0o74453

_CHARACTERS_PER_BLOCK = 9  # of twelve bits

DEAD, DORMANT, WORKING, COMMAND_QUEUED, INPUT_WAIT = range(5)  # STATUS

_MONTHS_FROM_DECEMBER = array("q", [31, 30, 31, 30, 31, 31, 30, 31, 30, 31]).tobytes()  # down to March


def _calendars(machine: Machine) -> list[int]:
    """The address of February's length in each copy of the clock routine. The year is three words on."""
    core, start, found = machine.core.tobytes(), 0, []
    while (start := core.find(_MONTHS_FROM_DECEMBER, start) + 1) > 0:
        february = start // 8 + 10
        if machine.core[february + 2] >> 18 == _READ_CLOCK:
            found.append(february)
    return found


def _bare_years(machine: Machine) -> list[int]:
    """The disk editor's clock routine has no calendar, but its year too follows the IORT."""
    core, start, found = machine.core.tobytes(), 0, []
    while (start := core.find(array("q", [_KIT_YEAR]).tobytes(), start) + 1) > 0:
        if start % 8 == 1 and machine.core[start // 8 - 1] >> 18 == _READ_CLOCK:
            found.append(start // 8)
    return found


def _decrement(word: int) -> int:
    return word >> 18 & 0o77777


def _digits(year: int) -> int:
    return text_to_words(f"{year % 100:06}")[0]


def set_year(machine: Machine, year: int) -> None:
    """The Chronolog has no year, so each program that reads it has one assembled in."""
    if machine.in_core_b and machine.core[_LOADER_YEAR] == _KIT_YEAR:
        machine.core[_LOADER_YEAR] = _digits(year)
    for address in (*(february + 3 for february in _calendars(machine)), *_bare_years(machine)):
        machine.core[address] = _digits(year)


class Kernel:
    """The running supervisor. Its tables can be trusted only while it is `settled`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        landmarks = {
            0: _IDLE_LOOP,
            _ENBWD: 0o3410037,
            _CLKTIM: 12,
            _NSTICK: len(_STICKY),
            _SYSNAM: text_to_words("MIT8C0")[0],
        }
        if (
            any(self._core[address] != word for address, word in landmarks.items())
            or self.user_on(4) is not None
        ):
            raise DiskError(
                "These disks boot a supervisor that this program does not know. It needs MIT8C0 as in "
                "version 1.0.11 of the CTSS kit, which Team ELIZA's kit has."
            )
        self._february = _calendars(machine)[0]
        self._quanta = [self._core[address] for address in _QUANTM]
        self._aged_at, self._asked = machine.instructions, self._core[_TOTAL]

    @property
    def _core(self) -> memoryview:
        return self._machine.core

    @property
    def settled(self) -> bool:
        """Idle or in a user's program, with nothing unfinished for the disks or the typewriters."""
        machine = self._machine
        return (machine.in_core_b or machine.ic == 0) and not (
            machine.wants_trap("C") or machine.wants_trap("E")
        )

    @property
    def is_idle(self) -> bool:
        """Whether nobody at all wants the processor."""
        return self._in_idle_loop and not self._core[_SWAP]

    @property
    def _in_idle_loop(self) -> bool:
        return self._machine.ic == 0 and not self._machine.in_core_b

    def wake(self) -> bool:
        """Leave the idle loop if a user is ready to run. CTSS would wait for its next clock trap."""
        if self._in_idle_loop and self._core[_SWAP]:
            self._machine.ic = _CYCLE
            return True
        return False

    def user_on(self, line: int) -> int | None:
        word = self._core[_USER_OF_LINE + line]
        return None if word >> 35 else word & 0o77777

    def status(self, user: int) -> int:
        return self._core[_STATUS + user] & 0o77777

    @property
    def user_in_core(self) -> int:
        return self._core[_USER] & 0o77777

    @property
    def input_room(self) -> int:
        """The characters that the input buffer, which all users share, is sure to have room for."""
        return _CHARACTERS_PER_BLOCK * (self._core[_LEFT] >> 18)

    def name_of(self, user: int) -> str | None:
        """The account that a user is logged in to."""
        return to_name(self._core[_UNAME + user]) if self._core[_PROBN + user] else None

    def number_of(self, user: int) -> str:
        """A user's programmer number."""
        return to_name(self._core[_PROGN + user])

    def logged_in(self) -> list[str]:
        return [name for user in USER_SLOTS if (name := self.name_of(user))]

    @property
    def directory_calls(self) -> int:
        """Goes up whenever a directory entry is read or changed."""
        return self._core[_TOTAL]

    def unwritten(self) -> dict[Folder, Unwritten]:
        """The changes to directories that are still in the cache, or in the scanner's buffer."""
        core, held = self._core, defaultdict[Folder, Unwritten](Unwritten)
        for start in _STICKY:
            problem, name, freq, _, _, reladr, *entry = core[start : start + _STICKY.step].tolist()
            if freq & 1 and not 0 < reladr <= HEADER:  # those are quotas, which the salvager counts again
                held[Folder(to_name(problem), to_name(name))].entries.append((reladr - 1, entry))
        table = core[_DIRPNT] & 0o77777
        problem, name, *_, norecs, _, _, _, bufrec, windex = core[table + 5 : table + 18].tolist()
        if core[_USED] and bufrec >> 34 & 1:  # CHNG
            changes, bufadr = held[Folder(to_name(problem), to_name(name))], bufrec & 0o77777
            changes.length = (_decrement(norecs) - 1) * DATA + (norecs & 0o77777)
            changes.start = (_decrement(bufrec) - 1) * DATA
            changes.words = core[bufadr : bufadr + _decrement(windex)].tolist()
        return held

    def is_free(self, unit: int, access: int, track: int) -> bool:
        """Whether a track belongs to no file."""
        module = UNITS.index((unit, access))
        table, n = (_DRUMUT, track) if module == DRUM else (_DISKUT, module * DISK_TRACKS + track)
        return bool(self._core[table + n // 36] >> 35 - n % 36 & 1)

    def suit_full_speed(self) -> None:
        """At MIT's quantum of half a second, a small program in a loop keeps ELIZA waiting for eight."""
        self._core[_DAYS] += 2**28  # room for `age_directory_cache` to make entries old in
        for address in _QUANTM:
            self._core[address] = 1

    def restore_quantum(self) -> None:
        for address, ticks in zip(_QUANTM, self._quanta, strict=True):
            self._core[address] = ticks

    def age_directory_cache(self) -> None:
        """Make the cached entries as old as they would be on a real 7094. Only needed at full speed.

        The cache drops the entry least lately used, by the time of day. At 700 times the speed the times
        all tie, and it drops the newest. That brings out a fault that was rare in 1965: caching a directory's
        length can flush a change to that directory, and the length from before the flush is kept.
        """
        core, ticks = self._core, (self._machine.instructions - self._aged_at) // AUTHENTIC_TICK
        if ticks and core[_TOTAL] != self._asked:
            self._aged_at, self._asked, age = self._machine.instructions, core[_TOTAL], 4 * min(ticks, 3600)
            for entry in _STICKY:
                if core[entry + _FREQ] > age + 4:
                    core[entry + _FREQ] -= age

    def end_midnight_loop(self) -> None:
        """For a moment at midnight the time is minus zero, which the directory scanner takes for the largest.

        If it opens a directory just then, it waits for a later time for ever. It has only one directory
        to choose from, so its times may be cleared.
        """
        if self._core[_SCANNER_FREQL] >> 35:
            self._core[_SCANNER_FREQL] = self._core[_SCANNER_DAYS] = 0

    @property
    def has_passed_midnight(self) -> bool:
        """Near midnight, whether CTSS has seen it. It looks at each clock trap."""
        return self._core[_TIMNOW] % 2**35 < 23 * 3600 * 60

    def start_year(self, now: datetime) -> None:
        """CTSS follows 31 December with month 13, and then distrusts its clock. Operators rebooted."""
        self._core[self._february] = 28 + calendar.isleap(now.year)
        self._core[self._february + 3] = _digits(now.year)
        self._core[_DATEYR], self._core[_DATE] = text_to_words(f"{now:%m%d%y%m/%d }")
        self._core[_RCLKSW] = 0
