"""Decides whether two formulas are equal, by looking for a point where they are not."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from grader.formulas import points
from grader.formulas.arithmetic import Budget
from grader.formulas.breakpoints import breakpoints
from grader.formulas.derivatives import derivative
from grader.formulas.domains import POSITIVE_INTEGER, REAL, Domain
from grader.formulas.errors import Undecidable
from grader.formulas.evaluation import BITS, Point, own_precision
from grader.formulas.lowering import lower
from grader.formulas.probing import FINE_BITS, Outcome, Probe, neighbours
from grader.formulas.shapes import Entry, ShapesDiffer, entries, shape_text
from grader.formulas.switches import switches
from grader.formulas.terms import BINDERS, Pool, Term, subterms
from grader.formulas.verdicts import EQUAL, TOO_IMPRECISE, Verdict, unequal, witness_of
from grader.values.expressions import Expression

Domains = Mapping[Term, Domain]

# Formulas made of these alone have no branches: a few points settle them.
_SMOOTH = frozenset(
    {"Symbol", "Number", "Decimal", "Double", "pi", "E", "I", "Add", "Mul", "exp", "erf", "erfc"}
    | {"sinh", "cosh", "tanh"}
)
_CONDITIONS = frozenset({"Eq", "Lt", "Le", "And", "Or", "Not", "Piecewise"})
_ENOUGH = 3  # Fewer agreements than this prove nothing.


class Trial(NamedTuple):
    point: Point
    bits: int = BITS
    is_required: bool = True  # An extreme point may be skipped if it is hard to compute.
    is_by_a_cut: bool = False


def compare(
    answer: Expression, reference: Expression, declared: Mapping[str, Domain], rtol: float
) -> Verdict:
    pool = Pool()
    with own_precision():
        try:
            return _compare(lower(answer, pool), lower(reference, pool), declared, rtol)
        except Undecidable as reason:
            return Verdict(None, str(reason))


def domains_of(roots: list[Term], declared: Mapping[str, Domain]) -> dict[Term, Domain]:
    """An undeclared symbol is real, unless it is a limit of a sum and so must be whole."""
    counts = {
        symbol
        for term in subterms(roots)
        if term.head in ("Sum", "Product")
        for limit in term.args[2:]
        for symbol in limit.free
    }
    symbols = sorted({symbol for root in roots for symbol in root.free}, key=lambda s: s.value)
    return {s: declared.get(s.value, POSITIVE_INTEGER if s in counts else REAL) for s in symbols}


def is_real(roots: list[Term], domains: Domains) -> bool:
    return not any(domain.complex for domain in domains.values()) and not any(
        term.head in ("I", "re", "im", "conjugate") for term in subterms(roots)
    )


def wrong_shape(answer: Term, reference: Term, point: Point) -> Verdict:
    theirs = shape_text(answer)
    reason = f"Your answer is {theirs}, which is not the right shape."
    return Verdict(False, reason, witness_of(point), theirs, shape_text(reference))


def _compare(answer: Term, reference: Term, declared: Mapping[str, Domain], rtol: float) -> Verdict:
    if answer is reference:
        return EQUAL
    domains = domains_of([answer, reference], declared)
    try:
        pairs = list(entries(answer, reference))
    except ShapesDiffer:
        row = points.simple_rows(tuple(domains.values()), 1)[0]
        return wrong_shape(answer, reference, dict(zip(domains, row, strict=True)))
    budget, result = Budget(), EQUAL
    for entry in pairs:
        try:
            verdict = _compare_entry(entry, domains, budget, rtol)
        except Undecidable as reason:
            verdict = Verdict(None, str(reason))
        if verdict.equal is False or budget.left < 0:
            return verdict
        if verdict.equal is None:
            result = verdict
    return result


def _compare_entry(entry: Entry, domains: Domains, budget: Budget, rtol: float) -> Verdict:
    answer, reference = entry.answer, entry.reference
    if answer is reference:
        return EQUAL
    if answer.head == "Eq" and reference.head not in _CONDITIONS:
        return Verdict(False, "Your answer is an equation. Give only the formula, with no = sign.")
    integrals = [term for term in subterms([answer, reference]) if term.head == "Antiderivative"]
    name = entry.name
    if integrals and integrals[0].args[1] in domains:  # Equal up to a constant, then.
        answer, reference = (derivative(side, integrals[0].args[1]) for side in (answer, reference))
        name = f"the derivative of {name}" if name else "the derivative"
    probe = Probe(answer, reference, budget, is_real([answer, reference], domains), rtol)
    verdict = _search(probe, domains, name)
    if verdict.equal and domains and (_is_equation(answer) or _is_equation(reference)):
        return _compare_equations(probe, domains)
    return verdict


def _is_equation(term: Term) -> bool:
    if term.head in ("And", "Or", "Not"):
        return any(map(_is_equation, term.args))
    return term.head == "Eq"


def _compare_equations(probe: Probe, domains: Domains) -> Verdict:
    """Equations are false almost everywhere, so agreeing at points proves too little."""
    sides = (probe.answer, probe.reference)
    if all(side.head == "Eq" for side in sides) and not any(d.complex for d in domains.values()):
        first, second = (side.args[0] - side.args[1] for side in sides)
        ratio = fixed = first / second
        row = points.ordinary_rows(tuple(domains.values()), 2)[0]
        for symbol, at in zip(domains, row, strict=True):
            fixed = fixed.pool.substitute(fixed, symbol, fixed.pool.number(at))
        constant = replace(probe, answer=ratio / fixed, reference=ratio.pool.number(1))
        if _search(constant, domains, "").equal:
            return EQUAL
    return Verdict(None, "Whether these equations have the same solutions cannot be checked.")


def _search(probe: Probe, domains: Domains, entry: str) -> Verdict:
    """Tries every point. Without a difference, enough of them must have agreed."""
    seen: Counter[Outcome] = Counter()
    gap: Verdict | None = None  # A region where only one side is defined.
    rounding: Verdict | None = None
    has_blind_spot = left_the_reals = False
    roots = [probe.answer, probe.reference]
    is_estimated = _is_estimated(roots)
    for point, bits, is_required, is_by_a_cut in _trials(roots, domains, probe.budget):
        persist = is_required and not is_estimated
        reading = probe.closely_at(point) if is_by_a_cut else probe.at(point, bits, persist=persist)
        outcome = reading.outcome
        if outcome is Outcome.DIFFERENT:
            return unequal(point, reading, entry)
        left_the_reals |= reading.left_the_reals
        if is_required or outcome is Outcome.SAME:
            seen[outcome] += 1
        if outcome in (Outcome.ANSWER_UNDEFINED, Outcome.REFERENCE_UNDEFINED):
            if gap is None and _persists(probe, outcome, point, domains):
                gap = unequal(point, reading, entry)
        elif outcome is Outcome.ROUNDING:
            rounding = unequal(point, reading, entry) if rounding is None else rounding
        elif outcome is Outcome.ANSWER_IMPRECISE and is_required and not is_estimated:
            has_blind_spot = has_blind_spot or _persists(probe, outcome, point, domains)
    agreed = seen[Outcome.SAME]
    if rounding is not None and seen[Outcome.ROUNDING] > agreed:  # Too often to be an accident.
        return rounding
    enough = min(_ENOUGH, seen.total())
    if agreed < enough and left_the_reals:  # Hardly ever real, so it is meant as complex.
        verdict = _search(replace(probe, real_only=False), domains, entry)
        if verdict.equal is not None:
            return verdict
    if seen[Outcome.REFERENCE_UNDEFINED] + seen[Outcome.BOTH_UNDEFINED] == seen.total():
        return Verdict(None, "The formula cannot be checked on the declared domain.")
    if gap is not None:
        return gap
    unsure = seen[Outcome.IMPRECISE] + seen[Outcome.ANSWER_IMPRECISE]
    return TOO_IMPRECISE if has_blind_spot or agreed < max(enough, unsure) else EQUAL


def _persists(probe: Probe, outcome: Outcome, point: Point, domains: Domains) -> bool:
    return any(probe.at(near).outcome is outcome for near in neighbours(point, domains))


def _is_estimated(roots: list[Term]) -> bool:
    return any(
        term.head == "Integral"
        or (term.head in BINDERS and any(end.head == "Infinity" for end in term.args[2:]))
        for term in subterms(roots)
    )


def _is_smooth(term: Term, domains: Domains) -> bool:
    if term.head in ("Pow", "log") and term.args[0] in domains:
        low = domains[term.args[0]].low
        if low is not None and low >= 0:
            return True
    if term.head == "Pow":
        return term.args[1].head == "Number" and term.args[1].value.q == 1
    return term.head in _SMOOTH or not term.free


def _trials(roots: list[Term], domains: Domains, budget: Budget) -> Iterator[Trial]:
    """The points to try, in the order in which they would make a good witness."""
    kinds, terms = tuple(domains.values()), list(subterms(roots))
    budget.spend(6 * len(terms))

    def trials(
        rows: Iterable[points.Row], bits: int = BITS, *, is_required: bool = True
    ) -> Iterator[Trial]:
        return (Trial(dict(zip(domains, row, strict=True)), bits, is_required) for row in rows)

    is_estimated = _is_estimated(roots)
    has_loops = any(term.head in BINDERS for term in terms)
    if not any(root.free for root in roots):
        yield from trials(points.simple_rows(kinds, 1)[:1], BITS if has_loops else 2 * FINE_BITS)
        return
    is_smooth = all(_is_smooth(term, domains) for term in terms)
    spread = 1 if is_smooth or has_loops else min(len(kinds), 3) + 1
    yield from trials(points.simple_rows(kinds, 4 if is_estimated else 6 * spread))
    yield from trials(points.ordinary_rows(kinds, 6 if is_smooth else 12 * spread))
    if not is_smooth and not is_estimated:
        yield from trials(points.counting_rows(kinds, 12 if has_loops else 64))
    found = switches(roots)
    is_sharp = any(switch.is_sharp for switch in found)
    for point in breakpoints(found, domains, budget):
        yield Trial(point, is_required=is_sharp, is_by_a_cut=is_sharp and not has_loops)
    if not has_loops:
        yield from trials(points.extreme_rows(kinds, 12 * min(spread, 3)), is_required=False)
        # Points that cannot be known before the formula is written, at a precision that shows
        # the smallest added constant.
        numbers = (term.value for term in terms if type(term.value) is fmpq)
        seed = zlib.crc32(" ".join(map(str, numbers)).encode())
        yield from trials(points.ordinary_rows(kinds, 2, seed), FINE_BITS, is_required=False)
