"""The steps of a build, in any workspace: put the files, compile, load, and see that it all worked."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from emu7094 import words_to_text

from .._disk import text
from .._disk.names import FileName
from .._errors import BuildError
from .._findings import Finding, errors, with_excerpts
from .._notices import warn
from . import diagnosis, recipe
from .check import checking
from .decks import SAVED_HEADER
from .failures import COMPILE_ERROR, LOADERS, failure, load_error, runcom_finished
from .program import MAKE, Commands, Program, compiled_by
from .workspace import WAITING, Workspace, read_if_any

PRODUCTS = ("BSS", "ABS", "BCD", "SYMTB")  # of a compilation
_TIMES = re.compile(r"^(W +\d+\.\d|R \d*\.\d+\+\d*\.\d+)$\n?", re.MULTILINE)
_CHORES = ("DELETE", "UPDATE", "RQUEST")  # RUNCOM carries on, whatever these say
#: Its saved core has TSLIB1's APPEND and that routine's messages. Built with its own APPEND MAD, it works.
_BROKEN_APEND = (
    "The fault is in the kit's APEND and APENDA, which were loaded with the library's routine APPEND in "
    "place of their own, and always fail. Join the files with COMBIN or ARCHIV, or leave that command out."
)


def check_cards(program: Program) -> None:
    """Refuse a program that would not reach the compilers as it was written."""
    for name in program.texts:
        if not program.needs(name) and (faults := program.faults(name)):
            warn(f"Left out: {faults[0].file}, line {faults[0].line}: {faults[0].message}")
    for name in program.modules:
        if not "".join(program.cards(name)).strip():
            path = program.texts[name].path
            raise BuildError(f"{path} is empty. Save the program in it, or remove it.")
    if found := program.errors:
        raise _failed("The program cannot be compiled as it is written.", found)


def build(workspace: Workspace, program: Program) -> str:
    """Put a program in a workspace and build it. Returns what CTSS printed.

    A module is not compiled again if its text is there unchanged, with its object deck.
    """
    check_cards(program)
    present = workspace.directory()
    changed = {name: new for name, new in program.files.items() if read_if_any(workspace, name) != new}
    stale = {name for name in program.modules if not changed.keys().isdisjoint(program.parts(name))}
    workspace.change(changed, [FileName(name.name1, kind) for name in stale for kind in PRODUCTS])
    compiled = {n for n in program.modules if n not in stale and FileName(n.name1, "BSS") in present}
    return make(workspace, program, compiled)


def make(workspace: Workspace, program: Program, compiled: Collection[FileName] = ()) -> str:
    """Build a program whose files are in the workspace. Without a MAKE RUNCOM, it is given one."""
    saved = {*_saved_names(program.commands), *(name.name1 for name in program.modules)}
    entries = workspace.directory().items()
    if links := [
        name for name, entry in entries if entry.target and name.name2 == "SAVED" and name.name1 in saved
    ]:
        workspace.change({}, links)  # SAVE would try to write through them
    if MAKE not in program.texts:
        compiling = recipe.compiling(program.modules)
        workspace.change({MAKE: text.to_cards(map(" ".join, compiling))})
        printed = _type_all(workspace, program, [c for c in compiling if compiled_by(c) not in compiled])
        runcoms, loading = recipe.loading(workspace, program.modules)
        workspace.change({name: text.to_cards(map(" ".join, lines)) for name, lines in runcoms.items()})
        return f"{printed}\n{_type_all(workspace, program, loading)}".strip("\n")
    if compiled:
        needed = [c for c in program.commands if compiled_by(c) not in compiled and c[:2] != ["DELETE", "*"]]
        return _type_all(workspace, program, needed)
    return obey(workspace, program)


def obey(workspace: Workspace, program: Program, runcom: str = MAKE.name1) -> str:
    """Run a RUNCOM.

    RUNCOM comes back into core after every few commands, and for a remark. It knows to wait after LOAD, but
    not after L or (MORE). When it has displaced the program for that reason, the loading is typed again.
    """
    printed, commands = workspace.type(f"runcom {runcom}"), program.commands_of(runcom)
    _check_compiled(workspace, program, commands, printed)
    is_finished = runcom_finished(printed, runcom)
    is_displaced = "ILLEGAL SEQUENCE" in printed or (is_finished and _saved_nothing(workspace, commands))
    first = next((n for n, words in enumerate(commands) if words[0] in LOADERS), None)
    if is_displaced and first is not None and not load_error(printed):
        typed = f"the commands from `{' '.join(commands[first][:2])}` on were typed again"
        cure = " To spare that, put L and SAVE in a RUNCOM of their own, and run that from this one."
        warn(f"RUNCOM took the program out of core before SAVE, so {typed}.{cure * is_finished}")
        printed = re.sub(r"(?s)\n[^\n]*ILLEGAL SEQUENCE.*", "", printed)
        return f"{printed}\n{_type_all(workspace, program, commands[first:])}"
    if is_finished and load_error(printed):  # it has saved what the loader left
        workspace.change({}, [FileName(name, "SAVED") for name in _saved_names(commands)])
    if not is_finished or load_error(printed):
        culprit = None if load_error(printed) else _culprit(workspace, commands, printed)
        raise _stopped(workspace, program, culprit or f"RUNCOM {runcom}", printed)
    _check_saved(workspace, commands)
    return printed


def _type_all(workspace: Workspace, program: Program, commands: Commands) -> str:
    """As RUNCOM does, it carries on after a compile error, but no further than the compiling."""
    printed = ""
    for n, words in enumerate(commands):
        said = _TIMES.sub("", workspace.type(" ".join(words))).strip("\n")
        printed += f"{said}\n" if said else ""
        may_stop = not COMPILE_ERROR.search(said) and words[0] not in _CHORES
        if may_stop and (failure(words, said) or said.endswith(WAITING)):
            _check_compiled(workspace, program, commands[:n], printed)
            raise _stopped(workspace, program, " ".join(words), said)
    _check_compiled(workspace, program, commands, printed)
    _check_saved(workspace, commands)
    return printed.rstrip("\n")


def _failed(what: str, findings: list[Finding], said: str = "") -> BuildError:
    findings = sorted(set(findings))
    lines = [f"{what} Mend this and build again:", with_excerpts(findings), said]
    return BuildError("\n".join(filter(None, lines)), findings)


def _check_compiled(workspace: Workspace, program: Program, commands: Commands, printed: str) -> None:
    if error := COMPILE_ERROR.search(printed):
        found = errors(diagnosis.of_commands(workspace, program, commands))
        found += checking.cures(checking.of_slips(program), found)
        last = "\n".join(printed[: error.end()].splitlines()[-8:])
        raise _failed("The program did not compile.", found, error[1] if found else last)


def _stopped(workspace: Workspace, program: Program, command: str, printed: str) -> BuildError:
    if not (said := load_error(printed)):
        is_apend = command.startswith("APEND") and "BUFFER NOT DIMENSIONED" in printed
        last = printed.splitlines()[-8:] + [_BROKEN_APEND] * is_apend
        return _failed(f"The build stopped at `{command}`.", [], "\n".join(last))
    # The loader is the authority, so only what bears on its complaint is shown.
    about = {word for line in printed.splitlines() if line.startswith(" NEED") for word in line.split()}
    found = [
        replace(finding, severity="error")
        for finding in checking.of_links(program, workspace)
        if finding.message.split()[0] in about or ("COMMON" in said and "common" in finding.message)
    ]
    if about:
        said += "\nNEED names routines that are called, and that nothing loaded defines."
        for name, decks in recipe.libraries(workspace, ()).items():
            if has := " ".join(sorted(recipe.entries(decks) & about)):
                said += f"\nThe library {name} has {has}. Add (SYS) {name} to the loader's command."
    if "BSS NOT FOUND" in " ".join(said.split()):
        said += "\nA BSS file is what MAD, FAP or COMBIN makes. Add its sources, or build that library first."
    return _failed("The program did not load.", found, said)


def _culprit(workspace: Workspace, commands: Commands, printed: str) -> str | None:
    """RUNCOM does not say at which command it stopped, so each is typed on a copy until one says the same."""
    scratch, last = workspace.scratch(), set(_TIMES.sub("", printed).splitlines()[-3:]) - {""}
    for words in commands:
        said = scratch.type(" ".join(words))
        is_routine = words[0] in _CHORES or (compiled_by(words) and "LENGTH" in said)
        if not is_routine and last.intersection(said.splitlines()):
            return " ".join(words)
    return None


def _check_saved(workspace: Workspace, commands: Commands) -> None:
    if name := _saved_nothing(workspace, commands):
        raise BuildError(f"{name} does nothing: no program was in core at SAVE. Put LOAD just before it.")


def _saved_nothing(workspace: Workspace, commands: Commands) -> FileName | None:
    """A file in which SAVE left empty core, or RUNCOM itself."""
    for load, save in pairwise([[""], *commands]):
        if save[0] != "SAVE" or not save[1:]:
            continue
        name = FileName(save[1][-6:], "SAVED")
        renamed = (FileName(*c[3:5]) for c in commands if c[:3] == ["RENAME", *name] and c[4:])
        for file in (name, *renamed):
            saved = read_if_any(workspace, file)
            may_be_runcom = not load[0].endswith("LOAD")  # a program may have those words of its own
            if saved and (
                not saved[0] & 0o77777
                or (may_be_runcom and " HAS BEEN RUN" in words_to_text(saved[SAVED_HEADER:]))
            ):
                return file
    return None


def _saved_names(commands: Commands) -> list[str]:
    names = (c[-1][-6:] for c in commands if (c[0], len(c)) in (("SAVE", 2), ("LDABS", 3)))
    return list(dict.fromkeys(names))


def saved_programs(workspace: Workspace, commands: Commands) -> list[str]:
    """Those that these commands have left."""
    present = workspace.directory()
    return [name for name in _saved_names(commands) if FileName(name, "SAVED") in present]
