"""What MAD and FAP say of a program, by the lines of the author's files.

They name a card by what is punched in its columns 73 to 80, which is usually nothing. So a copy with numbered
cards is compiled, on a copy of the system, and the complaints are read back from that.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from .._disk import text
from .._disk.names import FileName
from .._disk.sources import READ_COLUMNS
from .._findings import Finding, Severity, errors
from . import fap, mad
from .check.likeness import Names, as_number, question
from .check.uses import Role, read_module
from .failures import COMPILE_ERROR, failure
from .program import Commands, Program, compiled_by
from .workspace import Workspace

_MAD_CARD = re.compile(r"\* ERROR \d+ IN STATEMENT BEGINNING ON CARD +(\d{8})?.*\n(.*)")
#: Once it is past reading, MAD names a statement by its place in the listing.
_MAD_STATEMENT = re.compile(
    r"^ *(\S.*?)(?: +\d+ \(OOO/M/M\))? IN (?:TH. )?STATEMENT ENDI(?:NG)?\n.* (\d{3}) \d*$", re.MULTILINE
)
_MAD_SYMBOL = re.compile(r"THE SYMBOL (\w+) +HAS OCCURRED.*?OF MODE\.", re.DOTALL)
_MAD_HALT = re.compile(r"TRANSLATION HALTED.*?^0(.*?)$", re.DOTALL | re.MULTILINE)
#: Before the first error, or the length, MAD types the names that occur only once, with no heading.
_MAD_ONCE = re.compile(r"^ {6}([A-Z]\w{0,5})\.? *$", re.MULTILINE)
_DECLARATION = re.compile(r"INTEGER|BOOLEAN|FLOATING POINT|STATEMENT LABEL|FUNCTION NAME|VECTOR VALUES|V'S")
_FAP_CARD = re.compile(r"^(\d{8})(?:\.\d+)? +([A-Z$479]+) (.*)$", re.MULTILINE)
#: FAP's flags. Those of the second table do not fail an assembly.
_FAP_ERRORS = {
    "U": "undefined symbol",
    "M": "symbol defined more than once",
    "O": "unknown operation",
    "P": "symbol used before the definition that it needs",
    "R": "relocation error",
    "L": "error in a literal",
    "E": "error in a field",
    "B": "error in an octal field",
    "$": "misplaced dollar sign",
}
_FAP_WARNINGS = {
    "A": "address missing",
    "T": "tag missing",
    "D": "decrement missing",
    "I": "cannot be indirect",
    "F": "too many fields",
    "N": "improper operation",
    "7": "column 7 is not blank",
    "4": "an operation of the 704 only",
    "9": "an operation that the 704 lacks",
}


def of_commands(workspace: Workspace, program: Program, commands: Commands) -> list[Finding]:
    """What the compilers say of the sources that these commands compile."""
    modules = program.compiled_by(commands)
    return Compiler(workspace, program, modules).findings(commands) if modules else []


class Compiler:
    """Compiles numbered copies of a program's modules, in a scratch workspace."""

    def __init__(self, workspace: Workspace, program: Program, modules: list[FileName]) -> None:
        self.workspace, self._program, self._modules = workspace.scratch(), program, modules
        self._places: list[tuple[FileName, int]] = []
        parts = dict.fromkeys(part for module in modules for part in program.parts(module))
        old = [FileName(module.name1, "BSS") for module in modules]
        self.workspace.change({name: text.to_cards(self._numbered(name)) for name in parts}, old)

    def _numbered(self, name: FileName) -> Iterator[str]:
        for line, card in enumerate(self._program.cards(name), 1):
            yield f"{card[:READ_COLUMNS]:{READ_COLUMNS}}{len(self._places):08}"
            self._places.append((name, line))

    def findings(self, commands: Commands) -> list[Finding]:
        """`commands` may give a module its options."""
        options = {compiled_by(words): [word for word in words[2:] if word != "(LIST)"] for words in commands}
        return sorted({found for name in self._modules for found in self._of(name, options.get(name, []))})

    def _of(self, name: FileName, options: list[str]) -> list[Finding]:
        command = [name.name2, name.name1, *options]
        printed = self.workspace.type(" ".join(command))
        found = list(self._of_mad(name, printed) if name.name2 == "MAD" else self._of_fap(name, printed))
        if (COMPILE_ERROR.search(printed) or failure(command, printed)) and not errors(found):
            said = " ".join(" ".join(printed.splitlines()[1:-1]).split())
            lost = ((file, line) for file, line, card in self._cards(name) if self._program.lacks(file, card))
            return [self._program.finding(*next(lost, (name, 1)), "error", said)]
        return found

    def _cards(self, module: FileName) -> Iterator[tuple[FileName, int, str]]:
        """Each card of a module and of what it inserts, with its file and line."""
        for part in self._program.parts(module):
            yield from ((part, line, card) for line, card in enumerate(self._program.cards(part), 1))

    def _of_mad(self, name: FileName, printed: str) -> Iterator[Finding]:
        program, module = self._program, read_module(self._program, name)
        statements = module.statements
        ends = {(statement.file, statement.line): statement.last for statement in statements}
        # MAD blames the statement before such a card.
        misplaced = ((file, n) for file, n, card in self._cards(name) if card[10:11] not in " R0123456789")
        for number, message in _MAD_CARD.findall(printed):
            file, line = self._places[int(number)] if number else (name, 1)  # it says FIRST CARD
            if "IN COLUMN 11" in message:
                file, line = next(misplaced, (file, line))
                message += " A statement starts in column 12, or after a tab."
            elif not number and "INCOMPLETE" in message:
                line = len(program.cards(file)) or 1
            yield program.finding(file, line, "error", message.strip(), last=ends.get((file, line), line))
        first = {use.name: use.statement for use in reversed(module.uses)}
        for once in _MAD_ONCE.findall(printed):
            if (s := first.get(once)) and s.file == name:  # not what an inserted file declares for all
                message = f"MAD notes that {once} occurs only once."
                yield program.finding(s.file, s.line, "warning", message, last=s.last, word=once)
        blamed = [
            (message, statements[int(number) - 1 :: 1000][:1])
            for message, number in _MAD_STATEMENT.findall(printed)
        ]
        for match in _MAD_SYMBOL.finditer(printed):
            uses = [s for s in statements if re.search(rf"\b{match[1]}\b", f"{s.label} {s.text}")]
            declarations = [s for s in uses if s.label == match[1] or _DECLARATION.match(s.text)]
            blamed.append((" ".join(match[0].replace("\n", "").split()), declarations[1:2]))
        for message in _MAD_HALT.findall(printed):
            blamed.append((message, list(_relabelled(statements)) if "IDENTICAL" in message else []))
        for message, places in blamed:
            said = " ".join(message.split())
            yield from (program.finding(s.file, s.line, "error", said, last=s.last) for s in places)
            if not places:
                yield program.finding(name, 1, "error", said)

    @cached_property
    def _usual_operations(self) -> Names:
        """Those that the program has several times, and that are therefore likely to be right."""
        modules = (read_module(self._program, name) for name in self._modules if name.name2 == "FAP")
        times = Counter(fap.fields(s.text)[0].rstrip("*") for module in modules for s in module.statements)
        return Names(operation for operation, count in times.items() if count > 2)

    def _of_fap(self, name: FileName, printed: str) -> Iterator[Finding]:
        """FAP flags a card, and does not say which symbol is at fault."""
        module = read_module(self._program, name)
        operations = {(s.file, s.line): fap.fields(s.text)[0] for s in module.statements}
        flagged = {self._places[int(number)]: flags for number, flags, _ in _FAP_CARD.findall(printed)}
        defined = module.symbols
        names, named = Names(defined), defaultdict(list)
        for use in module.having(Role.READ, Role.SET, Role.ENTRY):
            named[use.statement.file, use.statement.line].append(use.name)
        for place, flags in flagged.items():
            if flags == "TD":  # a routine's argument is written so, as in TXH LIST
                continue
            if flags == "M" and operations.get(place, "").startswith("MACRO"):
                continue  # it takes the place of an operation, such as CALL, and FAP allows that
            message = ", ".join(f"{(_FAP_ERRORS | _FAP_WARNINGS).get(f, 'flag')} ({f})" for f in flags)
            words = [symbol for symbol in named[place] if symbol not in defined] if "U" in flags else []
            meant = [other for word in words for other in (as_number(word), *names.nearest(word))]
            if "O" in flags and place in operations:
                words = [operations[place]]
                meant = [*self._usual_operations.nearest(words[0].rstrip("*"))]
            if words:
                message += f": {', '.join(words)}.{question(meant)}"
            severity: Severity = "warning" if _FAP_ERRORS.keys().isdisjoint(flags) else "error"
            yield self._program.finding(*place, severity, message, word="".join(words[:1]))


def _relabelled(statements: list[mad.Statement]) -> Iterator[mad.Statement]:
    seen = set()
    for statement in statements:
        if statement.label and statement.label in seen:
            yield statement
        seen.add(statement.label)
