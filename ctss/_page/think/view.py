"""What a page is shown of a watched turn. All of it is read from the program's own core, and is bounded."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from emu7094 import disassemble

from ..._debugger import report
from ..._debugger.engine import Engine
from ..._debugger.expressions import Expression, parse
from ..._debugger.lists import TOO_LONG, Cell, SlipList, read_cell, signed
from ..._debugger.reading import Reading
from ..._debugger.stack import Frame
from ..._debugger.uses import text_of, variables_in
from ..._debugger.values import RefusedError, Value
from ..._eliza.narration.narrator import Drawing, items
from ..._programs.maps.model import ADDRESS
from ..messages import Message
from .turn import WatchedTurn

_MOST_FRAMES, _MOST_VARIABLES, _LONGEST_VALUE = 30, 10, 160
_MOST_CELLS_WATCHED = 100
_INSTRUCTIONS = range(-2, 5)  # that are shown, around the next one
_REGISTERS = {"AC": 12, "MQ": 12, "SI": 12, "IC": 5, "XR1": 5, "XR2": 5, "XR4": 5}  # and their digits
_UNTOLD = "This program's source does not have the names that our account of a turn goes by."
_NO_SOURCE = "This program's source is not on this system, so only its instructions can be shown."


def outline(watched: WatchedTurn) -> Message:
    """The turn as a whole."""
    scenes, source_map, selection = watched.scenes, watched.engine.map, watched.selection
    is_told = bool(watched.narrator.tellings)
    kinds = [scene.kind for scene in scenes]
    notes = [
        selection.origin and selection.warning,
        selection.origin and is_told and "Our sentences were written for the usual program, and may not fit.",
        not is_told and (_UNTOLD if source_map.statements else _NO_SOURCE),
        watched.narrator.is_abridged and "This turn is long, so some of what it repeats goes untold.",
    ]
    return {
        "say": watched.turn.say,
        "reply": watched.turn.reply,
        "version": None if selection.origin else selection.program.version,
        "scenes": [
            {"stage": scene.stage.name.lower() if is_told else "run", "text": scene.text, "kind": scene.kind}
            | {"at": scene.time - scenes[0].time}
            for scene in scenes
        ],
        "fault": kinds.index("fault") if "fault" in kinds else None,
        "cause": kinds.index("cause") if "cause" in kinds else None,
        "note": " ".join(note for note in notes if note),
    }


def drawings(watched: WatchedTurn) -> list[Message]:
    narrator = watched.narrator
    return [_drawing(one) for one in narrator.drawings(watched.reading())] if narrator.tellings else []


class View:
    """A program as it now stands, seen from one frame: by default, the innermost that has source."""

    def __init__(self, engine: Engine, level: int | None, others: int = 0) -> None:
        """After the variables of the frame's line come so many others."""
        self._engine, self._others = engine, others
        self._now = Reading(engine.map, engine.own_core(), engine.time)
        self._frames = engine.frames[:_MOST_FRAMES]
        wanted = engine.source_level if level is None else level
        self.level = min(max(wanted, 0), len(self._frames) - 1)
        self._frame, self._scope = self._frames[self.level], engine.scope(self.level)
        self._scope.core = self._now.core

    def describe(self, has_files: Collection[object]) -> Message:
        """With the text of the frame's file, unless the page has it."""
        file = self._frame.statement and self._frame.statement.file
        registers = self._engine.registers()
        return {
            "level": self.level,
            "frames": [_frame(frame) for frame in self._frames],
            "source": self._engine.map.sources[file] if file and file not in has_files else None,
            "variables": [self._variable(name, value) for name, value in self._variables().items()],
            "registers": {name: f"{registers[name]:0{digits}o}" for name, digits in _REGISTERS.items()},
            "instructions": list(self._instructions()),
        }

    def changes_of(self, name: str) -> Expression:
        """One of the line's variables, and no other, with the cells of any list that it names."""
        if (value := self._variables().get(name)) is None:
            raise RefusedError("This line has no such variable.")
        addresses = list(value.addresses[:_MOST_CELLS_WATCHED])
        if len(addresses) == 1 and (found := self._now.at(value.word)):
            cells = found.cells[:_MOST_CELLS_WATCHED]
            addresses += [found.header, *(cell.address + word for cell in cells for word in (0, 1))]
        return Expression(name, lambda _: Value(value.mode, value.word, addresses), [])

    def _variables(self) -> dict[str, Value]:
        found = {}
        if statement := self._frame.statement:
            text = text_of(self._engine.map, statement)
            names = self._scope.local_names()
            for name in [*variables_in(text, names)[:_MOST_VARIABLES], *list(names)[: self._others]]:
                with suppress(RefusedError):  # such as an argument that this entry is not given
                    found[name] = parse(name).evaluate(self._scope)
        return found

    def _variable(self, name: str, value: Value) -> Message:
        if len(value.addresses) > 1:
            text = f"an array of {len(value.addresses)} words"
        elif found := self._now.at(value.word):
            text = str(found)
        elif cell := read_cell(self._now.core, value.word, _LONGEST_VALUE):
            text = "→ a header" if cell.kind == "header" else f"→ {''.join(items([cell])) or 'a blank'}"
        else:
            text = report.value(self._scope, value)
        text = text[:_LONGEST_VALUE] + "…" * (len(text) > _LONGEST_VALUE)
        return {"name": name, "text": text, "octal": f"{value.word:012o}"}

    def _instructions(self) -> Iterator[Message]:
        """Around the one that is about to run, whichever frame is chosen."""
        frame, core = self._frames[0], self._now.core
        for address in (frame.address + n for n in _INSTRUCTIONS):
            if address == frame.address or (
                frame.module and frame.module.address <= address < frame.module.end
            ):
                yield {
                    "at": f"{address:05o}",
                    "word": f"{core[address]:012o}",
                    "text": disassemble(core[address], octal=True),
                    "name": report.symbol(self._scope, address, core[address] & ADDRESS),
                    "is_next": address == frame.address,
                }


def _frame(frame: Frame) -> Message:
    where = frame.statement and {name: getattr(frame.statement, name) for name in ("file", "line", "last")}
    return {"routine": frame.routine, "language": frame.module and frame.module.language} | (where or {})


def _drawing(drawing: Drawing) -> Message:
    found = drawing.found and _list(drawing.found, drawing)
    fields = ("name", "variable", "caption", "is_tried_in_order")
    return {field: getattr(drawing, field) for field in fields} | {"list": found}


def _list(found: SlipList, drawing: Drawing) -> Message:
    """`at` is 0 for a run of cells that has no header of its own."""
    is_cut = found.damage == TOO_LONG
    return {
        "at": found.header,
        "cells": [shown for cell in found.cells for shown in _cells(cell, drawing)],
        **_flags(marked=found.header != 0 and found.header in drawing.marked),
        **_flags(is_cut=is_cut, damage=not is_cut and found.damage),
    }


def _cells(cell: Cell, drawing: Drawing) -> Iterator[Message]:
    """A long word of ours is drawn as one of Weizenbaum's is: its pieces side by side."""
    marked = _flags(marked=cell.address in drawing.marked)
    if cell.sublist and cell.sublist.is_word:
        for piece in cell.sublist.cells:
            yield _text(piece, joined=piece is not cell.sublist.cells[-1]) | marked
    elif cell.sublist:
        yield {"at": cell.address, "list": _list(cell.sublist, drawing)}
    elif cell.address in drawing.notes:
        yield {"at": cell.address, "note": drawing.notes[cell.address]}
    elif cell.kind == "text":
        yield _text(cell, joined=cell.is_continued) | marked
    else:
        yield {"at": cell.address, "number": signed(cell.datum)} | marked


def _text(cell: Cell, joined: bool) -> Message:
    return {"at": cell.address, "text": cell.letters} | _flags(joined=joined)


def _flags(**flags: object) -> Message:
    """Only those that are set, for a drawing has hundreds of cells."""
    return {name: value for name, value in flags.items() if value}
