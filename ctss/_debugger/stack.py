"""The calls that led to a moment.

The 7094 has no stack. A call is `TSX ROUTINE,4`, which leaves the complement of its own address in index
register 4. A MAD function keeps that in a known word, so its caller can be read from core. A FAP routine
keeps it wherever it likes, and a recursive function overwrites it; for those, the recent past is run again.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from .._programs.decks import TTR
from .._programs.maps.model import ADDRESS, Module, SourceMap, Statement
from .timeline import Moment, Timeline

_TRA, _TSX, _TIA, _SXA, _SXD = 0o0020, 0o0074, 0o0101, 0o0634, 0o4634
_INDIRECT = 0o60 << 18
_ARGUMENT_PREFIXES = (2, 3, 5)  # TIX for a block, TXH for one word, STR for input and output
#: How far past its arguments a routine may return, to skip some instructions of its caller's.
RETURN_SKIP = 8
_SPANS = (4000, 16_000, 64_000)  # instructions to look back through, in turn
_LONGER_SPANS = (1_000_000, 16_000_000)  # only for recursion, where core has no other record


class Frame(NamedTuple):
    routine: str
    #: Of the next instruction in the innermost frame, and of the call in the others.
    address: int
    module: Module | None
    statement: Statement | None
    #: The address of the TSX that called it.
    call: int | None


def is_call(word: int) -> bool:
    return word >> 24 == _TSX


def _is_linking(word: int) -> bool:
    """A TSX with no tag leaves no way back."""
    return is_call(word) and word >> 15 & 7 != 0


def is_supervisor_call(word: int) -> bool:
    return word >> 24 == _TIA


def after_arguments(core: memoryview, call: int) -> int:
    address = call + 1
    while address < ADDRESS and core[address] >> 33 in _ARGUMENT_PREFIXES:
        address += 1
    return address


class Unwinder:
    def __init__(self, source_map: SourceMap, timeline: Timeline, moment: Moment) -> None:
        self._map, self._timeline, self._moment, self._core = source_map, timeline, moment, moment.core

    def frames(self) -> list[Frame]:
        """Innermost first."""
        address = self._moment.address
        chain = [] if address is None else [address]
        is_whole, is_recursive = (
            self._extend(chain, guess=False) if self._is_in_mad(address) else (False, False)
        )
        for span in (*_SPANS, *_LONGER_SPANS):
            is_needless = is_whole or (span in _LONGER_SPANS and chain and not is_recursive)
            if is_needless or span > self._timeline.bounds.look_back:
                break
            recent = self._timeline.recent(self._moment.time, span) + ([] if address is None else [address])
            chain = [*recent[-1:], *reversed(self._open_calls(recent))]
            if chain:
                is_whole, is_recursive = self._extend(chain, guess=span >= _SPANS[-1])
            is_whole |= self._moment.time - span <= self._timeline.start
        calls = [*chain[1:], None]
        return [self._frame(at, call) for at, call in zip(chain, calls, strict=False)]

    def _is_in_mad(self, address: int | None) -> bool:
        """In a statement proper, and not between a function's entry and its first statement."""
        if address is None or not (module := self._map.module_at(address)) or module.language != "MAD":
            return False
        statement = self._map.statement_at(address)
        function = module.function_at(address)
        is_linkage = (
            statement and function and statement.end == function.end and address not in statement.starts
        )
        return bool(statement and statement.starts and address >= statement.starts[0] and not is_linkage)

    def _extend(self, chain: list[int], guess: bool) -> tuple[bool, bool]:
        """Add the callers that core names. Tells whether that reached the main program, or met recursion."""
        while module := self._map.module_at(chain[-1]):
            if function := module.function_at(chain[-1]):
                call = -self._core[function.return_cell] & ADDRESS
                if any(module.function_at(at) == function for at in (call, *chain[:-1])):
                    return False, True
            elif module.is_main:
                return module.language == "MAD", False
            elif not guess or (saved := self._saved_call(module, chain[-1])) is None:
                break
            else:
                call = saved
            if call in chain or not is_call(self._core[call]):
                break
            chain.append(call)
        return False, False

    def _saved_call(self, module: Module, address: int) -> int | None:
        """Of the calls to this module that it has stored from index register 4, that to the nearest entry."""
        core, saved = self._core, [self._moment.guest.machine.xr[4]]
        for word in core[module.address : module.end]:
            if word >> 24 in (_SXA, _SXD) and word >> 15 & 7 == 4:
                saved.append(core[word & ADDRESS] >> (18 if word >> 24 == _SXD else 0))
        calls = [call for call in (-value & ADDRESS for value in saved) if is_call(core[call])]
        ours = [call for call in calls if module.address <= self._target(call) <= address]
        return max(ours, key=self._target, default=None)

    def _target(self, call: int) -> int:
        address = self._core[call] & ADDRESS
        return self._core[address] & ADDRESS if self._core[address] & ~ADDRESS == TTR else address

    def _open_calls(self, addresses: list[int]) -> list[int]:
        """The calls in a trace that it does not return from, outermost first."""
        core, module_at, entries = self._core, cache(self._map.module_at), self._map.entries
        leaps = {(at, to) for at, to in set(pairwise(addresses)) if to != at + 1 or _is_linking(core[at])}
        calls: list[int] = []
        for source, target in filter(leaps.__contains__, pairwise(addresses)):
            word, left, entered = core[source], module_at(source), module_at(target)
            if is_call(word):
                if word >> 15 & 7 == 4 or not left or left.language != "MAD":  # MAD's prologue is no call
                    calls.append(source)
            elif word & ~ADDRESS == TTR:
                continue
            elif entered is left:
                is_computed = word >> 15 & 7 or word & _INDIRECT == _INDIRECT or is_supervisor_call(word)
                is_transfer = word >> 33 in (0, 4)  # TXI and its like also have a tag
                if calls and is_computed and is_transfer and self._may_return(word, calls[-1], target):
                    calls.pop()
            elif target not in entries:
                callers = [n for n, call in enumerate(calls) if module_at(call) is entered]
                if callers:
                    del calls[callers[-1] :]
                elif left and left.language and not entered:  # a wild transfer: show where it came from
                    calls.append(source)
                elif entered and entered.language == "MAD":  # to a caller from before the trace
                    calls.clear()
        return calls

    def _may_return(self, word: int, call: int, target: int) -> bool:
        is_by_its_register = word >> 15 & 7 in (0, self._core[call] >> 15 & 7)
        return is_by_its_register and call < target <= after_arguments(self._core, call) + RETURN_SKIP

    def _frame(self, address: int, call: int | None) -> Frame:
        module, routine = self._map.module_at(address), self._map.routine_at(address)
        if module and call is not None and module.address <= (entry := self._target(call)) < module.end:
            names = (name for name, at in (module.entries | module.labels).items() if at == entry)
            routine = next(names, routine)
        statement = self._map.statement_at(address)
        if not statement and module and module.language == "MAD" and self._core[address] >> 24 == _TRA:
            # A label is a word that goes to its statement.
            statement = self._map.statement_at(self._core[address] & ADDRESS)
        return Frame(routine, address, module, statement, call)
