"""Judges jobs in one process. The same worker serves the command, the site and a cluster."""

import os
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from grader.courses import open_course
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.grading.provenance import imported_modules
from grader.grading.slow import PatientLauncher
from grader.notes.grading import grader_fault
from grader.results import Job, Result
from grader.runtime.pool import StepAside
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.process import Launcher, MachineFault

_ATTEMPTS = 3
KEPT_ASSIGNMENTS = 8


@dataclass(frozen=True)
class AssignmentAddress:
    """Where another process finds an assignment."""

    root: Path
    name: str
    time_limit: float | None = None
    packed: Path | None = None  # Holds `Assignment.packed()`.
    version: int = 0  # A new one makes the worker read the course again.

    def open(self) -> Assignment:
        packed = self.packed.read_bytes() if self.packed else b""
        course = open_course(self.root)
        return course.assignment(self.name, time_limit=self.time_limit, packed=packed)


@dataclass(frozen=True)
class Task:
    address: AssignmentAddress
    job: Job  # One with no content only warms up its parts.
    patience: float | None = None  # The seconds after which the student's code counts as slow.


@dataclass(frozen=True)
class Judged:
    result: Result
    # Of the parts as the worker read them. The course may have been edited since the job was made.
    digests: Mapping[str, str] = field(default_factory=dict)
    imports: frozenset[str] = frozenset()  # The modules that the student's files name.
    seconds: float = 0.0

    @classmethod
    def fault(cls, cause: object) -> "Judged":
        return cls(Result(error=grader_fault(str(cause))))


class Worker:
    def __init__(self, options: SandboxOptions, step_aside: StepAside = lambda: None) -> None:
        self._launcher = launcher(options)
        self._step_aside = step_aside
        self._assignments: dict[AssignmentAddress, Assignment] = {}

    def close(self) -> None:
        self._launcher.close()

    def do(self, task: Task) -> Judged:
        try:
            assignment = self._open(task.address)
        except (GraderError, OSError) as error:
            return Judged.fault(error)
        if task.patience is None:
            return self.judge(assignment, task.job)
        # The course's own code runs first, so that it does not make the student's seem slow.
        with suppress(Exception):  # Judging meets the same fault, and reports it.
            assignment.prepare(task.job, self._launcher)
        if not task.job.content:
            return Judged(Result())
        with PatientLauncher(self._launcher, task.patience, self._step_aside) as patient:
            return self.judge(assignment, task.job, patient)

    def judge(self, assignment: Assignment, job: Job, starter: Launcher | None = None) -> Judged:
        """Whatever goes wrong on our side, the submission gets a reason and never a 0."""
        for _ in range(_ATTEMPTS):
            started = time.monotonic()
            try:
                result = assignment.grade(job, starter or self._launcher)
            except CannotConfine:
                raise
            except MachineFault as error:
                cause = str(error)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{Path(place.filename).name}, line {place.lineno}"
                return Judged.fault(f"{type(error).__name__}: {error} ({where})")
            else:
                digests = {part.id: part.digest for part in assignment.parts}
                imports = imported_modules([job.content, *job.files.values()])
                return Judged(result, digests, imports, time.monotonic() - started)
        return Judged.fault(cause)

    def _open(self, address: AssignmentAddress) -> Assignment:
        """It keeps those that were used last, with the suites that they have built."""
        assignment = self._assignments.pop(address, None) or address.open()
        others = [each for each in self._assignments.items() if each[0].name != address.name]
        self._assignments = dict([*others, (address, assignment)][-KEPT_ASSIGNMENTS:])
        return assignment


@contextmanager
def pool_worker(
    options: SandboxOptions, niceness: int, step_aside: StepAside
) -> Iterator[Callable[[Task], Judged]]:
    give_way(niceness)
    with closing(Worker(options, step_aside)) as worker:
        yield worker.do


def give_way(niceness: int) -> None:
    """The site's workers call this, so that pages and receipts come before their work."""
    if hasattr(os, "nice"):
        os.nice(niceness)
