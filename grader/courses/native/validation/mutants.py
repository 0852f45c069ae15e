"""No small change to the solution still gets full marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from grader.courses.mutation import Mutant, mutants
from grader.courses.native.validation.layout import Waivers
from grader.courses.native.validation.verdicts import full_marks
from grader.judge.building import SuiteBuilder
from grader.judge.problem import BrokenProblem
from grader.judge.suite import Suite

_SLOWER = 10  # A mutant that takes this many times the solution's time has hung.
_LEAST_SECONDS = 0.3


def no_mutant_survives(
    variants: Sequence[tuple[SuiteBuilder, Suite]], waived: Waivers
) -> Iterator[str]:
    """A mutant must fail on the graded cases of at least one of the variants."""
    builder, suite = variants[0]
    problem = builder.problem
    seconds = max(_LEAST_SECONDS, _SLOWER * builder.attempt("solution.py", [suite])[1].peak_cpu)
    every = list(mutants(problem.text("solution.py")))
    for mutant in every:
        if waived.mutants.keys() & {mutant.changed, mutant.within}:
            continue
        if all(_survives(mutant, *variant, seconds) for variant in variants):
            line = msgspec.json.encode(mutant.changed).decode()
            yield (
                f"{problem.label('solution.py')} still gets full marks after this change:\n"
                f"{mutant.diff}\nAdd a case that tells them apart. If they are equivalent, add "
                f'this under [mutants] in waivers.toml:\n{line} = "the reason"'
            )
    for waiver in waived.mutants.keys() - {name for m in every for name in (m.changed, m.within)}:
        yield f"{problem.label('waivers.toml')}: no mutant is {waiver!r}. Remove that waiver."


def _survives(mutant: Mutant, builder: SuiteBuilder, suite: Suite, seconds: float) -> bool:
    limits = msgspec.structs.replace(
        suite.limits, cpu_seconds=min(seconds, suite.limits.cpu_seconds)
    )
    hurried = replace(suite, limits=limits)
    try:
        (found,), _ = replace(builder, limits=limits).attempt(
            "solution.py", [hurried], mutant.source
        )
    except BrokenProblem:
        return False
    return full_marks(suite, found)
