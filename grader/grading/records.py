"""Reads an assignment's grades under the course's present rules and roster."""

from collections.abc import Sequence
from pathlib import Path

from grader.courses.native.course import Course, is_nbgrader_course, settings_of
from grader.courses.protocol import Assignment
from grader.errors import GraderError, WrongCall
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.lms.roster import Person, RosterIndex, read_roster
from grader.results import Part
from grader.settings import Rules, Settings


def enrol(book: Gradebook, root: Path, settings: Settings, roster: Path | None = None) -> None:
    if roster or settings.roster:
        book.enrol(read_roster(roster or root / settings.roster))


def rules_of(root: Path, settings: Settings, assignment: str) -> Rules:
    """Where an assignment has no table, a table that fits no problem may be its own, misspelt."""
    named = settings.assignments
    if named and assignment not in named and not is_nbgrader_course(root):
        course = Course(root)
        for name in named:
            course.select(name)
    return settings.rules(assignment)


def read_grades(root: Path, assignment: str, book: Gradebook) -> Grades:
    settings = settings_of(root)
    enrol(book, root, settings)
    return grades_under(rules_of(root, settings, assignment), root, assignment, book)


def grades_under(rules: Rules, root: Path, assignment: str, book: Gradebook) -> Grades:
    """In an nbgrader course, it first exchanges marks with formgrader."""
    if not is_nbgrader_course(root):
        return Grades(book, assignment, rules)
    from grader.courses.nbgrader.sync import reconciled_grades

    return reconciled_grades(root, assignment, book, rules)


def open_assignment(root: Path, name: str) -> Assignment:
    """To read, not to grade with. It loads the judge, which reading grades does not need."""
    from grader.courses.isolation import isolation_for
    from grader.grading.worker import Recipe
    from grader.runtime.session.launch import why_no_sandbox

    return Recipe(str(root), name, isolation_for(root, not why_no_sandbox())).open()


def present_parts(root: Path, assignment: str) -> Sequence[Part]:
    """The problems as the course now has them, to tell which stored scores are outdated."""
    if is_nbgrader_course(root):  # Reading one takes seconds.
        return ()
    try:
        return open_assignment(root, assignment).parts
    except GraderError:  # The grades outlast the problems.
        return ()


def find_grade(grades: Grades, who: str) -> Grade:
    """By the submission's id, or else by any id, address or name that fits one student."""
    if grades.book.counted(grades.assignment, who):
        return grades.of(who)
    people = (Person(each.student, each.name, "", each.aliases) for each in grades)
    match = RosterIndex(people).match(who)
    if match.ambiguity:
        raise WrongCall(f"{who} could be {' or '.join(map(str, match.rivals))}. Give the id.")
    if match.person is None:
        raise WrongCall(f"{who} has no submission for {grades.assignment}.")
    return grades.of(match.person.id)
