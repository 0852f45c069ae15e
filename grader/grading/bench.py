"""What happens inside one of the site's grading processes: warming up, and grading on a budget."""

import functools
import socket
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader.courses.native.assignment import FolderAssignment
from grader.courses.native.course import settings_of
from grader.courses.native.lesson import lesson
from grader.courses.nbgrader.assignment import NbgraderAssignment
from grader.courses.protocol import Assignment
from grader.gradebook.book import Provenance
from grader.grading.provenance import provenance
from grader.grading.resident import give_way
from grader.grading.worker import Recipe, grade_job
from grader.limits import Limits
from grader.notebook.markers import DEFAULT_VARIANT, variant_in
from grader.notebook.read import read_cells
from grader.notebook.write import NewCell, notebook_bytes
from grader.results import Job, Result
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.process import Launcher, Process

KEPT_ASSIGNMENTS = 8


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    stamp: str  # When it changes, the course is read again.
    job: Job  # One with no content only warms up its parts.
    budget: float | None = None  # Seconds that the student's processes may live, in all.


@dataclass(frozen=True)
class Judged:
    result: Result | None  # None if it ran past its budget. That is no verdict on it.
    origin: Provenance
    seconds: float = 0.0


class Overdue(BaseException):
    """It passes every `except Exception`, so that nothing of an interrupted run is kept."""


class Budgeted:
    """A launcher whose processes share a number of seconds, and are cut off after them."""

    def __init__(self, inner: Launcher) -> None:
        self._inner = inner
        self.budget: float | None = None
        self.used = 0.0

    def start(self, limits: Limits, libraries: Collection[str]) -> Process:
        process = self._inner.start(limits, libraries)
        started, overdue = time.monotonic(), threading.Event()

        def cut_off() -> None:
            overdue.set()
            with suppress(OSError):
                process.link.shutdown(socket.SHUT_RDWR)

        def stop() -> int:
            timer.cancel()
            self.used += time.monotonic() - started
            code = process.stop()
            if overdue.is_set():
                raise Overdue
            return code

        timer = threading.Timer((self.budget or 0) - self.used, cut_off)
        if self.budget is not None:
            timer.start()
        return replace(process, stop=stop)

    def close(self) -> None:
        self._inner.close()


@contextmanager
def bench(isolation: SandboxOptions, niceness: int) -> Iterator[Callable[[Task], Judged]]:
    give_way(niceness)

    @functools.lru_cache(KEPT_ASSIGNMENTS)
    def opened(recipe: Recipe, stamp: str) -> tuple[Assignment, Provenance]:
        assignment = recipe.open()
        return assignment, provenance(assignment, settings_of(Path(recipe.root)), isolation.sandbox)

    def do(task: Task) -> Judged:
        assignment, origin = opened(task.recipe, task.stamp)
        job = task.job
        if isinstance(assignment, FolderAssignment):
            job = _prepared(assignment, job, unhurried)
        elif isinstance(assignment, NbgraderAssignment) and not job.content:
            job = _blank(assignment, job)
        budgeted.budget, budgeted.used = task.budget, 0.0
        try:
            return Judged(grade_job(assignment, job, budgeted), origin, budgeted.used)
        except Overdue:
            return Judged(None, origin)

    unhurried = launcher(isolation)
    with closing(Budgeted(unhurried)) as budgeted:
        yield do


def _prepared(assignment: FolderAssignment, job: Job, unhurried: Launcher) -> Job:
    """Makes the keys first, so that the course's own code does not use the student's budget."""
    with suppress(Exception):  # Grading meets the same fault, and reports it.
        held = read_cells(job.filename, job.content, assignment.limits) if job.content else []
        variant = variant_in(held) or DEFAULT_VARIANT
        for part in filter(assignment.problems.__contains__, job.parts):
            suite = assignment.suite(part, variant, job.practice, unhurried)
            if not job.content:
                suite.mistakes()
        if not job.content:  # The blank notebook starts the template that most students will need.
            cells = lesson(assignment.course, assignment.name, variant, "stub.py", "", _no_figure)
            return Job(job.student, "blank.ipynb", notebook_bytes(cells), {}, job.parts, True)
    return job


def _blank(assignment: NbgraderAssignment, job: Job) -> Job:
    """Grading the notebooks as they were released runs the references, which are then kept."""
    files = {
        notebook.filename: notebook_bytes(
            [NewCell(str(n), cell.kind, cell.released) for n, cell in enumerate(notebook.cells)]
        )
        for notebook in assignment.master.notebooks
    }
    return Job(job.student, *files.popitem(), files, job.parts, job.practice)


def _no_figure(problem: object, name: str) -> str:
    return ""
