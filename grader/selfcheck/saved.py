"""The self-check of a whole notebook, from the practice cases that it carries."""

from contextlib import closing
from pathlib import Path

from grader.errors import GraderError
from grader.judge.examine import answer_kinds, examine
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import read_cells
from grader.notebook.repair import repair
from grader.results import Result
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig
from grader.selfcheck.payload import Payload


def check_notebook(path: Path, *, sandbox: bool = True) -> Result:
    """Its checks are code from the notebook, and run unconfined: it is for one's own notebook."""
    with closing(launcher(SandboxOptions(sandbox and not why_no_sandbox()))) as starter:
        return check_with(path, starter)


def check_with(path: Path, starter: Launcher) -> Result:
    cells = read_cells(path.name, path.read_bytes(), Limits())
    if (encoded := markers.practice_in(cells)) is None:
        raise GraderError(
            f"{path} has no set-up cell, which holds the practice cases. Copy that cell from the "
            "notebook that you were given."
        )
    payload = Payload.decode(encoded)
    suites, outline, files = payload.suites, payload.outline, payload.data(path.parent)
    files = {module.name: module.read_bytes() for module in path.parent.glob("*.py")} | files
    kinds = answer_kinds(suite.kinds for suite in suites)
    cells, repairs = repair(cells, outline)
    limits = max((suite.limits for suite in suites), key=lambda limits: limits.cpu_seconds)
    libraries = markers.heavy_libraries(cell.source for cell in cells)
    with Session(starter, SessionConfig(limits, libraries, files, kinds)) as session:
        results, notes = examine(cells, suites, outline, session, lambda _: limits)
    return Result(results, (*repairs, *notes))
