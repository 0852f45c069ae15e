"""Grades one submission inside Gradescope's container, within its time and its memory.

Gradescope gives ten minutes on half a core, which a few endless loops would use up. So every
answer first gets a few seconds. Those that lost points then get the course's full limit, for as
long as there is time, and any that are left over are held for the instructor.
"""

import os
import signal
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import psutil

from grader import files
from grader.courses import open_course
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import backlog, intake, people
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade
from grader.grading.executors import InProcess
from grader.grading.grade import describe, sandbox_options
from grader.grading.pipeline import Pipeline, enqueue
from grader.grading.provenance import Software
from grader.limits import MB
from grader.lms.collect import collect_one
from grader.lms.gradescope import User, Visibility, read_metadata
from grader.lms.people import Person
from grader.notes import Note
from grader.notes.grading import grader_fault, out_of_time
from grader.notes.notebook import cell_stopped
from grader.reports.feedback import practice_feedback
from grader.reports.gradescope import gradescope_results
from grader.results import ProblemResult, Result

_FIRST_LIMIT = 3.0  # Seconds of CPU time.
_SHARE_OF_TIME = 0.9  # The rest is for starting the container, and for writing the results.
_JUDGES_MB = 250
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class _OutOfTime(BaseException):
    """It passes every `except Exception`, as an interrupt does."""


def run(home: Path, name: str, visibility: Visibility, sandbox: bool, minutes: float) -> Grade:
    """`home` is /autograder. A GraderError leaves the results that `run_autograder` put there."""
    deadline = time.monotonic() + 60 * minutes * _SHARE_OF_TIME
    course = open_course(home / "source" / "course")
    limits = course.settings.limits
    limits = msgspec.structs.replace(limits, memory_mb=min(limits.memory_mb, _free_mb()))
    course.settings = msgspec.structs.replace(course.settings, limits=limits)
    with tempfile.TemporaryDirectory() as folder, Gradebook(Path(folder, "book.sqlite")) as book:
        options = sandbox_options(course, book, sandbox, [home / "submission", home / "results"])
        options = msgspec.structs.replace(options, unprivileged=not sandbox)
        assignment = course.assignment(name, isolation=options)
        hurried = assignment
        if min(limits.cpu_seconds, assignment.limits.cpu_seconds) > _FIRST_LIMIT:
            hurried = course.assignment(name, isolation=options, time_limit=_FIRST_LIMIT)
        _close_folders(home, assignment, sandbox)
        describe(book, assignment)
        student, submission = _take_in(home, book, assignment)
        software = Software(sandbox)
        if enqueue(book, assignment, [student], software):
            with closing(InProcess(options)) as executor:
                runs = _Runs(book, Pipeline(book, executor, software), submission, deadline)
                runs.grade(assignment, hurried, software)
                if visibility != "visible":
                    with suppress(_OutOfTime):
                        runs.judge(hurried if runs.hangs() else assignment, practice=True)
        grade = assignment.grades(book).of(student)
        practice = book.result(submission, practice=True) or Result()
    if grade.error and grade.error.fault != "submission":
        raise GraderError(f"The submission has no score: {grade.error}")
    results = gradescope_results(grade, practice_feedback(practice, assignment.parts), visibility)
    files.write(home / "results" / "results.json", msgspec.json.encode(results))
    return grade


@dataclass(frozen=True)
class _Runs:
    """The runs of one submission, which share a deadline."""

    book: Gradebook
    pipeline: Pipeline
    submission: int
    deadline: float

    def grade(self, assignment: Assignment, hurried: Assignment, software: Software) -> None:
        started = time.monotonic()
        try:
            self.judge(hurried)
        except _OutOfTime:
            raise GraderError("The time ran out. Pack it again with more --minutes.") from None
        was_hurried = hurried is not assignment
        may_have_been_stopped = was_hurried and time.monotonic() - started > _FIRST_LIMIT
        waiting = self._second_tries(assignment) if may_have_been_stopped else []
        with suppress(_OutOfTime):
            while waiting:
                self.judge(assignment, waiting[0])
                waiting.pop(0)
        result, unsettled = self._result(), {part for parts in waiting for part in parts}
        held = {
            part: _held(found, grader_fault(found.fault) if found.fault else out_of_time())
            for part, found in result.problems.items()
            if found.fault or part in unsettled
        }
        if held:
            origin = software.provenance(self.book, assignment, {})
            self.book.record(self.submission, Result(held, result.flags), origin)

    def judge(
        self, assignment: Assignment, parts: Sequence[str] = (), practice: bool = False
    ) -> None:
        entry = backlog.add(self.book, self.submission, practice=practice, fresh=True)
        with _until(self.deadline):
            list(self.pipeline.drain(assignment, [entry], only=parts))

    def hangs(self) -> bool:
        result = self._result()
        stopped = any(map(cell_stopped.matches, result.flags))
        return stopped or any(map(_timed_out, result.problems.values()))

    def _second_tries(self, assignment: Assignment) -> list[list[str]]:
        """Each answer that was stopped runs alone, so that the deadline cuts off only the last."""
        problems = self._result().problems
        by_hand = {part.id: part.points_by_hand for part in assignment.parts}
        lost = [
            part
            for part, found in problems.items()
            if found.score is None or found.score + by_hand[part] < found.max_score - 1e-9
        ]
        apart = assignment.grades_parts_separately
        alone = [part for part in lost if apart and _timed_out(problems[part])]
        together = [part for part in lost if part not in alone]
        return [parts for parts in [together, *([part] for part in alone)] if parts]

    def _result(self) -> Result:
        return self.book.result(self.submission) or Result()


def _timed_out(result: ProblemResult) -> bool:
    return "timeout" in (result.status, *(check.status for check in result.checks))


def _held(result: ProblemResult, reason: Note) -> ProblemResult:
    """Gradescope cannot record "no score", so the other problems would be lost with this one."""
    return msgspec.structs.replace(result, score=result.score or 0.0, fault="").hold(reason)


@contextmanager
def _until(deadline: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _OutOfTime

    if (seconds := deadline - time.monotonic()) <= 0:
        raise _OutOfTime
    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _take_in(home: Path, book: Gradebook, assignment: Assignment) -> tuple[str, int]:
    about = read_metadata(home / "submission_metadata.json")
    student = _person(about.users)
    people.enrol(book, [student], "Gradescope")
    received = collect_one(home / "submission", student.id, assignment.chooser)
    received = replace(received, submitted_at=about.created_at)
    taken = intake.take_in(book, assignment.name, [received], assignment.find_answers, "Gradescope")
    return student.id, taken.attempts[0]


def _person(users: list[User]) -> Person:
    """A group answers to the ids of all its members, so it has the latest of their extensions."""
    ids = [str(id_) for user in users for id_ in (user.sid, user.email) if id_] or ["student"]
    return Person(ids[0], aliases=tuple(ids[1:]))


def _free_mb() -> int:
    """What is left for the student's code. Past it, the whole container would be killed."""
    sizes = [psutil.virtual_memory().total]
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return max(min(sizes) // MB - _JUDGES_MB, _JUDGES_MB)


def _close_folders(home: Path, assignment: Assignment, sandbox: bool) -> None:
    """Where student code runs as another user, files' modes keep it from solutions and results."""
    if os.geteuid() and not sandbox:
        raise GraderError("With --no-sandbox, the autograder must run as root, as on Gradescope.")
    # The metadata holds earlier results, with their graded cases.
    others = (path for path in home.iterdir() if path.name not in ("source", "venv", "python"))
    root = assignment.course.root
    # Unconfined code reads the course's libraries where they lie, so only the rest is closed.
    course = [root] if sandbox else [root / path.parts[0] for path in assignment.sources()]
    for path in (*course, *others):
        path.chmod(path.stat().st_mode & 0o700)
