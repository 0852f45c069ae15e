"""Tries the mutants of a solution, for every kind of course."""

import difflib
import math
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from grader.courses.mutants import Mutant, mutants
from grader.limits import Limits

_SLOWER = 10  # A mutant that takes this many times the solution's time has hung.
_LEAST_SECONDS = 0.4
_MOST_MUTANTS = 30


def survivors(
    tried: Iterable[Mutant],
    gets_full_marks: Callable[[str, Limits], bool],
    limits: Limits,
    solution_seconds: float,
) -> list[Mutant]:
    """`gets_full_marks` judges a mutant's source, under limits that end a hang quickly."""
    seconds = min(limits.cpu_seconds, max(_LEAST_SECONDS, _SLOWER * solution_seconds))
    short_limits = replace(limits, cpu_seconds=seconds)
    return [mutant for mutant in tried if gets_full_marks(mutant.source, short_limits)]


def gap_lines(solution: str, stub: str) -> set[int]:
    """The lines of a solution that students must write, from 1."""
    # Empty lines would match each other anywhere.
    numbered = [(n, line) for n, line in enumerate(solution.split("\n"), 1) if line.strip()]
    theirs = [line for line in stub.split("\n") if line.strip()]
    matcher = difflib.SequenceMatcher(None, [line for _, line in numbered], theirs, autojunk=False)
    gaps: set[int] = set()
    for change, start, end, _, _ in matcher.get_opcodes():
        if change != "equal" and start < end:
            gaps.update(range(numbered[start][0], numbered[end - 1][0] + 1))
    return gaps


def mutants_of_gaps(solution: str, stub: str, most: int | None = _MOST_MUTANTS) -> list[Mutant]:
    """An even sample of the changes to the lines that students must write."""
    every = list(mutants(solution, gap_lines(solution, stub)))
    step = max(1, math.ceil(len(every) / most)) if most else 1
    return every[::step]
