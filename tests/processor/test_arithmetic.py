"""Arithmetic on seeded random operands, against Python's exact integers and fractions."""

from fractions import Fraction
from random import Random

import pytest

from emu7094 import Machine

TRIES = 1500
MAGNITUDE, FRACTION = (1 << 35) - 1, (1 << 27) - 1
Y = 0o200


class Bench:
    """One machine, used over and over. Words have their sign in bit S; `ac` is a sign and 37 bits."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.machine = Machine()
        self.cpu = self.machine._cpu
        self.cpu.floating_trap = 0

    def bits(self, width):
        """Runs of ones and zeros find more faults in carries than even noise does."""
        random = self.random
        ones = (1 << random.randint(0, width)) - 1
        noise = random.getrandbits(width)
        return random.choice([noise, noise, noise & ones, noise | ones, noise & ~ones, ones, ones + 1 >> 1])

    def number(self, width=35):
        return self.random.getrandbits(1), self.bits(width)

    def normal(self, lowest=0o140, highest=0o240):
        """A normalized floating-point word, by default far from a spill."""
        sign, fraction = self.number(26)
        return sign << 35 | self.random.randint(lowest, highest) << 27 | 1 << 26 | fraction

    def run(self, code, ac=(0, 0), mq=0, words=(), address=Y, count=0):
        cpu = self.cpu
        cpu.core[0o100] = (abs(code) | (0o4000 if code < 0 else 0)) << 24 | count << 18 | address
        cpu.core[Y : Y + len(words)] = words
        cpu.ic, (cpu.ac_sign, cpu.ac), cpu.mq = 0o100, ac, mq
        cpu.ac_overflow = cpu.mq_overflow = cpu.divide_check = 0
        self.machine.run(1)
        return cpu


@pytest.fixture
def bench(request):
    return Bench(request.node.name)


def signed(sign, magnitude):
    return -magnitude if sign else magnitude


def word(sign, magnitude):
    return sign << 35 | magnitude


def split(word):
    return word >> 35, word & MAGNITUDE


def unit(high):
    """The value of the last of 54 bits of fraction."""
    return Fraction(2) ** ((high >> 27 & 0o377) - 0o200 - 54)


def value(high, low=0):
    return signed(high >> 35, (high & FRACTION) << 27 | low & FRACTION) * unit(high)


def result(cpu):
    return value(word(cpu.ac_sign, cpu.ac), cpu.mq)


def assert_well_formed(cpu, normalized):
    assert cpu.mq >> 35 == cpu.ac_sign
    if normalized and result(cpu) == 0:
        assert cpu.ac == cpu.mq & MAGNITUDE == 0
    else:
        assert (cpu.ac >> 27) - (cpu.mq >> 27 & 0o377) == 27
        assert cpu.ac & 1 << 26 or not normalized


# Fixed point

AS_IS, NEGATED, PLUS, MINUS = (lambda x: x), (lambda x: -x), abs, (lambda x: -abs(x))


@pytest.mark.parametrize(
    ("code", "taken"), [(0o400, AS_IS), (0o402, NEGATED), (0o401, PLUS), (-0o400, MINUS)]
)
def test_add(bench, code, taken):
    for _ in range(TRIES):
        ac, operand = bench.number(37), bench.number()
        total = signed(*ac) + taken(signed(*operand))
        cpu = bench.run(code, ac, words=[word(*operand)])
        assert (cpu.ac_sign, cpu.ac) == (total < 0 if total else ac[0], abs(total) % 2**37)
        assert cpu.ac_overflow == (signed(*ac) * total > 0 and abs(total) >> 35 > ac[1] >> 35)


def test_acl_adds_modulo_all_ones(bench):
    for _ in range(TRIES):
        a, b = bench.bits(36), bench.bits(36)
        assert bench.run(0o361, (0, a), words=[b]).ac == ((a + b - 1) % (2**36 - 1) + 1 if a or b else 0)


def test_cas_orders_as_the_integers_do(bench):
    for _ in range(TRIES):
        ac, operand = bench.number(37), bench.number()
        a, b = ((signed(*number), -number[0]) for number in (ac, operand))
        assert bench.run(0o340, ac, words=[word(*operand)]).ic == 0o101 + (a <= b) + (a < b)


@pytest.mark.parametrize("code", [0o200, -0o200], ids=["MPY", "MPR"])
def test_multiply(bench, code):
    for _ in range(TRIES):
        a, b = bench.number(), bench.number()
        product, sign = a[1] * b[1], a[0] ^ b[0]
        cpu = bench.run(code, bench.number(37), word(*a), [word(*b)])
        assert (cpu.ac_sign, cpu.ac) == (sign, product + (2**34 if code < 0 else 0) >> 35)
        assert cpu.mq == word(sign, product % 2**35)


def test_vlm(bench):
    for _ in range(TRIES):
        a, b, count = bench.bits(35), bench.bits(35) or 1, bench.random.randint(1, 35)
        cpu = bench.run(0o204, mq=a, words=[b], count=count)
        assert cpu.ac << 35 | cpu.mq == a % 2**count * b << 35 - count | a >> count


@pytest.mark.parametrize("code", [0o221, 0o225], ids=["DVP", "VDP"])
def test_divide(bench, code):
    for _ in range(TRIES):
        ac, mq, divisor = bench.number(), bench.number(), bench.number()
        count = bench.random.randint(1, 35) if code == 0o225 else 35
        cpu = bench.run(code, ac, word(*mq), [word(*divisor)], count=count)
        assert cpu.divide_check == (ac[1] >= divisor[1])
        if cpu.divide_check:
            assert (cpu.ac_sign, cpu.ac, cpu.mq) == (*ac, word(*mq))
        else:
            quotient, remainder = divmod((ac[1] << 35 | mq[1]) >> 35 - count, divisor[1])
            assert (cpu.ac_sign, cpu.ac) == (ac[0], remainder)
            assert cpu.mq == word(ac[0] ^ divisor[0], (mq[1] << count) % 2**35 | quotient)


# Shifts and converts


@pytest.mark.parametrize(
    ("code", "mq_bits", "leftward"),
    [
        (0o767, 0, True),
        (0o771, 0, False),
        (0o763, 35, True),
        (0o765, 35, False),
        (-0o763, 36, True),
        (-0o765, 36, False),
    ],
    ids=["ALS", "ARS", "LLS", "LRS", "LGL", "LGR"],
)
def test_shift(bench, code, mq_bits, leftward):
    for count in [*range(256), *range(80)] * 4:
        (sign, ac), mq = bench.number(37), bench.bits(36)
        joined = ac << mq_bits | mq % 2**mq_bits
        shifted = joined << count if leftward else joined >> count
        cpu = bench.run(code, (sign, ac), mq, address=count)
        assert (cpu.ac, cpu.mq % 2**mq_bits) == divmod(shifted % 2 ** (37 + mq_bits), 2**mq_bits)
        below_p = 2 ** (35 + mq_bits)
        assert cpu.ac_overflow == (leftward and joined % below_p << count >= below_p)
        assert cpu.ac_sign == (mq >> 35 if code == 0o763 else sign)
        assert cpu.mq >> mq_bits == (sign if code == 0o765 else mq >> mq_bits)


def test_rql(bench):
    for count in range(512):
        digits, places = f"{bench.bits(36):036b}", count % 256 % 36
        rotated = digits[places:] + digits[:places]
        assert bench.run(-0o773, mq=int(digits, 2), address=count).mq == int(rotated, 2)


def bcd(number):
    return sum(int(digit) << 6 * n for n, digit in enumerate(reversed(f"{number:06}")))


def test_cvr_makes_a_decimal_sum_of_a_binary_one(bench):
    """IBM's own use of it: the entry for 10 or more leads to the table one word on, which is the carry."""
    table = [n % 10 << 30 | Y + n // 10 for n in range(20)]
    for _ in range(TRIES):
        a, b = bench.random.randrange(10**6), bench.random.randrange(10**6)
        assert bench.run(0o114, (0, bcd(a) + bcd(b)), words=table, count=6).ac == bcd((a + b) % 10**6)


def test_caq_makes_binary_of_decimal(bench):
    tables = [digit * 10 ** (5 - n) << 16 | Y + 10 * (n + 1) for n in range(6) for digit in range(10)]
    for _ in range(TRIES):
        number = bench.random.randrange(10**6)
        cpu = bench.run(-0o114, mq=bcd(number), words=tables, count=6)
        assert (cpu.ac >> 16, cpu.mq) == (number, bcd(number))


def test_crq_translates(bench):
    code = bench.random.sample(range(64), 64)
    table = [character << 30 | Y for character in code]
    for _ in range(TRIES):
        mq = bench.bits(36)
        translated = sum(code[mq >> n & 0o77] << n for n in range(0, 36, 6))
        assert bench.run(-0o154, mq=mq, words=table, count=6).mq == translated


# Floating point


def truncated(number, unit):
    return int(number / unit) * unit


@pytest.mark.parametrize("normalized", [True, False], ids=["normalized", "unnormalized"])
@pytest.mark.parametrize("double", [False, True], ids=["single", "double"])
@pytest.mark.parametrize(("code", "taken"), [(0o300, AS_IS), (0o302, NEGATED), (0o304, PLUS), (0o306, MINUS)])
def test_floating_add_loses_only_what_is_shifted_out(bench, code, taken, double, normalized):
    for _ in range(TRIES // 3):
        spread = bench.random.choice([0, 1, 0o40])
        a, c = (bench.normal(0o200 - spread, 0o200 + spread) for _ in range(2))
        b, d = bench.bits(36), bench.bits(36)
        last = max(unit(a), unit(c))
        total = truncated(value(a, b * double), last) + truncated(taken(value(c, d * double)), last)
        if abs(total) >= last * 2**54:
            total, last = truncated(total, 2 * last), 2 * last
        cpu = bench.run((code + double) * (1 if normalized else -1), split(a), b, [c, d])
        assert result(cpu) == total
        assert_well_formed(cpu, normalized)
        assert normalized or unit(cpu.ac) == last


@pytest.mark.parametrize("code", [0o260, -0o260], ids=["FMP", "UFM"])
def test_floating_multiply_is_exact(bench, code):
    for _ in range(TRIES):
        a, b = bench.normal(), bench.normal()
        cpu = bench.run(code, bench.number(37), a, [b])
        assert result(cpu) == value(a) * value(b)
        assert_well_formed(cpu, code > 0)


def test_fmp_spills_exactly_when_the_product_is_out_of_range(bench):
    for _ in range(TRIES):
        a, b = bench.normal(0, 0o377), bench.normal(0, 0o377)
        size = abs(value(a) * value(b))
        cpu = bench.run(0o260, mq=a, words=[b])
        assert cpu.ac_overflow == (not Fraction(1, 2**129) <= size < 2**127)
        assert cpu.mq_overflow == (not Fraction(1, 2**129) <= size / 2**27 < 2**127)


def test_fdp_gives_a_quotient_and_remainder_that_make_the_dividend(bench):
    for _ in range(TRIES):
        a, b = bench.normal(), bench.normal()
        cpu = bench.run(0o241, split(a), bench.bits(36), [b])
        assert value(cpu.mq) * value(b) + value(word(cpu.ac_sign, cpu.ac)) == value(a)
        assert value(cpu.mq) == truncated(value(a) / value(b), unit(cpu.mq) * 2**27)
        assert cpu.mq & 1 << 26
        assert cpu.ac_sign == a >> 35


def test_frn_rounds_half_away_from_zero(bench):
    for _ in range(TRIES):
        a, b = bench.normal(), bench.bits(36)
        last = unit(a) * 2**27
        cpu = bench.run(0o760, split(a), b, address=0o11)
        assert value(word(cpu.ac_sign, cpu.ac)) == truncated(value(a, b) + signed(a >> 35, last / 2), last)


@pytest.mark.parametrize("code", [0o261, -0o261], ids=["DFMP", "DUFM"])
def test_double_multiply_falls_short_by_less_than_three_units(bench, code):
    """It drops B x D and the low halves of two products, each less than a unit before normalizing."""
    for _ in range(TRIES):
        a, b, c, d = bench.normal(), bench.bits(36), bench.normal(), bench.bits(36)
        exact = value(a, b) * value(c, d)
        cpu = bench.run(code, split(a), b, [c, d])
        assert cpu.ac_sign == (exact < 0)
        assert 0 <= abs(exact) - abs(result(cpu)) < 3 * unit(a) * unit(c) * 2**54
        assert_well_formed(cpu, code > 0)


def test_double_divide_is_good_to_fifty_bits(bench):
    for _ in range(TRIES):
        a, b, c, d = bench.normal(), bench.bits(36), bench.normal(), bench.bits(36)
        exact = value(a, b) / value(c, d)
        cpu = bench.run(-0o241, split(a), b, [c, d])
        assert not cpu.divide_check
        assert abs(result(cpu) / exact - 1) < Fraction(1, 2**50)
        assert_well_formed(cpu, True)
