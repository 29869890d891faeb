"""Transfers, tests, halts and modes."""

from ..addressing import MULTIPLE_TAGS, effective_address, merge_tags
from ..flow import halt, here, hold_traps, privileged, skip_if, transfer_if, wait_if_looping
from ..memory import fetch, read
from ..state import ADDRESS, MAGNITUDE, SIGN, Cpu
from ..table import Cycles, Form, compiled, op, seldom, sense_op, unlikely
from ..timing import spend
from ..traps import trap_with_address

_XEC = 0o0522
_LONGEST_XEC_CHAIN = ADDRESS + 1  # any longer has come round on itself


@compiled
def _rank(sign: int, magnitude: int) -> int:
    """An integer that sorts as the machine compares: +0 is greater than -0."""
    return magnitude ^ -sign


@compiled
def _rank_of(word: int) -> int:
    return _rank(word >> 35, word & MAGNITUDE)


@compiled
def _three_way(m: Cpu, ac: int, operand: int) -> int:
    if ac > operand:
        return m.ic
    return m.ic + (1 if ac == operand else 2) & ADDRESS


@op("+0761", Form.PLAIN, cycles=Cycles.estimated(1))
def nop(m: Cpu) -> None:
    """No Operation"""


@op("+0000 -0000", cycles=Cycles.estimated(2))
def htr(m: Cpu, y: int) -> int:
    """Halt and Transfer"""
    privileged(m)
    halt(m, transfer_if(m, True, y))
    return here(m)


@op("+0420", Form.PLAIN, cycles=Cycles.estimated(2))
def hpr(m: Cpu) -> None:
    """Halt and Proceed"""
    halt(m, m.ic)


@compiled
def _inject(m: Cpu, word: int) -> int:
    m.injecting, m.injected = 1, word
    m.instructions -= 1  # with its target an XEC counts as one
    hold_traps(m)
    return m.ic


@seldom
def _follow_chain(m: Cpu, word: int) -> int:
    """An XEC has found another."""
    for _ in range(_LONGEST_XEC_CHAIN):
        if word >> 24 != _XEC:
            return _inject(m, word)
        spend(m, 1)
        word = fetch(m, effective_address(m, word))
    return wait_if_looping(m, here(m))


@op("+0522", cycles=Cycles.estimated(1))
def xec(m: Cpu, y: int) -> int:
    """Execute"""
    word = fetch(m, y)
    return _follow_chain(m, word) if unlikely(word >> 24 == _XEC) else _inject(m, word)


@op("-1000", Form.PREFIX, cycles=Cycles.estimated(2))
def str_(m: Cpu) -> int:
    """Store Location and Trap"""
    trap_with_address(m, 0, m.ic)
    return 2


@op("+0020 -0020", cycles=Cycles.inferred(1))
def tra(m: Cpu, y: int) -> int:
    """Transfer"""
    return wait_if_looping(m, transfer_if(m, True, y))


@op("+0021", cycles=Cycles.estimated(1))
def ttr(m: Cpu, y: int) -> int:
    """Trap Transfer"""
    return y


@op("+0100", cycles=Cycles.estimated(1))
def tze(m: Cpu, y: int) -> int:
    """Transfer on Zero"""
    return transfer_if(m, m.ac == 0, y)


@op("-0100", cycles=Cycles.estimated(1))
def tnz(m: Cpu, y: int) -> int:
    """Transfer on No Zero"""
    return transfer_if(m, m.ac != 0, y)


@op("+0120", cycles=Cycles.estimated(1))
def tpl(m: Cpu, y: int) -> int:
    """Transfer on Plus"""
    return transfer_if(m, m.ac_sign == 0, y)


@op("-0120", cycles=Cycles.estimated(1))
def tmi(m: Cpu, y: int) -> int:
    """Transfer on Minus"""
    return transfer_if(m, m.ac_sign != 0, y)


@op("+0140", cycles=Cycles.estimated(1))
def tov(m: Cpu, y: int) -> int:
    """Transfer on Overflow"""
    overflow, m.ac_overflow = m.ac_overflow, 0
    return transfer_if(m, overflow != 0, y)


@op("-0140", cycles=Cycles.estimated(1))
def tno(m: Cpu, y: int) -> int:
    """Transfer on No Overflow"""
    overflow, m.ac_overflow = m.ac_overflow, 0
    return transfer_if(m, overflow == 0, y)


@op("+0161", cycles=Cycles.estimated(1))
def tqo(m: Cpu, y: int) -> int:
    """Transfer on MQ Overflow"""
    if m.floating_trap:
        return m.ic
    overflow, m.mq_overflow = m.mq_overflow, 0
    return transfer_if(m, overflow != 0, y)


@op("+0162", cycles=Cycles.estimated(1))
def tqp(m: Cpu, y: int) -> int:
    """Transfer on MQ Plus"""
    return transfer_if(m, m.mq & SIGN == 0, y)


@op("+0040", cycles=Cycles.estimated(2))
def tlq(m: Cpu, y: int) -> int:
    """Transfer on Low MQ"""
    return transfer_if(m, _rank_of(m.mq) < _rank(m.ac_sign, m.ac), y)


@op("+0340", cycles=Cycles.estimated(3))
def cas(m: Cpu, y: int) -> int:
    """Compare Accumulator with Storage"""
    return _three_way(m, _rank(m.ac_sign, m.ac), _rank_of(read(m, y)))


@op("-0340", cycles=Cycles.estimated(3))
def las(m: Cpu, y: int) -> int:
    """Logical Compare Accumulator with Storage"""
    return _three_way(m, m.ac, read(m, y))


@op("+0520", cycles=Cycles.read(2))
def zet(m: Cpu, y: int) -> int:
    """Storage Zero Test"""
    return skip_if(m, read(m, y) & MAGNITUDE == 0)


@op("-0520", cycles=Cycles.inferred(2))
def nzt(m: Cpu, y: int) -> int:
    """Storage Not Zero Test"""
    return skip_if(m, read(m, y) & MAGNITUDE != 0)


@sense_op("+0760", 0o1, cycles=Cycles.read(2))
def lbt(m: Cpu) -> int:
    """Low-Order Bit Test"""
    return skip_if(m, m.ac & 1 != 0)


@sense_op("-0760", 0o1, cycles=Cycles.read(2))
def pbt(m: Cpu) -> int:
    """P-Bit Test"""
    return skip_if(m, m.ac & SIGN != 0)


@sense_op("+0760", 0o12, cycles=Cycles.estimated(2))
def dct(m: Cpu) -> int:
    """Divide Check Test"""
    check, m.divide_check = m.divide_check, 0
    return skip_if(m, check == 0)


@sense_op("+0760", 0o140, cycles=Cycles.estimated(2))
def slf(m: Cpu) -> None:
    """Sense Lights Off"""
    m.lights = 0


@sense_op("+0760", 0o140, range(1, 5), cycles=Cycles.estimated(2))
def sln(m: Cpu, n: int) -> None:
    """Sense Light On"""
    m.lights |= 1 << n


@sense_op("-0760", 0o140, range(1, 5), cycles=Cycles.estimated(2))
def slt(m: Cpu, n: int) -> int:
    """Sense Light Test"""
    light = m.lights & 1 << n
    m.lights ^= light
    return skip_if(m, light != 0)


@sense_op("+0760", 0o160, range(1, 7), cycles=Cycles.estimated(2))
def swt(m: Cpu, n: int) -> int:
    """Sense Switch Test"""
    return skip_if(m, m.switches & 1 << n != 0)


@sense_op("+0760", 0o7, cycles=Cycles.estimated(2))
def etm(m: Cpu) -> None:
    """Enter Trapping Mode"""
    privileged(m)
    m.transfer_trap = 1


@sense_op("-0760", 0o7, cycles=Cycles.estimated(2))
def ltm(m: Cpu) -> None:
    """Leave Trapping Mode"""
    privileged(m)
    m.transfer_trap = 0


@sense_op("-0760", 0o2, cycles=Cycles.estimated(2))
def eftm(m: Cpu) -> None:
    """Enter Floating Trap Mode"""
    privileged(m)
    m.floating_trap = 1
    m.mq_overflow = 0


@sense_op("-0760", 0o4, cycles=Cycles.estimated(2))
def lftm(m: Cpu) -> None:
    """Leave Floating Trap Mode"""
    privileged(m)
    m.floating_trap = 0


@sense_op("-0760", 0o16, cycles=Cycles.estimated(2))
def emtm(m: Cpu) -> None:
    """Enter Multiple Tag Mode"""
    merge_tags(m, MULTIPLE_TAGS)


@sense_op("+0760", 0o16, cycles=Cycles.estimated(2))
def lmtm(m: Cpu) -> None:
    """Leave Multiple Tag Mode"""
    merge_tags(m, 0)
