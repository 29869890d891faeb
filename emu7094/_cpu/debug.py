"""Breakpoints, watchpoints and the trace. While they are on, a slice is one instruction long."""

from .memory import FETCH
from .state import TRACE_LENGTH, Cpu, Request
from .table import seldom


@seldom
def before_instruction(m: Cpu) -> None:
    """Ask for a stop at a breakpoint, or else record the instruction that is about to run."""
    place = m.ic + m.page[FETCH + (m.ic >> 8)]
    if place < 0:
        return
    if m.breakpoints[place >> 5] >> (place & 31) & 1 and m.stopped_at != m.instructions:
        m.stopped_at = m.instructions
        m.request = Request.BREAKPOINT.value
        return
    entry = 5 * (m.traced % TRACE_LENGTH)
    m.trace[entry] = place | m.xr[1] << 16 | m.xr[2] << 31 | m.xr[4] << 46
    m.trace[entry + 1] = m.core[place]
    m.trace[entry + 2] = m.ac_sign << 37 | m.ac
    m.trace[entry + 3] = m.mq
    m.trace[entry + 4] = m.si
    m.traced += 1


@seldom
def check_watches(m: Cpu) -> None:
    """Ask for a stop if a watched word has changed, whether by an instruction or by a channel."""
    for n in range(m.watch_count):
        word = m.core[m.watched[n]]
        if word != m.watched_value[n]:
            m.watched_value[n] = word
            m.request = Request.WATCHPOINT.value
            m.request_address = m.watched[n]
            return
