"""`grader build`: the template and the reference notebook, which a course keeps in git."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import msgspec

from grader import files
from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.handout import HandoutMaker
from grader.courses.native.lesson import lesson
from grader.errors import BrokenProblem
from grader.judge import practice
from grader.notebook.markers import DEFAULT_VARIANT, NO_PICTURE, heavy_libraries
from grader.notebook.write import NewCell, cell_json, notebook_bytes
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig

_TEMPLATE, _REFERENCE = "student_template", "reference"
_ANSWERS = {_TEMPLATE: "stub.py", _REFERENCE: "solution.py"}


def build(course: NativeCourse, names: Sequence[str], sandbox: bool) -> Iterator[Path]:
    assignments = [NativeAssignment(course, name) for name in names or course.assignments()]
    for path in (_path(each, folder) for each in assignments for folder in _ANSWERS):
        if path.exists() and _built_from(path) is None:
            raise files.WouldOverwrite(
                f"{path} has been edited or run since it was built, so nothing was written. Make "
                "your changes in problems/, then move that file away or delete it."
            )
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        for assignment in assignments:
            maker = HandoutMaker(assignment, launcher)
            template = maker.cells("stub.py", with_engine=True)
            solved = maker.cells("solution.py", with_engine=False)
            reference = list(_with_outputs(solved, assignment, launcher))
            assignment.release_log.record(assignment.release(DEFAULT_VARIANT))
            yield _write(assignment, _TEMPLATE, template)
            yield _write(assignment, _REFERENCE, reference)
            if assignment.data_archive_name:
                archive = course.root / _TEMPLATE / assignment.data_archive_name
                files.Outputs(archive.parent).write(archive, assignment.data_archive())
                yield archive


def stale(course: NativeCourse, names: Sequence[str]) -> list[Path]:
    """Compares digests: figures and last digits differ between machines, and are not stale."""
    assignments = (NativeAssignment(course, name) for name in names or course.assignments())
    return [
        _path(assignment, folder)
        for assignment in assignments
        for folder in _ANSWERS
        if _built_from(_path(assignment, folder)) != _sources(assignment, folder)
    ]


def _path(assignment: NativeAssignment, folder: str) -> Path:
    return assignment.course.root / folder / f"{assignment.name}.ipynb"


def _write(assignment: NativeAssignment, folder: str, cells: list[NewCell]) -> Path:
    digests = {"from": _sources(assignment, folder), "cells": _digest(list(map(cell_json, cells)))}
    files.write(_path(assignment, folder), notebook_bytes(cells, {"grader": digests}))
    return _path(assignment, folder)


def _built_from(path: Path) -> str | None:
    """The digest of its sources, unless the notebook is missing or no longer as it was built."""
    try:
        stored = json.loads(path.read_bytes())
        digests = stored["metadata"]["grader"]
        return str(digests["from"]) if digests["cells"] == _digest(stored["cells"]) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _sources(assignment: NativeAssignment, folder: str) -> str:
    cells = lesson(
        assignment.course,
        assignment.name,
        DEFAULT_VARIANT,
        _ANSWERS[folder],
        setup="",
        figures=lambda problem, name: problem.text(name),
    )
    parts = [part.digest for part in assignment.parts]
    return _digest([practice.FORMAT, parts, list(map(cell_json, cells))])


def _with_outputs(
    cells: list[NewCell], assignment: NativeAssignment, launcher: Launcher
) -> Iterator[NewCell]:
    limits = assignment.limits
    limits = msgspec.structs.replace(limits, cpu_seconds=limits.notebook_cpu_seconds)
    libraries = heavy_libraries([*assignment.boilerplate, "import matplotlib"])
    config = SessionConfig(limits, libraries, assignment.data, as_jupyter=True)
    count = 0
    with Session(launcher, config) as session:
        for number, cell in enumerate(cells, 1):
            if cell.kind != "code":
                yield cell
                continue
            run = session.run(cell.source, number)
            if not run.finished:
                why = f"{run.error.kind}: {run.error.message}" if run.error else run.accident
                raise BrokenProblem(f"The reference stops at its cell {cell.id}: {why}")
            for text in (output.get("text", "") for output in run.outputs):
                if NO_PICTURE in text:
                    raise BrokenProblem(f"The cell {cell.id} fails on the solution: {text}")
            count += 1
            yield replace(cell, outputs=run.outputs, execution_count=count)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
