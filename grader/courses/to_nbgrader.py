"""Writes an assignment of problem folders as the source of an nbgrader assignment."""

import json
import re
import string
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from grader import files
from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.handout import HandoutMaker
from grader.courses.nbgrader.config import CONFIG
from grader.judge import practice, shipping
from grader.judge.problem import BrokenProblem
from grader.judge.suite import Suite
from grader.notebook.markers import DEFAULT_VARIANT
from grader.notebook.source import cells_of
from grader.notebook.write import NewCell, notebook_bytes

_CONFIG = """\
c = get_config()
c.ExecutePreprocessor.timeout = {seconds}
"""
_TEST = """\
# Hidden tests of {id} run here, on other cases than the check above.
### BEGIN HIDDEN TESTS
__import__("grader").nbgrader_score("{suite}")
### END HIDDEN TESTS"""


def export_assignment(
    course: NativeCourse, name: str, folder: Path, sandbox: bool
) -> Iterator[Path]:
    """Yields the files that it writes. A course's own nbgrader_config.py is left as it is."""
    assignment = NativeAssignment(course, name)
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        released = json.loads(HandoutMaker(assignment, launcher).notebook())["cells"]
        suites = {
            id_: assignment.suite(id_, DEFAULT_VARIANT, False, launcher) for id_ in assignment.ids
        }
        own = {_grade_id(id_): id_ for id_ in assignment.ids}
        cells: list[NewCell] = []
        for stored in released:
            source = "".join(stored["source"])
            cell = NewCell(stored["id"], stored["cell_type"], source, stored["metadata"])
            prefix, _, numbered_role = cell.id.rpartition("-")
            role = numbered_role.rstrip(string.digits)
            if role in ("setup", "numbers", "given"):
                cell = _marked(cell, cell.id, locked=True)
            elif role == "answer" and prefix in own:
                solved = cells_of(course.problem(own[prefix]).text("solution.py"))
                number = int(numbered_role.removeprefix(role) or 1)
                answer = _with_solution(cell.source, "".join(solved[number - 1 : number]))
                cell = _marked(replace(cell, source=answer), cell.id, solution=True)
            cells.append(cell)
            if role == "check" and prefix in own:
                cells += _graded_cells(suites[own[prefix]])
    path = folder / "source" / name / f"{name}.ipynb"
    files.Outputs(folder).write(path, notebook_bytes(cells), _is_exported)
    yield path
    if not (config := folder / CONFIG).exists():
        seconds = round(4 * assignment.limits.cpu_seconds)  # A cell runs all of a problem's checks.
        files.write(config, _CONFIG.format(seconds=seconds).encode())
        yield config


def _is_exported(path: Path) -> bool:
    return b"# Hidden tests of " in path.read_bytes()


def _grade_id(problem_id: str) -> str:
    return problem_id.replace(".", "-")


def _marked(cell: NewCell, grade_id: str, **marks: object) -> NewCell:
    usual = {"grade": False, "solution": False, "locked": False, "task": False}
    stated = usual | marks | {"grade_id": grade_id, "schema_version": 3}
    return replace(cell, metadata=cell.metadata | {"nbgrader": stated})


def _with_solution(stub: str, solution: str) -> str:
    """The stub, and then the solution that replaces it.

    nbgrader puts its own `raise` where the marker stands, so that takes the place of a last one.
    """
    if stub == solution:
        return stub
    last = re.search(r"\n( +)raise NotImplementedError(\(\))?\Z", stub)
    begin = "### BEGIN SOLUTION"
    opening = f"{stub[: last.start()]}\n{last[1]}{begin}{last[0]}" if last else f"{stub}\n\n{begin}"
    return f"{opening}\n\n\n{solution}\n### END SOLUTION"


def _graded_cells(suite: Suite) -> Iterator[NewCell]:
    if suite.fault:
        raise BrokenProblem(suite.fault)
    written = [check for check in suite.checks if check.marked_by_hand]
    automatic = tuple(check for check in suite.checks if not check.marked_by_hand)
    id_ = _grade_id(suite.id)
    if automatic:
        worth = float(round(sum(check.max_score for check in automatic), 9))
        try:
            encoded = practice.encode([replace(suite, checks=automatic)], {})
        except shipping.Unshippable as error:
            raise BrokenProblem(
                f"problems/{suite.id}/checks.py cannot run inside a notebook: {error}."
            ) from None
        test = NewCell(f"{id_}-test", "code", _TEST.format(id=suite.id, suite=encoded))
        yield _marked(test, id_, grade=True, locked=True, points=worth)
    for number, check in enumerate(written, 1):
        rubric = "".join(f"* {line} ({share:g})\n" for line, share in check.marking_rubric())
        text = f"`{check.name}`, above, is marked by hand."
        if rubric:
            text += f"\n\n=== BEGIN MARK SCHEME ===\n{rubric}=== END MARK SCHEME ==="
        task = NewCell(f"{id_}-written-{number}", "markdown", text)
        yield _marked(task, task.id, task=True, locked=True, points=check.max_score)
