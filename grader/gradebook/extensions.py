"""Grants and takes back extensions, to people on the roster or to whoever has handed in."""

from grader.errors import GraderError
from grader.gradebook import marks
from grader.gradebook.grades import Grades
from grader.lms.people import Person
from grader.settings import moment


def candidates(grades: Grades) -> dict[str, Person]:
    book = grades.book
    people = book.people() or [Person(student) for student in book.students(grades.assignment)]
    return {each.id: each for each in sorted(people, key=lambda each: str(each).casefold())}


def grant(grades: Grades, student: str, until: str, who: str) -> None:
    """`until` is a date or a time, in the course's zone."""
    if student not in candidates(grades):
        raise GraderError("Choose the student who gets the extension.")
    try:
        due = moment(until, grades.rules.zone)
    except ValueError as error:
        raise GraderError(f"{error}.") from None
    if not 2000 <= due.year < 3000:
        raise GraderError(f"Check the year: {due.year} cannot be meant.")
    if (usual := grades.rules.due) is None:
        raise GraderError(
            f"{grades.assignment} has no due date to extend. Set `due` in course.toml."
        )
    if due < usual:
        raise GraderError("That is before the class's own due date, so it would extend nothing.")
    marks.extend(grades.book, grades.assignment, student, due, who)
