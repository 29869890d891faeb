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
EXCESS = 0o200
LARGEST = 0o377
NORMAL = 1 << 53  # the leading bit of a 54-bit fraction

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
def _store(m: Cpu, ac_exponent: int, mq_sign: int, mq_exponent: int, fraction: int) -> int:
    """Fill AC's magnitude and MQ, and return the spill code."""
    code = 0
    if unlikely((ac_exponent | mq_exponent) & ~LARGEST != 0):
        code = _spill_code(ac_exponent, _IN_AC) | _spill_code(mq_exponent, _IN_MQ)
    m.ac = (ac_exponent << 27 | fraction >> 27) & AC_BITS
    m.mq = mq_sign << 35 | (mq_exponent & LARGEST) << 27 | fraction & FRACTION
    return code


@compiled
def finish(m: Cpu, sign: int, exponent: int, fraction: int, is_zero: bool) -> int:
    """Store a result, with both characteristics cleared if it counts as zero. Returns the next address."""
    m.ac_sign = sign
    if unlikely(is_zero):
        _store(m, 0, sign, 0, fraction)
        return m.ic
    code = _store(m, exponent, sign, exponent - 27, fraction)
    return spill(m, code) if code else m.ic


@compiled
def finish_normalized(m: Cpu, sign: int, exponent: int, fraction: int) -> int:
    places = 54 - bit_length(fraction)
    return finish(m, sign, exponent - places, fraction << places, fraction == 0)


@compiled
def finish_product(m: Cpu, sign: int, exponent: int, fraction: int, normalize: bool) -> int:
    """A product is normalized by one place at most."""
    places = 1 if normalize & (fraction < NORMAL) else 0
    fraction <<= places
    return finish(m, sign, exponent - places, fraction, normalize & (fraction <= FRACTION))


@compiled
def _spend_shifting(m: Cpu, places: int) -> None:
    """Aligning and normalizing each take a cycle for every 12 places."""
    if unlikely(places >= 12):
        spend(m, min(places, 54) // 12)


@compiled
def add_fractions(m: Cpu, ac_low: int, word: int, low: int, normalize: bool) -> int:
    """Add `word` to AC, each with 27 more bits of fraction."""
    ac_fraction = (m.ac & FRACTION) << 27 | ac_low & FRACTION
    operand = (word & FRACTION) << 27 | low & FRACTION
    places = (m.ac >> 27) - characteristic(word)  # Q and P count in the comparison, and are then dropped
    if places > 0:
        sign, exponent, larger = m.ac_sign | m.ac >> 35 & 1, characteristic(m.ac), ac_fraction
        other_sign, smaller, places = word >> 35, operand, exponent - characteristic(word)
    else:
        sign, exponent, larger = word >> 35, characteristic(word), operand
        other_sign, smaller, places = m.ac_sign, ac_fraction, -places
    _spend_shifting(m, places)
    smaller = smaller >> places if 0 <= places < 54 else 0
    if sign == other_sign:
        carry = larger + smaller >> 54
        total, exponent = larger + smaller >> carry, exponent + carry
    else:
        total = abs(larger - smaller)
        sign = sign if larger > smaller else other_sign
    if not normalize or unlikely(total == 0):
        return finish(m, sign, exponent, total, normalize)
    _spend_shifting(m, 54 - bit_length(total))
    return finish_normalized(m, sign, exponent, total)


@compiled
def _multiply(m: Cpu, word: int, normalize: bool) -> int:
    sign = (m.mq ^ word) >> 35
    if unlikely(word & MAGNITUDE == 0):
        return finish(m, sign, 0, 0, True)
    spend(m, 3)
    exponent = characteristic(m.mq) + characteristic(word) - EXCESS
    return finish_product(m, sign, exponent, (m.mq & FRACTION) * (word & FRACTION), normalize)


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
    code = _store(m, exponent - 27, sign, exponent - characteristic(word) + EXCESS, both)
    return spill(m, code | _DIVIDING) if code else m.ic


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
