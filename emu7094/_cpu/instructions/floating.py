"""Single-precision floating point: a sign, a characteristic in excess 200, and a 27-bit fraction.

The work is done on a 54-bit fraction, whose halves go to AC and MQ. Nothing rounds but FRN.
A characteristic out of range runs on into P and Q, and is called a spill.
"""

from ..flow import halt
from ..memory import read
from ..state import AC_BITS, MAGNITUDE, SIGN, Cpu
from ..table import Cycles, bit_length, compiled, op, seldom, sense_op, unlikely
from ..timing import spend
from ..traps import trap

FRACTION = 0o777_777777
_LONG_FRACTION = FRACTION << 27 | FRACTION
EXCESS = 0o200
LARGEST = 0o377

# The spill code, as the trap stores it
_IN_MQ, _IN_AC, _OVERFLOW, _DIVIDING = 0o1, 0o2, 0o4, 0o10


@compiled
def characteristic(word: int) -> int:
    return word >> 27 & LARGEST


@seldom
def spill(m: Cpu, code: int) -> int:
    """Trap, or outside floating trap mode turn on the overflow indicators. Returns the next address."""
    if m.floating_trap:
        trap(m, 0, code)
        return 0o10
    m.ac_overflow |= code >> 1 & 1
    m.mq_overflow |= code & 1
    return m.ic


@seldom
def _spill_code(exponent: int, register: int) -> int:
    if exponent > LARGEST:
        return register | _OVERFLOW
    return register if exponent < 0 else 0


@compiled
def _store(m: Cpu, ac_exponent: int, mq_sign: int, mq_exponent: int, fraction: int) -> None:
    """Fill AC's magnitude and MQ."""
    m.ac = ac_exponent << 27 | fraction >> 27
    m.mq = mq_sign << 35 | mq_exponent << 27 | fraction & FRACTION


@seldom
def _store_spilled(m: Cpu, ac_exponent: int, mq_sign: int, mq_exponent: int, fraction: int) -> int:
    """Returns the spill code."""
    _store(m, ac_exponent & AC_BITS >> 27, mq_sign, mq_exponent & LARGEST, fraction)
    return _spill_code(ac_exponent, _IN_AC) | _spill_code(mq_exponent, _IN_MQ)


@compiled
def finish(m: Cpu, sign: int, exponent: int, fraction: int, is_zero: bool) -> int:
    """Store a result, with both characteristics cleared if it counts as zero. Returns the next address."""
    m.ac_sign, mq_exponent = sign, exponent - 27
    if unlikely(is_zero):
        exponent = mq_exponent = 0
    elif unlikely(mq_exponent < 0 or exponent > LARGEST):
        return spill(m, _store_spilled(m, exponent, sign, mq_exponent, fraction))
    _store(m, exponent, sign, mq_exponent, fraction)  # in one place, so that LLVM can drop an unread MQ
    return m.ic


@compiled
def finish_shifted(m: Cpu, sign: int, exponent: int, fraction: int, length: int, is_zero: bool) -> int:
    """As `finish`, for a fraction of `length` bits. They go to the top of a host word, and down to 54."""
    return finish(m, sign, exponent + length - 54, fraction << 64 - length >> 10 & _LONG_FRACTION, is_zero)


@compiled
def finish_product(m: Cpu, sign: int, exponent: int, fraction: int, normalize: bool) -> int:
    """A product is normalized by one place at most."""
    places = 1 - (fraction >> 53) if normalize else 0
    return finish(m, sign, exponent - places, fraction << places, normalize & (fraction <= FRACTION >> 1))


@compiled
def _align(m: Cpu, fraction: int, places: int) -> int:
    """Aligning, like normalizing, takes a cycle for every 12 places."""
    if unlikely(places >= 12):
        spend(m, min(places, 54) // 12)
        return fraction >> min(places, 54)
    return fraction >> places


@compiled
def add_fractions(m: Cpu, ac_low: int, word: int, low: int, normalize: bool) -> int:
    """Add `word` to AC, each with 27 more bits of fraction."""
    total = (m.ac & FRACTION) << 27 | ac_low & FRACTION
    operand = (word & FRACTION) << 27 | low & FRACTION
    sign, exponent = m.ac_sign, m.ac >> 27
    places = exponent - characteristic(word)
    if places <= 0:
        total, exponent = _align(m, total, -places), characteristic(word)
    else:
        if unlikely(exponent > LARGEST):  # Q and P count in the comparison, and are then dropped
            sign, exponent = sign | m.ac >> 35 & 1, characteristic(m.ac)
            places = exponent - characteristic(word)
            if places < 0:
                operand = places = 0
        operand = _align(m, operand, places)
    if sign == word >> 35:
        total += operand
    elif total >= operand:
        total -= operand
    else:
        sign, total = word >> 35, operand - total
    return _finish_sum(m, word, sign, exponent, total, normalize)


@compiled
def _finish_sum(m: Cpu, word: int, sign: int, exponent: int, total: int, normalize: bool) -> int:
    length = bit_length(total)
    if unlikely(length <= 54 - 12):
        if total == 0:  # it has the sign of the operand with the smaller characteristic
            sign = word >> 35 if m.ac >> 27 > characteristic(word) else sign
            length = 54  # the host cannot shift by 64
        elif normalize:
            spend(m, (54 - length) // 12)
    length = length if normalize else max(length, 54)
    return finish_shifted(m, sign, exponent, total, length, normalize & (total == 0))


@compiled
def _multiply(m: Cpu, word: int, normalize: bool) -> int:
    if unlikely(word & MAGNITUDE == 0):
        exponent, product, normalize = 0, 0, True
    else:
        spend(m, 3)
        exponent = characteristic(m.mq) + characteristic(word) - EXCESS
        product = (m.mq & FRACTION) * (word & FRACTION)
    return finish_product(m, (m.mq ^ word) >> 35, exponent, product, normalize)


@seldom
def divide_check(m: Cpu, halting: bool) -> int:
    m.divide_check = 1
    if halting:
        halt(m, m.ic)
    return m.ic


@compiled
def _divide(m: Cpu, word: int, halting: bool) -> int:
    """The quotient goes to MQ, not normalized, and the remainder to AC."""
    sign = m.ac_sign ^ word >> 35
    dividend, divisor = m.ac & FRACTION, word & FRACTION
    m.mq = sign << 35
    if dividend >= 2 * divisor:
        return divide_check(m, halting)
    if dividend == 0:
        m.ac = m.ac_sign = 0
        return m.ic
    spend(m, 6)
    carry = 1 if dividend >= divisor else 0
    exponent = characteristic(m.ac) + carry
    dividend <<= 27 - carry
    both = dividend % divisor << 27 | dividend // divisor
    ac_exponent, mq_exponent = exponent - 27, exponent - characteristic(word) + EXCESS
    if unlikely((ac_exponent | mq_exponent) & ~LARGEST != 0):
        return spill(m, _store_spilled(m, ac_exponent, sign, mq_exponent, both) | _DIVIDING)
    _store(m, ac_exponent, sign, mq_exponent, both)
    return m.ic


@sense_op("+0760", 0o11, cycles=Cycles.read(2))
@seldom
def frn(m: Cpu) -> int:
    """Floating Round"""
    if m.mq & 1 << 26 == 0:
        return m.ic
    if m.ac & FRACTION != FRACTION:
        m.ac += 1
        return m.ic
    m.ac = (m.ac + 1 | 1 << 26) & AC_BITS  # the carry has raised the characteristic
    return spill(m, _OVERFLOW | _IN_AC) if m.ac >> 27 == LARGEST + 1 else m.ic


@op("+0300", cycles=Cycles.estimated(3, 11))
def fad(m: Cpu, y: int) -> int:
    """Floating Add"""
    return add_fractions(m, 0, read(m, y), 0, True)


@op("+0302", cycles=Cycles.estimated(3, 11))
def fsb(m: Cpu, y: int) -> int:
    """Floating Subtract"""
    return add_fractions(m, 0, read(m, y) ^ SIGN, 0, True)


@op("+0304", cycles=Cycles.estimated(3, 11))
def fam(m: Cpu, y: int) -> int:
    """Floating Add Magnitude"""
    return add_fractions(m, 0, read(m, y) & MAGNITUDE, 0, True)


@op("+0306", cycles=Cycles.estimated(3, 11))
def fsm(m: Cpu, y: int) -> int:
    """Floating Subtract Magnitude"""
    return add_fractions(m, 0, read(m, y) | SIGN, 0, True)


@op("-0300", cycles=Cycles.estimated(3, 7))
def ufa(m: Cpu, y: int) -> int:
    """Unnormalized Floating Add"""
    return add_fractions(m, 0, read(m, y), 0, False)


@op("-0302", cycles=Cycles.estimated(3, 7))
def ufs(m: Cpu, y: int) -> int:
    """Unnormalized Floating Subtract"""
    return add_fractions(m, 0, read(m, y) ^ SIGN, 0, False)


@op("-0304", cycles=Cycles.estimated(3, 7))
def uam(m: Cpu, y: int) -> int:
    """Unnormalized Floating Add Magnitude"""
    return add_fractions(m, 0, read(m, y) & MAGNITUDE, 0, False)


@op("-0306", cycles=Cycles.estimated(3, 7))
def usm(m: Cpu, y: int) -> int:
    """Unnormalized Floating Subtract Magnitude"""
    return add_fractions(m, 0, read(m, y) | SIGN, 0, False)


@op("+0260", cycles=Cycles.estimated(2, 5))
def fmp(m: Cpu, y: int) -> int:
    """Floating Multiply"""
    return _multiply(m, read(m, y), True)


@op("-0260", cycles=Cycles.estimated(2, 5))
def ufm(m: Cpu, y: int) -> int:
    """Unnormalized Floating Multiply"""
    return _multiply(m, read(m, y), False)


@op("+0240", cycles=Cycles.estimated(3, 9))
def fdh(m: Cpu, y: int) -> int:
    """Floating Divide or Halt"""
    return _divide(m, read(m, y), True)


@op("+0241", cycles=Cycles.estimated(3, 9))
def fdp(m: Cpu, y: int) -> int:
    """Floating Divide or Proceed"""
    return _divide(m, read(m, y), False)
