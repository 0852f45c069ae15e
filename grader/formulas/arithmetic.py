"""Arithmetic on exact fractions and on balls, which are sure to contain the true value."""

from typing import Any

from flint import acb, arb, fmpq

from grader.formulas.errors import Imprecise, NotReal, Undecidable, Undefined
from grader.formulas.terms import EXACT_BITS

# An fmpq, an arb or an acb; or a float, for an infinity. Truth is 1 and falsehood 0.
Value = Any

ZERO, ONE = fmpq(0), fmpq(1)
_STEPS = 700_000  # Each takes about a microsecond.


class Budget:
    """Bounds the work of one verdict by counting, so that the verdict is repeatable."""

    def __init__(self) -> None:
        self.left = _STEPS

    @property
    def is_ample(self) -> bool:
        return self.left > _STEPS // 2

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Undecidable("The formula takes too much work to check.")


def ball(value: Value) -> Value:
    return arb(value) if type(value) is fmpq else value


def finite(value: Value) -> Value:
    if not value.is_finite():
        raise Imprecise
    return value.real if type(value) is acb and value.imag.is_zero() else value


def nearest_integer(value: fmpq) -> fmpq:
    return fmpq((value + fmpq(1, 2)).floor())


def two_to(power: int) -> arb:
    return arb((1, power))


def widened(value: Value, radius: Value) -> Value:
    error = arb(0, arb(radius).abs_upper())
    return value + (acb(error, error) if type(value) is acb else error)


class Arithmetic:
    """The operations that must decide something about a ball, such as its sign."""

    def __init__(self, bits: int, budget: Budget, *, real_only: bool) -> None:
        self.bits, self.budget, self.real_only = bits, budget, real_only
        self.weight = 1 + bits // 512 + (bits // 2048) ** 2
        self.guessed = False  # Whether a tiny ball around zero was taken for zero.
        self.coarse = False  # Whether some value is no more precise than a double.

    def sign(self, value: Value) -> int:
        if type(value) is acb:
            value = self.real(value)
        if value > 0:
            return 1
        if value < 0:
            return -1
        if value == 0:
            return 0
        if not value.rad() < two_to(-40 if self.coarse else -self.bits // 3):
            raise Imprecise
        self.guessed = True
        return 0

    def order(self, left: Value, right: Value) -> int:
        if type(left) is float or type(right) is float:
            left, right = (side if type(side) is float else 0.0 for side in (left, right))
            return int(left > right) - int(left < right)
        return self.sign(left - right)

    def is_zero(self, value: Value) -> bool:
        if type(value) is acb:
            return value.contains(0) and not (self.sign(value.real) or self.sign(value.imag))
        return not self.sign(value)

    def flattened(self, value: Value) -> Value:
        """A complex ball on the real line becomes real, which keeps it off a branch cut."""
        return value.real if type(value) is acb and not self.sign(value.imag) else value

    def real(self, value: Value) -> Value:
        value = self.flattened(value)
        if type(value) is acb:
            raise Undefined
        return value

    def complex(self, value: Value) -> acb:
        """Leaves the real numbers, if that is allowed."""
        if self.real_only:
            raise NotReal
        return acb(value)

    def floor(self, value: Value) -> Value:
        if type(value) is fmpq:
            return fmpq(value.floor())
        if type(value) is acb:
            return finite(acb(self.floor(value.real), self.floor(value.imag)))
        if not abs(value) < two_to(self.bits):
            raise Imprecise
        nearest = fmpq((value.mid() + 0.5).mid().floor().unique_fmpz())
        return nearest - 1 if self.sign(value - nearest) < 0 else nearest

    def whole(self, value: Value) -> int | None:
        """The value as an integer, if it is one."""
        value = self.flattened(value)
        if type(value) is acb or (type(value) is arb and not value.contains_integer()):
            return None
        floor = self.floor(value)
        return None if self.sign(value - floor) else int(floor.p)

    def power(self, base: Value, power: Value, *, odd_root: bool = False) -> Value:
        """The principal value; among the reals, an `odd_root` of a negative number is negative."""
        if type(power) is fmpq and power.q == 1 and power.height_bits() < 64:
            return self._whole_power(base, int(power.p))
        self.budget.spend(8 * self.weight)
        base = self.flattened(base)
        if type(base) is acb:
            return finite((base.log() * power).exp())
        sign = self.sign(base)
        if sign == 0:
            if self.is_zero(power):
                return ONE
            if self.sign(power.real if type(power) is acb else power) > 0:
                return ZERO
            raise Undefined
        size = _positive_power(abs(base), power)
        if sign > 0:
            return size
        if odd_root and self.real_only:
            return -size if power.p % 2 else size
        if (whole := self.whole(power)) is not None:
            return -size if whole % 2 else size
        return finite(size * self.complex(power).exp_pi_i())

    def _whole_power(self, base: Value, power: int) -> Value:
        if power < 0 and self.is_zero(base):
            raise Undefined
        if type(base) is fmpq and base.height_bits() * abs(power) <= EXACT_BITS:
            return base**power
        self.budget.spend(power.bit_length() * self.weight // 2)
        if type(base) is arb and base.contains(0):  # arb's own power gives up here.
            return arb(0, base.abs_upper() ** power) if power else ONE
        return finite(ball(base) ** power)


def _positive_power(base: Value, power: Value) -> Value:
    if type(base) is fmpq and base == 1:
        return ONE
    if type(power) is not fmpq or power.height_bits() > 16:
        return finite((ball(base).log() * power).exp())
    degree, times = int(power.q), int(power.p)
    if type(base) is fmpq and base.height_bits() * abs(times) <= EXACT_BITS:
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return root**times
    return finite(ball(base).root(degree) ** times)
