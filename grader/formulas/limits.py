"""Infinite series and integrals. Unlike all other values, their error is estimated, not proved."""

import math
from collections.abc import Callable

from flint import arb, fmpq

from grader.formulas.arithmetic import ZERO, Value, ball, finite, two_to, widened
from grader.formulas.errors import Imprecise, Undefined

_TERMS = 64
_HALF_RANGE = 4  # The quadrature comes within 1e-37 of a finite end.
_FINEST_LEVEL = 7


def series(term_at: Callable[[int], Value]) -> Value:
    """The sum of the terms at 0, 1, 2 and so on."""
    every = [ball(term_at(index)) for index in range(_TERMS)]
    size = sum(abs(term) for term in every)
    tail = sum(abs(term) for term in every[-8:])
    if tail < size * two_to(-70):
        return widened(sum(every), 1000 * tail)
    terms = [term for term in every if not term.contains(0)]
    if len(terms) < _TERMS // 2:
        raise Imprecise
    middle = len(terms) // 2
    early, late = abs(terms[middle] / terms[middle - 1]), abs(terms[-1] / terms[-2])
    if not late < 1:
        raise Imprecise if late < early else Undefined
    alternates = (terms[-1] / terms[-2]).real < 0
    if not alternates and not len(terms) * (1 / late - 1) > 1.2:  # Raabe's test, with a margin.
        raise Imprecise
    best, second = _levin(terms), _levin(terms[:-8])
    return finite(widened(best, 1000 * abs(best - second) + size * two_to(-100)))


def _levin(terms: list[Value]) -> Value:
    """Levin's u-transform of the partial sums."""
    order = len(terms) - 1
    partial = above = below = arb(0)
    for j, term in enumerate(terms):
        partial += term
        weight = (-1) ** j * math.comb(order, j) * (j + 1) ** (order - 2) / term
        above += weight * partial
        below += weight
    return finite(above / below)


def integral(value_at: Callable[[Value], Value], low: Value, high: Value) -> Value:
    """Double-exponential quadrature from `low` up to `high`, of which one may be infinite."""

    def weighted(t: fmpq) -> Value:
        sinh, cosh = arb(t).sinh_cosh()
        if type(low) is float or type(high) is float:
            away = (sinh * 1.5).exp()
            x = high - away if type(low) is float else low + away
            return value_at(x) * away * cosh * 1.5
        odds = (sinh * 3).exp()
        share = odds / (1 + odds)
        return value_at(low + (high - low) * share) * (high - low) * share / (1 + odds) * cosh * 3

    samples = [weighted(fmpq(t)) for t in range(-_HALF_RANGE, _HALF_RANGE + 1)]
    ends = abs(samples[0]) + abs(samples[-1])
    estimate = sum(samples, ZERO)
    for level in range(1, _FINEST_LEVEL + 1):
        count = 2**level
        samples += [
            weighted(fmpq(t, count)) for t in range(1 - _HALF_RANGE * count, _HALF_RANGE * count, 2)
        ]
        previous, estimate = estimate, sum(samples, ZERO) / count
        error = abs(estimate - previous) + ends
        if level >= 3 and error <= sum(map(abs, samples)) / count * two_to(-36):
            return finite(widened(estimate, 16 * error))
    raise Imprecise
