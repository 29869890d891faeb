"""Starting and stopping, breakpoints, watchpoints and the trace."""

import re
from collections.abc import Iterator

from ..._cpu.state import ADDRESS, CORE_B
from ..._errors import Error
from ..._machine import Stop
from .. import registers
from ..debugger import Condition
from ..notation import parse_count, show_place
from ..operator import Operator, UsageError, command, split
from ..running import deferred_interrupt, explain, slices
from .units import typewriters

#: What `go` says to a front end that should now wait to be told of a stop.
WAITING = "Running until a breakpoint or a watchpoint."
_USUAL_TRACE = 20


@command("go [ADDRESS]")
def go(operator: Operator, arguments: str) -> Iterator[str]:
    """Press Start, or run from an address, until the machine halts or is stopped. Ctrl-C stops it."""
    [address] = split(arguments, 0, 1)
    if address:
        transfer(operator, operator.place(address))
    if not operator.driven:
        yield from _run(operator, None)
    elif address or not operator.unread:  # never run on past a stop that the user has not seen
        yield from _resume(operator)


def _resume(operator: Operator) -> list[str]:
    machine, debugger = operator.machine, operator.debugger
    _press_start(operator)
    # Leave the breakpoint now. A clock trap falls due during any pause, and would come back to it for ever.
    why = machine.run(1) if operator.paused else None
    if why in (Stop.BREAKPOINT, Stop.WATCHPOINT) and is_wanted(operator, why):
        return report(operator, why)
    operator.paused = False
    return [WAITING if debugger.breakpoints or debugger.watched else "Running."]


@command("step [COUNT]")
def step(operator: Operator, arguments: str) -> Iterator[str]:
    """Run one instruction, or a decimal number of them, and show the next."""
    [count] = split(arguments, 0, 1)
    limit = parse_count(count or "1")
    operator.paused = operator.driven
    yield from _run(operator, limit)


@command("stop")
def stop(operator: Operator, arguments: str) -> list[str]:
    """Stop a system that runs while the prompt is up, and show the next instruction."""
    split(arguments, 0, 0)
    operator.paused = operator.driven
    return _position(operator)


def transfer(operator: Operator, place: int) -> None:
    """A user's program stays relocated and protected, if the place is in its core."""
    cpu = operator.machine._cpu
    if (cpu.user_mode or cpu.relocating) and place & CORE_B == cpu.fetch_core:
        cpu.ic = cpu.resume_at = place - cpu.relocation * cpu.relocating & ADDRESS
    else:
        operator.machine.start(place)
    cpu.stopped_at = -1


def _press_start(operator: Operator) -> None:
    if operator.machine.halted_at is not None:
        operator.machine.start()
        operator.machine._cpu.stopped_at = -1


def _run(operator: Operator, limit: int | None) -> Iterator[str]:
    machine = operator.machine
    _press_start(operator)
    if limit is not None:
        machine._cpu.stopped_at = machine.instructions  # a step always moves
    with deferred_interrupt() as interrupted:
        for why in _slices_past_conditions(operator, limit):
            yield from _printed(operator)
            if why or interrupted.is_set():
                break
    if why:
        yield from report(operator, why)
    else:
        yield from ["Interrupted.", *_position(operator)]
        raise KeyboardInterrupt


def _slices_past_conditions(operator: Operator, limit: int | None) -> Iterator[Stop | None]:
    machine, first = operator.machine, operator.machine.instructions
    while True:
        for why in slices(machine, None if limit is None else first + limit - machine.instructions):
            yield why if why and is_wanted(operator, why) else None


def _printed(operator: Operator) -> Iterator[str]:
    if operator.driven:
        return
    lines = operator.machine.printer.lines
    unseen, operator.lines_shown = lines[operator.lines_shown :], len(lines)
    yield from unseen
    for typewriter in typewriters(operator.machine).values():
        yield from (f"[{typewriter.number}] {line}" for line in typewriter.read().splitlines())


def is_wanted(operator: Operator, why: Stop) -> bool:
    condition = operator.debugger.breakpoints.get(operator.here) if why is Stop.BREAKPOINT else None
    return condition is None or condition.holds()


def report(operator: Operator, why: Stop) -> list[str]:
    """Why the machine stopped, and where it stands."""
    if why in (Stop.HALT, Stop.IDLE):
        return [explain(operator.machine, why), _registers(operator)]
    if why is Stop.BREAKPOINT:
        return [f"Breakpoint at {show_place(operator.here)}.", *_position(operator)]
    return [*_changes(operator), *_position(operator)]


def _changes(operator: Operator) -> Iterator[str]:
    debugger, core = operator.debugger, operator.machine.core
    after = "".join(
        f", after {' '.join(operator.notation.instruction(last.place, last.word).split())} at "
        + show_place(last.place)
        for last in debugger.recent(1)
    )
    changed = {place: old for place, old in debugger.watched.items() if core[place] != old}
    for place, old in changed.items():
        yield f"{show_place(place)} changed from {old:012o} to {core[place]:012o}{after}."
    if changed:
        debugger.arm()


def _registers(operator: Operator) -> str:
    return registers.summary(operator.machine._cpu, "ac", "mq", "si", "xr1", "xr2", "xr4")


def _position(operator: Operator) -> list[str]:
    cpu = operator.machine._cpu
    cpu.stopped_at = cpu.instructions  # so that `go` leaves a breakpoint on the instruction shown
    return [_registers(operator), operator.line(operator.here)]


@command("break [ADDRESS [if WHAT = VALUE]]")
def break_(operator: Operator, arguments: str) -> Iterator[str]:
    """Stop before the instruction at an address, or list the breakpoints.

    The condition compares a word or a register with a value, by = or !=: break LOOP if xr1 = 3
    """
    breakpoints = operator.debugger.breakpoints
    if match := re.fullmatch(r"(\S+)(?:\s+if\s+([^\s=!]+)\s*(==?|!=)\s*(.+))?", arguments, re.IGNORECASE):
        place = operator.place(match[1])
        breakpoints[place] = _condition(operator, match[2], match[3], match[4]) if match[2] else None
        operator.debugger.arm()
    elif arguments:
        raise UsageError
    else:
        for place, condition in sorted(breakpoints.items()):
            yield operator.line(place) + (f"  if {condition.text}" if condition else "")
        if not breakpoints:
            yield "There are no breakpoints."


def _condition(operator: Operator, what: str, relation: str, text: str) -> Condition:
    machine, name, equal = operator.machine, what.lower(), relation != "!="
    wording = f"{what} {relation} {text}"
    if name in registers.REGISTERS:
        value = registers.parse(name, text, operator.notation)
        return Condition(wording, lambda: (registers.read(machine._cpu, name) == value) == equal)
    place = operator.place(what)
    words = operator.notation.words(text, place)
    return Condition(wording, lambda: (machine.core[place : place + len(words)].tolist() == words) == equal)


@command("watch [RANGE]")
def watch(operator: Operator, arguments: str) -> list[str]:
    """Stop when an instruction or a channel changes a word, or list the watched words."""
    [places] = split(arguments, 0, 1)
    if places:
        operator.debugger.watch(operator.places(places))
        return []
    return [*map(operator.line, sorted(operator.debugger.watched))] or ["No words are watched."]


@command("delete RANGE|all")
def delete(operator: Operator, arguments: str) -> None:
    """Remove the breakpoints and watchpoints at some addresses."""
    [text], debugger = split(arguments, 1, 1), operator.debugger
    places = range(2 * CORE_B) if text.lower() == "all" else operator.places(text)
    doomed = [place for place in (*debugger.breakpoints, *debugger.watched) if place in places]
    if not doomed and text.lower() != "all":
        raise Error(f"Nothing is set at {text}. `break` and `watch` list what is.")
    for place in doomed:
        debugger.breakpoints.pop(place, None)
        debugger.watched.pop(place, None)
    debugger.arm()


@command("trace [on|off|COUNT]")
def trace(operator: Operator, arguments: str) -> Iterator[str]:
    """Show the last instructions, with the registers as each found them.

    The last 1,024 are kept while the trace is on, or while there is any breakpoint or watchpoint.
    """
    [word], debugger = split(arguments.lower(), 0, 1), operator.debugger
    if word in ("on", "off"):
        debugger.tracing = word == "on"
        debugger.arm()
        return
    entries = debugger.recent(parse_count(word) if word else _USUAL_TRACE)
    if not entries:
        yield "Nothing has been traced. Give `trace on`, and then run."
        return
    yield f"{'':30}{'AC':16}{'MQ':14}{'SI':14}XR1    XR2    XR4"
    for place, instruction, held in entries:
        values = "  ".join(registers.show(name, value) for name, value in held.items())
        yield f"{show_place(place):>7}  {operator.notation.instruction(place, instruction):20} {values}"


@command("reset", when_driven=False)
def reset(operator: Operator, arguments: str) -> None:
    """Press Reset: clear the registers, the modes and the channels, but not core."""
    split(arguments, 0, 0)
    operator.machine.reset()


@command("timer [PERIOD]", when_driven=False)
def timer(operator: Operator, arguments: str) -> None:
    """Start the interval timer, which counts in word 5.

    PERIOD is the decimal number of instruction times to a tick; the real machine's is 4762.
    """
    [period] = split(arguments, 0, 1)
    operator.machine.set_timer(*([parse_count(period)] if period else []))
