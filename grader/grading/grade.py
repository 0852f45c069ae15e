"""Grades a class: collect, store, queue, judge what has changed, and say whose score moved."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from grader.cache import Cache
from grader.courses.isolation import isolation_for
from grader.courses.protocol import Assignment, Course
from grader.gradebook import people
from grader.gradebook.backlog import Entry
from grader.gradebook.book import Gradebook
from grader.gradebook.counting import follow_rules
from grader.gradebook.grades import Grade, Grades, check_rules
from grader.grading.executors import Executor, InProcess, Processes
from grader.grading.moves import Moves, log_moved_scores, remember_scores
from grader.grading.pipeline import Pipeline, enqueue, is_unreadable
from grader.grading.provenance import Software
from grader.grading.taking_in import take_in
from grader.notes.wording import listing
from grader.runtime.pool import cores
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import SandboxOptions, why_no_sandbox

Progress = Callable[[int, int], None]  # Done, and in all.
Tell = Callable[[str], None]  # Hears what cannot wait for the end.


@dataclass(frozen=True)
class Options:
    """Those of `grader grade`."""

    paths: Sequence[Path] = ()
    roster: Path | None = None
    jobs: int | None = None
    time_limit: float | None = None
    fresh: bool = False
    sandbox: bool = True
    scheduler: str | None = None
    layout: str | None = None
    students: Sequence[str] = ()  # Judge only these, and take nothing in.
    who: str = "instructor"  # For the log.


@dataclass(frozen=True)
class Outcome:
    grades: Grades
    students: list[str]  # Those that this run was about.
    judged: int
    moved: Moves

    def rows(self) -> Iterator[Grade]:
        yield from map(self.grades.of, self.students)
        yield from self.grades.absent()


def grade(
    course: Course,
    name: str,
    book: Gradebook,
    options: Options,
    progress: Progress = lambda done, total: None,
    tell: Tell = lambda text: None,
) -> Outcome:
    """Follows each submission from its file to its grade. The site takes the same steps."""
    sandbox = sandbox_options(course, book, options.sandbox, options.paths)
    if not options.scheduler:
        require_sandbox(sandbox)
    if options.fresh:
        Cache(course.root).clear()
        Cache(book.path.parent).clear()
    assignment = course.assignment(name, time_limit=options.time_limit, isolation=sandbox)
    describe(book, assignment, tell)
    people.follow_roster(book, course.root, course.settings)
    if options.roster:
        strangers = people.add_roster(book, course.settings, options.roster, options.who)
        if strangers:
            tell(f"Not in {course.settings.roster}, so left out: {listing(map(str, strangers))}.")

    students = list(options.students) or take_in(
        book,
        assignment,
        options.paths,
        options.who,
        tell,
        layout=options.layout,
        roster=options.roster,
    )
    software = Software(options.sandbox)
    entries = enqueue(
        book, assignment, students, software, fresh=options.fresh, command=os.getpid()
    )
    if entries:
        progress(0, len(entries))
        with closing(_executor(assignment, sandbox, options, book, entries, tell)) as executor:
            stored = Pipeline(book, executor, software).drain(assignment, entries)
            for done, _ in enumerate(stored, 1):
                progress(done, len(entries))

    course.sync(name, book)
    moved = log_moved_scores(book, assignment)
    judged = sum(len(book.counts_for(entry.submission)) for entry in entries)
    return Outcome(assignment.grades(book), students, judged, moved)


def require_sandbox(options: SandboxOptions) -> None:
    if options.sandbox and (reason := why_no_sandbox(options)):
        raise CannotConfine(reason)


def sandbox_options(
    course: Course, book: Gradebook, sandbox: bool, paths: Sequence[Path] = ()
) -> SandboxOptions:
    return isolation_for(course.root, sandbox, [book.path.parent, *paths])


def describe(book: Gradebook, assignment: Assignment, tell: Tell = lambda text: None) -> None:
    """Records what the assignment consists of now."""
    check_rules(assignment.name, assignment.rules, assignment.parts)
    _, parts = book.described(assignment.name) or ("", [])
    if {p.id: p.max_score for p in parts} != {p.id: p.max_score for p in assignment.parts}:
        remember_scores(book, assignment)  # They cannot be worked out once the points have changed.
    assignment.describe(book, tell)
    follow_rules(book, assignment.name, assignment.rules)


def _executor(
    assignment: Assignment,
    sandbox: SandboxOptions,
    options: Options,
    book: Gradebook,
    entries: Sequence[Entry],
    tell: Tell,
) -> Executor:
    if options.scheduler:
        from grader.grading.cluster import Cluster

        return Cluster(options.scheduler, assignment, sandbox, options.time_limit, tell)
    readable = (entry for entry in entries if not is_unreadable(book, entry.submission))
    jobs = len(list(islice(readable, options.jobs or cores())))
    if jobs <= 1:
        return InProcess(sandbox)
    return Processes(sandbox, jobs, time_limit=options.time_limit)
