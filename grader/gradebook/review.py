"""All that staff need to know about one submission."""

from dataclasses import dataclass

from grader.gradebook.appeals import Appeal, appeals
from grader.gradebook.book import Submission
from grader.gradebook.grades import Grade, Grades
from grader.gradebook.marking import Answer, answer_of
from grader.gradebook.marks import WHOLE
from grader.gradebook.people import Unsettled, unsettled


@dataclass(frozen=True)
class Review:
    grade: Grade  # If this attempt does not count, the grade is another attempt's.
    counts: bool
    answers: list[Answer]
    members: list[Grade]  # Of the group whose submission it is.
    member: str | None  # The one who is being marked apart from them.
    doubt: Unsettled | None  # About whose work it is.
    attempts: list[Submission]
    requests: list[Appeal]
    ids: set[str]  # By which the log names these students.


def review_of(grades: Grades, submission: Submission, member: str | None) -> Review:
    book, name = grades.book, grades.assignment
    counted = grades.of_submission(submission.id, member)
    grade = counted or grades.of(submission.student)
    students = book.counts_for(submission.id) or [grade.student]
    answers = [answer_of(grades, grade, part.id, WHOLE) for part in grades.parts if counted]
    return Review(
        grade=grade,
        counts=counted is not None,
        answers=[answer for answer in answers if answer],
        members=[grades.of(each) for each in students] if counted and grade.group else [],
        member=member if grade.group and member == grade.student else None,
        doubt=next((each for each in unsettled(book, name) if each.student in students), None),
        attempts=book.attempts(name, submission.student),
        requests=[each for each in appeals(book, name) if each.student in students],
        ids={*students, *grade.aliases},
    )
