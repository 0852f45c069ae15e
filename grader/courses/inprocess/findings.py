"""What validation says of the mutants of one question's solution."""

from collections.abc import Iterator, Sequence

from grader.courses.mutants import Mutant
from grader.courses.protocol import Finding
from grader.notes.wording import counted

_FEWEST_TO_JUDGE_BY = 3
_MOST_LISTED = 4


def mutant_findings(
    tried: Sequence[Mutant], survivors: Sequence[tuple[str, Mutant]], tests: Sequence[str]
) -> Iterator[Finding]:
    """Each survivor comes with its cell's name. It may be equivalent, so alone it is advice."""
    if tests and len(survivors) == len(tried) >= _FEWEST_TO_JUDGE_BY:
        yield Finding(
            f"No change to the solution costs a point, so {', '.join(tests)} cannot fail on "
            f"it. One of the {len(tried)} mutants:\n{tried[0].diff}"
        )
        return
    for cell, mutant in survivors[:_MOST_LISTED]:
        yield Finding(f"A mutant of {cell} still gets full marks:\n{mutant.diff}", fails=False)
    if more := survivors[_MOST_LISTED:]:
        yield Finding(
            f"Not shown: {counted(len(more), 'more mutant')} of {more[0][0]}.", fails=False
        )
