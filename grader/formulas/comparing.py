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
from grader.formulas.unknown_functions import LIKELY_VALUES, calls_among, calls_as_symbols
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


class ProbePoint(NamedTuple):
    point: Point
    bits: int = BITS
    is_required: bool = True  # An extreme point may be skipped if it is hard to compute.
    is_near_breakpoint: bool = False


def compare(
    answer: Expression, reference: Expression, declared: Mapping[str, Domain], rtol: float
) -> Verdict:
    pool = Pool()
    with own_precision():
        try:
            theirs, ours = (calls_as_symbols(lower(side, pool)) for side in (answer, reference))
            verdict = _compare(theirs, ours, declared, rtol)
            calls = calls_among([symbol.value for symbol in theirs.free | ours.free])
            if verdict.equal is not False or not calls:
                return verdict
            if theirs.free <= ours.free:
                likely = {**declared, **dict.fromkeys(calls, LIKELY_VALUES)}
                if (verdict := _compare(theirs, ours, likely, rtol)).equal is False:
                    return verdict
            return depends_on_function(calls)
        except Undecidable as reason:
            return Verdict(None, str(reason))


def depends_on_function(calls: list[str]) -> Verdict:
    name = min(calls).partition("(")[0].rstrip("'")
    return Verdict(None, f"Whether the formula is right depends on what {name} is.")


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
    if integrals and integrals[0].args[1] in domains:  # They may differ by a constant.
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
        if _search(constant, domains, "").equal or _change_sign_together(probe, domains):
            return EQUAL
    return Verdict(None, "Whether these equations have the same solutions cannot be checked.")


def _change_sign_together(probe: Probe, domains: Domains) -> bool:
    """Whether one equation's left side passes its right side just where the other's does."""

    def same(one: Term, other: Term) -> bool | None:
        return _search(replace(probe, answer=one, reference=other), domains, "").equal

    gaps = [side.args[0] - side.args[1] for side in (probe.answer, probe.reference)]
    never = gaps[0].pool.number(0)
    # An equation whose sides touch without crossing has solutions that no sign shows.
    crosses = all(same(each.of("Lt", 0), never) is False for each in (gaps[0], -gaps[0]))
    if not crosses or any(map(_has_squared_factor, gaps)):
        return False
    for first, second in dict.fromkeys([tuple(gaps), tuple(map(_times_denominators, gaps))]):
        if any(same(first.of("sign"), each.of("sign")) for each in (second, -second)):
            return True
    return False


def _has_squared_factor(term: Term) -> bool:
    factors = term.args if term.head == "Mul" else ()
    return any(
        each.head in ("Pow", "Abs") and each.args[0].head == "Add" and not _is_reciprocal(each)
        for each in factors
    )


def _is_reciprocal(term: Term) -> bool:
    return term.head == "Pow" and term.args[1].head == "Number" and term.args[1].value == -1


def _times_denominators(term: Term) -> Term:
    """`y - 1/x` changes its sign at x = 0 as well, and `x*y - 1` does not."""
    denominators = [part.args[0] for part in subterms([term]) if _is_reciprocal(part)]
    return term.pool.make("Mul", term, *denominators)


def _search(probe: Probe, domains: Domains, entry: str) -> Verdict:
    """Tries every point. Without a difference, enough of them must have agreed."""
    seen: Counter[Outcome] = Counter()
    one_sided: Verdict | None = None  # A region where only one side is defined.
    rounding: Verdict | None = None
    is_inconclusive = left_the_reals = False
    roots = [probe.answer, probe.reference]
    is_estimated = _is_estimated(roots)
    for point, bits, is_required, is_near_breakpoint in _probe_points(roots, domains, probe.budget):
        refine = is_required and not is_estimated
        if is_near_breakpoint:
            found = probe.near_breakpoint(point)
        else:
            found = probe.at(point, bits, refine=refine)
        outcome = found.outcome
        if outcome is Outcome.DIFFERENT:
            return unequal(point, found, entry)
        left_the_reals |= found.left_the_reals
        if is_required or outcome is Outcome.SAME:
            seen[outcome] += 1
        if outcome in (Outcome.ANSWER_UNDEFINED, Outcome.REFERENCE_UNDEFINED):
            if one_sided is None and _holds_nearby(probe, outcome, point, domains):
                one_sided = unequal(point, found, entry)
        elif outcome is Outcome.ROUNDING:
            if rounding is None:
                rounding = unequal(point, found, entry)
        elif outcome is Outcome.ANSWER_IMPRECISE and is_required and not is_estimated:
            is_inconclusive = is_inconclusive or _holds_nearby(probe, outcome, point, domains)
    agreed = seen[Outcome.SAME]
    if rounding is not None and seen[Outcome.ROUNDING] > agreed:  # So the decimals are wrong.
        return rounding
    enough = min(_ENOUGH, seen.total())
    if agreed < enough and left_the_reals:
        # A formula that is hardly ever real is meant to be complex.
        verdict = _search(replace(probe, real_only=False), domains, entry)
        if verdict.equal is not None:
            return verdict
    if seen[Outcome.REFERENCE_UNDEFINED] + seen[Outcome.BOTH_UNDEFINED] == seen.total():
        return Verdict(None, "The formula cannot be checked on the declared domain.")
    if one_sided is not None:
        return one_sided
    unsure = seen[Outcome.IMPRECISE] + seen[Outcome.ANSWER_IMPRECISE]
    return TOO_IMPRECISE if is_inconclusive or agreed < max(enough, unsure) else EQUAL


def _holds_nearby(probe: Probe, outcome: Outcome, point: Point, domains: Domains) -> bool:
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


def _probe_points(roots: list[Term], domains: Domains, budget: Budget) -> Iterator[ProbePoint]:
    """The points to try, in the order in which they would make a good witness."""
    columns, terms = tuple(domains.values()), list(subterms(roots))
    budget.spend(6 * len(terms))

    def at_rows(
        rows: Iterable[points.Row], bits: int = BITS, *, is_required: bool = True
    ) -> Iterator[ProbePoint]:
        return (ProbePoint(dict(zip(domains, row, strict=True)), bits, is_required) for row in rows)

    is_estimated = _is_estimated(roots)
    has_loops = any(term.head in BINDERS for term in terms)
    if not any(root.free for root in roots):
        yield from at_rows(points.simple_rows(columns, 1)[:1], BITS if has_loops else 2 * FINE_BITS)
        return
    is_smooth = all(_is_smooth(term, domains) for term in terms)
    spread = 1 if is_smooth or has_loops else min(len(columns), 3) + 1
    yield from at_rows(points.simple_rows(columns, 4 if is_estimated else 6 * spread))
    yield from at_rows(points.ordinary_rows(columns, 6 if is_smooth else 12 * spread))
    if not is_smooth and not is_estimated:
        yield from at_rows(points.counting_rows(columns, 12 if has_loops else 64))
    all_switches = switches(roots)
    is_sharp = any(switch.is_sharp for switch in all_switches)
    for point in breakpoints(all_switches, domains, budget):
        yield ProbePoint(point, is_required=is_sharp, is_near_breakpoint=is_sharp and not has_loops)
    if not has_loops:
        yield from at_rows(points.extreme_rows(columns, 12 * min(spread, 3)), is_required=False)
        # These points depend on the formula's own numbers, so that no formula can be written to
        # agree only at known points. The finer precision shows even a tiny added constant.
        numbers = (term.value for term in terms if type(term.value) is fmpq)
        seed = zlib.crc32(" ".join(map(str, numbers)).encode())
        yield from at_rows(points.ordinary_rows(columns, 2, seed), FINE_BITS, is_required=False)
