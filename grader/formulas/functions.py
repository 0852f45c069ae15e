"""The named functions and constants, on the values of `arithmetic`."""

import math
from collections.abc import Callable
from functools import partial

from flint import acb, arb, fmpq, fmpz

from grader.formulas.arithmetic import ONE, ZERO, Arithmetic, Value, ball, finite, two_to
from grader.formulas.errors import Imprecise, Undefined

# The relative error of a constant that is right to double precision, or to 15 printed digits.
DOUBLE_ERROR = 5e-15

CONSTANTS: dict[str, Callable[[], Value]] = {
    "pi": arb.pi,
    "E": arb.const_e,
    "I": lambda: acb(0, 1),
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
}
_ERF_COST = 40
_SMALL = 150  # Factorials up to this are exact.
_SPECIAL_BITS = 4096  # Past this, special functions take too long.


def _entire(name: str, cost: int, on: Arithmetic, x: Value) -> Value:
    on.budget.spend(cost * on.weight)
    if type(x) is fmpq and x == 0:
        return ONE if name in ("exp", "cos", "cosh", "erfc") else ZERO
    x = ball(x)
    if not abs(x) < two_to(on.bits) or (cost > _ERF_COST and on.bits > _SPECIAL_BITS):
        raise Imprecise
    if type(x) is acb:
        on.budget.spend(8 * cost * on.weight)
    return finite(getattr(x, name)())


def _inverse(name: str, low: float, high: float, on: Arithmetic, x: Value) -> Value:
    """A function that is real from `low` to `high`, and takes its principal value elsewhere."""
    on.budget.spend(6 * on.weight)
    x = on.flattened(x)
    if type(x) is not acb:
        for end, outside in ((low, -1), (high, 1)):
            side = -outside if math.isinf(end) else on.sign(x - int(end))
            if side == outside:
                return finite(getattr(on.complex(x), name)())
            if side == 0:
                if name in ("log", "atanh", "erfinv"):
                    raise Undefined
                x = fmpq(int(end))
    result = finite(getattr(ball(x), name)())
    return ZERO if result.is_zero() else result


def _special(name: str, on: Arithmetic, x: Value) -> Value:
    on.budget.spend(300 * on.weight**2)
    if name == "zeta" and on.is_zero(x - 1):
        raise Undefined
    if not abs(ball(x)) < 1000:
        raise Imprecise
    value = finite(getattr(acb(x), name)())
    return on.complex(value) if type(value) is acb else value


def _erfinv(on: Arithmetic, x: Value) -> Value:
    if on.sign(abs(on.real(x)) - 1) >= 0:
        raise Undefined
    return _entire("erfinv", 300, on, on.real(x))


def _gamma(name: str, on: Arithmetic, x: Value) -> Value:
    whole = on.whole(x) if abs(ball(x)) < two_to(64) else None
    if whole is not None and whole <= 0:
        if name == "rgamma":
            return ZERO
        raise Undefined
    if whole is not None and whole <= _SMALL and name != "digamma":
        factorial = fmpq(math.factorial(whole - 1))
        return factorial if name == "gamma" else 1 / factorial
    return _entire(name, 20 * on.weight, on, x)


def _binomial(on: Arithmetic, n: Value, k: Value) -> Value:
    top, count = on.whole(n), on.whole(k)
    if count is not None and top is not None:
        if top < 0 <= count:
            return _binomial(on, fmpq(count - top - 1), k) * (-1) ** (count % 2)
        if not 0 <= count <= top:
            return ZERO
        count = min(count, top - count)
        if count * top.bit_length() <= 2048:
            on.budget.spend(count // 8)
            return fmpq(math.comb(top, count))
    return (
        _gamma("gamma", on, n + 1) * _gamma("rgamma", on, k + 1) * _gamma("rgamma", on, n - k + 1)
    )


def _gcd(on: Arithmetic, a: Value, b: Value) -> Value:
    first, second = on.whole(a), on.whole(b)
    if first is None or second is None:
        raise Undefined
    return fmpq(fmpz(first).gcd(second))


def _atan2(on: Arithmetic, y: Value, x: Value) -> Value:
    on.budget.spend(6 * on.weight)
    y, x = on.real(y), on.real(x)
    if on.sign(y):
        return finite(arb.atan2(arb(y), arb(x)))
    if not on.sign(x):
        raise Undefined
    return ZERO if x > 0 else arb.pi()


def _sign(on: Arithmetic, x: Value) -> Value:
    x = on.flattened(x)
    return finite(x / abs(x)) if type(x) is acb else fmpq(on.sign(x))


def _equal(on: Arithmetic, a: Value, b: Value) -> Value:
    is_infinite = type(a) is float or type(b) is float
    return fmpq(not on.order(a, b) if is_infinite else on.is_zero(a - b))


UNARY: dict[str, Callable[[Arithmetic, Value], Value]] = {
    **{name: partial(_entire, name, 3) for name in ("exp", "sin", "cos", "sinh", "cosh", "tanh")},
    **{name: partial(_entire, name, _ERF_COST) for name in ("erf", "erfc", "erfi")},
    **{name: partial(_gamma, name) for name in ("gamma", "rgamma", "digamma")},
    "log": partial(_inverse, "log", 0, math.inf),
    "asin": partial(_inverse, "asin", -1, 1),
    "acos": partial(_inverse, "acos", -1, 1),
    "atan": partial(_inverse, "atan", -math.inf, math.inf),
    "asinh": partial(_inverse, "asinh", -math.inf, math.inf),
    "acosh": partial(_inverse, "acosh", 1, math.inf),
    "atanh": partial(_inverse, "atanh", -1, 1),
    "erfinv": _erfinv,
    "zeta": partial(_special, "zeta"),
    "LambertW": partial(_special, "lambertw"),
    "Abs": lambda on, x: abs(x),
    "sign": _sign,
    "floor": Arithmetic.floor,
    "real": Arithmetic.real,
    "re": lambda on, x: x.real if type(x) is acb else x,
    "im": lambda on, x: x.imag if type(x) is acb else ZERO,
    "conjugate": lambda on, x: x.conjugate() if type(x) is acb else x,
    "Not": lambda on, x: fmpq(on.is_zero(x)),
}
BINARY: dict[str, Callable[[Arithmetic, Value, Value], Value]] = {
    "atan2": _atan2,
    "binomial": _binomial,
    "gcd": _gcd,
    "Eq": _equal,
    "Lt": lambda on, a, b: fmpq(on.order(a, b) < 0),
    "Le": lambda on, a, b: fmpq(on.order(a, b) <= 0),
}
ARITIES = dict.fromkeys(UNARY, 1) | dict.fromkeys(BINARY, 2)
