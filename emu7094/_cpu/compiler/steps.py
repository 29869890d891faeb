"""The steps that translations are made of: each instruction's function, made all or nothing.

A step tries its instruction on a draft of the registers, and holds back its stores. If the instruction
traps, calls a `seldom` function or changes a mode, the step declines: nothing has happened, and the
interpreter takes the instruction over. Else it keeps the draft and makes the stores.

Nearly all of this folds away when LLVM optimises a step, since it can see which fields are touched.
"""

import re

from llvmlite import ir

from ..addressing import MULTIPLE_TAGS
from ..memory import FETCH, locate
from ..state import FIELDS
from ..table import COMPILED, INSTRUCTIONS, Instruction
from ..translation.frame import FRAME, MODES_OFF, REGISTERS, step_name
from .calling import CONTEXT, declare, pass_on, symbol
from .dispatch import define_performer
from .fields import accessors, pointer_to

#: What a step may store into besides `REGISTERS`. An array takes one store, and may not be read after it.
_STORABLE = (
    *("core", "xr", "si", "ac_overflow", "mq_overflow", "divide_check", "lights"),
    *("merged_tags", "usual_tags", "floating_trap", "enabled", "inhibited"),
    *("injecting", "injected", "instructions"),
)
_GIVEN = ("state", "fetch_base", "data_base", "top")
_PENDING = ("declined", *(f"{name}_{part}" for name in _STORABLE for part in ("changed", "n", "value")))
_DRAFTED = (*REGISTERS, "stored")  # the last is the debugger's, and is dropped
#: The draft is what the instruction's function gets as `m`.
_DRAFT = (*_GIVEN, *_PENDING, *_DRAFTED, "left")

#: What a translation can take for granted about a field that it has `%read`.
_KNOWN = {
    "xr": "%untagged = icmp eq i64 %n, 0  %value = select i1 %untagged, i64 0, i64 %read",
    "merged_tags": f"%value = and i64 %read, {MULTIPLE_TAGS}",
    **dict.fromkeys(MODES_OFF, "%value = and i64 %read, 0"),
}


def _load(name: str, result: str = "") -> str:
    result, kind = result or name, "ptr" if name == "state" else "i64"
    return f"""
        %{result}.from = getelementptr i64, ptr %m, i64 {_DRAFT.index(name)}
        %{result} = load {kind}, ptr %{result}.from """


def _store(name: str, value: str) -> str:
    return f"""
        %{name}.to = getelementptr i64, ptr %m, i64 {_DRAFT.index(name)}
        store {"ptr" if name == "state" else "i64"} {value}, ptr %{name}.to """


def _accessors(name: str) -> str:
    if name in _DRAFTED:
        return accessors(name, _load(name, "value"), _store(name, "%value"))
    if name in FRAME:
        return accessors(name, _load(name, "value"), _store("declined", "1"))
    find, known = _load("state") + pointer_to(name, "%state"), _KNOWN.get(name, "%value = add i64 %read, 0")
    read = f"{find} %read = load i64, ptr %{name} {known} "
    if name not in _STORABLE:
        return accessors(name, read, _store("declined", "1"))
    changed = _load(f"{name}_changed", "changed")
    hold_back = _store(f"{name}_changed", "1") + _store(f"{name}_n", "%n") + _store(f"{name}_value", "%value")
    if FIELDS[name]:
        decline_if_changed = f"""{changed} {_load("declined")}
            %either = or i64 %declined, %changed {_store("declined", "%either")}"""
        return accessors(name, decline_if_changed + read, decline_if_changed + hold_back)
    read_latest = f"""{find} {changed} {_load(f"{name}_value", "new")}
        %old = load i64, ptr %{name}
        %is_new = icmp ne i64 %changed, 0
        %read = select i1 %is_new, i64 %new, i64 %old {known} """
    return accessors(name, read_latest, hold_back)


#: The translation has checked that `page` maps every address up to `top` by one addition.
_LOCATE = f"""
    define {{i1, i64}} @"{symbol(locate)}"(ptr %m, i64 %address, i64 %side) alwaysinline {{
        {_load("fetch_base")} {_load("data_base")} {_load("top")}
        %fetching = icmp eq i64 %side, {FETCH}
        %base = select i1 %fetching, i64 %fetch_base, i64 %data_base
        %place = add i64 %address, %base
        %beyond = icmp ugt i64 %address, %top
        %raised = insertvalue {{i1, i64}} undef, i1 %beyond, 0
        %outcome = insertvalue {{i1, i64}} %raised, i64 %place, 1
        ret {{i1, i64}} %outcome
    }}"""


def _from_frame(name: str) -> str:
    return f"""
        %{name}.home = getelementptr i64, ptr %frame, i64 {FRAME.index(name)}
        %{name}.old = load i64, ptr %{name}.home """


def _make_store(name: str) -> str:
    return f"""
        %{name}.waits = icmp ne i64 %{name}_changed, 0
        br i1 %{name}.waits, label %{name}.store, label %{name}.done
    {name}.store:
        {pointer_to(name, "%state", f"%{name}_n")}
        store i64 %{name}_value, ptr %{name}
        br label %{name}.done
    {name}.done:"""


#: `ahead` is how many of the following words the translation has already checked. None may be stored into.
_PARAMETERS = (
    "ptr %state, ptr %frame, i64 %word, i64 %next, i64 %ahead, i64 %fetch_base, i64 %data_base, i64 %top"
)
_ATTEMPT = f"""
    define i1 @attempt({_PARAMETERS}, ptr %perform) alwaysinline {{
        %m = alloca [{len(_DRAFT)} x i64]
        {"".join(map(_from_frame, FRAME))}
        {"".join(_store(name, f"%{name}") for name in _GIVEN)}
        {"".join(_store(name, "0") for name in _PENDING)}
        {"".join(_store(name, f"%{name}.old") for name in FRAME)}
        %raised = call i1 %perform(ptr %m, i64 %word, i64 %next)
        br i1 %raised, label %decline, label %performed, !prof !0
    performed:
        {"".join(map(_load, _PENDING))}
        %following = add i64 %next, %fetch_base
        %distance = sub i64 %core_n, %following
        %is_ahead = icmp ult i64 %distance, %ahead
        %spoiled = select i1 %is_ahead, i64 %core_changed, i64 0
        %objections = or i64 %declined, %spoiled
        %is_declined = icmp ne i64 %objections, 0
        br i1 %is_declined, label %decline, label %keep, !prof !0
    keep:
        {"".join(f"{_load(name)} store i64 %{name}, ptr %{name}.home" for name in REGISTERS)}
        %left = add i64 %left.old, -1
        store i64 %left, ptr %left.home
        {"".join(map(_make_store, _STORABLE))}
        ret i1 true
    decline:
        ret i1 false
    }}
    !0 = !{{!"branch_weights", i32 1, i32 2000}}"""


def _step(instruction: Instruction) -> str:
    name = step_name(instruction)
    return f"""
    declare i1 @"perform.{name}"(ptr, i64, i64)
    define i1 @"{name}"({_PARAMETERS}) alwaysinline {{
        %kept = call i1 @attempt({_PARAMETERS}, ptr @"perform.{name}")
        ret i1 %kept
    }}"""


def instructions() -> list[Instruction]:
    return [instruction for instruction in INSTRUCTIONS if not COMPILED[instruction.perform]]


def sources() -> list[str]:
    """The steps, and what they have in place of `locate` and of the `seldom` functions."""
    module = CONTEXT.create_module("steps")
    for instruction in instructions():
        define_performer(module, f"perform.{step_name(instruction)}", instruction)
    for function in filter(COMPILED.get, COMPILED):
        stand_in = declare(module, function)
        stand_in.attributes.add("alwaysinline")
        pass_on(ir.IRBuilder(stand_in.append_basic_block()))
    return [str(module), "".join([*map(_accessors, FIELDS), _LOCATE, _ATTEMPT, *map(_step, instructions())])]


#: Comments, and notes on numba's pointers. They would be a third of what LLVM reads for a translation.
_CLUTTER = re.compile(
    r" *;.*|, !(noalias|alias.scope|llvm.loop) !\d+|.*noalias.scope.decl.*\n|!\d+ = (distinct )?!{!\d.*\n"
)


def split(text: str) -> dict[str, str]:
    """The text of each step that does not always decline. What they share is under the empty name."""
    text = _CLUTTER.sub("", text)
    definition = re.compile(r'^define ([^@]*@"?([^"(]+).*?^}\n)', re.MULTILINE | re.DOTALL)
    steps = {
        match[2]: f"define internal {match[1]}"
        for match in definition.finditer(text)
        if " store " in match[1]
    }
    return steps | {"": definition.sub("", text)}
