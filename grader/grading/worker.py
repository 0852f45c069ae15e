"""Grades jobs in one process. The same code serves one core, many, the site and a cluster."""

import traceback
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from grader.courses.native.assignment import FolderAssignment
from grader.courses.native.course import Course, is_nbgrader_course
from grader.courses.protocol import Assignment
from grader.results import Job, Result
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.process import Launcher, MachineFault

ATTEMPTS = 3


class Recipe(Struct, frozen=True):
    """All that another process needs in order to grade an assignment as this one would."""

    root: str
    assignment: str
    isolation: SandboxOptions
    time_limit: float | None = None
    prepared: bytes = b""  # An nbgrader assignment is slow to read, so that is done once.

    def ready(self) -> Self:
        root = Path(self.root)
        if self.prepared or not is_nbgrader_course(root):
            return self
        from grader.courses.nbgrader.write_back import prepare

        prepared = prepare(root, self.assignment, self.isolation, self.time_limit)
        return replace(self, prepared=prepared)

    def open(self) -> Assignment:
        root = Path(self.root)
        if is_nbgrader_course(root):
            from grader.courses.nbgrader.write_back import open_prepared

            return open_prepared(root, self.ready().prepared)
        return FolderAssignment(Course(root), self.assignment, self.time_limit)


def grader_fault(cause: object) -> Result:
    return Result(error=f"a fault of the grader, so grade it again: {cause}")


class Worker:
    def __init__(self, recipe: Recipe, assignment: Assignment | None = None) -> None:
        self._assignment = assignment or recipe.open()
        self._launcher = launcher(recipe.isolation)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._launcher.close()

    def grade(self, job: Job) -> Result:
        return grade_job(self._assignment, job, self._launcher)


def grade_job(assignment: Assignment, job: Job, starter: Launcher) -> Result:
    """Whatever goes wrong on our side, the submission gets a reason and never a 0."""
    for _ in range(ATTEMPTS):
        try:
            return assignment.grade(job, starter)
        except CannotConfine:
            raise
        except MachineFault as error:
            cause = str(error)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            return grader_fault(f"{type(error).__name__}: {error} ({where})")
    return grader_fault(cause)
