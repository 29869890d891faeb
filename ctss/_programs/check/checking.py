"""All the checks of a program, together."""

from collections import defaultdict
from collections.abc import Container, Iterable

from ..._disk.sources import LANGUAGES
from ..._findings import Finding, errors
from .. import recipe
from ..diagnosis import Compiler
from ..program import Program, compiled_by
from ..workspace import Workspace
from . import links, slips
from .uses import Module, Role, read_module


def check(
    program: Program,
    workspace: Workspace | None = None,
    beside: Program | None = None,
    only: Container[str] | None = None,
) -> list[Finding]:
    """Everything, in the order of the files. The workspace is left as it is.

    Without one, the compilers and libraries are left out. `beside` may define what is missing.
    With `only`, the compilers are given just the modules that draw on those files.
    """
    found = {*program.errors, *of_links(program, workspace, beside), *of_slips(program)}
    modules = [
        m
        for m in program.modules
        if only is None or any(program.texts[p].path in only for p in program.parts(m))
    ]
    if workspace and modules:
        compiled = Compiler(workspace, program, modules).findings(program.commands)
        refused = {(finding.file, finding.line) for finding in errors(compiled)}
        kept = [*errors(found), *cures(found, compiled)]
        found = {finding for finding in found if (finding.file, finding.line) not in refused}.union(kept)
        # Where a rule has said more of a name, MAD's remark that it occurs once adds nothing.
        said = {(finding.file, finding.line, finding.column) for finding in found}
        found |= {f for f in compiled if f.severity == "error" or (f.file, f.line, f.column) not in said}
    return sorted(found)


def cures(warnings: Iterable[Finding], compiled: Iterable[Finding]) -> list[Finding]:
    """Of a statement that does not compile, the rules' reading is worth only its guess at what was meant."""
    refused = {(finding.file, finding.line) for finding in errors(compiled)}
    return [f for f in warnings if (f.file, f.line) in refused and f.message.endswith("?")]


def of_slips(program: Program) -> list[Finding]:
    """The warnings that need neither CTSS nor the whole program."""
    modules = [read_module(program, name) for name in program.modules]
    parts = dict.fromkeys(part for name in program.modules for part in program.parts(name))
    linked = _linked(program, modules)
    notes = [note for part in parts for note in slips.of_cards(program, part)]
    notes += [
        note for module in modules for note in slips.of_module(module) if note.statement.file == module.name
    ]
    notes += [*links.defined_twice(program, linked), *links.arguments(program, linked)]
    notes += links.common(program, linked)
    return sorted({note.placed(program) for note in notes})


def of_links(program: Program, workspace: Workspace | None, beside: Program | None = None) -> list[Finding]:
    """What a loader would stop at."""
    modules = _linked(program, [read_module(program, name) for name in program.modules])
    libraries = recipe.libraries(workspace, ()) if workspace else None
    elsewhere = {
        use.name: other.texts[name].path
        for other in filter(None, (beside, program))
        for name in other.texts
        if name.name2 in LANGUAGES
        for use in read_module(other, name).having(Role.ENTRY)
    }
    notes = [*links.missing(program, modules, libraries, elsewhere)]
    notes += links.common_of_main(modules, libraries or {})
    return sorted({note.placed(program) for note in notes})


def _linked(program: Program, modules: list[Module]) -> list[Module]:
    """A RUNCOM may compile a module, and then make no use of it."""
    named = {word for words in program.commands if not compiled_by(words) for word in words[1:]}
    return [module for module in modules if module.name.name1 in named] or modules


def cross_reference(program: Program) -> dict[str, dict[str, list[str]]]:
    """For each name, the places where it has each role. A module's own names are told apart by its name."""
    modules = [read_module(program, name) for name in program.modules]
    found: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for module in modules:
        shared = {use.name for use in (*module.calls, *module.common, *module.having(Role.ENTRY))}
        for use in module.uses:
            name = use.name if use.name in shared else f"{use.name} in {module.name.name1}"
            found[name][use.role.value][links.place(program, use.statement)] = None
    roles = [role.value for role in Role]
    return {name: {r: list(found[name][r]) for r in roles if r in found[name]} for name in sorted(found)}
