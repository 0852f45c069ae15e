"""Reads an assignment's grades under the course's present rules and roster."""

from collections.abc import Sequence
from pathlib import Path

from grader.courses import open_course
from grader.errors import GraderError, WrongCall
from grader.gradebook import people
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.lms.roster import Person, RosterIndex
from grader.results import Part


def read_grades(root: Path, assignment: str, book: Gradebook) -> Grades:
    course = open_course(root)
    people.follow_roster(book, root, course.settings)
    course.sync(assignment, book)
    return course.grades(assignment, book)


def present_parts(root: Path, assignment: str) -> Sequence[Part]:
    """The problems as the course now has them, to tell which stored scores are outdated."""
    course = open_course(root)
    try:
        return course.assignment(assignment).parts if course.is_quick_to_read else ()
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
