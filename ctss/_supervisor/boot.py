"""What the operator did: ready the machine, load the stand-alone programs, boot CTSS and shut it down.

Nothing here waits for wall time. When the machine is idle its clock is moved on to the next trap.
"""

from array import array
from collections.abc import Iterable
from datetime import datetime

from emu7094 import CORE_B, Disks, Machine, Stop, Tape, TransmissionControl, text_to_words

from .._disk.layout import DISK_FORMAT
from .._errors import DiskError
from .._slices import run
from . import kernel

_UTILITY_ENTRY = 0o100
_LOADER_HALT = 0o77773  # the tape loader's, where the utilities come back when they are done
_FINISHED = "CTSS IS FINISHED"
_PATIENCE = 200_000_000  # instructions; a sound salvage takes 2 million, and a hopeless one never ends
_LOG_OUT_EVERYONE, _GO_DOWN = 0o40017, 0o40032  # settings of the keys


class Operator:
    """A machine equipped as MIT's was."""

    def __init__(self, disks: Disks, now: datetime) -> None:
        self.disks, self.now = disks, now
        self.machine = machine = Machine()
        machine.add_disks("C", disks)
        self.typewriters: TransmissionControl = machine.add_typewriters("E")
        machine.add_drums("G")
        machine.add_chronolog("A7", now)
        machine.tape("A3").mount(Tape())  # for listings and the load map

    @property
    def printed(self) -> list[str]:
        return self.machine.printer.lines

    def _failure(self, what: str) -> DiskError:
        last = "\n".join(line for line in self.printed[-8:] if line.strip())
        where = f"{what}; the 7094 was at {self.machine.ic:05o}."
        return DiskError(f"{where} Its printer said:\n{last}" if last else where)

    def _run_utility(
        self, program: Tape, cards: Iterable[str], entry: int | None, tapes: dict[str, Tape]
    ) -> None:
        """Load a stand-alone program from tape A1, and press Start at each halt until it has finished."""
        machine = self.machine
        machine.set_timer()  # at its real rate: see Kernel.age_directory_cache
        machine.reader.feed(cards)
        for drive, tape in {"A1": program, **tapes}.items():
            machine.tape(drive).mount(tape)
        machine.load_tape()
        if machine.run(100_000) is not Stop.HALT or machine.halted_at != _LOADER_HALT:
            raise self._failure("The tape did not load")
        kernel.set_year(machine, self.now.year)
        machine.ac = text_to_words("CTSS")[0]  # the system's name
        for _ in range(5):
            machine.start(entry)
            entry = None
            if run(machine, _PATIENCE) is not Stop.HALT:
                break
            if machine.halted_at == _LOADER_HALT or any(_FINISHED in line for line in self.printed[-1:]):
                return
        raise self._failure("The program did not finish")

    def set_up(self, program: Tape, cards: Iterable[str] = (), **tapes: Tape) -> None:
        """Run one of the programs that prepare the disks, with these cards and these tapes mounted."""
        self.machine.set_switch(1)  # no FIB, and no dump daemon
        self.machine.set_switch(2)
        self._run_utility(program, cards, _UTILITY_ENTRY, tapes)
        if any("ERROR " in f"{line} " and "COPY TO" not in line for line in self.printed):
            raise self._failure("The setup program met an error")  # it says COMPLETE all the same

    def salvage(self, program: Tape) -> None:
        self._run_utility(program, (), None, {})
        if " ALL DONE" not in self.printed:
            raise self._failure("The salvager gave up")

    def edit_disks(self, program: Tape, tapes: dict[str, Tape]) -> None:
        self._run_utility(program, (), None, tapes)
        if not any("FINISHED INPUT EDIT" in line for line in self.printed):
            raise self._failure("The disk editor gave up")

    def _load_from_disk(self) -> None:
        """What the one-card loader did: the first cylinder has a label, and then an image of core B."""
        words = array("q")
        for number in range(40):
            track, start = self.disks.track(0, 0, number), 2
            for length in DISK_FORMAT:
                words += track[start : start + length]
                start += length + 1
        label, image = words[:7], words[7 : 7 + 0o77777]
        if not any(label) or (sum(image) - label[4]) % (2**36 - 1):
            raise DiskError("The boot loader on the disks fails its checksum. Run `ctss disk restore`.")
        self.machine.core[CORE_B : CORE_B + len(image)] = image
        self.machine.start(CORE_B + (label[6] & 0o77777))

    def boot(self) -> kernel.Kernel:
        """The interval timer must be running."""
        machine = self.machine
        self._load_from_disk()
        machine.reader.feed(["MIT8C0"])
        machine.set_switch(2)  # no dump daemon: the kit has none
        kernel.set_year(machine, self.now.year)
        if run(machine, _PATIENCE) is not Stop.HALT or machine.halted_at != kernel.ENTRY_HALT:
            raise self._failure("CTSS's loader failed")
        machine.tape("A3").mount(Tape())
        kernel.set_year(machine, self.now.year)
        machine.start()
        self._run_until("(FIB)", "CTSS did not come up")
        if run(machine, _PATIENCE) is not Stop.IDLE:
            raise self._failure("CTSS did not settle down")
        return kernel.Kernel(machine)

    def clear_keys(self) -> None:
        """And give CTSS the time to see that."""
        self.machine.keys = 0
        for _ in range(2):
            until = (self.machine.next_timer_trap or 0) + 1
            while self.machine.clock < until and self.machine.run(1_000_000, until=until) is not Stop.HALT:
                pass
            run(self.machine, 100_000)

    def shut_down(self) -> None:
        """Users who are still on are logged out, and their programs saved."""
        for keys, answer in (
            (_LOG_OUT_EVERYONE, "ALL FOREGROUND USERS LOGGED OUT"),
            (0, "KEYS 000000000000"),  # a new request is seen only after key 21 has been up
            (_GO_DOWN, _FINISHED),
        ):
            self.printed.clear()
            self.machine.keys = keys
            self._run_until(answer, "CTSS did not shut down")

    def _run_until(self, text: str, failure: str) -> None:
        machine = self.machine
        for _ in range(600):  # clock traps, or millions of instructions
            stop = run(machine, 1_000_000)
            if any(text in line for line in self.printed):
                return
            if stop is Stop.HALT:
                break
            if stop is Stop.IDLE:
                machine.run(1_000_000, until=(machine.next_timer_trap or 0) + 1)
        raise self._failure(failure)
