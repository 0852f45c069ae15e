"""What an author writes in `checks.py`. docs/checks.md is the reference."""

from collections.abc import Mapping

from grader.judge.checks import asserts, ban, cases, formula, value, written
from grader.judge.checks.base import Check, Function

STRANDS = ("basics", "concept", "theory", "mathematics", "practice")


class Problem:
    """A problem's title and checks.

    A check with `points` earns them by itself. The rest of the problem's points are shared
    equally among the answers of the other checks, and an answer earns its share only if it
    passes all of them.
    """

    # Each kind of check declares itself.
    cases = cases.declare
    number = value.declare_number
    value = value.declare_value
    formula = formula.declare
    check = asserts.declare
    written = written.declare
    ban = ban.declare

    def __init__(
        self,
        title: str,
        *,
        strand: str = "practice",
        points: float | None = None,
        limits: Mapping[str, float] | None = None,
    ) -> None:
        if strand not in STRANDS:
            raise ValueError(f"the strand {strand!r} is not one of {', '.join(STRANDS)}")
        self.title = title
        self.strand = strand
        self.points = points
        self.limits = dict(limits or {})
        self.checks: list[Check] = []
        self.draw_variant: Function | None = None

    def variant(self, draw: Function) -> Function:
        """Decorates `draw(rng)`, which returns a dict of the variables that differ by student."""
        self.draw_variant = draw
        return draw
