"""What a compiler would take, in one module, and is probably miscopied."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..._disk.names import FileName
from ..._disk.sources import READ_COLUMNS
from ..._findings import Finding, Severity
from ..._slices import pause
from .. import fap
from ..mad import Statement
from ..program import Program
from .likeness import Names, as_number, look_alike, question
from .uses import (
    ZERO_FOR_O,
    Module,
    Role,
    Use,
    by_name,
    clauses,
    closing,
    is_name,
    misspelling,
    split,
    squeezed,
)

_CONSTANTS_COMPARED = re.compile(r",(\d+)(\.(?:E|NE|L|LE|G|GE)\.)(\d+)(?:,|$)")
_LOADS_INDEX = re.compile(r"AX[TC]|L[XA][AD]|L[AD]C|P[AD][XC]|TSX")
_VALUED = {Role.GIVEN, Role.SET, Role.PASSED, Role.LABEL, Role.ENTRY, Role.FUNCTION}


class Note(NamedTuple):
    """A finding that has yet to be placed in its file."""

    statement: Statement
    word: str
    message: str
    severity: Severity = "warning"

    def placed(self, program: Program) -> Finding:
        at = self.statement
        return program.finding(at.file, at.line, self.severity, self.message, last=at.last, word=self.word)


def of_cards(program: Program, name: FileName) -> Iterator[Note]:
    """Text in the wrong columns, inserted files that are missing, and card numbers that are out of order."""
    numbered = []
    for line, card in enumerate(program.cards(name), 1):
        at = Statement(name, line, line, "", card)
        if number := re.fullmatch(r"(\D*)(\d{3,})", card[READ_COLUMNS:].strip()):
            numbered.append((at, number))
        for file in program.lacks(name, card):
            if not program.needs(file):  # a RUNCOM that names it may make it
                cure = question(Names(other.name1 for other in program.texts).nearest(file.name1))
                yield Note(at, file.name1, f"the program has no file {file} to insert.{cure}")
        if message := _wrong_columns(card[:READ_COLUMNS], name.name2):
            yield Note(at, "", message)
    for n, ((before, last), (at, number)) in enumerate(pairwise(numbered)):
        if last[1] == number[1] and int(number[2]) <= int(last[2]):
            cure = "Is a card out of place, or a number miscopied?"
            if n and int(numbered[n - 1][1][2]) < int(number[2]) < int(last[2]):
                yield Note(before, last[0], f"card {last[0]} comes before card {number[0]}. {cure}")
            else:
                yield Note(at, number[0], f"card {number[0]} follows card {last[0]}. {cure}")


def _wrong_columns(card: str, language: str) -> str | None:
    if language == "FAP":
        if card[:1] not in "*" and (card[6:7].strip() or re.match(r".{6}  +\S", card[:14])):
            return "a label has columns 1 to 6, and the operation starts in column 8, or after a tab."
    elif card[10:11] == "R" and re.match(r" {10}R(EAD |ESTORE |EWIND |\w* *=[^=])", card):
        return "R in column 11 makes this a remark. A statement starts in column 12, or after a tab."
    elif card[10:11] != "R" and not re.fullmatch(r"([A-Z]\w{0,5}(\(\d+\))?)?", card[:10].replace(" ", "")):
        return "columns 1 to 10 are for a label. A statement starts in column 12, or after a tab."
    return None


def of_module(module: Module) -> Iterator[Note]:
    named = by_name(module.uses)
    if module.name.name2 == "FAP":
        yield from _of_fap(module, named)
        return
    for statement in module.statements:
        pause()
        yield from _idle(statement)
        yield from _misspelt(statement)
    reads_any_name = any(re.match(r"READ.*DATA|R'A", statement.text) for statement in module.statements)
    variables = {
        n: own for n, uses in named.items() if (own := [u for u in uses if u.role is not Role.CALLED])
    }
    names = Names(variables)
    for name, uses in variables.items():
        pause()
        used = [use for use in uses if use.role is not Role.DECLARED]
        if used and (as_number(name) or not reads_any_name):
            near = {other: variables[other] for other in names.nearest(name)}
            places, message = _of_name(name, used, near, name in module.sizes)
            yield from (Note(use.statement, name, message) for use in places)


def _of_name(name: str, uses: list[Use], near: dict[str, list[Use]], is_array: bool) -> tuple[list[Use], str]:
    """The uses that are suspect, if any, and why. `near` has the names that may have been meant."""
    roles, number, first = {use.role for use in uses}, as_number(name), uses[:1]
    unset = [other for other in near if {use.role for use in near[other]} <= {Role.READ, Role.PASSED}]
    subscripted = [use for use in uses if use.is_subscripted]
    if roles & {Role.ENTRY, Role.FUNCTION}:
        return [], ""
    if roles == {Role.LABEL}:  # a long one is a statement in the wrong columns
        return first * (len(name) <= 6), f"nothing goes to the label {name}.{question(unset)}"
    if len(name) > 6:
        cure = question(other for other in near if len(other) <= 6) or " Is one too many?"
        return uses, f"{name} has more than six characters.{cure}"
    if subscripted and not is_array and not roles & {Role.GIVEN, Role.LABEL}:
        return subscripted[:1], f"{name} has a subscript, but no DIMENSION.{question([f'{name}.', *near])}"
    if not roles & _VALUED:
        return uses, f"{name} is read, and never set.{question([number] if number else near)}"
    if roles == {Role.PASSED} and number and "O" in name:
        return uses, f"{name} is never set.{question([number])}"
    if roles == {Role.GIVEN} and unset and len(name) > 2:
        return first, f"{name} is never read.{question(unset)}"
    if roles == {Role.SET} and near:
        return first, f"{name} is set, and never read.{question(near)}"
    if roles == {Role.PASSED} and len(uses) == 1 and near:
        return first, f"{name} occurs only once.{question(near)}"
    alike = [other for other in near if look_alike(name, other) and len(near[other]) > len(uses)]
    return first * bool(alike and len(name) > 2), f"{name} looks like another name.{question(alike)}"


def _misspelt(statement: Statement) -> Iterator[Note]:
    """MAD refuses most of these, in words that do not say which character is at fault."""
    text = squeezed(statement)
    code = re.sub(r"\$[^$]*\$", "$$", text)
    if wrong := misspelling(statement):
        yield Note(statement, "", f"this is not quite one of MAD's words.{question([wrong[1]])}")
    for short in ZERO_FOR_O.findall(code):
        yield Note(statement, "", f"{short} has a zero.{question([short.replace('0', 'O')])}")
    if code.count("$") % 2:
        yield Note(statement, "", "a text has no end. Is a $ missing?")
    elif surplus := code.count("(") - code.count(")"):
        counts = f"{code.count('(')} opening and {code.count(')')} closing"
        yield Note(
            statement, "", f"the parentheses are {counts}. Is a {')' if surplus > 0 else '('} missing?"
        )
    for one, relation, other in _CONSTANTS_COMPARED.findall(code):
        yield Note(statement, "", f"{one}{relation}{other} compares two constants. Is one of them a name?")


def _idle(statement: Statement) -> Iterator[Note]:
    """MAD compiles an expression that stands alone, and throws its value away."""
    keyword, words = clauses(statement)[-1]
    if keyword or len(words) < 2 or not is_name(words[0]) or "'" in words:
        return
    target, *values = split(words, "=")
    end = closing(words, 1) + 1 if words[1] == "(" else 1
    if values == [target] and not any(word.endswith(".") for word in target):
        yield Note(statement, "", f"this does nothing: it sets {words[0]} to itself.")
    elif not values and end < len(words) and words[end] in ("-", "+", "*", "/", ".E."):
        is_call = words[0].endswith(".")
        cure = "Is a parenthesis out of place?" if is_call else f"Is = meant for the first {words[end]}?"
        yield Note(statement, "", f"this computes a value, and does nothing with it. {cure}")


def _of_fap(module: Module, named: dict[str, list[Use]]) -> Iterator[Note]:
    fields = [fap.fields(statement.text) for statement in module.statements]
    has_macros = any(operation.startswith("MACRO") for operation, _ in fields)
    tags = [operand.split(",")[1:2] for _, operand in fields]
    loaded = {t for (op, _), tag in zip(fields, tags, strict=True) if _LOADS_INDEX.fullmatch(op) for t in tag}
    undefined = Names(named.keys() - module.symbols)
    for n, (statement, (operation, operand)) in enumerate(zip(module.statements, fields, strict=True)):
        if re.fullmatch(r"[=-]0[0-7]+", operand):
            yield Note(statement, operand, f"{operand} is decimal. Is the octal =O{operand[2:]} meant?")
        if has_macros or operation in ("BCI", "BCD", "DEC", "OCT", "VFD", "REM", "TTL", "CALL"):
            continue
        if re.fullmatch(r"[^=,]*,", operand):
            yield Note(statement, "", "nothing follows the comma. Is a tag missing?")
        if tags[n] and tags[n][0] in tuple("3567") and tags[n][0] not in loaded:  # a caller may set 1, 2 or 4
            yield Note(statement, operand, f"index register {tags[n][0]} is used, and never set.")
        if (label := statement.label) and len(named[label]) == 1:
            meant = undefined.nearest(label)
            if meant or (n and fields[n - 1][0] == "TRA" and "*" not in fields[n - 1][1]):
                yield Note(statement, label, f"nothing refers to the label {label}.{question(meant)}")
