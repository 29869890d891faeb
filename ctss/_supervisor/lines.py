"""The callers on the 7750's lines, as plain data.

CTSS throws typing away when a command ends, and it hangs if its small input buffer runs out. So typing is
queued here, and a line is let go when the supervisor's tables show the user waiting and room for it.
"""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from emu7094 import LINES, TransmissionControl, Typewriter

from .._bucket import Bucket
from .._errors import FullError, HungUpError
from .._line import Output, State
from . import kernel

#: The supervisor has room for 37 callers. The last few are kept for the owner's commands and the file agent.
PUBLIC_LINES, OWNER_LINES, ALL_LINES = 34, 36, 37
ALL_IN_USE = f"All {PUBLIC_LINES} lines are in use. Try again when someone has left."
_OVERHEAD = 18  # characters: two blocks, for the start and the end of a line
_TYPING_PACE, _TYPING_BURST = 15, 11  # ticks for each line, and lines in hand, while CTSS is never idle
_SIGNAL = "!"  # an interrupt or a quit counts as a short line
#: CTSS's editors know what a tab is. To a compiled program, such as ELIZA, it is one more letter of a word.
_RUNS_A_PROGRAM = re.compile(r"\s*(R|RESUME|LOADGO|START)\b", re.IGNORECASE)
_STATES = {kernel.DEAD: State.COMMAND, kernel.DORMANT: State.COMMAND, kernel.INPUT_WAIT: State.INPUT}


@dataclass(eq=False)
class Call:
    """One caller's line. Only `serve` touches the machine."""

    typewriter: Typewriter
    #: With this many characters unread, the guest is made to wait, as for a slow typewriter.
    most_unread: int | None = None
    state: State = State.BUSY
    work: int = 0  # roughly the instructions run for this line since it last took typing
    #: Of the lines that it has typed while CTSS was never idle.
    pace: Bucket = field(default_factory=lambda: Bucket(_TYPING_BURST, 1 / _TYPING_PACE))
    is_held: bool = False
    characters: int = 0  # printed in all
    notice: str = ""  # from the operator, for when the caller is next wanted to type
    _chores: int = 0  # that the host has yet to do for this caller
    _typing: deque[str] = field(default_factory=deque)
    _key: Callable[[Typewriter], None] | None = None  # interrupt, quit or hang up; it passes the queue
    _printed: str = ""
    _has_new_state: bool = False
    _fed_a_program: bool = False
    _tab: str = "\t"  # what is typed for one

    @property
    def has_news(self) -> bool:
        return bool(self._printed) or self._has_new_state or self.state is State.CLOSED

    def send(self, *lines: str) -> None:
        if self.state is State.CLOSED:
            raise HungUpError("CTSS has hung up. Log in again.")
        self._typing.extend(lines)
        self._set(State.BUSY)

    def count_chores(self, change: int) -> None:
        """The line is busy while there are any."""
        self._chores += change
        self._set(State.BUSY)

    def read(self) -> Output:
        notice, self.notice = ("", self.notice) if self.state is State.BUSY else (self.notice, "")
        output = Output(self._printed, self.state, self.work, notice, is_news=self.has_news)
        self._printed, self._has_new_state = "", False
        return output

    def interrupt(self) -> None:
        self._press(Typewriter.interrupt, State.BUSY)

    def quit(self) -> None:
        self._press(Typewriter.quit, State.BUSY)

    def close(self) -> None:
        self._press(Typewriter.hang_up, State.CLOSED)

    def _press(self, key: Callable[[Typewriter], None], state: State) -> None:
        if self.state is not State.CLOSED:
            self._key = key
            self._typing.clear()
            self._set(state)

    def _set(self, state: State) -> None:
        if self.state not in (state, State.CLOSED):
            self.state, self._has_new_state = state, state is not State.BUSY

    def collect(self) -> None:
        self._printed += (text := self.typewriter.read())
        self.characters += len(text)

    def serve(self, guest: State, admit: Callable[["Call", str], bool]) -> bool:
        """Move text each way, given what the guest is doing. True if that gave the machine work."""
        typewriter = self.typewriter
        if guest is self.state and not (self._key or typewriter.has_printed or self._typing or self.is_held):
            return False
        if self._key:
            if self.state is not State.CLOSED and not admit(self, _SIGNAL):
                return False
            key, self._key = self._key, None
            key(typewriter)
            typewriter.read()  # both keys cut off what was being printed
            return True
        self.collect()
        is_full = self.most_unread is not None and len(self._printed) >= self.most_unread
        if (is_full or self.is_held) and guest is not State.CLOSED:
            if is_full != self.is_held:
                typewriter.hold(is_full)
                self.is_held = is_full
            self._set(State.BUSY)  # the supervisor may be holding more back
            return not is_full
        if self._typing and guest is not State.CLOSED:
            return self._type(guest, admit)
        self._set(State.BUSY if self._chores and guest is not State.CLOSED else guest)
        return False

    def _type(self, guest: State, admit: Callable[["Call", str], bool]) -> bool:
        """The empty line that ends an input for ELIZA need not wait, which saves the user a swap."""
        typed = False
        while self._typing:
            line = self._typing[0]
            if not (guest is not State.BUSY or (self._fed_a_program and not line)) or not admit(self, line):
                break
            if guest is State.COMMAND:
                self._tab = " " if _RUNS_A_PROGRAM.match(line) else "\t"
            self.typewriter.type(self._typing.popleft().replace("\t", self._tab) + "\n")
            self._fed_a_program = guest is State.INPUT and line != ""
            guest, typed, self.work = State.BUSY, True, 0
        return typed


class Lines:
    """To be used only while the kernel is settled."""

    def __init__(self, control: TransmissionControl, supervisor: kernel.Kernel) -> None:
        self._control, self._kernel = control, supervisor
        self._calls: dict[int, Call] = {}
        self._dialled = LINES[-1]  # numbers go round, so that one rests for as long as it can
        self._room = 0  # in the input buffer, in this round
        self._now = self._last_idle = 0  # in ticks

    @property
    def are_busy(self) -> bool:
        """Whether any caller is waiting for CTSS."""
        return any(call.state in (State.BUSY, State.CLOSED) for call in self._calls.values())

    def dial(self, limit: int = ALL_LINES, most_unread: int | None = None, model: str = "37") -> Call | None:
        """None if there will be a line once CTSS has finished with someone who has left."""
        if sum(call.state is not State.CLOSED for call in self._calls.values()) >= limit:
            raise FullError(ALL_IN_USE)
        if len(self._calls) >= limit:
            return None
        free = [number for number in LINES if number not in self._calls]
        number = self._dialled = next((number for number in free if number > self._dialled), free[0])
        call = self._calls[number] = Call(self._control.dial(number, model), most_unread)
        return call

    def account_on(self, call: Call) -> str | None:
        user = self._kernel.user_on(call.typewriter.number) if call.typewriter.connected else None
        return None if user is None else self._kernel.name_of(user)

    def tell(self, programmer: int, notice: str) -> None:
        for number, call in self._calls.items():
            if (user := self._kernel.user_on(number)) and self._kernel.number_of(user) == str(programmer):
                call.notice = notice

    def has_no_command(self, call: Call) -> bool:
        """Whether the caller's last command has ended, though its ready line may still be printing."""
        user = self._kernel.user_on(call.typewriter.number) if call.typewriter.connected else None
        return user is None or _STATES.get(self._kernel.status(user)) is State.COMMAND

    def leaving(self) -> set[str]:
        """The accounts of those who have hung up, and whom CTSS has yet to log out."""
        here = {self._kernel.user_on(n) for n, call in self._calls.items() if call.state is not State.CLOSED}
        return {
            name for user in kernel.USER_SLOTS if user not in here and (name := self._kernel.name_of(user))
        }

    def serve(self, instructions: int, ticks: int) -> bool:
        """Look after every line. True if that gave the machine work."""
        if self._control.calling:
            return True  # CTSS has not yet seen all that was typed
        supervisor, has_work = self._kernel, False
        self._now, self._last_idle = ticks, ticks if supervisor.is_idle else self._last_idle
        running, self._room = supervisor.user_in_core, supervisor.input_room
        for number, call in list(self._calls.items()):
            user = supervisor.user_on(number)
            if user is None or not call.typewriter.connected:
                state = State.CLOSED
            else:
                state = _STATES.get(supervisor.status(user), State.BUSY)
                if call.typewriter.is_printing:
                    state = State.BUSY
                if state is State.INPUT and not call.typewriter.printer_on:
                    state = State.PASSWORD
                elif user == running:
                    call.work += instructions
            if call.serve(state, self._admit):
                has_work = True
            elif user is None:  # only now is the line safe to give to someone else
                del self._calls[number]
        return has_work

    def _admit(self, call: Call, line: str) -> bool:
        size = len(line) + _OVERHEAD
        if 3 * size > self._room:  # CTSS says "Please stop typing" to one who holds half as much as is left
            return False
        # CTSS runs small commands before a large program, so typing faster than a person would starve ELIZA.
        if line and self._now - self._last_idle > _TYPING_PACE and not call.pace.take_in(1, self._now):
            return False
        self._room -= size
        return True

    def collect(self) -> None:
        """Pass on what has been printed. This alone may be done while the kernel is not settled."""
        for call in self._calls.values():
            call.collect()

    def hang_up_all(self) -> None:
        """Pass on what has been printed, and close every line."""
        for call in self._calls.values():
            while call.serve(State.CLOSED, self._admit):
                pass
            call.typewriter.hang_up()
