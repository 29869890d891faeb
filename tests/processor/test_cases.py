"""The shipped cases pass on both forms of the core, and leave no instruction out."""

import pytest

from emu7094._conformance.reader import read_cases
from emu7094._conformance.runner import check
from emu7094._cpu import loop
from emu7094._cpu.addressing import indexed_address
from emu7094._cpu.table import BY_ADDRESS, BY_CODE, INSTRUCTIONS

CASES = read_cases()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    assert [f"{case.file.name}:{difference.line}: {difference}" for difference in check(case)] == []


@pytest.fixture(scope="module")
def plain_runs():
    """For each case on the plain-Python core: its differences, and the mnemonics that ran to their end."""
    perform, finished = loop._perform, set()

    def noting(m, word):
        code = word >> 24
        instruction = (
            BY_ADDRESS[code].get(indexed_address(m, word)) if code in BY_ADDRESS else BY_CODE.get(code)
        )
        target = perform(m, word)
        if instruction:
            finished.add(instruction.mnemonic)
        return target

    runs = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_DISABLE_JIT", "1")
        patch.setattr(loop, "_perform", noting)
        for case in CASES:
            finished.clear()
            runs.append((case, check(case), set(finished)))
    return runs


def test_the_plain_python_core_passes(plain_runs):
    assert {case.name: differences for case, differences, _ in plain_runs if differences} == {}


def test_every_instruction_has_a_case(plain_runs):
    covered = set().union(*(finished for _, _, finished in plain_runs))
    assert {instruction.mnemonic for instruction in INSTRUCTIONS} - covered == set()


def test_a_case_named_after_an_instruction_runs_it(plain_runs):
    """The cases give operation codes in octal, so this checks the table's mnemonics against them."""
    mnemonics = {instruction.mnemonic for instruction in INSTRUCTIONS}
    for case, _, finished in plain_runs:
        first = case.name.split()[0]
        if first in mnemonics and case.group != "User mode":
            assert finished & {first, f"{first}A", f"{first}A1"}, case.name  # perhaps with a channel and hub


def test_names_are_unique():
    assert len({case.name for case in CASES}) == len(CASES)
