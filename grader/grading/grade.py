"""Grades a class: collect, store, judge what has changed, and say whose score moved."""

import functools
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.courses.isolation import isolation_for
from grader.courses.native.course import settings_of
from grader.courses.protocol import Assignment
from grader.errors import WrongCall
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.grades import Grade, Grades, check_rules
from grader.gradebook.intake import under_stored_ids
from grader.grading.provenance import provenance
from grader.grading.records import enrol, grades_under, rules_of
from grader.grading.worker import Recipe, Worker, grader_fault
from grader.limits import MB
from grader.lms.collect import collect
from grader.results import Job, Result, points
from grader.runtime.pool import cores, in_parallel
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import why_no_sandbox
from grader.settings import Rules, Settings

if TYPE_CHECKING:
    from grader.courses.nbgrader.write_back import NbgraderFiles

Progress = Callable[[int, int], None]  # Done, and in all.


@dataclass(frozen=True)
class Order:
    root: Path
    assignment: str
    paths: Sequence[Path] = ()
    roster: Path | None = None
    jobs: int | None = None
    time_limit: float | None = None
    fresh: bool = False
    sandbox: bool = True
    scheduler: str | None = None
    tell: Callable[[str], None] = lambda _: None  # Hears what cannot wait for the end.


@dataclass(frozen=True)
class Outcome:
    grades: Grades
    students: list[str]  # Those that this run was about.
    judged: int
    moved: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)

    def rows(self) -> Iterator[Grade]:
        yield from map(self.grades.of, self.students)
        yield from self.grades.absent()


def grade(order: Order, book: Gradebook, progress: Progress = lambda *_: None) -> Outcome:
    settings = settings_of(order.root)
    recipe = recipe_for(order, book)
    assignment = recipe.open()
    rules = rules_of(order.root, settings, assignment.name)
    check_rules(assignment.name, rules, assignment.parts)
    theirs = _nbgrader_files(order, recipe, book)
    before = _scores(order.root, book, assignment.name, rules)
    book.describe(assignment.name, assignment.title, assignment.parts)
    enrol(book, order.root, settings, order.roster)
    students = take_in(order, assignment, settings, book, theirs)
    origin = provenance(assignment, settings, order.sandbox)

    pending: list[tuple[int, list[str]]] = []
    for submission in filter(None, (book.counted(assignment.name, who) for who in students)):
        afresh = order.fresh or bool(theirs and not theirs.is_written(submission))
        parts = list(origin.bases) if afresh else book.stale(submission.id, origin.bases)
        if submission.error and book.result(submission.id) is None:
            book.record(submission.id, Result(error=submission.error), origin)
        elif (parts or afresh) and not submission.error:
            pending.append((submission.id, parts))

    submissions = ((book.submission(id_), parts) for id_, parts in pending)
    owners = Grades(book, assignment.name, rules)
    jobs = ((submission, owners.job(submission, parts)) for submission, parts in submissions)
    if pending:
        progress(0, len(pending))
        with closing(_judge(order, recipe, assignment, jobs, len(pending))) as results:
            for done, (submission, result) in enumerate(results, 1):
                book.record(submission.id, result or grader_fault("its worker kept dying"), origin)
                if theirs and result:
                    theirs.write(submission, result)
                progress(done, len(pending))

    grades = theirs.finish(rules) if theirs else Grades(book, assignment.name, rules)
    after = ((who, grades.of(who).score) for who in students if who in before)
    moved = {who: (before[who], score) for who, score in after if score != before[who]}
    with book.writing():
        for who, (old, new) in moved.items():
            book.log("regrade", assignment.name, who, f"moved from {points(old)} to {points(new)}")
    return Outcome(grades, students, len(pending), moved)


def recipe_for(order: Order, book: Gradebook) -> Recipe:
    if order.sandbox and not order.scheduler and (reason := why_no_sandbox()):
        raise CannotConfine(reason)
    hidden = [book.path.parent, *(path for path in order.paths if path.is_dir())]
    isolation = isolation_for(order.root, order.sandbox, hidden)
    return Recipe(str(order.root), order.assignment, isolation, order.time_limit).ready()


def _nbgrader_files(order: Order, recipe: Recipe, book: Gradebook) -> "NbgraderFiles | None":
    if not recipe.prepared:
        return None
    from grader.courses.nbgrader.write_back import NbgraderFiles

    return NbgraderFiles(order.root, recipe.prepared, book, order.tell)


@contextmanager
def working(recipe: Recipe, opened: Assignment | None = None) -> Iterator[Callable[[Job], Result]]:
    with Worker(recipe, opened) as worker:
        yield worker.grade


def _judge(
    order: Order,
    recipe: Recipe,
    assignment: Assignment,
    jobs: Iterable[tuple[Submission, Job]],
    count: int,
) -> Generator[tuple[Submission, Result | None], None, None]:
    if order.scheduler:
        from grader.grading.cluster import on_cluster

        yield from on_cluster(order.scheduler, recipe, assignment, jobs, order.tell)
        return
    workers = min(order.jobs or cores(), count)
    opener = functools.partial(working, recipe, assignment if workers == 1 else None)
    yield from in_parallel(opener, jobs, workers)


def _scores(root: Path, book: Gradebook, name: str, rules: Rules) -> dict[str, float | None]:
    if (described := book.described(name)) is None:
        return {}
    known = {part.id for part in described[1]}  # The rules may name a problem that is new.
    weights = {id_: weight for id_, weight in rules.weights.items() if id_ in known}
    dropped = tuple(known.intersection(rules.dropped))
    grades = grades_under(replace(rules, weights=weights, dropped=dropped), root, name, book)
    every = map(grades.of, book.students(name))
    return {each.student: each.score for each in every if each.error != "not graded yet"}


def take_in(
    order: Order,
    assignment: Assignment,
    settings: Settings,
    book: Gradebook,
    theirs: "NbgraderFiles | None",
) -> list[str]:
    paths = order.paths or [path for path in [assignment.inbox] if path.exists()]
    if not (order.paths or theirs.has_submissions() if theirs else paths):
        if stored := book.students(assignment.name):
            return stored
        raise WrongCall(
            f"Name the submissions to grade, or put them in {assignment.inbox}: notebooks, a "
            "folder of them, or the zip from your LMS."
        )
    rules = settings.rules(assignment.name)
    received = (
        theirs.collect(order.paths, rules)
        if theirs
        else collect(
            paths,
            assignment=assignment.name,
            attempt=rules.attempt,
            zone=rules.zone,
            max_bytes=assignment.limits.file_mb * MB,
            markers=assignment.markers,
        )
    )
    students = []
    for each in under_stored_ids(book, assignment.name, received):
        book.receive(assignment.name, each, first_counts=rules.attempt == "first")
        students.append(each.student)
    return students if order.paths else book.students(assignment.name)
