"""Compares two terms at one point, raising the precision until the result is sure."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from flint import fmpq

from grader.formulas.agreement import agree
from grader.formulas.arithmetic import Budget, Value
from grader.formulas.domains import Domain
from grader.formulas.errors import Imprecise, NotReal, Undefined
from grader.formulas.evaluation import BITS, Evaluation, Point
from grader.formulas.terms import Term

FINE_BITS = 2048
_MOST_BITS = 16_000


class Outcome(Enum):
    SAME = auto()
    DIFFERENT = auto()
    # Different, but decimals that are each within the tolerance could explain it.
    ROUNDING = auto()
    ANSWER_UNDEFINED = auto()
    REFERENCE_UNDEFINED = auto()
    BOTH_UNDEFINED = auto()
    ANSWER_IMPRECISE = auto()
    IMPRECISE = auto()


class PointResult(NamedTuple):
    outcome: Outcome
    answer: Value | None = None
    reference: Value | None = None
    left_the_reals: bool = False


@dataclass(frozen=True)
class Probe:
    answer: Term
    reference: Term
    budget: Budget
    real_only: bool
    rtol: float

    def at(self, point: Point, bits: int = BITS, *, refine: bool = True) -> PointResult:
        """With `refine`, an unsure result is computed again at a higher precision."""
        on = Evaluation(point, self.budget, real_only=self.real_only, bits=bits)
        found = self._compare(on, self.rtol)
        is_sure = found.outcome not in (Outcome.IMPRECISE, Outcome.ANSWER_IMPRECISE)
        if found.outcome is Outcome.SAME:
            return found
        if is_sure and (not on.guessed or (bits >= FINE_BITS and on.guesses_are_safe())):
            is_rounding = found.outcome is Outcome.DIFFERENT and self._is_rounding(point, bits)
            return found._replace(outcome=Outcome.ROUNDING) if is_rounding else found
        if bits < FINE_BITS and (refine or is_sure):
            return self.at(point, FINE_BITS)
        return PointResult(Outcome.IMPRECISE) if is_sure else found

    def near_breakpoint(self, point: Point) -> PointResult:
        """Beyond a breakpoint at z, two formulas may differ by as little as exp(-z**2)."""
        on = Evaluation(point, self.budget, real_only=self.real_only)
        found = self._compare(on, self.rtol)
        if found.outcome is not Outcome.SAME:
            return self.at(point)
        bits = on.bits_needed() + BITS // 2
        if BITS < bits <= _MOST_BITS and not on.coarse and self.budget.is_ample:
            closer = self.at(point, bits + BITS, refine=False)
            return closer if closer.outcome is Outcome.DIFFERENT else found
        return found

    def _is_rounding(self, point: Point, bits: int) -> bool:
        if not self.rtol:
            return False
        on = Evaluation(point, self.budget, real_only=self.real_only, bits=bits, slack=self.rtol)
        return self._compare(on, 0).outcome is not Outcome.DIFFERENT

    def _compare(self, on: Evaluation, rtol: float) -> PointResult:
        reference, answer = attempt(on, self.reference), attempt(on, self.answer)
        if reference is Imprecise:
            return PointResult(Outcome.IMPRECISE)
        no_answer, no_reference = (
            side is Undefined or side is NotReal for side in (answer, reference)
        )
        if answer is Imprecise:
            return PointResult(Outcome.IMPRECISE if no_reference else Outcome.ANSWER_IMPRECISE)
        left_the_reals = answer is NotReal or reference is NotReal
        if no_answer and no_reference:
            return PointResult(Outcome.BOTH_UNDEFINED, None, None, left_the_reals)
        if no_answer:
            return PointResult(Outcome.ANSWER_UNDEFINED, None, reference, left_the_reals)
        if no_reference:
            return PointResult(Outcome.REFERENCE_UNDEFINED, answer, None, left_the_reals)
        same = agree(answer, reference, on, rtol)
        outcome = Outcome.IMPRECISE if same is None else Outcome.SAME if same else Outcome.DIFFERENT
        return PointResult(outcome, answer, reference)


def attempt(on: Evaluation, term: Term) -> Value:
    """The term's value, or the class of the exception that says why it has none."""
    try:
        return on.value(term)
    except (Undefined, Imprecise) as failure:
        return type(failure)


def neighbours(point: Point, domains: Mapping[Term, Domain]) -> list[Point]:
    """Points that tell an isolated fault from a whole region: one on each side, if in the domain.

    Integers move by multiples of 12, so that a fault at every second or third one counts too.
    """
    found: list[Point] = []
    for side in (1, -1):
        moved = {
            symbol: _moved(at, domains[symbol], side, place)
            for place, (symbol, at) in enumerate(point.items())
        }
        if all(type(at) is not fmpq or at in domains[symbol] for symbol, at in moved.items()):
            found.append(moved)
    return found


def _moved(at: Any, domain: Domain, side: int, place: int) -> Any:
    """Each coordinate takes a step of its own, so that the point leaves lines such as x = y."""
    step = fmpq(side * (1009 + 97 * place), 10**12)
    if domain.integer:
        return at + side * 12 * (1 + place)
    if type(at) is tuple:
        return (at[0] + step, at[1] + step / 7)
    if type(at) is Term:
        return at + at.pool.number(step)
    return at + step * (abs(at) or fmpq(1, 1000))
