"""`loop.execute` as one loop round a switch, for WebAssembly.

Safari had no tail calls before 18.2, and WebAssembly checks the type of every call through a table. There is
no LLVM in a browser either, so this has no ways into translations.
"""

from typing import Any

from numba.core import cgutils

from .. import loop
from ..debug import ends_slice_early
from ..state import ADDRESS
from ..table import BY_ADDRESS, BY_CODE, Instruction
from .calling import CONTEXT, declare, give_back, pass_on
from .dispatch import UNDEFINED, Performer, code_of, may_inject
from .fields import INTEGER


class _Loop(Performer):
    _give_up = staticmethod(pass_on)

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        builder = self._builder
        self._next_word, self._next_ic, self._target = (
            cgutils.alloca_once_value(builder, value) for value in (self._word, self._ic, self._ic)
        )
        self._decoding, self._after, self._after_injector = (function.append_basic_block() for _ in range(3))
        builder.branch(self._decoding)

    def write(self) -> None:
        builder = self._builder
        cases = {each: builder.append_basic_block() for each in dict.fromkeys([UNDEFINED, *BY_CODE.values()])}
        builder.position_at_end(self._decoding)
        self._word, self._ic = builder.load(self._next_word), builder.load(self._next_ic)
        switch = builder.switch(code_of(builder, self._word), cases[UNDEFINED])
        for code in sorted(BY_CODE.keys() - BY_ADDRESS.keys()):
            switch.add_case(code, cases[BY_CODE[code]])
        for instruction, block in cases.items():
            builder.position_at_end(block)
            self._go_on(self._perform(instruction), instruction)
        for code, instructions in BY_ADDRESS.items():
            builder.position_at_end(builder.append_basic_block())
            switch.add_case(code, builder.block)
            self._go_on(self._perform_by_address(instructions))
        for block in (self._after, self._after_injector):
            builder.position_at_end(block)
            self._take_next(block is self._after_injector)

    def _go_on(self, target: Any, instruction: Instruction | None = None) -> None:
        self._builder.store(target, self._target)
        self._builder.branch(self._after_injector if instruction and may_inject(instruction) else self._after)

    def _take_next(self, may_be_injected: bool) -> None:
        builder = self._builder
        target = builder.load(self._target)
        with cgutils.if_unlikely(builder, self._call(loop.slice_is_over)):
            self._call(loop.set_counter, target)
            give_back(builder, None)
        if may_be_injected:
            with builder.if_then(self._call(loop.is_injecting)):
                self._decode(self._call(loop.take_injected), target)
        word = self._call(loop.take_instruction, target)
        following = builder.and_(builder.add(target, INTEGER(1)), INTEGER(ADDRESS))
        with (
            cgutils.if_unlikely(builder, self._call(loop.is_debugging)),
            builder.if_then(self._call(ends_slice_early, following)),
        ):
            give_back(builder, None)
        self._decode(word, following)

    def _decode(self, word: Any, ic: Any) -> None:
        self._builder.store(word, self._next_word)
        self._builder.store(ic, self._next_ic)
        self._builder.branch(self._decoding)


def switched_code() -> Any:
    module = CONTEXT.create_module("switch")
    _Loop(execute := declare(module, loop.execute)).write()
    execute.attributes.add("noinline")  # a browser optimises a function only between two calls of it
    return module
