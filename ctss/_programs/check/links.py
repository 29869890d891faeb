"""What does not fit between modules: routines that are missing or defined twice, arguments, and common."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from ..decks import TOP_OF_COMMON, Deck
from ..mad import Statement
from ..program import Program
from ..recipe import entries
from .likeness import Names, question
from .slips import Note
from .uses import Module, Role, Use, by_name


def place(program: Program, statement: Statement) -> str:
    source = program.texts[statement.file]
    return f"{source.path}:{source.start + statement.line}"


def _reached(mains: list[Module], modules: list[Module], libraries: Mapping[str, list[Deck]]) -> list[str]:
    """The routines that these call, and that those call in turn."""
    calls = {entry: deck.calls for decks in libraries.values() for deck in decks for entry in deck.entries}
    for module in modules:
        calls |= dict.fromkeys((use.name for use in module.having(Role.ENTRY)), _names(module.calls))
    reached = _names(call for main in mains for call in main.calls)
    seen = set(reached)
    for name in reached:
        reached += (new := sorted(set(calls.get(name, [])) - seen))
        seen.update(new)
    return reached


def _names(uses: Iterable[Use]) -> list[str]:
    return list(dict.fromkeys(use.name for use in uses))


def missing(
    program: Program,
    modules: list[Module],
    libraries: Mapping[str, list[Deck]] | None,
    elsewhere: Mapping[str, str],
) -> Iterator[Note]:
    """`elsewhere` has files that define routines, and are left out. Without CTSS there are no libraries."""
    own = {use.name for module in modules for use in module.having(Role.ENTRY)}
    known = own.union(*map(entries, (libraries or {}).values()))
    needed = set(_reached([module for module in modules if module.is_main], modules, {}))
    called = by_name(use for module in modules for use in module.calls)
    names, unknown = Names(known), Names(called.keys() - known)
    for use in (use for module in modules for use in module.having(Role.ENTRY) if use.name not in called):
        if meant := unknown.nearest(use.name):
            yield Note(use.statement, use.name, f"nothing calls {use.name}.{question(meant)}")
    for name, calls in called.items():
        meant = [] if name in known else names.nearest(name)
        if name in known or (libraries is None and name not in elsewhere and not (meant and len(calls) == 1)):
            continue
        cure = f" {elsewhere[name]} defines it, but is left out." if name in elsewhere else question(meant)
        for n, call in enumerate(calls if meant else calls[:1]):
            others = [place(program, other.statement) for other in calls[1:] if not n and not meant]
            also = f" It is also called at {', '.join(dict.fromkeys(others))}." if others else ""
            message = f"{name} is called, and nothing that is loaded defines it.{cure}{also}"
            yield Note(call.statement, name, message, "error" if libraries and name in needed else "warning")


def defined_twice(program: Program, modules: list[Module]) -> Iterator[Note]:
    for name, (first, *others) in by_name(u for module in modules for u in module.having(Role.ENTRY)).items():
        for use in others:
            message = f"{name} is also defined at {place(program, first.statement)}. Keep only one."
            yield Note(use.statement, name, message)


def arguments(program: Program, modules: list[Module]) -> Iterator[Note]:
    """A function's entries share one list of arguments, and each may need only the first few."""
    defined = {use.name: (use, module) for module in modules for use in module.having(Role.ENTRY)}
    counted = (use for module in modules for use in module.calls if use.arguments is not None)
    for name, calls in by_name(counted).items():
        entry, module = defined.get(name, (None, None))
        (usual, times), *_ = Counter(call.arguments for call in calls).most_common()
        for call in calls:
            given = call.arguments or 0
            said = f"{name} is given {given} argument{'s' * (given != 1)}"
            if entry and module and (takes := entry.arguments) is not None:
                is_alone = len(module.having(Role.ENTRY)) == 1
                if given > max(takes, 1) or (given < takes and is_alone):  # with none, it is given a dummy
                    message = f"{said}, and takes {takes} at {place(program, entry.statement)}."
                    yield Note(call.statement, name, message)
                    continue
            if times == len(calls) - 1 >= 3 and given != usual:
                yield Note(call.statement, name, f"{said} here, and {usual} in {times} other calls.")


def _layout(module: Module) -> Iterator[tuple[Use, int, int]]:
    """Each name in common, with its first word and its size, as far as those are plain."""
    start = 0
    for use in module.common:
        if (size := module.sizes.get(use.name, 1)) is None:
            return
        yield use, start, size
        start += size


def common(program: Program, modules: list[Module]) -> Iterator[Note]:
    """What most modules have is taken to be right."""
    laid = [entry for module in modules for entry in _layout(module)]
    votes = Counter((use.name, start, size) for use, start, size in laid)
    first = {(use.name, start, size): use for use, start, size in reversed(laid)}
    usual = {layout[0]: layout for layout, _ in reversed(votes.most_common())}
    names = Names(name for name in usual if len(name) > 2)
    for module in modules:
        for use, start, size in _layout(module):
            rivals = [usual[near] for near in names.nearest(use.name) if usual[near][1] == start]
            name, at, words = best = max([usual[use.name], *rivals], key=lambda layout: votes[layout])
            if best != (use.name, start, size):
                here = f"{use.name} is words {start} to {start + size - 1} of common"
                there = f"{name} is {at} to {at + words - 1} at {place(program, first[best].statement)}"
                yield Note(use.statement, use.name, f"{here}, but {there}.")
                break  # all that follows is out of step too


def common_of_main(modules: list[Module], libraries: Mapping[str, list[Deck]]) -> Iterator[Note]:
    """The loader makes room for the common of the first program that it loads, and for no more."""
    decks = [deck for library in libraries.values() for deck in library]
    sizes = {entry: TOP_OF_COMMON - deck.common for deck in decks for entry in deck.entries}
    for module in modules:
        sizes |= dict.fromkeys(_names(module.having(Role.ENTRY)), sum(size for *_, size in _layout(module)))
    for main in (m for m in modules if m.is_main and m.name.name2 == "MAD" and m.statements):
        reached = _reached([main], modules, libraries)
        own, most = list(_layout(main)), max(reached, key=lambda name: sizes.get(name, 0), default="")
        has, needs = sum(size for *_, size in own), sizes.get(most, 0)
        if len(own) == len(main.common) and has < needs:
            cure = "PROGRAM COMMON SHARED" + f" and DIMENSION SHARED({needs - has - 1})" * (needs - has > 1)
            yield Note(
                main.common[-1].statement if own else main.statements[0],
                "",
                f"{most} uses {needs} words of common, and the main program makes room for {has}. "
                f"Give it the same declarations, or add {cure}.",
            )
