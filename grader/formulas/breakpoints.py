"""Points to try that depend on the formulas: on, beside and between their breakpoints."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from grader.formulas.arithmetic import Budget, ball, nearest_integer
from grader.formulas.domains import Domain
from grader.formulas.errors import Imprecise, Undefined
from grader.formulas.evaluation import Evaluation, Point
from grader.formulas.points import ordinary_rows
from grader.formulas.switches import Switch
from grader.formulas.terms import BINDERS, Term, subterms

Curve = Callable[[fmpq], fmpq | None]

_SCALES = "1/1000000000000 1/10000 1/10 1/2 1 2 3 4 6 10 30 100 1000 1000000 1000000000000"
_MAX_ROOTS = 6  # For one switch along one line.
_MAX_CROSSINGS = 80
_SMALL, _LARGE = fmpq(1, 2**1000), fmpq(2**1000)


def breakpoints(
    found: list[Switch], domains: Mapping[Term, Domain], budget: Budget
) -> Iterator[Point]:
    """Searches along each symbol's axis, and then tries the crossings of what it found."""
    usable = [switch for switch in found if _is_searchable(switch, domains, budget)]
    if not usable:
        return
    is_sharp = any(switch.is_sharp for switch in usable)
    lines_per_axis = 3 if is_sharp and len(domains) > 1 else 1
    rows = ordinary_rows(tuple(domains.values()), 6)[:lines_per_axis]
    landmarks: dict[Term, list[fmpq]] = {}
    for base in (dict(zip(domains, row, strict=True)) for row in rows):
        for symbol, domain in domains.items():
            roots: list[fmpq] = []
            for switch in usable:
                if symbol in switch.term.free:
                    curve = _curve(switch.term, base, symbol, budget)
                    roots += _roots(switch, curve, symbol, domain, roots)
            roots = sorted(set(roots))
            for value in _around(roots, symbol, domain, is_sharp):
                yield {**base, symbol: value}
            inside = [root for root in roots + _between(roots) if root in domain]
            if inside:
                landmarks.setdefault(symbol, inside)
    if len(landmarks) > 1:
        for crossing in _crossings(list(landmarks.values())):
            yield {**base, **dict(zip(landmarks, crossing, strict=True))}


def _is_searchable(switch: Switch, domains: Mapping[Term, Domain], budget: Budget) -> bool:
    if not all(symbol in domains and not domains[symbol].complex for symbol in switch.term.free):
        return False
    parts = list(subterms([switch.term]))
    budget.spend(50 * len(switch.term.free) + 2 * len(parts))  # The search's own arithmetic.
    return not any(part.head in BINDERS for part in parts)


def _crossings(columns: list[list[fmpq]]) -> Iterator[tuple[fmpq, ...]]:
    if math.prod(map(len, columns)) <= _MAX_CROSSINGS:
        return itertools.product(*columns)
    rng = random.Random(0)
    return (tuple(map(rng.choice, columns)) for _ in range(_MAX_CROSSINGS))


def _curve(term: Term, base: Point, symbol: Term, budget: Budget) -> Curve:
    """The term along one axis, as fractions of bounded size; None where it has no real value."""

    def height(at: fmpq) -> fmpq | None:
        budget.spend(10)
        try:
            value = Evaluation({**base, symbol: at}, budget, real_only=True).value(term)
        except (Undefined, Imprecise):
            return None
        if type(value) is not arb:
            return value if type(value) is fmpq else None
        if value.contains(0):
            return None if value.rad() > 0 else fmpq(0)
        if abs(value) < _SMALL:
            size = _SMALL
        elif abs(value) > _LARGE:
            size = _LARGE
        else:
            size = abs(value).mid().fmpq()
        return size if value > 0 else -size

    return height


def _degree(term: Term, symbol: Term) -> float:
    """The degree as a polynomial in the symbol; infinite if it is not one."""
    degrees: dict[Term, float] = {symbol: 1}
    for part in subterms([term]):
        if part.args and symbol in part.free:
            inner = [degrees.get(arg, 0) for arg in part.args]
            power = part.args[-1].value if part.args[-1].head == "Number" else None
            if part.head in ("Add", "Mul"):
                degrees[part] = max(inner) if part.head == "Add" else sum(inner)
            else:
                degrees[part] = 2 * inner[0] if part.head == "Pow" and power == 2 else math.inf
    return degrees[term]


def _roots(
    switch: Switch, curve: Curve, symbol: Term, domain: Domain, earlier: list[fmpq]
) -> list[fmpq]:
    if _degree(switch.term, symbol) <= 2:
        roots = _parabola(curve)
    elif switch.is_sharp:
        roots = list(itertools.islice(_scan(curve, domain, earlier), _MAX_ROOTS))
    else:
        return []
    return [root for root in roots if root == 0 or _SMALL < abs(root) < _LARGE]


def _parabola(curve: Curve) -> list[fmpq]:
    """The roots and the vertex of a curve of degree two at most."""
    left, c, right = (curve(fmpq(at)) for at in (-1, 0, 1))
    if left is None or c is None or right is None:
        return []
    a, b = (left + right) / 2 - c, (right - left) / 2
    if abs(a) * 2**200 <= abs(b):  # A line, but for rounding.
        return [_simplified(-c / b)] if b else []
    vertex, spread = -b / (2 * a), (b * b - 4 * a * c) / (4 * a * a)
    half_gap = arb(spread).sqrt().mid().fmpq() if spread > 0 else fmpq(0)
    return [_simplified(vertex + side * half_gap) for side in (0, -1, 1)]


def _scan(curve: Curve, domain: Domain, earlier: list[fmpq]) -> Iterator[fmpq]:
    """The places where the curve changes sign, nearest to zero first."""
    scales = [fmpq(text) for text in _SCALES.split()]
    origins = [end for end in (domain.low, domain.high) if end is not None] or [fmpq(0)]
    grid = {origin + side * step for origin in origins for step in scales for side in (1, -1)}
    span = Domain(domain.low, domain.high, has_low=True, has_high=True)
    places = sorted(at for at in {*grid, *origins, *earlier} if at in span)
    heights = [(at, height) for at in places if (height := curve(at)) is not None]
    gaps = sorted(itertools.pairwise(heights), key=lambda gap: abs(gap[0][0] + gap[1][0]))
    for (low, below), (high, above) in gaps:
        if below * above < 0:
            yield _refine(curve, low, below, high, above)
        elif (below == 0) != (above == 0):
            yield low if below == 0 else high


def _refine(curve: Curve, low: fmpq, below: fmpq, high: fmpq, above: fmpq) -> fmpq:
    """Alternates halving with the secant, which is exact on a straight piece."""
    for step in range(120):
        secant = low - below * (high - low) / (above - below)
        at = _rounded((low + high) / 2 if step % 2 else secant)
        height = curve(at)
        if height is None or height == 0 or (high - low) * 10**18 < abs(at):
            break
        if (height < 0) == (below < 0):
            low, below = at, height
        else:
            high, above = at, height
    return _simplified(at)


def _rounded(value: fmpq) -> fmpq:
    if value.height_bits() <= 128:
        return value
    scale = fmpq(2) ** (128 - value.p.bit_length() + value.q.bit_length())
    return nearest_integer(value * scale) / scale


def _simplified(value: fmpq) -> fmpq:
    """The simple fraction that a computed root stands for, if there is one."""
    if value.height_bits() <= 64:
        return value
    simple = _as_simple(value)
    return _rounded(value) if simple is None else simple


def _as_simple(value: fmpq) -> fmpq | None:
    near = Fraction(int(value.p), int(value.q)).limit_denominator(10_000)
    simple = fmpq(near.numerator, near.denominator)
    return simple if abs(simple - value) * 10**16 <= abs(value) else None


def _closed_form(root: fmpq, symbol: Term) -> Term | None:
    """The root as a multiple of pi, a square root, a logarithm or a power of e."""
    pool, x = symbol.pool, ball(root)
    if root.height_bits() <= 64 or not 1e-3 < abs(x) < 100:
        return None
    sign = 1 if root > 0 else -1
    forms: list[tuple[arb, Callable[[Term], Term]]] = [
        (x / arb.pi(), lambda simple: simple * pool.leaf("pi")),
        (x * x, lambda simple: sign * simple ** fmpq(1, 2)),
        (abs(x).log(), lambda simple: sign * simple.of("exp")),
        (x.exp(), lambda simple: simple.of("log")),
    ]
    for value, form in forms:
        if (simple := _as_simple(value.mid().fmpq())) and simple.height_bits() < 20:
            return form(pool.number(simple))
    return None


def _between(roots: list[fmpq]) -> list[fmpq]:
    return [_short_decimal(low, high) for low, high in itertools.pairwise(roots)]


def _short_decimal(low: fmpq, high: fmpq) -> fmpq:
    """A number near the middle of the gap, with few digits."""
    gap = high - low
    scale = fmpq(10) ** (math.floor((gap.q.bit_length() - gap.p.bit_length()) * math.log10(2)) + 2)
    return nearest_integer((low + high) / 2 * scale) / scale


def _around(roots: list[fmpq], symbol: Term, domain: Domain, is_sharp: bool) -> Iterator[Any]:
    """Values at and near the roots, the most readable first."""
    if domain.integer:
        values = [fmpq(root.floor() + step) for root in roots for step in (0, 1, -1, 2)]
    else:
        ends = [end for end in (domain.low, domain.high) if end is not None]
        values = [nearest_integer(root) + step for root in roots for step in (1, -1)]
        values += _between(sorted({*roots, *ends})) + roots
        if is_sharp:
            values += [root + fmpq(side, 10**6) for root in roots for side in (1, -1)]
    yield from (value for value in dict.fromkeys(values) if value in domain)
    if is_sharp:
        forms = (_closed_form(root, symbol) for root in roots if root in domain)
        yield from (form for form in forms if form is not None)
