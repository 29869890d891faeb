"""Where a module sets, reads and calls each name. It reads any text, however wrong, and judges nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain

from ..._disk.names import FileName
from ..._slices import pause
from .. import fap, mad
from ..mad import Statement
from ..program import Program
from .likeness import one_slip_apart


class Role(Enum):
    """The values are a cross-reference's words."""

    ENTRY = "defined"  # for other modules to call
    FUNCTION = "internal"
    LABEL = "label"
    DECLARED = "declared"
    GIVEN = "given"  # its value from elsewhere: an argument, common, or a preset
    SET = "set"
    PASSED = "passed"  # by address, so the routine may set it
    READ = "read"
    CALLED = "called"


@dataclass(frozen=True)
class Use:
    name: str
    role: Role
    statement: Statement
    #: For a call or an entry in MAD, how many it has.
    arguments: int | None = None
    is_subscripted: bool = False


@dataclass
class Module:
    name: FileName
    statements: list[Statement]
    uses: list[Use] = field(default_factory=list)
    is_main: bool = True
    #: The names in MAD's common, in order, and the words that DIMENSION gives to any name, if it is plain.
    common: list[Use] = field(default_factory=list)
    sizes: dict[str, int | None] = field(default_factory=dict)

    def having(self, *roles: Role) -> list[Use]:
        return [use for use in self.uses if use.role in roles]

    @property
    def symbols(self) -> set[str]:
        """The names that FAP takes as defined."""
        return {use.name for use in self.having(Role.LABEL, Role.CALLED)}

    @property
    def calls(self) -> list[Use]:
        """Of routines in other modules."""
        own = {use.name for use in self.having(Role.ENTRY, Role.FUNCTION, Role.GIVEN)}
        return [use for use in self.having(Role.CALLED) if use.name not in own]


def by_name(uses: Iterable[Use]) -> dict[str, list[Use]]:
    found = defaultdict(list)
    for use in uses:
        found[use.name].append(use)
    return found


def read_module(program: Program, name: FileName) -> Module:
    if name.name2 == "MAD":
        return _MadReader(Module(name, list(mad.statements(name, program.cards)))).read()
    parts = (fap.own_statements(part, program.cards(part)) for part in program.parts(name))
    module, is_macro, entries = Module(name, list(chain.from_iterable(parts))), False, []
    for statement in module.statements:
        pause()
        operation, operand = fap.fields(statement.text)
        is_macro = operation.startswith("MACRO") or (is_macro and operation != "END")
        if not is_macro:  # a macro's body has dummies for names
            module.uses += _fap_uses(statement, operation, operand)
        if operation == "ENTRY":
            entries.append(operand)
    module.is_main = not entries or "0" in entries
    return module


# MAD

_TOKEN = re.compile(
    r"\$[^$]*\$?|\.\.\.|\.[A-Z]+\."
    r"|[A-Z][A-Z0-9]*(?:\.(?![A-Z]+\.|\.\.(?!\.)))?"  # a function's name ends in a period
    r"|\d+(?:K\d*|B|(?:\.(?![A-Z]+\.|\.)\d*)?(?:E[+-]?\d+)?)|."
)
ZERO_FOR_O = re.compile(r"(?:^|(?<=,))(?:0'[A-Z]|[A-Z]'0)")  # in an abbreviation
_MODES = ("INTEGER", "BOOLEAN", "FLOATINGPOINT", "STATEMENTLABEL", "FUNCTIONNAME", "FORMATVARIABLE")
_SHARING = ("PROGRAMCOMMON", "ERASABLE", "EQUIVALENCE", "PARAMETER")
_UNREAD = ("NORMALMODEIS", "INSERTFILE", "DEFINEBINARYOPERATOR", "DEFINEUNARYOPERATOR", "MODESTRUCTURE")
_INPUT = ("READFORMAT", "READBCDTAPE", "READBINARYTAPE", "LOOKATFORMAT", "RESTOREDATA", "SETLISTTO")


def squeezed(statement: Statement) -> str:
    """Without the blanks, which MAD ignores except between dollar signs."""
    return re.sub(r"(\$[^$]*\$?)| ", r"\1", statement.text)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def split(words: list[str], at: str = ",") -> list[list[str]]:
    """At each such token that is outside parentheses."""
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth += (word == "(") - (word == ")")
        if word == at and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def closing(words: list[str], opening: int) -> int:
    """Where a parenthesis is closed; or the end."""
    depth = 0
    for n in range(opening, len(words)):
        depth += (words[n] == "(") - (words[n] == ")")
        if not depth:
            return n
    return len(words)


def misspelling(statement: Statement) -> tuple[str, str] | None:
    """What stands for a keyword, and that keyword. MAD takes some of these, and refuses others."""
    keyword, text = mad.divide(squeezed(statement))
    for word in mad.KEYWORDS if not keyword and re.match(r"\w{7}", text) else ():
        size = len(whole := word.replace(" ", ""))
        for written in (text[:size], text[: size - 1], text[: size + 1]):
            if one_slip_apart(written, whole):
                return written, word
    return None


def clauses(statement: Statement) -> list[tuple[str, list[str]]]:
    """The keyword and tokens of a statement, and of the one that it holds if it is a simple conditional."""
    keyword, rest = mad.divide(ZERO_FOR_O.sub(lambda short: short[0].replace("0", "O"), squeezed(statement)))
    if wrong := misspelling(statement):
        keyword, rest = wrong[1].replace(" ", ""), rest[len(wrong[0]) :]
    condition, *then = split(words := tokens(rest))
    if keyword != "WHENEVER" or not then:
        return [(keyword, words)]
    inner, rest = mad.divide("".join(words[len(condition) + 1 :]))
    return [(keyword, condition), (inner, tokens(rest))]


def is_name(token: str) -> bool:
    return token[0].isalpha()


class _MadReader:
    def __init__(self, module: Module) -> None:
        self._module, self._arguments = module, 0
        self._is_internal = self._is_defining = False

    def read(self) -> Module:
        for statement in self._module.statements:
            pause()
            self._at = statement
            if self._is_defining:  # an operator's machine code, which may do anything to what it names
                self._is_defining = self._at.text.split()[:1] != ["END"]
                self._all(re.findall(r"[A-Z]\w*", f"{self._at.label} {self._at.text}"), Role.DECLARED)
                continue
            if label := tokens(self._at.label.replace(" ", "")):
                self._all(label[:1], Role.LABEL)
            for keyword, words in clauses(self._at):
                self._clause(keyword, words)
        return self._module

    def _add(self, token: str, role: Role, arguments: int | None = None, has_subscript: bool = False) -> None:
        self._module.uses.append(Use(token.rstrip("."), role, self._at, arguments, has_subscript))

    def _all(self, words: list[str], role: Role) -> None:
        for word in filter(is_name, words):
            self._add(word, role)

    def _clause(self, keyword: str, words: list[str]) -> None:
        module, items = self._module, [item for item in split(words) if item]
        if keyword in _UNREAD:
            self._is_defining = keyword == "MODESTRUCTURE" and "SAMESEQUENCE" not in "".join(words)
        elif keyword == "EXTERNALFUNCTION":
            module.is_main, self._arguments = False, sum(map(is_name, words))
            self._all(words, Role.GIVEN)
        elif keyword == "INTERNALFUNCTION":
            head, *body = split(words, "=")
            self._is_internal |= not body
            self._all(head[: bool(body)], Role.FUNCTION)
            self._all(head[bool(body) :], Role.GIVEN)
            self._expression([word for part in body for word in part])
        elif keyword == "ENDOFFUNCTION":
            self._is_internal = False
        elif keyword == "ENTRYTO" and words:
            is_own = self._is_internal or module.is_main
            self._add(words[0], Role.FUNCTION if is_own else Role.ENTRY, None if is_own else self._arguments)
        elif keyword in (*_MODES, "DIMENSION", *_SHARING):
            self._declaration(keyword, items)
        elif keyword == "VECTORVALUES":
            self._all(words[:1], Role.GIVEN)
            module.sizes.setdefault("".join(words[:1]), None)
            self._expression(words[1:])
        elif keyword == "THROUGH" and len(items) > 1:
            self._expression(items[0])
            self._expression(
                tokens(re.sub("^(FORVALUESOF|FOR|F'F)", "", "".join(words[len(items[0]) + 1 :])))
            )
        elif keyword in _INPUT:
            for n, item in enumerate(items):
                self._expression(item, Role.PASSED if n or keyword in _INPUT[4:] else Role.READ)
        else:
            self._expression(words)

    def _declaration(self, keyword: str, items: list[list[str]]) -> None:
        for item in items:
            first = len(self._module.uses)
            self._all(item, Role.GIVEN if keyword in _SHARING else Role.DECLARED)
            if keyword == "PROGRAMCOMMON":
                self._module.common += self._module.uses[first : first + 1]
            if keyword == "EQUIVALENCE":
                self._module.sizes = dict.fromkeys(filter(is_name, item)) | self._module.sizes
            elif item[1:2] == ["("] and item[2:]:
                is_plain = item[2].isdigit() and item[3:4] in ([")"], [","])
                self._module.sizes[item[0]] = int(item[2]) + 1 if is_plain else None

    def _expression(self, words: list[str], first: Role = Role.READ) -> None:
        passed = set()
        for n, word in enumerate(words):
            if not is_name(word):
                continue
            has_list = words[n + 1 : n + 2] == ["("]
            end = closing(words, n + 1) if has_list else n
            if word.endswith("."):
                arguments, start = split(words[n + 2 : end]) if has_list else [], n + 2
                for argument in arguments:
                    passed.add(start)
                    start += len(argument) + 1
                self._add(word, Role.CALLED, len(arguments) if has_list else None)
                continue
            after = "".join(words[end + 1 : end + 2])
            role = Role.PASSED if n in passed and after in (",", ")", "...") else Role.READ if n else first
            self._add(word, Role.SET if after == "=" else role, None, has_list)


# FAP

_NO_SYMBOLS = ("BCI", "BCD", "DEC", "OCT", "REM", "TTL", "LBL", "INSERT", "COUNT", "VFD", "TITLE", "SST")
_STORES = re.compile(r"ST[ADILOPQTZ]|SLW|SLQ|S[XC][AD]|ORS|ANS|DST")
_SYMBOL = re.compile(r"\$?[A-Z0-9.()]+")


def _fap_uses(statement: Statement, operation: str, operand: str) -> Iterator[Use]:
    if statement.label:
        yield Use(statement.label, Role.LABEL, statement)
    if operation in _NO_SYMBOLS or operand.startswith("="):
        return
    if operation == "CALL":  # a macro of that name may take its arguments in parentheses
        operand = re.sub(r"(?<=\w)\(.*", "", operand)
    for n, symbol in enumerate(word for word in _SYMBOL.findall(operand) if not word.isdigit()):
        if symbol[0] == "$" or operation == "EXTERN" or (operation == "CALL" and not n):
            yield Use(symbol.lstrip("$"), Role.CALLED, statement)
        elif operation == "ENTRY":
            yield Use(symbol, Role.ENTRY, statement)
        else:
            yield Use(symbol, Role.SET if _STORES.fullmatch(operation) and not n else Role.READ, statement)
