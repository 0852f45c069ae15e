"""Points to try that depend only on the domains: simple, ordinary and extreme ones."""

import itertools
import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from flint import fmpq

from grader.formulas.arithmetic import nearest_integer
from grader.formulas.domains import REAL, Domain

# One coordinate for each domain: a fraction, or a pair of them for a complex number.
Row = tuple[Any, ...]

_SIMPLE = "1 2 -1 0 3 1/2 -2 5 -1/2 4 1/4 3/4 -3 10 1/10 9/10"
_POWERS_OF_TEN = (1, 2, -2, 3, -4, 6, -9, 12, -1, 4, -6, 9)


def simple_values(domain: Domain) -> list[Any]:
    if domain.complex:
        pairs = ((0, 1), (1, 1), (-1, 2), (2, -1), (-2, -3), (0, -1))
        return [fmpq(1), *((fmpq(x), fmpq(y)) for x, y in pairs), fmpq(-1), fmpq(0)]
    values = [fmpq(text) for text in _SIMPLE.split()]
    ends = [end for end in (domain.low, domain.high) if end is not None]
    values += [end + step for step in (0, 1, -1, 2, -2) for end in ends]
    if len(ends) == 2:
        values += [ends[0] + (ends[1] - ends[0]) * fmpq(k, 4) for k in (2, 1, 3)]
    return list(dict.fromkeys(value for value in values if value in domain))


@lru_cache(maxsize=256)
def simple_rows(domains: tuple[Domain, ...], count: int) -> tuple[Row, ...]:
    """Points that read well: first with unlike coordinates, then with ties and zeros."""
    columns = [simple_values(domain) for domain in domains]
    staggered = [
        tuple(column[(step + i) % len(column)] for i, column in enumerate(columns))
        for step in range(max(count // 3, 1))
    ]
    tied = [tuple(column[step % len(column)] for column in columns) for step in range(4)]
    side = max(2, round(count ** (1 / max(len(domains), 1))))
    grid = itertools.islice(itertools.product(*[column[:side] for column in columns]), count)
    return tuple(dict.fromkeys([*staggered, *tied, *grid]))


@lru_cache(maxsize=256)
def ordinary_rows(domains: tuple[Domain, ...], count: int, seed: int = 0) -> tuple[Row, ...]:
    """Points of moderate size with nothing special about them."""
    rng = random.Random(seed)
    columns = [_column(domain, count, rng, _ordinary) for domain in domains]
    return tuple(dict.fromkeys(zip(*columns, strict=True)))


@lru_cache(maxsize=256)
def extreme_rows(domains: tuple[Domain, ...], count: int) -> tuple[Row, ...]:
    """Points far out, close to zero, and close to the ends of the domain."""
    rng = random.Random(1)
    columns = [_column(domain, count, rng, _extreme) for domain in domains]
    return tuple(dict.fromkeys(zip(*columns, strict=True)))


@lru_cache(maxsize=256)
def counting_rows(domains: tuple[Domain, ...], count: int) -> tuple[Row, ...]:
    """Every combination of the first few values of the integer symbols."""
    integers = [i for i, domain in enumerate(domains) if domain.integer]
    if not integers:
        return ()
    side = max(2, round(count ** (1 / len(integers))))
    ranges = [_first_integers(domains[i], side) for i in integers]
    rows = []
    for values, base in zip(
        itertools.islice(itertools.product(*ranges), 2 * count),
        itertools.cycle(ordinary_rows(domains, 16)),
        strict=False,
    ):
        chosen = dict(zip(integers, values, strict=True))
        rows.append(tuple(chosen.get(i, other) for i, other in enumerate(base)))
    return tuple(rows)


def _first_integers(domain: Domain, count: int) -> list[fmpq]:
    start = next((end for end in (domain.low, domain.high) if end is not None), fmpq(0))
    nearby = (start + sign * step for step in range(count) for sign in (1, -1))
    return list(dict.fromkeys(value for value in nearby if value in domain))[:count]


def _column(
    domain: Domain, count: int, rng: random.Random, draw: Callable[..., fmpq]
) -> Sequence[Any]:
    """Values on both sides in equal numbers, in an order of their own."""
    if domain.complex:
        real, imaginary = _column(REAL, count, rng, draw), _column(REAL, count, rng, draw)
        return list(zip(real, imaginary, strict=True))
    values = [draw(domain, rng, -1 if index % 2 else 1, index // 2) for index in range(count)]
    rng.shuffle(values)
    return [value if value in domain else simple_values(domain)[0] for value in values]


def _ordinary(domain: Domain, rng: random.Random, side: int, index: int) -> fmpq:
    if domain.low is not None and domain.high is not None:
        offset = (domain.high - domain.low) * fmpq(rng.randrange(1, 1000), 1000)
        return domain.low + (nearest_integer(offset) if domain.integer else offset)
    if domain.integer:
        return _placed(domain, side, fmpq(rng.randrange(1, 20)))
    hundredths = rng.randrange(*((5, 50), (50, 150), (150, 450))[index % 3])
    return _placed(domain, side, fmpq(10 * hundredths + rng.choice((1, 3, 7, 9)), 1000))


def _extreme(domain: Domain, rng: random.Random, side: int, index: int) -> fmpq:
    power = _POWERS_OF_TEN[index % len(_POWERS_OF_TEN)]
    digits = fmpq(rng.randrange(101, 1000), 100)
    if domain.integer:
        distance = fmpq((digits * 10 ** min(abs(power), 6)).floor() + rng.randrange(10))
    elif domain.low is not None and domain.high is not None:
        distance = (domain.high - domain.low) * digits / 10 ** (abs(power) + 1)
    else:
        distance = digits * fmpq(10) ** power
    return _placed(domain, side, distance)


def _placed(domain: Domain, side: int, distance: fmpq) -> fmpq:
    """The value at a distance from an end of the domain, or from zero if it has none."""
    if domain.low is not None and (side > 0 or domain.high is None):
        return domain.low + distance
    return distance * side if domain.high is None else domain.high - distance
