"""The debugger's commands, which are gdb's where gdb has one. Each method's docstring is its help."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .._errors import Error
from .._line import check_typable
from .._programs.maps.model import ADDRESS, Mode
from . import locations, report
from .engine import Engine, Event
from .expressions import Expression, parse
from .lists import read_list, signed
from .stack import Frame
from .values import Plain, RefusedError, Scope, Value, unknown

_LISTED = 10  # lines
_MOST_TRACED = 10_000
_ENDINGS = {
    "input": "It is waiting for a line. Queue one with `type`, and go on.",
    "crash": "It has crashed. These calls led there:",
    "exit": "It has ended. These calls led there:",
    "start": "This is the start of the run.",
    "limit": "It was still running, and has been stopped.",
}
_FORMATS: dict[str, Callable[[Value], Plain]] = {
    "o": lambda value: f"{value.word:012o}",
    "d": lambda value: signed(value.word),
    "t": lambda value: value.text,
    "f": lambda value: Value(Mode.FLOATING, value.word).number,
}


@dataclass
class Reply:
    #: For a person.
    lines: list[report.Line] = field(default_factory=list)
    #: For a program: the keys of the JSON object.
    keys: dict[str, Any] = field(default_factory=dict)


Action = Callable[["Commands", str], Reply]


class Command(NamedTuple):
    usage: str
    action: Action
    help: str


COMMANDS: dict[str, Command] = {}
ALIASES = {
    "b": "break", "bt": "where", "backtrace": "where", "c": "continue", "d": "delete", "f": "frame",
    "l": "list", "n": "next", "p": "print", "q": "quit", "rc": "reverse-continue", "rn": "reverse-next",
    "rs": "back", "reverse-step": "back", "rsi": "reverse-stepi", "s": "step", "si": "stepi",
}  # fmt: skip


def command(usage: str) -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        COMMANDS[re.split(r"[ \[]", usage)[0]] = Command(usage, action, action.__doc__ or "")
        return action

    return register


def _number(text: str, default: int = 1) -> int:
    if text and not (re.fullmatch("[0-9]{1,15}", text) and int(text)):
        raise RefusedError(f"{text!r} is not a count. Give a whole number from 1 up.")
    return int(text or default)


def _conditional(text: str) -> tuple[str, Expression | None]:
    subject, *condition = re.split(r"(?:^|\s+)if\b\s*", text, maxsplit=1, flags=re.IGNORECASE)
    return subject, parse(condition[0]) if condition else None


def _where(frame: Frame) -> dict[str, Any]:
    statement = frame.statement
    return {"file": statement and statement.file, "line": statement and statement.line}


class Commands:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.has_quit, self._is_heard = engine, False, False
        self._level = engine.source_level  # the frame that names are sought in
        self._listed: tuple[str, int] | None = None  # where a bare `list` goes on

    def listen(self, hear: Callable[[str], object]) -> None:
        """Be given the program's printing as it comes, and no longer among a reply's lines."""
        self._is_heard = True
        self.engine.listen(hear)

    def perform(self, line: str) -> Reply:
        """A refusal is a reply too, with the key `error`."""
        line = line.lstrip().rstrip("\r\n")
        word, argument = re.match(r"([^\s/]*)\s?(.*)", line, re.DOTALL).groups()  # type: ignore[union-attr]
        name = ALIASES.get(word.lower(), word.lower())
        try:
            if name not in COMMANDS:
                raise RefusedError(f"{unknown('command', name or repr(line), COMMANDS)} `help` lists them.")
            if argument.strip() and COMMANDS[name].usage == name:
                raise RefusedError(f"`{name}` takes nothing after it.")
            reply = COMMANDS[name].action(self, argument if name == "type" else argument.strip())
        except Error as error:
            reply = Reply(keys={"error": str(error)})
        text = {"text": "\n".join(map(str, reply.lines))} if reply.lines and not reply.keys else {}
        return replace(reply, keys={"command": line.strip()} | reply.keys | text)

    @property
    def scope(self) -> Scope:
        return self.engine.scope(self._level)

    @property
    def _frame(self) -> Frame:
        if not self.engine.frames:
            raise RefusedError("The program has not run an instruction yet. Use `step`.")
        return self.engine.frames[self._level]

    def position(self) -> list[report.Line]:
        return report.position(self.scope, self._frame) if self.engine.frames else []

    def surroundings(self) -> list[report.Line]:
        """The source round the present line, or else the present instruction."""
        if not (self.engine.frames and (here := self._frame.statement)):
            return self.position()[1:]
        return report.source(self.engine.map, here.file, range(here.line - 5, here.last + 6), here)

    # Moving

    def _move(self, move: Callable[[], Event], times: str = "", by_instruction: bool = False) -> Reply:
        engine = self.engine
        for _ in range(_number(times)):
            event = move()
            is_asked_for = event.reason == "breakpoint" or (by_instruction and event.reason == "step")
            self._level, self._listed = 0 if is_asked_for else engine.source_level, None
            if event.reason != "step":
                break
        printed = engine.take_printed()
        reply = Reply(
            [printed.removesuffix("\n")] if printed and not self._is_heard else [], {"stop": event.reason}
        )
        reply.keys |= (_where(self._frame) if engine.frames else {}) | {"printed": printed}
        reply.lines += self._reasons(event)
        if event.reason in ("crash", "exit"):
            stack = self.where("")
            reply.lines, reply.keys = reply.lines + stack.lines, reply.keys | stack.keys
        reply.lines += self.position()
        if by_instruction and engine.frames and self._frame.statement:
            reply.lines.append(report.instruction(self.scope, self._frame.address, self._frame.address))
        return reply

    def _reasons(self, event: Event) -> list[str]:
        point, change = event.point, event.change
        if not point:
            return [_ENDINGS[event.reason]] if event.reason in _ENDINGS else []
        if not change:
            return [f"Breakpoint {point.number}."]
        element = f" (the word at {change.address:05o})" if len(point.addresses) > 1 else ""
        old, new = (report.value(self.scope, value) for value in (change.old, change.new))
        return [f"{report.place(change.by)} changes {point.name}{element} from {old} to {new}."]

    @command("continue")
    def resume(self, _: str) -> Reply:
        """Run until a breakpoint, a watchpoint, a wait for typing, or the end."""
        return self._move(self.engine.resume)

    @command("step [COUNT]")
    def step(self, count: str) -> Reply:
        """Run to the next statement, going into calls."""
        return self._move(self.engine.step, count)

    @command("next [COUNT]")
    def next(self, count: str) -> Reply:
        """Run to the next statement, going over calls."""
        return self._move(lambda: self.engine.next(self._level), count)

    @command("finish")
    def finish(self, _: str) -> Reply:
        """Run until this routine returns."""
        reply = self._move(lambda: self.engine.finish(self._level))
        if reply.keys["stop"] == "step":
            result = Value(Mode.INTEGER, self.engine.registers()["AC"])
            reply.lines.append(
                f"The accumulator, where a function leaves its result: {report.value(self.scope, result)}"
            )
        return reply

    @command("stepi [COUNT]")
    def step_instruction(self, count: str) -> Reply:
        """Run one instruction of the program's."""
        return self._move(self.engine.step_instruction, count, by_instruction=True)

    @command("back [COUNT]")
    def back(self, count: str) -> Reply:
        """Go back one statement, going into calls."""
        return self._move(self.engine.back, count)

    @command("reverse-next [COUNT]")
    def reverse_next(self, count: str) -> Reply:
        """Go back one statement, going over calls."""
        return self._move(lambda: self.engine.back_over(self._level), count)

    @command("reverse-finish")
    def reverse_finish(self, _: str) -> Reply:
        """Go back to the statement that called this routine."""
        return self._move(lambda: self.engine.back_out(self._level))

    @command("reverse-stepi [COUNT]")
    def reverse_instruction(self, count: str) -> Reply:
        """Go back one instruction."""
        return self._move(self.engine.back_instruction, count, by_instruction=True)

    @command("reverse-continue")
    def reverse_resume(self, _: str) -> Reply:
        """Go back to the last breakpoint or watchpoint, or to the start."""
        return self._move(self.engine.reverse_resume)

    @command("last VARIABLE [if CONDITION]")
    def last(self, text: str) -> Reply:
        """Go back to the statement that last changed a variable."""
        subject, condition = _conditional(text)
        return self._move(lambda: self.engine.last_change(parse(subject), self._level, condition))

    @command("limit [INSTRUCTIONS]")
    def limit(self, count: str) -> Reply:
        """Show or set how long one command may run."""
        self.engine.limit = _number(count.replace(",", ""), self.engine.limit)
        return Reply([f"A command stops after {self.engine.limit:,} instructions."])

    # Typing

    @command("type [TEXT]")
    def type(self, text: str) -> Reply:
        """Queue a line for the program to read. With no text, an empty line."""
        check_typable(text)
        self.engine.type(text)
        return Reply()

    @command("forget")
    def forget(self, _: str) -> Reply:
        """Drop the lines that the program has yet to read, so that you can type others from here."""
        dropped = len(self.engine.typed[1])
        self.engine.forget_queued()
        return Reply([f"Lines dropped: {dropped}."])

    # Breakpoints

    @command("break [PLACE] [if CONDITION]")
    def add_breakpoint(self, text: str) -> Reply:
        """Stop at FILE:LINE, LINE, ROUTINE, LABEL, ROUTINE:LABEL or *ADDRESS; with no place, here."""
        name, condition = _conditional(text)
        engine, frame = self.engine, self._frame
        here = frame.statement.starts[:1] if frame.statement else []
        addresses = locations.addresses(engine.map, name, frame.address) if name else here or [frame.address]
        return Reply([report.point(engine.map, engine.add_breakpoint(name, addresses, condition))])

    @command("watch VARIABLE [if CONDITION]")
    def add_watchpoint(self, text: str) -> Reply:
        """Stop when a variable, an array or a word of core changes."""
        subject, condition = _conditional(text)
        point = self.engine.add_watchpoint(parse(subject), self._level, condition)
        return Reply([report.point(self.engine.map, point)])

    @command("delete [NUMBER...]")
    def delete(self, text: str) -> Reply:
        """Remove those breakpoints and watchpoints, or all of them."""
        self.engine.remove_points([*map(_number, text.split())] or [p.number for p in self.engine.points])
        return Reply()

    # The stack

    def _shown_from(self) -> int:
        """The library's own workings are left out, unless that is where the user is looking."""
        frames = self.engine.frames
        is_library = [
            not frame.statement and bool(frame.module and frame.module.is_library) for frame in frames
        ]
        return min(self._level, is_library.index(False)) if False in is_library else 0

    @command("where [all]")
    def where(self, text: str) -> Reply:
        """Show the calls that led here. With `all`, those inside CTSS's library too."""
        if text.lower() not in ("", "all"):
            raise RefusedError("Give `where`, or `where all`.")
        first = 0 if text else self._shown_from()
        frames = list(enumerate(self.engine.frames))[first:]
        return Reply(
            [f"{'>' if n == self._level else ' '} #{n:<2} {report.place(frame)}" for n, frame in frames],
            {"frames": [{"routine": frame.routine} | _where(frame) for _, frame in frames]},
        )

    def _select(self, level: int, if_none: str) -> Reply:
        if not 0 <= level < len(self.engine.frames):
            raise RefusedError(if_none)
        self._level, self._listed = level, None
        return Reply(self.position(), _where(self._frame))

    @command("up [COUNT]")
    def up(self, count: str) -> Reply:
        """Look at the routine that called this one."""
        level = max(self._level + 1, min(self._level + _number(count), len(self.engine.frames) - 1))
        return self._select(level, "This is the outermost routine.")

    @command("down [COUNT]")
    def down(self, count: str) -> Reply:
        """Look at the routine that this one called."""
        return self._select(
            min(self._level - 1, max(self._level - _number(count), 0)), "This is the innermost routine."
        )

    @command("frame [NUMBER]")
    def frame(self, number: str) -> Reply:
        """Look at a frame by its number in `where`, or show the present one."""
        level = 0 if number == "0" else _number(number, self._level)
        return self._select(level, f"There is no frame {level}. `where all` lists them.")

    # Looking

    @command("list [PLACE]")
    def list_source(self, text: str) -> Reply:
        """Show the source round a place, or round here; given again, what follows."""
        source_map, current = self.engine.map, self._frame.statement
        if not text and self._listed:
            file, first = self._listed
        elif line := locations.line_named(source_map, text, current.file if current else None):
            file, first = line[0], line[1] - _LISTED // 2
        elif text.lower() in map(str.lower, source_map.sources):
            file, first = locations.file_named(source_map, text), 1
        elif statement := source_map.statement_at(self._address(text)):
            file, first = statement.file, statement.line - _LISTED // 2
        else:
            return self.disassemble(text)
        first = max(first, 1)
        self._listed = file, first + _LISTED
        lines = report.source(source_map, file, range(first, first + _LISTED), current)
        return Reply(lines or [f"That was the end of {file}."])

    def _address(self, text: str) -> int:
        here = self._frame.address
        return min(locations.addresses(self.engine.map, text, here)) if text else here

    @command("disassemble [PLACE]")
    def disassemble(self, text: str) -> Reply:
        """Show the instructions of a MAD statement, or those round a place."""
        address, source_map = self._address(text), self.engine.map
        statement, module = source_map.statement_at(address), source_map.module_at(address)
        span = range(
            max(address - _LISTED // 2, module.address if module else 0), min(address + _LISTED, ADDRESS + 1)
        )
        if statement and module and module.language == "MAD":
            span = range(statement.address, statement.end)
        lines = [report.instruction(self.scope, at, self._frame.address) for at in span]
        return Reply([f"In {source_map.routine_at(address)}:", *lines])

    @command("print[/o|/d|/t|/f] EXPRESSION")
    def print(self, text: str) -> Reply:
        """Show a value by its mode, or as octal, decimal, text or floating point."""
        letter, text = re.match(r"(?:/(\S*))?\s*(.*)", text, re.DOTALL).groups()  # type: ignore[union-attr]
        if letter is not None and letter.lower() not in _FORMATS:
            raise RefusedError(f"There is no format /{letter}. Give /o, /d, /t or /f.")
        scope, expression = self.scope, parse(text)
        value = expression.evaluate(scope)
        elements = scope.elements(value)
        plain = [*map(_FORMATS[letter.lower()] if letter else scope.plain, elements)]
        shown = map(str, plain) if letter else (report.value(scope, element) for element in elements)
        if (letter or "").lower() == "t" or (value.mode is Mode.TEXT and not letter):
            whole = "".join(element.text for element in elements)
            whole = whole if letter else whole.rstrip()
            return Reply([f"{expression.text} = ${whole}$"], {"value": whole})
        lines: list[report.Line] = [f"{expression.text} = {', '.join(shown)}"]
        if value.addresses and (others := scope.sharers(expression.text, value.addresses[0])):
            lines.append(
                f"Its word is also {', '.join(others)}, by EQUIVALENCE or because each is used only once."
            )
        return Reply(lines, {"value": plain if len(plain) > 1 else plain[0]})

    @command("cells LIST")
    def cells(self, text: str) -> Reply:
        """Show a SLIP list cell by cell."""
        scope, expression = self.scope, parse(text)
        word = expression.evaluate(scope).word
        if not (found := read_list(scope.core, word)):
            raise RefusedError(f"{expression.text} holds {word:012o}, which does not name a SLIP list.")
        return Reply([*report.cells(scope.core, found)])

    @command("info break|locals|registers|modules|typed")
    def info(self, text: str) -> Reply:
        """Show the breakpoints, this routine's variables, the registers, the modules, or what was typed."""
        engine, (read, queued) = self.engine, self.engine.typed
        subjects: dict[str, Callable[[], list[report.Line]]] = {
            "breakpoints": lambda: [report.point(engine.map, point) for point in engine.points],
            "locals": lambda: [self._local(name) for name in self.scope.local_names()],
            "registers": lambda: [
                f"{name:4}{word:0{5 if name[0] in 'XI' else 12}o}"
                for name, word in engine.registers().items()
            ],
            "modules": lambda: [
                f"{m.address:05o}  {m.file or '(no source)':14} {' '.join(m.entries)}"
                for m in engine.map.modules
            ],
            "typed": lambda: [*(f"read    {line}" for line in read), *(f"queued  {line}" for line in queued)],
        }
        if not text or not (chosen := [name for name in subjects if name.startswith(text.lower())]):
            raise RefusedError(f"`info` shows one of these: {', '.join(subjects)}.")
        reply = Reply(subjects[chosen[0]]() or ["There are none."])
        if chosen[0] == "locals":
            reply.keys = {
                "variables": engine.variables(self._level),
                "text": "\n".join(map(str, reply.lines)),
            }
        return reply

    def _local(self, name: str) -> str:
        reply = self.perform(f"print {name}")
        line = str(reply.lines[0]) if reply.lines else f"{name}: {reply.keys['error']}"
        return line if len(line) <= 100 else f"{line[:96]} ..."

    @command("trace [COUNT] [instructions|all]")
    def trace(self, text: str) -> Reply:
        """Show the program's last statements, or its last instructions; with `all`, the supervisor's too."""
        if not (match := re.fullmatch(r"(\d*)\s*(instructions|all)?", text.lower())):
            raise RefusedError("Give `trace`, `trace 50`, `trace 50 instructions` or `trace 50 all`.")
        if (count := _number(match[1], 20)) > _MOST_TRACED:
            raise RefusedError(f"A trace shows at most {_MOST_TRACED:,} lines.")
        engine, scope = self.engine, self.scope
        if match[2] == "all":
            return Reply([report.traced(scope, *step) for step in engine.machine_trace(count)])
        if match[2]:
            lines = [report.traced(scope, at, scope.core[at]) for at in engine.trace(count)]
        else:
            lines = [report.statement(engine.map, at) for at in engine.trace(count, engine.map.starts)]
        return Reply([*lines] or ["Nothing has run yet."])

    @command("profile [FILE]")
    def profile(self, text: str) -> Reply:
        """Show the instructions spent so far by routine and line, and the lines that never ran."""
        file = locations.file_named(self.engine.map, text) if text else None
        try:
            return Reply([*report.profile(self.engine.map, self.engine.profile(), file)])
        except KeyboardInterrupt:
            raise RefusedError("The profile was interrupted.") from None

    @command("help")
    def help(self, _: str) -> Reply:
        """List the commands."""
        return Reply([f"{entry.usage:30}  {entry.help}" for entry in COMMANDS.values()])

    @command("quit")
    def quit(self, _: str) -> Reply:
        """Leave. The program, and whatever it wrote, are thrown away."""
        self.has_quit = True
        return Reply()
