"""No small change to the solution still gets full marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.courses import mutation
from grader.courses.mutants import mutants
from grader.courses.native.validation.verdicts import full_marks
from grader.courses.native.validation.waivers import Waivers
from grader.courses.protocol import Depth
from grader.judge.building import SuiteBuilder
from grader.judge.problem import BrokenProblem
from grader.judge.suite import Suite
from grader.limits import Limits
from grader.notebook.source import without_magics


def no_mutant_survives(
    variants: Sequence[tuple[SuiteBuilder, Suite]], waived: Waivers, depth: Depth
) -> Iterator[str]:
    """A mutant must fail on the graded cases of at least one of the variants."""
    builder, suite = variants[0]
    problem = builder.problem
    solution = without_magics(problem.text("solution.py"))
    every = list(mutants(solution))
    chosen = mutation.mutants_of_gaps(solution, problem.text("stub.py"), depth.most_mutants)
    tried = (m for m in chosen if waived.mutants.keys().isdisjoint([m.changed, m.within]))
    _, history = builder.attempt("solution.py", [suite])

    def passes_every_variant(source: str, limits: Limits) -> bool:
        return all(_passes(source, limits, *variant) for variant in variants)

    for mutant in mutation.survivors(tried, passes_every_variant, suite.limits, history.peak_cpu):
        yield (
            f"{problem.label('solution.py')} still gets full marks after this change:\n"
            f"{mutant.diff}\nAdd a case that tells them apart. If they are equivalent, "
            + waived.how_to_add("mutants", mutant.changed)
        )
    for waiver in waived.mutants.keys() - {name for m in every for name in (m.changed, m.within)}:
        yield f"{problem.label('waivers.toml')}: no mutant is {waiver!r}. Remove that waiver."


def _passes(source: str, limits: Limits, builder: SuiteBuilder, suite: Suite) -> bool:
    builder, suite = replace(builder, limits=limits), replace(suite, limits=limits)
    try:
        (found,), _ = builder.attempt("solution.py", [suite], source)
    except BrokenProblem:
        return False
    return full_marks(suite, found)
