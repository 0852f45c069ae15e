"""The value of a term at one point and one precision."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cmp_to_key
from itertools import pairwise
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from grader.formulas import limits
from grader.formulas.arithmetic import ONE, ZERO, Arithmetic, Budget, Value, ball, widened
from grader.formulas.errors import Imprecise, NotReal, Undecidable, Undefined
from grader.formulas.functions import BINARY, CONSTANTS, DOUBLE_ERROR, UNARY
from grader.formulas.switches import switches
from grader.formulas.terms import EXACT_BITS, STRUCTURES, Term

# A coordinate is a fraction, a pair of them for a complex number, or a constant term such as pi.
Point = Mapping[Term, Any]

BITS = 384
_MAX_TERMS = 50_000
_WIDE_RANGING = frozenset({"exp", "sinh", "cosh", "Pow", "gamma", "rgamma", "Symbol", "Decimal"})
_PRECISION_LOCK = threading.RLock()


class Collection(NamedTuple):
    """The value of a list, matrix, set or interval."""

    head: str
    items: list[Value]


@contextmanager
def own_precision() -> Iterator[None]:
    """Surrounds all evaluation, because flint's precision is shared by the whole process."""
    with _PRECISION_LOCK:
        before = ctx.prec
        ctx.prec = BITS
        try:
            yield
        finally:
            ctx.prec = before


class Evaluation(Arithmetic):
    """Remembers each subterm's value. `slack` is the relative error allowed in each decimal."""

    def __init__(
        self, point: Point, budget: Budget, *, real_only: bool, bits: int = BITS, slack: float = 0
    ) -> None:
        super().__init__(bits, budget, real_only=real_only)
        budget.spend(8 + len(point))
        ctx.prec = bits
        self.slack = slack
        self._known: dict[Term, Value] = {}
        for symbol, at in point.items():
            if type(at) is not fmpq:
                at = acb(*at) if type(at) is tuple else self.value(at)
            self._known[symbol] = at

    def value(self, term: Term) -> Value:
        value = self._known.get(term)
        if value is None:
            if term.head == "Number":
                return term.value
            self.budget.spend((1 + len(term.args)) * self.weight)
            value = self._known[term] = _RULES.get(term.head, Evaluation._unknown)(self, term)
        return value

    def number(self, term: Term) -> Value:
        value = self.value(term)
        if type(value) is float:
            raise Undecidable("Arithmetic with infinity cannot be checked.")
        return value

    def bits_needed(self) -> int:
        """The precision that a true difference could need to show, given the extreme values met."""
        deepest = 0
        for term, value in self._known.items():
            if term.head in ("tanh", "erf", "erfc"):
                x = min(float(abs(ball(self.value(term.args[0])))), 1e9)
                deepest = max(deepest, int(3 * x if term.head == "tanh" else 1.5 * x * x))
            elif term.head in _WIDE_RANGING:
                mantissa, exponent = abs(ball(value)).mid().man_exp()
                deepest = max(deepest, abs(int(exponent) + mantissa.bit_length()))
        return deepest

    def guesses_are_safe(self) -> bool:
        return not self.coarse and self.bits_needed() < self.bits // 4

    def _unknown(self, term: Term) -> Value:
        if term.head == "Antiderivative":
            raise Undecidable("An integral with no limits cannot be checked here.")
        raise Undecidable(
            f"The formula uses {term.head.removeprefix('?')}, which cannot be checked."
        )

    def _undefined(self, term: Term) -> Value:
        raise Undefined

    def _decimal(self, term: Term) -> Value:
        error = max(self.slack, DOUBLE_ERROR if term.head == "Double" else 0)
        if not error:
            return term.value
        self.coarse = True
        return widened(term.value, arb(term.value) * error)

    def _sample(self, term: Term) -> Value:
        """A value that `samples` stored: right to twelve digits, or too small to matter."""
        self.coarse = True
        return widened(arb(term.value), abs(term.value) * 1e-11 + 1e-90)

    def _add(self, term: Term) -> Value:
        total: Value = ZERO
        for arg in term.args:
            total = total + self.number(arg)
            if type(total) is fmpq and total.height_bits() > EXACT_BITS:
                total = arb(total)
        return total

    def _multiply(self, term: Term) -> Value:
        total: Value = ONE
        for arg in term.args:
            total = total * self.number(arg)
            if type(total) is fmpq and total.height_bits() > EXACT_BITS:
                total = arb(total)
        return total

    def _power(self, term: Term) -> Value:
        base, power = term.args
        odd_root = power.head == "Number" and power.value.q % 2 == 1
        return self.power(self.number(base), self.number(power), odd_root=odd_root)

    def _unary(self, term: Term) -> Value:
        return UNARY[term.head](self, self.number(term.args[0]))

    def _binary(self, term: Term) -> Value:
        get = self.value if term.head in ("Lt", "Le", "Eq") else self.number
        return BINARY[term.head](self, get(term.args[0]), get(term.args[1]))

    def _max_or_min(self, term: Term) -> Value:
        is_max = term.head == "Max"
        best, *others = [self.real(self.value(arg)) for arg in term.args]
        for other in others:
            if type(best) is type(other) is fmpq or float in (type(best), type(other)):
                if (self.order(other, best) > 0) == is_max:
                    best = other
            elif is_max and not best > other:  # Balls that overlap are neither more nor less.
                best = arb(best).max(other)
            elif not is_max and not best < other:
                best = arb(best).min(other)
        return best

    def _holds(self, condition: Term) -> bool:
        return not self.is_zero(self.number(condition))

    def _piecewise(self, term: Term) -> Value:
        for piece, condition in zip(term.args[::2], term.args[1::2], strict=True):
            if self._holds(condition):
                return self.value(piece)
        raise Undefined

    def _logic(self, term: Term) -> Value:
        truths = map(self._holds, term.args)
        return fmpq(all(truths) if term.head == "And" else any(truths))

    def _function_of(self, variable: Term) -> Callable[[Term, Value], Value]:
        """Evaluates terms at values of a bound variable."""
        fixed = {term: value for term, value in self._known.items() if variable not in term.free}
        self.budget.spend(len(self._known) // 4)

        def value_at(term: Term, at: Value) -> Value:
            self.budget.spend(2 + len(fixed) // 32)
            outside, self._known = self._known, {**fixed, variable: at}
            try:
                return self.number(term)
            finally:
                self._known = outside

        return value_at

    def _sum_or_product(self, term: Term) -> Value:
        """A sum or product. Reversed limits invert it, as they do in SymPy."""
        body, variable, *ends = term.args
        low, high = (
            end if type(end) is float else self.whole(end) for end in map(self.value, ends)
        )
        if low is None or high is None:
            raise Undefined
        if not isinstance(low, int) or not isinstance(high, int):
            return self._series(term, low, high)
        indices = range(low, high + 1) if high >= low else range(high + 1, low)
        if indices.stop - indices.start > _MAX_TERMS:
            raise Imprecise
        value_at, is_sum = self._function_of(variable), term.head == "Sum"
        total: Value = ZERO if is_sum else ONE
        for index in indices:
            value = value_at(body, fmpq(index))
            total = total + value if is_sum else total * value
            if type(total) is fmpq and total.height_bits() > EXACT_BITS:
                total = arb(total)
        if high >= low:
            return total
        return -total if is_sum else self.power(total, -ONE)

    def _series(self, term: Term, low: Value, high: Value) -> Value:
        body, variable = term.args[:2]
        # The first terms say nothing of a series that changes its rule later.
        changes = any(s.is_sharp and variable in s.term.free for s in switches([body]))
        if changes or term.head == "Product" or not low < high:
            raise Undecidable(f"This infinite {term.head} cannot be checked.")
        value_at = self._function_of(variable)

        def onward(start: int, step: int) -> Value:
            self.budget.spend(1000)
            return limits.series(lambda index: value_at(body, fmpq(start + step * index)))

        if type(low) is type(high):
            total = onward(0, 1) + onward(-1, -1)
        else:
            total = onward(high, -1) if type(low) is float else onward(low, 1)
        self.coarse = True
        return total

    def _integral(self, term: Term) -> Value:
        body, variable, *ends = term.args
        low, high = (self.real(self.value(end)) for end in ends)
        direction = self.order(high, low)
        low, high = (low, high) if direction > 0 else (high, low)
        value_at = self._function_of(variable)

        def integrand(x: Value) -> Value:
            self.budget.spend(12)
            try:
                return value_at(body, x)
            except NotReal:
                raise
            except Undefined:  # The singularity may be integrable.
                raise Imprecise from None

        cuts = [ZERO, *self._corners(term, value_at)]
        inside = [cut for cut in cuts if self.order(low, cut) < 0 < self.order(high, cut)]
        total = ZERO
        for start, end in pairwise([low, *sorted(inside, key=cmp_to_key(self.order)), high]):
            if self.order(start, end):
                total = total + limits.integral(integrand, start, end)
        self.coarse = True
        return total * direction

    def _corners(self, term: Term, value_at: Callable[[Term, Value], Value]) -> Iterator[Value]:
        """The zeros of the integrand's linear switches. Quadrature needs it smooth between them."""
        body, variable = term.args[:2]
        for switch in switches([body]):
            if variable not in switch.term.free or not switch.term.free <= body.free:
                continue
            try:
                first, second, third = (value_at(switch.term, fmpq(at)) for at in range(3))
                slope = self.real(second - first)
                if ball(third - second - slope).contains(0) and not ball(slope).contains(0):
                    yield self.real(-first / slope)
            except (Undefined, Imprecise):
                continue


_RULES: dict[str, Callable[[Evaluation, Term], Value]] = {
    **dict.fromkeys(CONSTANTS, lambda _, term: CONSTANTS[term.head]()),
    **dict.fromkeys(UNARY, Evaluation._unary),
    **dict.fromkeys(BINARY, Evaluation._binary),
    **dict.fromkeys(
        STRUCTURES, lambda on, term: Collection(term.head, list(map(on.value, term.args)))
    ),
    "Infinity": lambda _, term: term.value,
    "nan": Evaluation._undefined,
    "Decimal": Evaluation._decimal,
    "Double": Evaluation._decimal,
    "Sample": Evaluation._sample,
    "Add": Evaluation._add,
    "Mul": Evaluation._multiply,
    "Pow": Evaluation._power,
    "Max": Evaluation._max_or_min,
    "Min": Evaluation._max_or_min,
    "Piecewise": Evaluation._piecewise,
    "And": Evaluation._logic,
    "Or": Evaluation._logic,
    "Sum": Evaluation._sum_or_product,
    "Product": Evaluation._sum_or_product,
    "Integral": Evaluation._integral,
}
