"""What the test cells of a course from `grader export-nbgrader` call."""

import contextlib
import io
from typing import Any

from IPython.core.getipython import get_ipython

from grader.feedback.model import Reader, problem_feedback
from grader.feedback.text import problem_text
from grader.judge import practice
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notebook.source import parse_cell, without_magics
from grader.selfcheck.kernel import Kernel


class _Score:
    """nbgrader reads a cell's result as text, and display settings could round a float's."""

    def __init__(self, points: float) -> None:
        self._points = points

    def __repr__(self) -> str:
        return repr(self._points)


def nbgrader_score(checks: str) -> object:
    """Judges one problem in this kernel, prints its feedback and returns its points.

    Exported courses hold this call, so it keeps its name and opens every earlier format.
    """
    (suite,), _ = practice.decode(checks)
    outline = Outline({suite.id: tuple(suite.kinds)})
    shell: Any = get_ipython()
    kernel = Kernel(shell, [suite], outline)
    # The answers were written before this kernel was watched, and a ban must read their source.
    ran = (cell for cell in shell.history_manager.input_hist_raw if "nbgrader_score" not in cell)
    code = "\n".join(without_magics(cell) for cell in ran if parse_cell(cell))
    kernel.cells.standing[0].cell = Cell(0, "code", code)
    with contextlib.redirect_stderr(io.StringIO()):  # nbgrader would give 0 for it.
        result = kernel.judge(suite).result
    print(problem_text(problem_feedback(suite.id, result, Reader.SELF_CHECK)))
    if result.score is None:
        raise RuntimeError(result.fault)
    return _Score(float(result.score))
