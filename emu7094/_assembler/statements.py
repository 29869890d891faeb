"""Divides the lines of a source into label, operation and variable field.

On a card the label is in columns 1-6, the operation starts in 8, and the variable field starts by 16.
Typed sources keep the order but not the columns, so the file's own layout settles what is in doubt.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from .._errors import Error
from .expressions import ELEMENT
from .operations import OPERATIONS

LONGEST_LINE = 10_000  # characters, with its continuations
_OPERATION_COLUMN = 7  # counted from 0
_CARD_REACH = 8  # from the start of the operation to the last column in which the variable field may start
_SEQUENCED = re.compile(r"(.{71}) .{1,12}")
_WORD = re.compile(r"\S+")
_FIELD = re.compile(r"(?:=H.{0,6}|\S)(?:, (?=\S)|\S)*")
_NEEDS_FIELD = (
    "ORG",
    "EQU",
    "SYN",
    "BOOL",
    "SET",
    "OCT",
    "DEC",
    "BCI",
    "BCD",
    "BSS",
    "BES",
    "VFD",
    "DUP",
    "ETC",
)


@dataclass(frozen=True)
class Statement:
    line: int
    label: str
    operation: str
    text: str  # the variable field and the remarks
    offset: int  # of `text` from the start of the operation
    on_card: bool

    @property
    def field(self) -> str:
        match = _FIELD.match(self.text)
        if not match:
            return ""
        hollerith = 8 if match[0].startswith("=H") else 0
        return match[0][:hollerith] + match[0][hollerith:].replace(" ", "")

    @property
    def remarks(self) -> str:
        return _FIELD.sub("", self.text, count=1)


def read_statements(source: str, pseudo_operations: Collection[str]) -> list[Statement]:
    known = {*OPERATIONS, *(name + "*" for name in OPERATIONS), *pseudo_operations}
    lines = [_tidy(line) for line in re.split(r"\r\n|\r|\n", source.removeprefix("\ufeff"))]
    carded = any(re.match(r" {7}[A-Z]", line) for line in lines)
    statements = [
        _divide(number, line, known, carded)
        for number, line in enumerate(lines, 1)
        if line and not re.match(r"\*|\s*(#|\*(?!\*\* ))", line + " ")
    ]
    return list(_join_continuations(_drop_remarks(statements)))


def _tidy(line: str) -> str:
    line = re.sub(r"[^\S\t]|\x1a", " ", line).expandtabs().upper().rstrip()
    sequenced = _SEQUENCED.fullmatch(line)
    return sequenced[1].rstrip() if sequenced and not re.search(r"\bBC[ID]\b", line) else line


def _divide(number: int, line: str, known: set[str], carded: bool) -> Statement:
    words = list(_WORD.finditer(line))
    label = words.pop(0)[0].removesuffix(":") if _is_labelled(words, known, carded) else ""
    if not words:
        return Statement(number, label, "PZE", "", 0, True)
    start = words[0].start()
    if carded and words[0][0] not in known and start >= 11 and (label or start <= 15):  # a blank operation
        return Statement(number, label, "PZE", line[start:], start - _OPERATION_COLUMN, True)
    text_start = words[1].start() if len(words) > 1 else len(line)
    on_card = start == _OPERATION_COLUMN
    return Statement(number, label, words[0][0], line[text_start:], text_start - start, on_card)


def _is_labelled(words: list[re.Match[str]], known: set[str], carded: bool) -> bool:
    first, second = words[0], words[1] if len(words) > 1 else None
    if first.start() == 0:
        return True
    in_label_columns = carded and first.end() < _OPERATION_COLUMN
    if first[0] in known:  # as in " END   TRA 1,4"
        return bool(
            in_label_columns and second and second.start() == _OPERATION_COLUMN and second[0] in known
        )
    return in_label_columns or bool(second and second[0] in known and first.start() < _OPERATION_COLUMN)


def _needs_field(statement: Statement) -> bool:
    operation = OPERATIONS.get(statement.operation.removesuffix("*"))
    return operation.needs_address if operation else statement.operation in _NEEDS_FIELD


def _drop_remarks(statements: list[Statement]) -> Iterator[Statement]:
    """Where the variable field may be empty, tell whether the text is one or only a remark."""
    reach = max([_CARD_REACH, *(s.offset for s in statements if _needs_field(s) and s.text)])
    labels = {statement.label for statement in statements}
    for s in statements:
        operation = OPERATIONS.get(s.operation)
        defined = not re.search(r"[^-+*/,]", ELEMENT.sub("", s.field)) and all(
            element.isdigit() or element in labels for element in ELEMENT.findall(s.field)
        )
        if _needs_field(s):
            is_field = True
        elif s.offset <= reach:
            is_field = defined or not (operation and operation.ignores_address and "," not in s.field)
        else:
            is_field = defined and not s.on_card and not s.remarks
        yield s if is_field else replace(s, text="")


def _join_continuations(statements: Iterator[Statement]) -> list[Statement]:
    joined: list[Statement] = []
    for statement in statements:
        if statement.operation == "ETC" and joined:
            joined[-1] = replace(joined[-1], text=joined[-1].field + statement.text)
            if len(joined[-1].text) > LONGEST_LINE:
                raise Error(
                    f"line {statement.line}: ETC takes a line past {LONGEST_LINE:,} characters. Split it."
                )
        else:
            joined.append(statement)
    return joined
