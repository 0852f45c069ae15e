"""The self-check: compares an answer with a few of the reference's values, without its formula."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from flint import acb, fmpq

from grader.formulas import points
from grader.formulas.arithmetic import Budget, ball
from grader.formulas.comparing import depends_on_function, domains_of, is_real, wrong_shape
from grader.formulas.domains import Domain, Symbols, domain_text, read_domains
from grader.formulas.errors import Imprecise, Undecidable, Undefined
from grader.formulas.evaluation import Evaluation, Point, own_precision
from grader.formulas.lowering import lower
from grader.formulas.probing import Outcome, Probe, attempt, neighbours
from grader.formulas.reading import read
from grader.formulas.shapes import Entry, ShapesDiffer, entries
from grader.formulas.terms import STRUCTURES, Pool, Term
from grader.formulas.unknown_functions import LIKELY_VALUES, calls_among, calls_as_symbols
from grader.formulas.verdicts import TOO_IMPRECISE, Verdict, unequal
from grader.values.expressions import Expression, apply, from_plain, symbol, to_plain

_MAX_POINTS = 32
_MAX_NUMBERS = 120
_DIGITS = 13
_FITS = Verdict(True, "The formula has the right value at every practice point.")


class Samples(msgspec.Struct, frozen=True):
    """Plain data. Each row is text: a point's coordinates, then the entries' values there."""

    domains: dict[str, str]  # As they were declared.
    names: tuple[str, ...]  # Of the coordinates, in order.
    shape: list[list[str | int | float]]  # The lists and sets, with a blank for each entry.
    rows: tuple[str, ...]


def sample(reference: Any, symbols: Symbols | None, seed: int) -> Samples:
    """The reference's values at a few dozen points. A constant's one value is given away."""
    declared = read_domains(symbols)
    expression, pool = read(reference, declared), Pool()
    texts = {str(name): domain_text(words) for name, words in (symbols or {}).items()}
    with own_precision():
        try:
            term = calls_as_symbols(lower(expression, pool))
        except Undecidable:
            return Samples(texts, (), to_plain(symbol("")), ())
        calls = calls_among([symbol.value for symbol in term.free])
        domains = domains_of([term], {**declared, **dict.fromkeys(calls, LIKELY_VALUES)})
        rows = _rows(term, domains, seed, real_only=is_real([term], domains))
        rows = rows or _rows(term, domains, seed, real_only=False)
    return Samples(texts, tuple(s.value for s in domains), to_plain(_shape(term)), tuple(rows))


def fits(answer: Any, samples: Samples, *, rtol: float | None = None) -> Verdict:
    """False only if the answer is surely wrong. True is weaker than `equivalent`'s."""
    declared = read_domains(samples.domains)
    expression, pool = read(answer, {*declared, *samples.names}), Pool()
    with own_precision():
        try:
            term = calls_as_symbols(lower(expression, pool))
            verdict = _fits(term, samples, declared, rtol or 0)
            names = {symbol.value for symbol in term.free}
            calls = calls_among([*names, *samples.names])
            if verdict.equal is False and calls and not names <= set(samples.names):
                return depends_on_function(calls)
            return verdict
        except Undecidable as reason:
            return Verdict(None, str(reason))


def _shape(term: Term) -> Expression:
    return apply(term.head, *map(_shape, term.args)) if term.head in STRUCTURES else symbol("")


def _leaves(term: Term) -> Iterator[Term]:
    if term.head not in STRUCTURES:
        yield term
        return
    for arg in term.args:
        yield from _leaves(arg)


def _rows(term: Term, domains: Mapping[Term, Domain], seed: int, *, real_only: bool) -> list[str]:
    kinds, leaves = tuple(domains.values()), list(_leaves(term))
    count = max(4, min(_MAX_POINTS, _MAX_NUMBERS // max(len(kinds) + len(leaves), 1)))
    candidates = [
        *points.simple_rows(kinds, 6)[: count // 4],
        *points.ordinary_rows(kinds, count // 2, seed),
        *points.extreme_rows(kinds, 8)[: count // 4],
        *points.ordinary_rows(kinds, count, seed + 1),
    ]
    rows: list[str] = []
    budget = Budget()
    with suppress(Undecidable):
        for row in dict.fromkeys(candidates):
            on = Evaluation(dict(zip(domains, row, strict=True)), budget, real_only=real_only)
            with suppress(Undefined, Imprecise):
                values = [_value_text(on.value(leaf)) for leaf in leaves]
                if not on.guessed or on.guesses_are_safe():
                    rows.append(" ".join([*map(_coordinate_text, row), *values]))
            if len(rows) == count:
                break
    return rows


def _coordinate_text(at: Any) -> str:
    return ",".join(map(str, at)) if type(at) is tuple else str(at)


def _value_text(value: Any) -> str:
    """Raises Imprecise unless twelve digits are sure."""
    if type(value) is float:
        return str(value)
    if type(value) is acb:
        return f"{_value_text(value.real)},{_value_text(value.imag)}"
    value = ball(value)
    if abs(value) < 1e-90 and value.contains(0):
        return "0"
    if not 1e-90 < abs(value) < 1e300 or value.rel_accuracy_bits() < 40:
        raise Imprecise
    return f"{float(value):.{_DIGITS}g}"


def _value(text: str, pool: Pool) -> Term:
    real, _, imaginary = text.partition(",")
    if imaginary:
        return _value(real, pool) + _value(imaginary, pool) * pool.leaf("I")
    return pool.leaf("Infinity" if math.isinf(float(real)) else "Sample", float(real))


def _filled(shape: Expression, values: Iterator[str], pool: Pool) -> Term:
    if shape.head == "Symbol":
        return _value(next(values), pool)
    return pool.make(shape.head, *[_filled(arg, values, pool) for arg in shape.args])


def _fits(answer: Term, samples: Samples, declared: Mapping[str, Domain], rtol: float) -> Verdict:
    pool, budget, shape = answer.pool, Budget(), from_plain(samples.shape)
    symbols = [pool.leaf("Symbol", name) for name in samples.names]
    domains = domains_of([answer, *symbols], declared)
    # A symbol that the reference lacks must make no difference, so any value will do for it.
    spare = points.ordinary_rows(tuple(domains.values()), 2)[:1] or [()]
    agreed, gaps = 0, []
    for row in samples.rows:
        words = row.split()
        point = dict(zip(domains, spare[0], strict=True))
        for name, text in zip(symbols, words, strict=False):
            point[name] = tuple(map(fmpq, text.split(","))) if "," in text else fmpq(text)
        if any(type(at) is fmpq and at not in domains[name] for name, at in point.items()):
            continue  # The answer sums up to a symbol, which must then be whole.
        reference = _filled(shape, iter(words[len(symbols) :]), pool)
        try:
            pairs = list(entries(answer, reference))
        except ShapesDiffer:
            return wrong_shape(answer, reference, point)
        results = [_fits_at(entry, point, domains, budget, rtol) for entry in pairs]
        for verdict in results:
            if verdict.equal is False and verdict.answer_value != "undefined":
                return verdict
        gaps += [verdict for verdict in results if verdict.equal is False][:1]
        if all(results):
            agreed += 1
    if 4 * len(gaps) > len(samples.rows):
        return gaps[0]
    return _FITS if 2 * agreed > len(samples.rows) else TOO_IMPRECISE


def _fits_at(
    entry: Entry, point: Point, domains: Mapping[Term, Domain], budget: Budget, rtol: float
) -> Verdict:
    """The answer may be read as real or as complex, since the reference would decide that."""
    results = []
    for real_only in (True, False):
        probe = Probe(entry.answer, entry.reference, budget, real_only, rtol)
        results.append(probe.at(point, refine=False))
        if results[-1].outcome in (Outcome.SAME, Outcome.ROUNDING):
            return _FITS
    found = results[0] if results[0].outcome is Outcome.DIFFERENT else results[1]
    is_gap = found.outcome is Outcome.ANSWER_UNDEFINED and all(
        attempt(Evaluation(near, budget, real_only=False), entry.answer) is Undefined
        for near in neighbours(point, domains)
    )
    if is_gap or found.outcome is Outcome.DIFFERENT:
        return unequal(point, found, entry.name)
    return TOO_IMPRECISE
