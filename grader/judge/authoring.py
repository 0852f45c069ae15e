"""What an author writes in `checks.py`. docs/checks.md is the reference."""

from collections.abc import Mapping

from grader.judge.checks import (
    asserts,
    ban,
    by_hand,
    cases,
    choice,
    formula,
    snippet,
    value,
    written,
)
from grader.judge.checks.base import Check, Function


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
    choice = choice.declare
    formula = formula.declare
    snippet = snippet.declare
    check = asserts.declare
    written = written.declare
    figure = by_hand.declare_figure
    by_hand = by_hand.declare
    require = ban.declare_required
    ban = ban.declare

    def __init__(
        self,
        title: str,
        *,
        strand: str = "practice",
        points: float | None = None,
        limits: Mapping[str, float] | None = None,
    ) -> None:
        self.title = title
        self.strand = strand
        self.points = points
        self.limits = dict(limits or {})
        self.checks: list[Check] = []
        self.needed: list[str] = []
        self.draw_variant: Function | None = None

    def needs(self, *problem_ids: str) -> None:
        """The solution runs below those problems' solutions, and an error in them is carried."""
        self.needed += problem_ids

    def variant(self, draw: Function) -> Function:
        """Decorates `draw(rng)`, which returns a dict of the variables that differ by student."""
        self.draw_variant = draw
        return draw
