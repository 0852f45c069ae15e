"""The same answers and cases as an nbgrader course, with plain asserts for tests.

nbgrader gets the lighter job: no pictures, no hints, and no check that asserts cannot hold.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.classes import Answers
from grader import files
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.judge.checks.base import Check
from grader.judge.checks.cases import CasesCheck
from grader.judge.checks.formula import FormulaCheck
from grader.judge.checks.value import ValueCheck
from grader.judge.plain import unpacked
from grader.judge.suite import Suite
from grader.notebook.markers import DEFAULT_VARIANT
from grader.notebook.write import NewCell, notebook_bytes
from grader.values.expressions import Expression, to_sympy
from grader.values.parts import unfit

NAME = "ps1"

_SAME = """
from numpy import inf, nan

def same(a, b, rtol):
    if isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(same(x, y, rtol) for x, y in zip(a, b))
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=rtol, atol=1e-12)
"""


def write_course(
    root: Path,
    course: NativeCourse,
    suites: list[Suite],
    students: Iterable[tuple[str, Answers]],
) -> None:
    tests = {suite.id: list(filter(None, map(_test, suite.checks))) for suite in suites}
    solutions = {suite.id: course.problem(suite.id).text("solution.py") for suite in suites}
    folders = [("source", solutions), *((f"submitted/{who}", own) for who, own in students)]
    for folder, answers in folders:
        path = root / folder / NAME / "problems.ipynb"
        for name, content in NativeAssignment(course, *course.assignments()).data.items():
            files.write(path.parent / name, content)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook_bytes(list(_cells(course, answers, tests))))
    (root / "nbgrader_config.py").write_text(
        'c = get_config()\nc.CourseDirectory.course_id = "benchmark"\n'
    )


def _cells(
    course: NativeCourse, answers: Answers, tests: dict[str, list[str]]
) -> Iterator[NewCell]:
    def marked(name: str, source: str, **marks: object) -> NewCell:
        common = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return NewCell(name, "code", source, {"nbgrader": common | {"grade_id": name} | marks})

    yield NewCell("prelude", "code", course.prelude + _SAME)
    for id_, answer in answers.items():
        name = id_.replace(".", "_")
        given = course.problem(id_).given(course.settings.seed, DEFAULT_VARIANT)
        yield marked(name, f"{given}\n{answer}", solution=True)
        for number, test in enumerate(tests[id_]):
            yield marked(f"{name}_{number}", test, grade=True, locked=True, points=1)


def _test(check: Check) -> str:
    answer = check.answers[0]
    if isinstance(check, CasesCheck) and not check.through:
        pairs = [(unpacked(case.call)[:-1], unpacked(case.expected)) for case in check.cases]
        plain = [pair for pair in pairs if not unfit(pair)]
        check = f"assert same({answer}(*arguments), expected, {check.tolerance.rtol})"
        return f"for arguments, expected in {_literal(plain)}:\n    {check}" if plain else ""
    if isinstance(check, ValueCheck) and check.single and check.expected:
        expected = _literal(unpacked(check.expected))
        return f"assert same(float({answer}), {expected}, {check.tolerance.rtol})"
    if isinstance(check, FormulaCheck) and check.expected:
        formula = unpacked(check.expected, symbolic=True)
        if isinstance(formula, Expression) and formula.head != "Matrix":
            expected = json.dumps(str(to_sympy(formula)))
            return f"assert sp.simplify(sp.sympify(str({answer})) - sp.sympify({expected})) == 0"
    return ""


def _literal(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()}, {value.dtype.name!r}).reshape({value.shape})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return f"np.{value.__name__}" if isinstance(value, type) else repr(value)
