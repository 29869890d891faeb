"""`loop.execute` as threaded code, made from the table of instructions.

Each instruction becomes a routine that ends by fetching the next one and jumping straight to its routine.
That is one jump an instruction where a loop round a switch takes four, and the host predicts it better.
It finds that routine in a table that it is handed. The debugger's table leads through a test first, and the
sampler's through a record.

A translation is a routine too. One is looked for where a slice starts, where a transfer arrives, and after an
instruction that translations may have declined.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .. import loop
from ..addressing import indexed_address
from ..debug import ends_slice_early
from ..flow import undefined
from ..instructions.control import xec
from ..sampling import EXECUTED, is_recording, is_sampling, record, translation_slot
from ..state import ADDRESS
from ..table import BY_ADDRESS, BY_CODE, COMPILED, Cycles, Form, Instruction
from ..timing import spend
from ..translation.frame import CONVENTION, RESUME
from .calling import CONTEXT, FLAG, STATE, Function, call, declare, signature_of
from .fields import INTEGER

_TABLE = ir.IntType(8).as_pointer()
_ROUTINE = ir.FunctionType(FLAG, [STATE, INTEGER, INTEGER, _TABLE])  # m, word, ic, table; true if it raised
_PLAIN, _TESTS, _RECORDS, _AFTER_XEC = "routines", "tests", "records", "after_xec"  # the tables
_START = "start"
_CODES = 0o10000
UNDEFINED = Instruction("undefined", 0, Form.PLAIN, undefined, Cycles.estimated(1))


def may_inject(instruction: Instruction) -> bool:
    """Whether the next instruction may come from an XEC or a trap cell."""
    return COMPILED[instruction.perform] or instruction.perform is xec


def code_of(builder: Any, word: Any) -> Any:
    return builder.and_(builder.lshr(word, INTEGER(24)), INTEGER(_CODES - 1))


class Performer:
    """Writes a function of `m`, a word and the address that follows it, which tells whether it raised."""

    def __init__(self, function: Any) -> None:
        self._builder = ir.IRBuilder(function.append_basic_block())
        self._m, self._word, self._ic = function.args[:3]

    def _call(self, function: Function, *arguments: Any) -> Any:
        return call(self._builder, function, [self._m, *arguments], self._give_up)

    @staticmethod
    def _give_up(builder: Any) -> None:
        builder.ret(FLAG(1))

    def _perform_at(self, instruction: Instruction, y: Any) -> Any:
        values = {"word": self._word, "y": y, "n": INTEGER(instruction.n)}
        target = self._call(instruction.perform, *map(values.get, instruction.parameters))
        self._call(spend, INTEGER(instruction.cycles.least - 1))
        return self._ic if signature_of(instruction.perform).return_type == types.none else target

    def _perform(self, instruction: Instruction) -> Any:
        """Returns the address to go on from."""
        self._call(loop.set_counter, self._ic)
        addressing = loop.ADDRESSING.get(instruction.form)
        y = self._call(addressing, self._word) if addressing else INTEGER(instruction.address)
        return self._perform_at(instruction, y)

    def _perform_by_address(self, instructions: dict[int, Instruction]) -> Any:
        builder = self._builder
        target, done = cgutils.alloca_once_value(builder, self._ic), builder.append_basic_block()
        self._call(loop.set_counter, self._ic)
        y = self._call(indexed_address, self._word)
        switch = builder.switch(y, done)
        for address, instruction in instructions.items():
            builder.position_at_end(builder.append_basic_block())
            switch.add_case(address, builder.block)
            builder.store(self._perform_at(instruction, y), target)
            builder.branch(done)
        builder.position_at_end(done)
        return builder.load(target)

    def alone(self, instruction: Instruction) -> None:
        self._call(loop.set_counter, self._perform(instruction))
        self._builder.ret(FLAG(0))


def define_performer(module: Any, name: str, instruction: Instruction) -> None:
    """A function that performs one instruction, and leaves in `m.ic` the address to go on from."""
    function = ir.Function(module, ir.FunctionType(FLAG, [STATE, INTEGER, INTEGER]), name)
    function.attributes.add("alwaysinline")
    Performer(function).alone(instruction)


class _Routine(Performer):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        function.attributes.add("noinline")
        self._named = function.module.get_global
        self._table, self._plain = function.args[3], self._named(_PLAIN)

    def one(self, instruction: Instruction) -> None:
        target = self._perform(instruction)
        is_over = self._call(loop.slice_is_over)
        if may_inject(instruction):
            self._jump(self._named(RESUME), INTEGER(1), target)
        else:
            self._end_slice_if(is_over, target)
            self._go_to(
                target, None if target is self._ic else self._builder.icmp_signed("!=", target, self._ic)
            )

    def by_address(self, instructions: dict[int, Instruction]) -> None:
        target = self._perform_by_address(instructions)
        self._end_slice_if(self._call(loop.slice_is_over), target)
        self._go_to(target, FLAG(1))

    def testing(self) -> None:
        with cgutils.if_unlikely(self._builder, self._call(ends_slice_early, self._ic)):
            self._builder.ret(FLAG(0))
        self._jump(_look_up(self._builder, self._plain, self._word), self._word, self._ic)

    def recording(self) -> None:
        self._call(record, self._word, self._ic)
        self._jump(_look_up(self._builder, self._unrecorded(), self._word), self._word, self._ic)

    def _unrecorded(self) -> Any:
        return self._builder.select(self._call(loop.is_debugging), self._named(_TESTS), self._plain)

    def starting(self) -> None:
        self._dispatch(self._word, self._ic, FLAG(1))

    def after_xec(self) -> None:
        """A translation may start at the word after an XEC."""
        table = self._builder.select(self._call(is_recording), self._named(_RECORDS), self._unrecorded())
        self._table = self._builder.bitcast(table, _TABLE)
        self.starting()

    def resuming(self) -> None:
        """After a translation, an XEC or a seldom instruction, which passes how many ran and where to go."""
        builder, done, target = self._builder, self._word, self._ic
        self._end_slice_if(self._call(loop.slice_is_spent), target)
        with builder.if_then(self._call(loop.is_injecting)):
            word = self._call(loop.take_injected)
            with cgutils.if_unlikely(builder, self._call(is_recording)):
                self._call(record, builder.or_(word, INTEGER(EXECUTED)), target)
            after_xec = builder.bitcast(self._named(_AFTER_XEC), _TABLE)
            self._jump(_look_up(builder, self._plain, word), word, target, after_xec)
        self._go_to(target, builder.icmp_signed("!=", done, INTEGER(0)))

    def _end_slice_if(self, is_over: Any, target: Any) -> None:
        with cgutils.if_unlikely(self._builder, is_over):
            self._call(loop.set_counter, target)
            self._builder.ret(FLAG(0))

    def _go_to(self, target: Any, may_be_translated: Any) -> None:
        following = self._builder.and_(self._builder.add(target, INTEGER(1)), INTEGER(ADDRESS))
        self._dispatch(self._call(loop.take_instruction, target), following, may_be_translated)

    def _dispatch(self, word: Any, ic: Any, may_be_translated: Any) -> None:
        if may_be_translated:
            with self._builder.if_then(may_be_translated):
                self._enter_translation(word, ic)
        self._jump(_look_up(self._builder, self._table, word), word, ic)

    def _enter_translation(self, word: Any, ic: Any) -> None:
        builder, slot = self._builder, self._call(translation_slot, word, ic)
        translation = builder.load(builder.inttoptr(slot, _ROUTINE.as_pointer().as_pointer()))
        with builder.if_then(cgutils.is_not_null(builder, translation)):
            self._jump(translation, word, ic)

    def _jump(self, routine: Any, word: Any, ic: Any, table: Any = None) -> None:
        arguments = [self._m, word, ic, table or self._table]
        self._builder.ret(self._builder.call(routine, arguments, cconv=CONVENTION, tail="musttail"))


#: The tables that lead every word to one routine.
_DETOURS = {_TESTS: _Routine.testing, _RECORDS: _Routine.recording, _AFTER_XEC: _Routine.after_xec}


def _look_up(builder: Any, table: Any, word: Any) -> Any:
    routines = builder.bitcast(table, _ROUTINE.as_pointer().as_pointer())
    return builder.load(builder.gep(routines, [code_of(builder, word)], inbounds=True))


def _writers() -> dict[str, Callable[[_Routine], None]]:
    """What writes each routine, by its name."""
    instructions = dict.fromkeys([UNDEFINED, *BY_CODE.values()])
    return {
        RESUME: _Routine.resuming,
        _START: _Routine.starting,
        **{f"sense{code:o}": partial(_Routine.by_address, instructions=i) for code, i in BY_ADDRESS.items()},
        **{
            instruction.mnemonic: partial(_Routine.one, instruction=instruction)
            for instruction in instructions
        },
        **{f"{table}.only": write for table, write in _DETOURS.items()},
    }


def _routine_name(table: str, code: int) -> str:
    if table != _PLAIN:
        return f"{table}.only"
    return f"sense{code:o}" if code in BY_ADDRESS else BY_CODE.get(code, UNDEFINED).mnemonic


def _define_execute(module: Any) -> None:
    execute = declare(module, loop.execute)
    builder = ir.IRBuilder(execute.append_basic_block())
    m, word, ic, from_core = execute.args
    plain, testing, recording, start = map(module.get_global, (_PLAIN, _TESTS, _RECORDS, _START))
    sampling, debugging = (
        builder.extract_value(builder.call(declare(module, question), [m]), 1)
        for question in (is_sampling, loop.is_debugging)
    )
    table = builder.select(sampling, recording, builder.select(debugging, testing, plain))
    # The debugger has already looked at a slice's first word, and an injected word is not the program's.
    is_ordinary = builder.and_(from_core, builder.not_(debugging))
    first = builder.select(is_ordinary, start, _look_up(builder, plain, word))
    raised = builder.call(first, [m, word, ic, builder.bitcast(table, _TABLE)], cconv=CONVENTION)
    builder.ret(builder.insert_value(execute.return_value.type(None), raised, 0))


def threaded_code(share: int, shares: int) -> tuple[Any, set[str]]:
    """A share of the routines, and their names. The first has `loop.execute`, and the last has the tables."""
    module, writers = CONTEXT.create_module("dispatch"), _writers()
    for name in writers:
        ir.Function(module, _ROUTINE, name).calling_convention = CONVENTION
    for name in (_PLAIN, *_DETOURS):
        table = ir.GlobalVariable(module, ir.ArrayType(_ROUTINE.as_pointer(), _CODES), name)
        table.global_constant = True
        if share == shares - 1:
            routines = [module.get_global(_routine_name(name, code)) for code in range(_CODES)]
            table.initializer = table.value_type(routines)
    own = [*writers][share::shares]
    for name in own:
        writers[name](_Routine(module.get_global(name)))
    if share == 0:
        _define_execute(module)
    return module, {*own, _PLAIN, *_DETOURS}
