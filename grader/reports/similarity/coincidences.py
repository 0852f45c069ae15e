"""Finds pairs whose answers are each ordinary, but who agree on far too many of them.

For a pair, it weighs two explanations: that one copied most answers from the other, and that each
drew answers as the class does. By chance, the odds exceed T for at most one pair in T.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

_COPIED = 0.7  # The share of answers that someone who copies leaves the same.
_COMMON = 0.25  # An answer that a larger share of the class gave is no evidence.
_FALSE_ALARMS = 0.05  # The most pairs that chance alone is expected to list, in a class.
_MIN_STRETCHES = 3  # On which a pair must agree before it is weighed at all.

Answers = Mapping[str, Mapping[str, int]]  # For each problem, a hash of each student's answer.


def unlikely_agreements(
    answers: Answers, class_size: int, few: int
) -> Iterator[tuple[tuple[str, str], dict[str, float]]]:
    """Yields each such pair, with the bits of evidence from each answer on which they agree."""
    counts = {problem: Counter(hashes.values()) for problem, hashes in answers.items()}
    for first, second in _candidates(answers, few):
        bits, against = {}, 0.0
        for problem, hashes in answers.items():
            if first not in hashes or second not in hashes:
                continue
            if hashes[first] != hashes[second]:
                against -= math.log2(1 - _COPIED)
                continue
            chance = counts[problem][hashes[first]] / len(hashes)
            if chance <= _COMMON:
                bits[problem] = math.log2(_COPIED / chance + 1 - _COPIED)
        if sum(bits.values()) - against > math.log2(math.comb(class_size, 2) / _FALSE_ALARMS):
            yield (first, second), bits


def _candidates(answers: Answers, few: int) -> list[tuple[str, str]]:
    """The pairs who are among the few to agree on several stretches of 1, 2, 4... problems."""
    columns = list(answers.values())
    students = sorted({student for hashes in columns for student in hashes})
    agreements: Counter[tuple[str, str]] = Counter()
    for width in (2**power for power in range(len(columns).bit_length() + 1)):
        for start in range(0, len(columns), width):
            stretch = columns[start : start + width]
            groups: dict[tuple[int | None, ...], list[str]] = defaultdict(list)
            for student in students:
                groups[tuple(hashes.get(student) for hashes in stretch)].append(student)
            for group in groups.values():
                if len(group) <= few:
                    agreements.update(itertools.combinations(group, 2))
    return [pair for pair, count in agreements.items() if count >= _MIN_STRETCHES]
