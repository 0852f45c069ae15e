"""Grants and takes back extensions, to people on the roster or to whoever has handed in."""

from grader.errors import GraderError
from grader.gradebook import marks
from grader.gradebook.book import Gradebook
from grader.grading.catalogue import Offered
from grader.lms.roster import Person
from grader.settings import moment


def candidates(book: Gradebook, offered: Offered) -> dict[str, Person]:
    people = book.people() or [Person(student) for student in book.students(offered.name)]
    return {each.id: each for each in sorted(people, key=lambda each: str(each).casefold())}


def grant(book: Gradebook, offered: Offered, student: str, until: str, who: str) -> None:
    """`until` is a date or a time, in the course's zone."""
    if student not in candidates(book, offered):
        raise GraderError("Choose the student who gets the extension.")
    try:
        due = moment(until, offered.rules.zone)
    except ValueError as error:
        raise GraderError(f"{error}.") from None
    if not 2000 <= due.year < 3000:
        raise GraderError(f"Check the year: {due.year} cannot be meant.")
    if (usual := offered.grades(book).rules.due) is None:
        raise GraderError(f"{offered.name} has no due date to extend. Set `due` in course.toml.")
    if due < usual:
        raise GraderError("That is before the class's own due date, so it would extend nothing.")
    marks.extend(book, offered.name, student, due, who)
