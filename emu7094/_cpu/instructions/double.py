"""Double-precision floating point, new in the 7094: AC and MQ with the words at Y and Y+1.

Of each low word only the fraction counts. The indicators serve as a working register, and are spoiled.
"""

from ..flow import end_slice
from ..memory import DATA, locate, read
from ..state import ADDRESS, MAGNITUDE, SIGN, Cpu
from ..table import Cycles, bit_length, compiled, op, seldom
from ..timing import spend
from .floating import (
    EXCESS,
    FRACTION,
    LARGEST,
    add_fractions,
    characteristic,
    divide_check,
    finish,
    finish_product,
    finish_shifted,
    spill,
)
from .words import load_signed, signed_ac

_ODD_ADDRESS = 0o40  # a spill code
_LEADING = 1 << 26


@compiled
def _misaligned(m: Cpu, y: int) -> bool:
    return y & m.floating_trap != 0


@seldom
def _add(m: Cpu, y: int, high: int, normalize: bool) -> int:
    low = read(m, y | 1)
    if _misaligned(m, y):
        return spill(m, _ODD_ADDRESS)
    # SI takes the larger operand, unless the smaller is shifted away altogether (after Supnik's notes).
    places = (m.ac >> 27) - characteristic(high)
    if places <= 0:
        m.si = high & ~FRACTION | m.mq & FRACTION if places < -0o77 and high & _LEADING else high
    elif places <= 0o100 or not m.ac & _LEADING:
        m.si = signed_ac(m)
    return add_fractions(m, m.mq, high, low, normalize)


@seldom
def _multiply(m: Cpu, y: int, normalize: bool) -> int:
    """(A + B)(C + D) without BD, and with only the high halves of AD and BC."""
    high = read(m, y)
    a, b, c, d = m.ac & FRACTION, m.mq & FRACTION, high & FRACTION, read(m, y | 1) & FRACTION
    if _misaligned(m, y):
        return spill(m, _ODD_ADDRESS)
    sign = m.ac_sign ^ high >> 35
    if m.ac | b == 0 or high & MAGNITUDE | d == 0 or a | c == 0:
        m.si = high
        return finish(m, sign, 0, 0, True)
    spend(m, 8)
    if a | b:
        m.si = b * c >> 27
    else:
        m.si = high if normalize else high & ~FRACTION
    exponent = characteristic(m.ac) + characteristic(high) - EXCESS
    return finish_product(m, sign, exponent, a * c + (a * d >> 27) + (b * c >> 27), normalize)


@seldom
def _divide(m: Cpu, y: int, halting: bool) -> int:
    """(A + B)/C gives a first quotient Q and a remainder R; (R - QD)/C corrects it."""
    high = read(m, y)
    a, c, d = m.ac & FRACTION, high & FRACTION, read(m, y | 1) & FRACTION
    if _misaligned(m, y):
        return spill(m, _ODD_ADDRESS)
    sign = m.ac_sign ^ high >> 35
    if a >= 2 * c:
        m.si = 0
        return divide_check(m, halting)
    if a == 0:
        m.si = sign << 35
        return finish(m, sign, 0, 0, True)
    spend(m, 16)
    carry = 1 if a >= c else 0
    dividend = (a << 27 | m.mq & FRACTION) >> carry
    exponent = characteristic(m.ac) + carry - characteristic(high) + EXCESS
    quotient = dividend // c
    error = dividend % c - (quotient * d >> 27)
    m.si = sign << 35 | (exponent & LARGEST) << 27 | quotient
    if abs(error) >= 2 * c:
        m.ac_sign ^= 1 if error < 0 else 0
        m.ac, m.mq = abs(error), m.ac_sign << 35
        return divide_check(m, halting)
    correction = (abs(error) << 27) // c
    if abs(error) >= c:
        correction &= ~1  # the machine develops 27 bits, and here they start one place higher
    fraction = (quotient << 27) + (correction if error >= 0 else -correction)  # never zero
    return finish_shifted(m, sign, exponent, fraction, bit_length(fraction), False)


@op("+0443", cycles=Cycles.estimated(3))
@seldom
def dld(m: Cpu, y: int) -> int:
    """Double Load"""
    load_signed(m, read(m, y))
    m.mq = read(m, y | 1)
    return spill(m, _ODD_ADDRESS) if _misaligned(m, y) else m.ic


@op("-0603", cycles=Cycles.estimated(3))
@seldom
def dst(m: Cpu, y: int) -> None:
    """Double Store"""
    high, low = locate(m, y, DATA), locate(m, y + 1 & ADDRESS, DATA)
    m.core[high] = signed_ac(m)
    m.core[low] = m.mq
    if m.watch_count:  # `stored` cannot name both words
        end_slice(m)


@op("+0301", cycles=Cycles.estimated(4, 12))
def dfad(m: Cpu, y: int) -> int:
    """Double-Precision Floating Add"""
    return _add(m, y, read(m, y), True)


@op("+0303", cycles=Cycles.estimated(4, 12))
def dfsb(m: Cpu, y: int) -> int:
    """Double-Precision Floating Subtract"""
    return _add(m, y, read(m, y) ^ SIGN, True)


@op("+0305", cycles=Cycles.estimated(4, 12))
def dfam(m: Cpu, y: int) -> int:
    """Double-Precision Floating Add Magnitude"""
    return _add(m, y, read(m, y) & MAGNITUDE, True)


@op("+0307", cycles=Cycles.estimated(4, 12))
def dfsm(m: Cpu, y: int) -> int:
    """Double-Precision Floating Subtract Magnitude"""
    return _add(m, y, read(m, y) | SIGN, True)


@op("-0301", cycles=Cycles.estimated(4, 8))
def dufa(m: Cpu, y: int) -> int:
    """Double-Precision Unnormalized Floating Add"""
    return _add(m, y, read(m, y), False)


@op("-0303", cycles=Cycles.estimated(4, 8))
def dufs(m: Cpu, y: int) -> int:
    """Double-Precision Unnormalized Floating Subtract"""
    return _add(m, y, read(m, y) ^ SIGN, False)


@op("-0305", cycles=Cycles.estimated(4, 8))
def duam(m: Cpu, y: int) -> int:
    """Double-Precision Unnormalized Floating Add Magnitude"""
    return _add(m, y, read(m, y) & MAGNITUDE, False)


@op("-0307", cycles=Cycles.estimated(4, 8))
def dusm(m: Cpu, y: int) -> int:
    """Double-Precision Unnormalized Floating Subtract Magnitude"""
    return _add(m, y, read(m, y) | SIGN, False)


@op("+0261", cycles=Cycles.estimated(3, 11))
def dfmp(m: Cpu, y: int) -> int:
    """Double-Precision Floating Multiply"""
    return _multiply(m, y, True)


@op("-0261", cycles=Cycles.estimated(3, 11))
def dufm(m: Cpu, y: int) -> int:
    """Double-Precision Unnormalized Floating Multiply"""
    return _multiply(m, y, False)


@op("-0240", cycles=Cycles.estimated(3, 19))
def dfdh(m: Cpu, y: int) -> int:
    """Double-Precision Floating Divide or Halt"""
    return _divide(m, y, True)


@op("-0241", cycles=Cycles.estimated(3, 19))
def dfdp(m: Cpu, y: int) -> int:
    """Double-Precision Floating Divide or Proceed"""
    return _divide(m, y, False)
