"""The course as the site last read it. It is read again when one of its files changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.cache import stamp_of
from grader.courses import open_course
from grader.courses.protocol import Assignment, Course
from grader.errors import GraderError
from grader.gradebook import people, release
from grader.gradebook.book import Gradebook
from grader.grading.grade import describe, sandbox_options
from grader.grading.moves import log_moved_scores
from grader.runtime.session.forked import CannotConfine
from grader.settings import Settings


@dataclass(frozen=True)
class Catalogue:
    """What can no longer be read stays as it was known: it takes submissions, and grades none."""

    course: Course
    watched: Sequence[Path]
    stamp: str  # Of the watched files when they were read.
    assignments: Mapping[str, Assignment]
    faults: Mapping[str, str]  # By assignment.
    fault: str = ""  # Of the whole course.

    @property
    def settings(self) -> Settings:
        return self.course.settings

    @property
    def gradable(self) -> dict[str, Assignment]:
        if self.fault:
            return {}
        return {name: each for name, each in self.assignments.items() if name not in self.faults}


def read_catalogue(
    root: Path, book: Gradebook, sandbox: bool, known: Mapping[str, Assignment]
) -> Catalogue:
    course = open_course(root)
    watched = course.watched()
    stamp = stamp_of(watched)
    options = sandbox_options(course, book, sandbox)
    people.follow_roster(book, root, course.settings)
    assignments, faults = {}, {}
    for name in course.assignments():
        try:
            assignment = course.assignment(name, isolation=options)
            describe(book, assignment)
            log_moved_scores(book, assignment)
            assignments[name] = assignment
        except CannotConfine:
            raise
        except GraderError as error:
            faults[name] = str(error)
            if name in known:
                assignments[name] = known[name]
    release.introduce(book, assignments)
    return Catalogue(course, watched, stamp, assignments, faults)


def refreshed(known: Catalogue, book: Gradebook, sandbox: bool) -> Catalogue:
    if not known.fault and stamp_of(known.watched) == known.stamp:
        return known
    try:
        return read_catalogue(known.course.root, book, sandbox, known.assignments)
    except (GraderError, OSError) as error:
        return replace(known, fault=str(error))
