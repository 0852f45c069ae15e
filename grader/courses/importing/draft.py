"""Gathers another tool's cells into an outline, where problems have no headings of ours."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from grader.courses.native import placement
from grader.courses.native.outline import checks
from grader.courses.native.outline.cells import (
    ByHand,
    Cell,
    Check,
    Given,
    Outline,
    ProblemOutline,
    Solution,
    Text,
)
from grader.notebook.source import names_in, parse_cell
from grader.runtime.wire.messages import Raised

_POINTS = re.compile(r"[(\[] *[\d.]+ *(points?|pts?|marks?) *[)\]]", re.I)
_LACKING = ("ModuleNotFoundError", "FileNotFoundError")  # The author can supply these.
_HEADING = re.compile(r"^#{1,6} +\S", re.M)


@dataclass
class Draft:
    """One assignment on its way in."""

    outline: Outline
    data: dict[str, bytes] = field(default_factory=dict)
    private: dict[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # What did not come over as it was.
    was_handed_out: bool = True  # By another tool, with the same text for students.

    @property
    def _cells(self) -> list[Cell]:
        return self.outline.problems[-1].cells if self.outline.problems else self.outline.opening

    def add(self, cell: Cell) -> None:
        if isinstance(cell, Given | Solution):
            self._give_what_tests_defined(cell)
        if cell.source.strip() or not isinstance(cell, Text | Given):
            self._cells.append(cell)

    def start_problem(self, name: str, title: str, number: int, *, with_prompt: bool) -> None:
        """`with_prompt` takes the cells above that pose the question into the problem."""
        cells = self._cells
        start = _start_of_prompt(cells) if with_prompt else len(cells)
        problem = ProblemOutline(f"{self.outline.name}.{name}", title, None, number, cells[start:])
        del cells[start:]
        self.outline.problems.append(problem)

    def take_heading(self, heading: str) -> None:
        """Makes it the problem's title, and takes it out of the prompt where it stands there."""
        problem = self.outline.problems[-1]
        problem.title = _POINTS.sub("", heading).strip() or problem.title
        if problem.cells and isinstance(first := problem.cells[0], Text):
            line = rf"\A[-\s]*#+ +{re.escape(heading)}[ #]*$"
            problem.cells[0] = Text(
                first.number, re.sub(line, "", first.source, flags=re.M).strip()
            )

    def set_aside_failing_cells(self, run: Callable[[Given | Solution], Raised | None]) -> None:
        """Notebooks show errors on purpose, but what a solution is given must run."""
        for cells in [self.outline.opening, *(p.cells for p in self.outline.problems)]:
            for place, cell in enumerate(cells):
                error = run(cell) if isinstance(cell, Given | Solution) else None
                if error and (error.kind in _LACKING or isinstance(cell, Solution)):
                    return  # Later errors may only follow from this one, which validation reports.
                if error:
                    cells[place] = Text(cell.number, placement.code_cell(cell.source))
                    self.remarks.append(
                        f"Cell {cell.number} raises {error.kind}. Students still get it, but the "
                        "solutions run without it."
                    )

    def add_test(self, check: Check) -> None:
        if parse_cell(check.source) is None:
            self.remarks.append(f"{check.name} is not plain Python, so it is now marked by hand.")
            self.add(ByHand(check.number, "", {f"Passes {check.name}": check.points or 0}))
        elif checks.statements([check]):
            self.add(check)
        elif check.points:
            self.remarks.append(f"{check.name} is empty, so its points are now given by hand.")
            self.add(ByHand(check.number, "", {f"Passes {check.name}": check.points}))

    def finish(self) -> None:
        """Our problems have both something to write and something that earns points."""
        problems, self.outline.problems = self.outline.problems, []
        for problem in problems:
            kinds = set(map(type, problem.cells))
            only_tests = kinds <= {Text, Given, Check}
            if kinds <= {Text, Given, Solution} or (only_tests and self.outline.problems):
                self._cells.extend(problem.cells)
                continue
            if only_tests:
                tests = [cell for cell in problem.cells if isinstance(cell, Check)]
                rubric = {f"Passes {test.name}": test.points or 0 for test in tests}
                problem.cells = [cell for cell in problem.cells if not isinstance(cell, Check)]
                problem.cells.append(ByHand(problem.number, "", rubric))
                self.remarks.append(
                    f"{problem.id} has tests but no solution to take out, so it is marked by hand."
                )
            self.outline.problems.append(problem)

    def _give_what_tests_defined(self, cell: Given | Solution) -> None:
        """A visible test used to run in the notebook, where later cells could use its names."""
        above = self.outline.all_cells
        code = checks.statements(c for c in [*above, cell] if isinstance(c, Given | Solution))
        defined = {name for statement in code for name in names_in(statement.node).bound}
        used = {name for each in checks.statements([cell]) for name in names_in(each.node).used}
        tests = checks.statements(c for c in above if isinstance(c, Check) and not c.hidden)
        if lacking := used - defined:
            needed, _ = checks.behind(lacking, tests)
            if needed:
                self._cells.append(Given(cell.number, "\n".join(needed)))


def _start_of_prompt(cells: list[Cell]) -> int:
    """At the last heading since the problem before, or else at the text that comes last."""
    start = len(cells)
    while start and isinstance(cells[start - 1], Text | Given):
        start -= 1
    texts = [place for place in range(start, len(cells)) if isinstance(cells[place], Text)]
    headings = [place for place in texts if _HEADING.search(cells[place].source)]
    return (headings or texts or [len(cells)])[-1]
