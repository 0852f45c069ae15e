"""Ranks pairs of students by how much code they share that the rest of the class did not write.

A fingerprint is unusual when it is not in the given code and few students have it. Pairs are
formed only through unusual fingerprints, so the work grows with the class, not with its square.
"""

import itertools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader.reports.similarity.coincidences import unlikely_agreements
from grader.reports.similarity.fingerprints import Fingerprint, fingerprints, lines_with

_MAX_HOLDERS = 25  # A fingerprint that more students have is ordinary, in a class of any size.
_MIN_SHARE = 0.6  # Of the shorter answer's unusual code, for a problem to count.
_MIN_PROBLEM_SCORE = 8  # One odd token alone makes six unusual fingerprints.
_MIN_SCORE = 25
_MIN_SCORE_IN_SMALL_CLASS = 40  # Higher, since ordinary code looks unusual among few students.
_SCORE_PER_BIT = 2
_ABOVE_TYPICAL = 3  # Times the score that a typical student has with their nearest classmate.
_MIN_CLASS = 12  # In a smaller class, the typical student may be one who copied.


@dataclass(frozen=True, slots=True)
class Overlap:
    """What a pair shares in one problem. Lines count from 1, in each student's source."""

    problem: str
    share: float  # Of the shorter answer, less the given code, from 0 to 1.
    first_lines: tuple[int, ...]
    second_lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    score: float  # About the number of unusual tokens that only these two share.
    overlaps: tuple[Overlap, ...]


def similar_pairs(code: Mapping[str, Mapping[str, str]], boilerplate: Iterable[str]) -> list[Pair]:
    """Takes each student's source by problem, and the stubs. The most alike pair comes first."""
    given = set[Fingerprint]().union(*map(fingerprints, boilerplate))
    few = min(_MAX_HOLDERS, max(2, round(math.sqrt(len(code)))))
    problems = list(dict.fromkeys(problem for answers in code.values() for problem in answers))
    evidence: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    hashes: dict[str, dict[str, int]] = {problem: {} for problem in problems}
    rare: dict[str, dict[Fingerprint, list[str]]] = {}
    common: set[Fingerprint] = set()
    for problem in problems:
        holders: dict[Fingerprint, list[str]] = defaultdict(list)
        for student in sorted(code):
            if runs := fingerprints(code[student].get(problem, "")) - given:
                hashes[problem][student] = hash(frozenset(runs))
            for run in runs:
                holders[run].append(student)
        rare[problem] = {run: group for run, group in holders.items() if len(group) <= few}
        common |= holders.keys() - rare[problem].keys()
    # One cell may hold several answers, so what is ordinary in one problem is ordinary in all.
    for problem, holders in rare.items():
        for pair, score in _compare(group for run, group in holders.items() if run not in common):
            evidence[pair][problem] += score
    for pair, bits in unlikely_agreements(hashes, len(code), few):
        for problem, amount in bits.items():
            evidence[pair][problem] += _SCORE_PER_BIT * amount
    scores = {pair: sum(found.values()) for pair, found in evidence.items()}
    peaks = {pair: max(found.values()) for pair, found in evidence.items()}
    least_total, least_peak = _threshold(scores, len(code)), _threshold(peaks, len(code))
    pairs = []
    for (first, second), score in scores.items():
        if score >= least_total or peaks[first, second] >= least_peak:
            shared = (problem for problem in problems if problem in evidence[first, second])
            overlaps = (_overlap(p, code[first][p], code[second][p], given) for p in shared)
            pairs.append(Pair(first, second, round(score, 1), tuple(overlaps)))
    return sorted(pairs, key=lambda pair: (-pair.score, pair.first, pair.second))


def _compare(holders: Iterable[list[str]]) -> Iterator[tuple[tuple[str, str], float]]:
    """Takes the holders of each unusual fingerprint of one problem, and scores their pairs."""
    own: dict[str, float] = defaultdict(float)
    shared: dict[tuple[str, str], float] = defaultdict(float)
    # A copied passage is many fingerprints with the same holders, so they are handled at once.
    for students, count in sorted(Counter(map(tuple, holders)).items()):
        weight = count / math.sqrt(max(1, len(students) - 1))
        for student in students:
            own[student] += weight
        for pair in itertools.combinations(students, 2):
            shared[pair] += weight
    for (first, second), score in shared.items():
        if score >= max(_MIN_PROBLEM_SCORE, _MIN_SHARE * min(own[first], own[second])):
            yield (first, second), score


def _threshold(scores: Mapping[tuple[str, str], float], class_size: int) -> float:
    """The score at which a pair is listed.

    Where problems leave little choice, every student's code is like some classmate's. So the
    threshold rises with the score that a typical student has with their nearest classmate.
    """
    if class_size < _MIN_CLASS:
        return _MIN_SCORE_IN_SMALL_CLASS
    nearest: dict[str, float] = defaultdict(float)
    for pair, score in scores.items():
        for student in pair:
            nearest[student] = max(nearest[student], score)
    like_nobody = [0.0] * (class_size - len(nearest))
    typical = statistics.median_low([*nearest.values(), *like_nobody])
    return max(_MIN_SCORE, _ABOVE_TYPICAL * typical)


def _overlap(problem: str, first: str, second: str, given: set[Fingerprint]) -> Overlap:
    ours, theirs = fingerprints(first) - given, fingerprints(second) - given
    runs = ours & theirs
    share = round(len(runs) / min(len(ours), len(theirs)), 2)
    return Overlap(problem, share, lines_with(first, runs), lines_with(second, runs))
