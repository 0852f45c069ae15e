"""The self-check of a whole notebook, from the practice cases that it carries."""

from contextlib import closing
from pathlib import Path

from grader.errors import GraderError
from grader.judge import practice
from grader.judge.examine import examine
from grader.judge.score import score
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import read_cells
from grader.notebook.repair import repair
from grader.results import Result
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.session import Session, SessionConfig


def check_notebook(path: Path) -> Result:
    """Its checks are code from the notebook, and run unconfined: it is for one's own notebook."""
    cells = read_cells(path.name, path.read_bytes(), Limits())
    if (encoded := markers.practice_in(cells)) is None:
        raise GraderError(
            f"{path} has no set-up cell, which holds the practice cases. Copy that cell from the "
            "notebook that you were given."
        )
    suites, files = practice.decode(encoded)
    files = {module.name: module.read_bytes() for module in path.parent.glob("*.py")} | files
    kinds = {name: kind for suite in suites for name, kind in suite.kinds.items()}
    cells, repairs = repair(cells, kinds)
    limits = max((suite.limits for suite in suites), key=lambda limits: limits.cpu_seconds)
    config = SessionConfig(
        limits, markers.heavy_libraries(cell.source for cell in cells), files, kinds
    )
    with (
        closing(launcher(SandboxOptions(not why_no_sandbox()))) as starter,
        Session(starter, config) as session,
    ):
        found, history = examine(cells, suites, session, lambda _: limits)
    results = {
        suite.id: score(suite, each, history) for suite, each in zip(suites, found, strict=True)
    }
    return Result(results, (*repairs, *history.notes))
