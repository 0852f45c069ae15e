"""Builds the notebooks of an assignment: the template, the reference and the release."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import msgspec

from grader import files
from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.lesson import lesson
from grader.judge import practice
from grader.judge.problem import BrokenProblem, ProblemFolder
from grader.notebook import markers
from grader.notebook.write import NewCell, cell_json, notebook_bytes
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig
from grader.selfcheck.packing import setup_code

FOLDERS = {"student_template": "stub.py", "reference": "solution.py"}


def build(course: NativeCourse, assignments: Sequence[str], sandbox: bool) -> Iterator[Path]:
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        for name in assignments or course.assignments():
            builder = Builder(course, name, launcher)
            for folder in FOLDERS:
                files.write(builder.path(folder), builder.notebook(folder))
                yield builder.path(folder)


def stale(course: NativeCourse, assignments: Sequence[str]) -> list[Path]:
    with closing(authoring_launcher(course.root)) as launcher:
        builders = [Builder(course, name, launcher) for name in assignments or course.assignments()]
        return [each.path(f) for each in builders for f in FOLDERS if not each.is_current(f)]


def release(
    course: NativeCourse,
    name: str,
    students: Sequence[str | None],
    output: Path | None,
    sandbox: bool,
) -> Iterator[Path]:
    """None stands for the notebook that the whole class shares."""
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        builder = Builder(course, name, launcher)
        for student in students:
            own = [name, quote(student, safe="@")] if student else []
            path = output or course.root.joinpath("release", *own, f"{name}.ipynb")
            files.write(path, builder.release(student or markers.DEFAULT_VARIANT))
            yield path


class Builder:
    """It remembers figures and suites, so each further variant is quick."""

    def __init__(self, course: NativeCourse, assignment: str, launcher: Launcher) -> None:
        self._course = course
        self._name = assignment
        self._launcher = launcher
        self._assignment = NativeAssignment(course, assignment)
        self._figures: dict[tuple[str, str], str] = {}
        for fault in self._assignment.broken.values():
            raise BrokenProblem(fault)

    def notebook(self, folder: str) -> bytes:
        """The notebook for `student_template` or `reference`."""
        cells = self._cells(FOLDERS[folder], markers.DEFAULT_VARIANT, folder != "reference")
        cells = list(self._run(cells)) if folder == "reference" else cells
        content = _digest([cell_json(cell) for cell in cells])
        return notebook_bytes(cells, {"grader": {"from": self._sources(folder), "cells": content}})

    def release(self, variant: str = markers.DEFAULT_VARIANT) -> bytes:
        """The template, carrying the self-check's code, so that students install no grader."""
        return notebook_bytes(self._cells("stub.py", variant, with_engine=True))

    def is_current(self, folder: str) -> bool:
        """Compares digests: figures and last digits differ between machines, and are not stale."""
        try:
            stored = json.loads(self.path(folder).read_bytes())
            expected = {"from": self._sources(folder), "cells": _digest(stored["cells"])}
            return bool(stored["metadata"]["grader"] == expected)
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def path(self, folder: str) -> Path:
        return self._course.root / folder / f"{self._name}.ipynb"

    def figure(self, problem: ProblemFolder, name: str) -> str:
        if (problem.id, name) not in self._figures:
            self._figures[problem.id, name] = draw_figure(
                self._course, problem, name, self._launcher
            )
        return self._figures[problem.id, name]

    def _sources(self, folder: str) -> str:
        def drawing(problem: ProblemFolder, name: str) -> str:
            return problem.text(name)

        cells = lesson(
            self._course, self._name, markers.DEFAULT_VARIANT, FOLDERS[folder], "", drawing
        )
        parts = [part.digest for part in self._assignment.parts]
        return _digest([practice.FORMAT, parts, [cell_json(cell) for cell in cells]])

    def _cells(self, answers: str, variant: str, with_engine: bool) -> list[NewCell]:
        assignment = self._assignment
        suites = [assignment.suite(id_, variant, True, self._launcher) for id_ in assignment.ids]
        for suite in suites:
            if suite.fault:
                raise BrokenProblem(suite.fault)
        cells = lesson(self._course, self._name, variant, answers, "", lambda *_: "")
        code = [cell.source for cell in cells if cell.kind == "code"]
        setup = setup_code(
            suites, assignment.data, assignment.outline, code, with_engine=with_engine
        )
        return lesson(self._course, self._name, variant, answers, setup, self.figure)

    def _run(self, cells: list[NewCell]) -> Iterator[NewCell]:
        limits = self._assignment.limits
        limits = msgspec.structs.replace(limits, cpu_seconds=limits.notebook_cpu_seconds)
        libraries = markers.heavy_libraries([self._course.prelude, "import matplotlib"])
        count = 0
        with Session(self._launcher, SessionConfig(limits, libraries, as_jupyter=True)) as session:
            for number, cell in enumerate(cells, 1):
                if cell.kind == "code":
                    run = session.run(cell.source, number)
                    if not run.finished:
                        why = run.accident or run.error
                        raise BrokenProblem(f"The reference stops at its cell {cell.id}: {why}")
                    if said := [
                        o["text"] for o in run.outputs if markers.NO_PICTURE in o.get("text", "")
                    ]:
                        raise BrokenProblem(f"The cell {cell.id} fails on the solution: {said[0]}")
                    count += 1
                    cell = replace(cell, outputs=run.outputs, execution_count=count)
                yield cell


def draw_figure(course: NativeCourse, problem: ProblemFolder, name: str, launcher: Launcher) -> str:
    """A `data:` address, which JupyterLab, VS Code and Colab all show."""
    if name not in problem.files:
        raise BrokenProblem(f"{problem.label('prompt.md')} shows {name}, which is missing. Add it.")
    builder = course.suite_builder(problem, launcher, markers.DEFAULT_VARIANT)
    for output in builder.outputs(name):
        if image := output.get("data", {}).get("image/png"):
            return f"data:image/png;base64,{image.strip()}"
    raise BrokenProblem(f"{problem.label(name)} draws nothing. Draw one figure with pyplot.")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
