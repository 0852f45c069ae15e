"""What several commands share."""

import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.courses.protocol import Course
    from grader.gradebook.book import Gradebook
    from grader.gradebook.grades import Grades

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)

no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Run the code unconfined. Only for work that you trust."
)
jobs = click.option("--jobs", "-j", type=click.IntRange(1), help="Workers. [default: one a core]")
gradebook = click.option(
    "--gradebook", type=OUTPUT, help="Use this file in place of grades/gradebook.sqlite."
)


def course() -> "Course":
    from grader.courses import open_course
    from grader.runtime.environment import add_course_libraries

    found = open_course(Path.cwd())
    if not in_container():  # There, a course's environment would be another system's.
        add_course_libraries(found.root, found.settings.libraries, _tell_once)
    return found


@functools.cache
def _tell_once(text: str) -> None:
    click.echo(text, err=True)


def in_container() -> bool:
    return "GRADER_IN_CONTAINER" in os.environ


def course_root() -> Path:
    return course().root


def open_book(root: Path, path: Path | None) -> "Gradebook":
    """It closes when the command ends."""
    from grader.gradebook.book import Gradebook
    from grader.gradebook.database import DEFAULT_PATH

    return click.get_current_context().with_resource(Gradebook(path or root / DEFAULT_PATH))


def open_grades(assignment: str, path: Path | None) -> "Grades":
    from grader.grading.records import read_grades

    root = course_root()
    book = open_book(root, path)
    keep_tables_current(root, book)
    return read_grades(root, assignment, book)


def keep_tables_current(root: Path, book: "Gradebook") -> None:
    """When the command ends, grades/NAME.csv follows for each assignment that it has changed."""
    before = book.revision()

    def follow() -> None:
        if book.revision() == before:
            return
        from grader.grading.records import read_grades
        from grader.reports.scores import beside, keep_current

        for name in book.assignments():
            last_logged, _ = book.revision(name)
            if (last_logged or 0) > (before[0] or 0):
                grades = read_grades(root, name, book)
                if book.students(name) or beside(grades, ".csv").exists():
                    tell(*keep_current(grades))

    click.get_current_context().call_on_close(follow)


def tell(*lines: str) -> None:
    """For lines that may hold a student's text."""
    from grader.feedback.text import printable

    for line in lines:
        click.echo(printable(line))


def shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def user() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"
