"""The processor's cycle. Instructions run in slices; traps, time and the debugger come between them."""

from . import instructions as instructions  # fills the table
from .addressing import effective_address, indexed_address
from .debug import before_instruction, check_watches, ends_slice_early
from .flow import undefined
from .ibm7909 import serve
from .memory import FETCH, ProtectionViolationError
from .sampling import SLOTS, longest_slice
from .state import ADDRESS, SAMPLE_LENGTH, Cpu, Request
from .table import BY_ADDRESS, BY_CODE, Form, compiled, unlikely
from .timing import LONGEST_INSTRUCTION, pass_cycles, spend
from .traps import take_waiting_trap, tick, trap_protection

ADDRESSING = {Form.MEMORY: effective_address, Form.COUNTED: effective_address, Form.INDEXED: indexed_address}
_BRIEF = 20_000  # instructions, which take about as long as handing Python's lock to another thread and back


@compiled
def set_counter(m: Cpu, ic: int) -> None:
    m.ic = ic


@compiled
def is_debugging(m: Cpu) -> bool:
    return m.debugging != 0


@compiled
def slice_is_spent(m: Cpu) -> bool:
    return m.left == 0


@compiled
def slice_is_over(m: Cpu) -> bool:
    """Count the instruction that has just run."""
    m.left -= 1
    return m.left == 0


@compiled
def take_instruction(m: Cpu, address: int) -> int:
    place = address + m.page[FETCH + (address >> 8 & 127)]
    if unlikely(place < 0):
        m.ic = address + 1 & ADDRESS
        raise ProtectionViolationError
    return m.core[place]


@compiled
def is_injecting(m: Cpu) -> bool:
    return m.injecting != 0


@compiled
def take_injected(m: Cpu) -> int:
    m.injecting = 0
    return m.injected


def _perform(m: Cpu, word: int) -> int | None:
    code, y = word >> 24, 0
    if code in BY_ADDRESS:
        y = indexed_address(m, word)
        instruction = BY_ADDRESS[code].get(y)
    elif (instruction := BY_CODE.get(code)) is None:
        undefined(m)
    elif instruction.form in ADDRESSING:
        y = ADDRESSING[instruction.form](m, word)
    if instruction is None:
        return None
    values = {"word": word, "y": y, "n": instruction.n}
    target = instruction.perform(m, *(values[name] for name in instruction.parameters))
    spend(m, instruction.cycles.least - 1)
    return target


def execute(m: Cpu, word: int, ic: int, from_core: bool) -> None:
    """Perform `word`, after which comes `ic`, and go on to the slice's end.

    dispatch.py compiles this, and adds the ways into translations. Those hold only words `from_core`.
    """
    while True:
        set_counter(m, ic)
        target = _perform(m, word)
        target = ic if target is None else target
        if slice_is_over(m):
            return set_counter(m, target)
        if is_injecting(m):
            word, ic = take_injected(m), target
            continue
        word, ic = take_instruction(m, target), target + 1 & ADDRESS
        if is_debugging(m) and ends_slice_early(m, ic):
            return None


@compiled
def run_slice(m: Cpu) -> None:
    ic = m.ic
    if is_injecting(m):
        execute(m, take_injected(m), ic, False)
    else:
        execute(m, take_instruction(m, ic), ic + 1 & ADDRESS, True)


def violates_protection(m: Cpu) -> bool:
    """Run a slice, and tell whether an instruction was abandoned. primitives.py has the compiled form."""
    try:
        run_slice(m)
    except ProtectionViolationError:
        return True
    return False


@compiled
def _run_for(m: Cpu, length: int) -> None:
    m.left, cycles = length, m.cycles
    m.unused = m.held = 0
    if violates_protection(m):
        m.left -= 1
        trap_protection(m)
    done = length - m.left - m.unused
    m.instructions += done
    m.cycles += done
    if m.authentic:
        pass_cycles(m, m.cycles - cycles)
    else:
        m.clock += done


@compiled
def run(m: Cpu) -> None:
    """Run until the deadline or the limit, a wait that may not be skipped, or a request for Python."""
    m.slot_mask = 0 if m.watch_count | m.tracing else SLOTS - 1
    began = m.instructions
    while not m.request:
        while m.clock >= m.next_tick:
            tick(m)
        if m.waiting or not m.injecting:
            if m.debugging:
                check_watches(m)
            if m.request or m.clock >= m.deadline or m.instructions >= m.limit:
                return
            if m.sampled == SAMPLE_LENGTH:
                m.request = Request.SAMPLE.value
                return
            if m.locked and m.instructions - began >= _BRIEF:
                m.request = Request.UNLOCK.value
                return
            if not m.inhibited | m.held:
                take_waiting_trap(m)
        horizon = min(m.deadline, m.next_tick)
        if m.waiting:
            if not m.skip_waits:
                return
            m.clock = horizon
            continue
        if m.debugging and not m.injecting:
            before_instruction(m)
            if m.request:
                return
        room = (horizon - m.clock) // LONGEST_INSTRUCTION if m.authentic else horizon - m.clock
        length = min(room, m.limit - m.instructions, longest_slice(m))
        _run_for(m, 1 if m.held | m.tracing or length < 1 else length)
        if m.request:
            serve(m)
