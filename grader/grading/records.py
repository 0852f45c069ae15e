"""Reads an assignment's grades, or the term's, under the course's present rules and roster."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.courses import open_course
from grader.courses.protocol import Course
from grader.errors import GraderError, WrongCall
from grader.gradebook import people
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.gradebook.rows import stored_rows
from grader.gradebook.term import Term, check_term_rules
from grader.lms.matching import Claimant, Directory
from grader.lms.people import FILE, Identity, Person
from grader.results import Part


def read_grades(root: Path, assignment: str, book: Gradebook) -> Grades:
    course = open_course(root)
    people.follow_roster(book, root, course.settings)
    if not book.read_only:
        course.sync(assignment, book)
    return course.grades(assignment, book)


def term_of(course: Course, book: Gradebook, *, to_export: bool = False) -> Term:
    """The assignments for which anybody has handed in, in the course's order."""
    known = list(dict.fromkeys([*course.assignments(), *book.assignments()]))
    check_term_rules(course.settings.term, known)
    names = [name for name in known if book.students(name)]
    if to_export:
        if not names:
            raise WrongCall("Nothing has been graded yet. Run `grader grade ASSIGNMENT`.")
        people.follow_roster(book, course.root, course.settings)
        for name in () if book.read_only else names:
            course.sync(name, book)
    return Term([course.grades(name, book) for name in names], course.settings.term)


def present_parts(root: Path, assignment: str) -> Sequence[Part]:
    """The problems as the course now has them, to tell which stored scores are outdated."""
    course = open_course(root)
    try:
        return course.assignment(assignment).parts if course.is_quick_to_read else ()
    except GraderError:  # The grades outlast the problems.
        return ()


def find_grade(grades: Grades, who: str) -> Grade:
    return grades.of(find_student(grades, who))


def find_student(grades: Grades, who: str) -> str:
    """By the id of their row, or else by any id, address or name that fits one student."""
    if who in (rows := stored_rows(grades.book, grades.assignment)):
        return who
    listed = {
        each.student: Person(
            each.student, each.name, aliases=each.person.ids if each.person else ()
        )
        for each in grades.totals()
    }
    listed |= {student: Person(student) for student in rows if student not in listed}
    return _only(listed.values(), who, f"{who} has no submission for {grades.assignment}.").id


def find_person(book: Gradebook, who: str) -> Person:
    return book.person(who) or _only(book.people(), who, f"{who} is not on the roster.")


def _only(people: Iterable[Person], who: str, otherwise: str) -> Person:
    match = Directory(people).match(Claimant((Identity(FILE, who),)))
    if match.person is None:
        candidates = " or ".join(map(str, match.candidates))
        raise WrongCall(
            f"{otherwise} It could be {candidates}: give the id." if candidates else otherwise
        )
    return match.person
