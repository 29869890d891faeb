"""The modes that let a 704's program run: half the core is set aside, and its input and output trap."""

from ..flow import privileged, transfer_if, undefined
from ..memory import remap
from ..state import Cpu
from ..table import op, seldom, sense_op
from ..traps import trap_with_address

_TRAP_CELL = 0o40000
SELECT_TRAP = 0o40001
_COPY_TRAP = 0o40002


@seldom
def trap_for_704(m: Cpu, target: int) -> int:
    trap_with_address(m, _TRAP_CELL, m.ic)
    m.select_trap = m.copy_trap = m.nullify = 0
    remap(m)
    return target


@seldom
def _copy(m: Cpu) -> int:
    if m.copy_trap:
        return trap_for_704(m, _COPY_TRAP)
    undefined(m)
    return m.ic


@op("+0700")
def cpy(m: Cpu) -> int:
    """Copy and Skip (704)"""
    return _copy(m)


@op("-0700")
def cad(m: Cpu) -> int:
    """Copy and Add Logical Word (704)"""
    return _copy(m)


@op("+0460")
def lda(m: Cpu) -> int:
    """Locate Drum Address (704)"""
    return _copy(m)


@op("-0021")
@seldom
def esnt(m: Cpu, y: int) -> int:
    """Enter Storage Nullification and Transfer"""
    privileged(m)
    m.nullify = 1
    remap(m)
    return transfer_if(m, True, y)


@sense_op("-0760", 0o10)
@seldom
def lsnm(m: Cpu) -> None:
    """Leave Storage Nullification Mode"""
    privileged(m)
    m.nullify = 0
    remap(m)


@sense_op("-0760", 0o5)
def estm(m: Cpu) -> None:
    """Enter Select Trap Mode"""
    privileged(m)
    m.select_trap = 1


@sense_op("-0760", 0o6)
def ectm(m: Cpu) -> None:
    """Enter Copy Trap Mode"""
    privileged(m)
    m.copy_trap = 1
