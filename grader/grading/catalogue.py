"""The course as the site last read it. It is read again when one of its files changes."""

import datetime as dt
import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader.courses.native.assignment import FolderAssignment
from grader.courses.native.course import Course, is_nbgrader_course, settings_of
from grader.courses.nbgrader.config import CONFIG, CourseConfig
from grader.courses.nbgrader.formgrader import formgrader
from grader.courses.nbgrader.sync_state import NbgraderGrades, SyncState
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import release
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grades, check_rules
from grader.grading.grade import Order, recipe_for
from grader.grading.provenance import provenance
from grader.grading.records import enrol
from grader.grading.worker import Recipe
from grader.runtime.session.forked import CannotConfine
from grader.settings import Rules, Settings


@dataclass(frozen=True)
class Offered:
    """An assignment that the site offers."""

    recipe: Recipe
    stamp: str  # Of the course's files when it was read.
    settings: Settings
    assignment: Assignment
    bases: Mapping[str, str]
    # Of an nbgrader assignment: where its handout lies, and its due date in formgrader.
    released_in: Path | None = None
    their_due: dt.datetime | None = None

    @property
    def name(self) -> str:
        return self.recipe.assignment

    @property
    def rules(self) -> Rules:
        return self.settings.rules(self.name)

    @property
    def personal(self) -> bool:
        """Whether each student gets numbers of their own."""
        problems = self.assignment.problems if isinstance(self.assignment, FolderAssignment) else {}
        return any(problem.draw_variant for problem in problems.values())

    def grades(self, book: Gradebook) -> Grades:
        if not self.recipe.prepared:
            return Grades(book, self.name, self.rules)
        overview = (ledger := SyncState(book, self.name)).overview()
        return NbgraderGrades(ledger, self.rules, overview.due if overview else self.their_due)


@dataclass(frozen=True)
class Catalogue:
    """What can no longer be read stays as it was known: it takes submissions, and grades none."""

    watched: Sequence[Path]
    stamp: str
    settings: Settings
    offered: Mapping[str, Offered]
    faults: Mapping[str, str]  # By assignment.
    fault: str = ""  # Of the whole course.

    @property
    def gradable(self) -> dict[str, Offered]:
        sound = {} if self.fault else self.offered
        return {name: each for name, each in sound.items() if name not in self.faults}


def read_catalogue(
    root: Path, book: Gradebook, sandbox: bool, known: Mapping[str, Offered]
) -> Catalogue:
    settings = settings_of(root)
    config = CourseConfig(root) if is_nbgrader_course(root) else None
    watched = [root / name for name in ("problems", "course.toml", settings.roster) if name]
    if config:
        steps, names = ("source", "release"), config.assignments()
        watched += [root / CONFIG, *(root / step for step in steps)]
        watched += [config.folder(step, name) for step in steps for name in names]
    stamp = _stamp(watched)
    offered, faults = {}, {}
    for name in config.assignments() if config else Course(root).assignments():
        try:
            recipe = recipe_for(Order(root, name, sandbox=sandbox), book)
            offered[name] = _offer(recipe, stamp, settings, config)
        except CannotConfine:
            raise
        except GraderError as error:
            faults[name] = str(error)
            offered |= {name: known[name]} if name in known else {}
    with book.writing():
        enrol(book, root, settings)
        for each in offered.values():
            book.describe(each.name, each.assignment.title, each.assignment.parts)
        release.introduce(book, offered)
    return Catalogue(watched, stamp, settings, offered, faults)


def refreshed(known: Catalogue, root: Path, book: Gradebook, sandbox: bool) -> Catalogue:
    if not known.fault and _stamp(known.watched) == known.stamp:
        return known
    try:
        return read_catalogue(root, book, sandbox, known.offered)
    except (GraderError, OSError) as error:
        return replace(known, fault=str(error))


def _offer(recipe: Recipe, stamp: str, settings: Settings, config: CourseConfig | None) -> Offered:
    name, assignment = recipe.assignment, recipe.open()
    check_rules(name, settings.rules(name), assignment.parts)
    bases = provenance(assignment, settings, recipe.isolation.sandbox).bases
    offered = Offered(recipe, stamp, settings, assignment, bases)
    if config is None:
        return offered
    with formgrader(config, name) as theirs:
        return replace(offered, released_in=config.folder("release", name), their_due=theirs.due)


def _stamp(watched: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in (path for each in watched for path in _files(str(each))):
        with suppress(OSError):
            found = os.stat(path)
            digest.update(ascii((path, found.st_mtime_ns, found.st_size)).encode())
    return digest.hexdigest()[:16]


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        yield from (os.path.join(folder, name) for name in sorted(files) if name[0] != ".")
