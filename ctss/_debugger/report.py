"""The debugger's findings as lines of text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from emu7094 import disassemble, words_to_text

from .._programs.maps.model import ADDRESS, Mode, SourceMap, Statement
from .engine import Point, Profile
from .lists import SlipList, signed
from .stack import Frame
from .values import Scope, Value


class SourceLine(NamedTuple):
    """Kept apart from other text so that a terminal can colour it."""

    file: str
    number: int
    text: str
    is_current: bool

    @property
    def margin(self) -> str:
        return f"{'=>' if self.is_current else '':2}{self.number:4}  "

    def __str__(self) -> str:
        return (self.margin + self.text).rstrip()


Line = str | SourceLine


def source(source_map: SourceMap, file: str, numbers: Iterable[int], current: Statement | None) -> list[Line]:
    lines, here = source_map.sources[file], current and (current.file, current.line)
    return [SourceLine(file, n, lines[n - 1], (file, n) == here) for n in numbers if 1 <= n <= len(lines)]


def place(frame: Frame) -> str:
    if frame.statement:
        return f"{frame.routine} at {frame.statement.file}:{frame.statement.line}"
    return (
        f"{frame.routine} at {frame.address:05o}" if frame.module else f"{frame.routine}, in no known routine"
    )


def position(scope: Scope, frame: Frame) -> list[Line]:
    if statement := frame.statement:
        return [
            place(frame),
            *source(scope.map, statement.file, range(statement.line, statement.last + 1), statement),
        ]
    return [place(frame), instruction(scope, frame.address, frame.address)]


def instruction(scope: Scope, address: int, current: int | None = None) -> str:
    word = scope.core[address]
    mark = "=>" if address == current else "  "
    text = f"{mark} {address:05o}  {word:012o}  {disassemble(word, octal=True):18}"
    return f"{text}{symbol(scope, address, word & ADDRESS)}".rstrip()


def traced(scope: Scope, address: int, word: int) -> str:
    """An address below zero is the supervisor's."""
    if address < 0:
        return f"{'(CTSS)':8} {address & ADDRESS:05o}  {word:012o}  {disassemble(word, octal=True)}"
    return f"{scope.map.routine_at(address):6}{instruction(scope, address)}"


def statement(source_map: SourceMap, address: int) -> str:
    found = source_map.statement_at(address)
    assert found
    return f"{f'{found.file}:{found.line}':16} {source_map.sources[found.file][found.line - 1]}"


def symbol(scope: Scope, address: int, operand: int) -> str:
    """The name of what an instruction addresses, through the transfer vector if need be."""
    module = scope.map.module_at(address)
    if not module or operand < module.address // 2:
        return ""
    variables = {name: v.address for name, v in module.variables.items() if v.mode is not Mode.CONSTANT}
    names = [name for name, at in (variables | module.labels).items() if at == operand]
    is_in_vector = module.address <= operand < module.end and scope.core[operand] >> 24 == 0o21
    return (
        names[0]
        if names
        else scope.map.entries.get(scope.core[operand] & ADDRESS if is_in_vector else operand, "")
    )


def value(scope: Scope, one: Value) -> str:
    """As MAD would have it written."""
    plain = scope.plain(one)
    if isinstance(plain, bool):
        return f"{plain:d}B"
    return (
        f"${plain}$" if plain == one.text.rstrip() and one.mode in (Mode.INTEGER, Mode.TEXT) else str(plain)
    )


def point(source_map: SourceMap, one: Point) -> str:
    condition = f" if {one.condition.text}" if one.condition else ""
    if one.value:
        return f"Watchpoint {one.number}: {one.name}{condition}"
    address = min(one.addresses)
    statement = source_map.statement_at(address)
    where = f"{statement.file}:{statement.line}" if statement else f"{address:05o}"
    return f"Breakpoint {one.number}: {source_map.routine_at(address)} at {where}{condition}"


def cells(core: memoryview, slip_list: SlipList, indent: str = "") -> Iterator[str]:
    if not indent:
        yield "cell   left   right  datum"
    links, datum = core[slip_list.header], core[slip_list.header + 1 & ADDRESS]
    left, right = links >> 18 & ADDRESS, links & ADDRESS
    yield f"{slip_list.header:05o}  {left:05o}  {right:05o}  {datum:012o}  {indent}header"
    for cell in slip_list.cells:
        text = f"${words_to_text([cell.datum])}${' goes on' if cell.is_continued else ''}"
        meaning = {"text": text, "number": str(signed(cell.datum))}.get(cell.kind, cell.kind)
        yield f"{cell.address:05o}  {cell.left:05o}  {cell.right:05o}  {cell.datum:012o}  {indent}{meaning}"
        if cell.sublist:
            yield from cells(core, cell.sublist, indent + "  ")
    if slip_list.damage:
        yield f"{'':35}{indent}<{slip_list.damage}>"
    if slip_list.description:
        yield f"{'':35}{indent}its description list: {slip_list.description}"


def profile(source_map: SourceMap, found: Profile, file: str | None, most: int = 15) -> Iterator[str]:
    """With a file, every line of it. Otherwise the costliest routines and lines of the whole program."""
    total = found.counts.total()
    routines, lines, ran = Counter[str](), Counter[tuple[str, int]](), set()
    for address, times in found.counts.items():
        routines[source_map.routine_at(address) if source_map.module_at(address) else "(unknown)"] += times
        if statement := source_map.statement_at(address):
            lines[statement.file, statement.line] += times
            ran |= {(statement.file, statement.line)} if address in statement.starts else set()
    never = _never_ran(source_map, ran)
    if file:
        for n, text in enumerate(source_map.sources[file], 1):
            cost = "never" if (file, n) in never else f"{lines[file, n]:,}" if lines[file, n] else ""
            yield f"{cost:>11} {n:4}  {text}".rstrip()
        return
    yield f"{total:,} instructions in the program so far, and {found.in_supervisor:,} in the supervisor."
    yield "By routine:"
    yield from (f"{times:13,} {times / total:6.1%}  {name}" for name, times in routines.most_common(most))
    yield "By line:"
    for (name, n), times in lines.most_common(most):
        text = source_map.sources[name][n - 1].strip()
        yield f"{times:13,} {times / total:6.1%}  {f'{name}:{n}':16} {text}"
    yield "Lines that never ran:" if never else "Every line has run."
    for name, places in groupby(sorted(never), key=lambda line: line[0]):
        yield f"  {name}: {_ranges([n for _, n in places])}"


def _never_ran(source_map: SourceMap, ran: set[tuple[str, int]]) -> set[tuple[str, int]]:
    """END OF FUNCTION is left out: it runs only by mistake."""
    ends = {f.end for module in source_map.modules for f in module.functions}
    lines = {
        (s.file, s.line)
        for s in source_map.statements
        if s.starts and (s.end not in ends or s.starts[0] > s.address)
    }
    return lines - ran


def _ranges(numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
