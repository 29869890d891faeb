"""A turn as a row of scenes. Each is a statement of the program, and a sentence on what core held there."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, Literal, NamedTuple

from ..._debugger.lists import Cell, SlipList
from ..._debugger.locations import first_statement
from ..._debugger.reading import Reading
from ..._debugger.uses import names_in, text_of
from ..._programs.maps.model import SourceMap

_MOST_SCENES = 100  # of one stage
_LONGEST_QUOTE = 120  # characters
FALLS_BACK = "It falls back on `NONE`, the script's rule for when there is no keyword."
#: A fault is where the turn fails, and a cause is where it first went wrong.
Kind = Literal["plain", "cause", "fault", "end"]
ListName = Literal["sentence", "text", "keys", "rules", "parts", "reply", "memory"]


class Stage(IntEnum):
    SCAN = 0
    CHOOSE = 1
    DECOMPOSE = 2
    REASSEMBLE = 3
    PRINT = 4


@dataclass
class Scene:
    time: int
    stage: Stage
    #: What is quoted from core stands between backquotes.
    text: str
    kind: Kind = "plain"


class Mark(NamedTuple):
    """A statement: that with a label, or else the routine's first; then the first from there that uses a
    name; and then so many statements on."""

    routine: str
    label: str | None = None
    using: str | None = None
    after: int = 0

    def address(self, source_map: SourceMap) -> int | None:
        """None if the program has no such statement."""
        module = next((module for module in source_map.modules if self.routine in module.entries), None)
        if module is None or (self.label and self.label not in module.labels):
            return None
        at = (
            module.labels[self.label] if self.label else first_statement(module, module.entries[self.routine])
        )
        onward = [statement for statement in module.statements if statement.starts and statement.end > at]
        for n, statement in enumerate(onward, self.after):
            if not self.using or self.using in names_in(text_of(source_map, statement)):
                return onward[n].starts[0] if 0 <= n < len(onward) else None
        return None


@dataclass
class Drawing:
    """One of the lists that a visitor is shown."""

    name: ListName
    #: The program's own name for where it is kept.
    variable: str
    #: None until the turn has given it a meaning.
    found: SlipList | None
    #: The cells, or the headers of sublists, that the program is at.
    marked: set[int] = field(default_factory=set)
    #: What its first cells are.
    caption: str = ""
    #: Whether the rules before the marked one were tried, and did not fit.
    is_tried_in_order: bool = True
    #: For cells that hold an address: what is there.
    notes: dict[int, str] = field(default_factory=dict)


Telling = Callable[[Any, Reading], None]


def at(*marks: Mark) -> Callable[[Telling], Telling]:
    """The method is called just before any of these statements runs."""

    def note(method: Telling) -> Telling:
        vars(method)["marks"] = marks
        return method

    return note


def items(cells: Iterable[Cell]) -> list[str]:
    """The words, numbers and sublists that these cells make, each as text."""
    found, word = [], []
    for cell in cells:
        word.append(cell)
        if not cell.is_continued:
            found.append(str(SlipList(0, word))[1:-1])
            word = []
    return [item for item in found if item]


def quoted(text: str | SlipList) -> str:
    text = " ".join(items(text.cells)) if isinstance(text, SlipList) else text
    return f"`{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}`"


class Narrator:
    """Follows one turn. This one knows no program, and has nothing to tell."""

    #: In order, each with the name of its variable. The method `draw_NAME` finds each.
    lists: ClassVar[dict[ListName, str]] = {}

    def __init__(self, source_map: SourceMap) -> None:
        self.scenes: list[Scene] = []
        #: Whether a stage has had more scenes than are told.
        self.is_abridged = False
        #: By the address of a statement.
        self.tellings: dict[int, list[Telling]] = {}
        #: When each list began to hold something of this turn's.
        self._since: dict[str, int] = {}
        #: Whether the last thing told was a pattern being tried.
        self._is_trying = False
        for method in vars(type(self)).values():
            for mark in getattr(method, "marks", ()):
                if (address := mark.address(source_map)) is not None:
                    self.tellings.setdefault(address, []).append(method)

    def reach(self, address: int, now: Reading) -> None:
        for method in self.tellings[address]:
            with suppress(LookupError):
                method(self, now)

    def tell(self, now: Reading, stage: Stage, text: str, kind: Kind = "plain") -> None:
        """A turn never goes back a stage: to follow a link is part of finding a pattern that fits."""
        stage = max(stage, self.stage)
        if kind == "plain" and len(self.scenes) >= _MOST_SCENES and self.scenes[-_MOST_SCENES].stage is stage:
            self.is_abridged = True
        elif self.scenes and self.scenes[-1].time == now.time:
            self.scenes[-1].text += f" {text}"
        else:
            self.scenes.append(Scene(now.time, stage, text, kind))

    @property
    def stage(self) -> Stage:
        return self.scenes[-1].stage if self.scenes else Stage.SCAN

    @property
    def has_cause(self) -> bool:
        return any(scene.kind == "cause" for scene in self.scenes)

    def begins(self, name: str, now: Reading) -> None:
        self._since.setdefault(name, now.time)

    def has_begun(self, name: str, now: Reading) -> bool:
        return self._since.get(name, now.time + 1) <= now.time

    def drawings(self, now: Reading) -> Iterator[Drawing]:
        """At any time in the turn, once the whole of it has been followed."""
        for name, variable in self.lists.items():
            drawing = Drawing(name, variable, None)
            with suppress(LookupError):
                getattr(self, f"draw_{name}")(drawing, now)
            yield drawing

    # What the two programs do alike

    def tell_swap(self, now: Reading, word: str, substitute: str) -> None:
        self.tell(now, Stage.SCAN, f"The script has it swap {quoted(word)} for {quoted(substitute)}.")

    def tell_clause(self, now: Reading, delimiter: str, has_keyword: bool) -> None:
        if has_keyword:
            text = "has a keyword, so it throws away whatever follows, unread"
        else:
            text = "had no keyword, so it throws that clause away"
        self.tell(now, Stage.SCAN, f"{quoted(delimiter)} ends a clause that {text}.")

    def tell_pattern(self, now: Reading, pattern: SlipList) -> None:
        self.begins("rule", now)
        if self._is_trying:
            text = f"That did not fit. Next it tries the pattern {quoted(pattern)}."
        else:
            gloss = ", in which 0 stands for any words, or none" if "0" in items(pattern.cells) else ""
            text = f"It tries the pattern {quoted(pattern)}{gloss}."
        self.tell(now, Stage.DECOMPOSE, text)
        self._is_trying = True

    def tell_link(self, now: Reading, text: str, kind: Kind = "plain") -> None:
        self.tell(now, Stage.DECOMPOSE, "That did not fit. " * self._is_trying + text, kind)
        self._is_trying = False

    def tell_parts(self, now: Reading, count: int, lead: str = "It fits. The pattern") -> None:
        cut = "takes the whole sentence as part 1" if count == 1 else f"cuts the sentence into {count} parts"
        self.tell(now, Stage.DECOMPOSE, f"{lead} {cut}.")
        self._is_trying = False

    def tell_template(self, now: Reading, template: SlipList) -> None:
        self.begins("template", now)
        text = f"The rule's replies take turns. This time the template is {quoted(template)}."
        self.tell(now, Stage.REASSEMBLE, text)

    def tell_part(self, now: Reading, stage: Stage, number: int, part: str) -> None:
        what = f"so it copies in {quoted(part)}" if part else "which is empty"
        self.tell(now, stage, f"The {number} in the template stands for part {number}, {what}.")

    def tell_assembled(self, now: Reading) -> None:
        self.tell(now, Stage.REASSEMBLE, "The reply is complete, as one more list.")

    def tell_printing(self, now: Reading) -> None:
        self.tell(now, Stage.PRINT, "It goes along the reply a letter at a time, and packs them into a line.")

    def tell_no_match(self, now: Reading) -> None:
        text = "No rule fitted. It prints one of four replies that are built into the program."
        self.tell(now, Stage.PRINT, text)

    def tell_end(self, now: Reading) -> None:
        self.tell(now, self.stage, "The turn is over. ELIZA goes back to wait for your next line.", "end")
